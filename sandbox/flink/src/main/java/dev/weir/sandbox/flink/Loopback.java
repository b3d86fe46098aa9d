package dev.weir.sandbox.flink;

import dev.weir.sandbox.Ports;
import java.util.Map;
import org.apache.flink.configuration.Configuration;

/** The settings that both kinds of process share. */
final class Loopback {

  private Loopback() {}

  static Configuration settings(String folder) {
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "io.tmp.dirs", folder,
                "web.tmpdir", folder,
                "web.submit.enable", "false",
                "web.refresh-interval", "200",
                // A killed TaskManager is missed after two heartbeats that cannot be sent.
                "heartbeat.interval", "300",
                "slot.idle.timeout", "1000"));
    for (String key :
        new String[] {
          "jobmanager.bind-host",
          "jobmanager.rpc.address",
          "taskmanager.bind-host",
          "taskmanager.host",
          "rest.bind-address",
          "rest.address"
        }) {
      settings.setString(key, Ports.HOST);
    }
    return settings;
  }
}
