package dev.weir.sandbox.flink;

import dev.weir.sandbox.Ports;
import dev.weir.sandbox.Service;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.taskexecutor.TaskExecutorResourceUtils;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;

/** Arguments: a folder, and the JobManager's RPC port. It has one slot. */
final class TaskManagerMain {
  private TaskManagerMain() {}

  public static void main(String[] args) {
    Service.serve(() -> {
      Configuration settings =
          Loopback.settings(args[0]).set(JobManagerOptions.PORT, Integer.parseInt(args[1]));
      // Flink's start script would work out the sizes of memory.
      TaskExecutorResourceUtils.adjustForLocalExecution(settings);
      new TaskManagerRunner(
              settings,
              PluginUtils.createPluginManagerFromRootFolder(settings),
              TaskManagerRunner::createTaskExecutorService)
          .start();
      return Ports.HOST;
    });
  }
}
