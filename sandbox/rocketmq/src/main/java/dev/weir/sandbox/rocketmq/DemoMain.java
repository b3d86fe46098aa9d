package dev.weir.sandbox.rocketmq;

import dev.weir.sandbox.Service;
import java.nio.file.Path;

/**
 * Serves the topic {@code test} with sample events, and prints the name server's address.
 * Arguments: an empty folder, and the number of events.
 */
final class DemoMain {
  private static final int QUEUES = 4;

  private DemoMain() {}

  public static void main(String[] args) {
    Service.serve(() -> {
      Servers servers = new Servers(Path.of(args[0]));
      servers.create(Servers.FIRST_BROKER, "test", QUEUES);
      FillMain.fill(servers.address(), "test", QUEUES, Long.parseLong(args[1]));
      return servers.address();
    });
  }
}
