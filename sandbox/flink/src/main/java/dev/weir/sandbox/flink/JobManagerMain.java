package dev.weir.sandbox.flink;

import dev.weir.sandbox.Ports;
import dev.weir.sandbox.Service;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint;

/** Arguments: a folder, the REST port and the RPC port. */
final class JobManagerMain {
  private JobManagerMain() {}

  public static void main(String[] args) {
    Service.serve(() -> {
      Configuration settings =
          Loopback.settings(args[0])
              .set(RestOptions.PORT, Integer.parseInt(args[1]))
              .set(JobManagerOptions.PORT, Integer.parseInt(args[2]));
      new StandaloneSessionClusterEntrypoint(settings).startCluster();
      return Ports.HOST + ":" + args[1];
    });
  }
}
