package dev.weir.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A Kafka broker in a child JVM, where it can be frozen, killed and restarted. The child ends when
 * this JVM does.
 */
public final class KafkaProcess implements AutoCloseable {
  private final Path dataDir;
  private final String servers;
  private ChildJvm child;
  private boolean paused;

  private KafkaProcess(Path dataDir) {
    this.dataDir = dataDir;
    this.servers = Ports.freeAddress();
    this.child = launch();
  }

  /** Starts a broker on a free port. Existing data is reopened. */
  public static KafkaProcess start(Path dataDir) {
    return new KafkaProcess(dataDir);
  }

  /** The {@code host:port} that clients connect to. It stays the same across restarts. */
  public String servers() {
    return servers;
  }

  /** Freezes the broker: connections stay open and nothing is answered. */
  public void pause() {
    child.signal("STOP");
    paused = true;
  }

  public void resume() {
    child.signal("CONT");
    paused = false;
  }

  /** Ends the broker as a crash would. */
  public void kill() {
    child.kill();
    paused = false;
  }

  /** Starts the broker again on the same address and data, killing it first if it still runs. */
  public void restart() {
    kill();
    child = launch();
  }

  /** How many bytes of a topic the broker has sent to consumers since it last started. */
  public long bytesFetched(String topic) {
    return sendCommand("fetched " + topic);
  }

  /** Drops a partition's tail from a batch boundary on, as an unclean leader election does. */
  public void truncate(String topic, int partition, long offset) {
    sendCommand("truncate %s %d %d".formatted(topic, partition, offset));
  }

  /** Closes a partition's active segment, so that the log cleaner can compact it. */
  public void rollSegment(String topic, int partition) {
    sendCommand("roll " + topic + " " + partition);
  }

  private synchronized long sendCommand(String command) {
    child.writeLine(command);
    return Long.parseLong(child.readLine());
  }

  /** Stops the broker cleanly, so that its data reopens without recovery. */
  @Override
  public void close() {
    if (paused) {
      resume();
    }
    child.stop();
  }

  private ChildJvm launch() {
    int port = Integer.parseInt(servers.substring(servers.lastIndexOf(':') + 1));
    return launchBroker(dataDir, BrokerConfig.create(dataDir, port));
  }

  /** Writes the configuration to {@code directory}, and returns when the broker is ready. */
  static ChildJvm launchBroker(Path directory, Map<String, String> config) {
    try {
      Path file = Files.createDirectories(directory).resolve("broker.properties");
      ChildJvm broker =
          new ChildJvm(
              Service.getClassPath("kafka"),
              "dev.weir.sandbox.kafka.BrokerMain",
              Programs.writeProperties(file, config));
      broker.readLine();
      return broker;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the broker's configuration in " + directory, e);
    }
  }
}
