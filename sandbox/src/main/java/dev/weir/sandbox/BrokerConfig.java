package dev.weir.sandbox;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The configuration of a single-node Kafka broker on the loopback interface.
 *
 * <p>Transactions, groups and compaction work. Messages may have any timestamp and never expire,
 * unless their topic overrides that. Topics are created on first use, as on a default broker.
 */
public final class BrokerConfig {
  public static final String CLUSTER_ID = "d2Vpci1zYW5kYm94LTAwMQ";
  public static final String CONTROLLER = "CONTROLLER";
  public static final int NODE_ID = 1;
  static final int MAX_MESSAGE_BYTES = 64 << 20;

  private BrokerConfig() {}

  /** Returns a mutable map for a broker on {@code port}, or on a free port for 0. */
  public static Map<String, String> create(Path dataDir, int port) {
    List<String> addresses = Ports.addresses(port, 0);
    return create(dataDir, addresses.getFirst(), addresses.getLast());
  }

  /** The {@code host:port} of the first listener. */
  public static String getServers(Map<String, String> config) {
    return config.getOrDefault("listeners", "").replaceFirst("^\\w+://([^,]+).*", "$1");
  }

  static Map<String, String> create(Path dataDir, String servers, String controller) {
    Map<String, String> config = new HashMap<>();
    config.put("process.roles", "broker,controller");
    config.put("node.id", String.valueOf(NODE_ID));
    config.put("log.dirs", dataDir.toAbsolutePath().toString());
    config.put("listeners", "PLAINTEXT://" + servers + "," + CONTROLLER + "://" + controller);
    config.put("controller.listener.names", CONTROLLER);
    config.put("controller.quorum.voters", NODE_ID + "@" + controller);

    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "1");
    config.put("group.initial.rebalance.delay.ms", "0");

    // Start-up takes a few heartbeats; after a crash it also waits out the old session.
    config.put("broker.heartbeat.interval.ms", "200");
    config.put("broker.session.timeout.ms", "4000");
    config.put("controlled.shutdown.enable", "false");

    config.put("log.retention.ms", "-1");
    config.put("log.message.timestamp.after.max.ms", String.valueOf(Long.MAX_VALUE));
    config.put("share.coordinator.state.topic.replication.factor", "1");
    config.put("message.max.bytes", String.valueOf(MAX_MESSAGE_BYTES));
    config.put("log.cleaner.dedupe.buffer.size", String.valueOf(4 << 20));
    config.put("log.cleaner.backoff.ms", "100");
    return config;
  }
}
