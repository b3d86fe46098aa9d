package dev.weir.sandbox;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * A broker in a child JVM with a listener for each way to connect, and certificates made for it.
 * Its own certificate names 127.0.0.1 alone. The child ends when this JVM does.
 */
public final class SecuredKafka implements AutoCloseable {
  /** Logs in with PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512. */
  public static final String USER = "weir";

  public static final String PASSWORD = "sesame\"a;b\\c'd=ü密码";

  /** Of the JKS and PKCS12 stores, and the keys in them. PEM files have none. */
  public static final String STORE_PASSWORD = "sesame-store";

  public enum Listener {
    PLAINTEXT,
    SSL,
    /** The protocol SSL, with a client certificate required. */
    MUTUAL_TLS,
    SASL_PLAINTEXT,
    SASL_SSL;

    public String protocol() {
      return this == MUTUAL_TLS ? "SSL" : name();
    }
  }

  public enum StoreType {
    JKS,
    PKCS12,
    PEM
  }

  private final Certificates certificates;
  private final List<String> addresses;
  private final ChildJvm child;

  private SecuredKafka(Path folder) throws IOException, GeneralSecurityException {
    certificates = new Certificates(folder);
    certificates.create();
    addresses = Ports.addresses(new int[Listener.values().length + 1]);
    child = KafkaProcess.launchBroker(folder, settings(folder));
    try (Topics topics = new Topics(servers(Listener.PLAINTEXT))) {
      topics.addScramUser(USER, PASSWORD);
    }
  }

  /**
   * Returns once the broker is ready. The folder, which must be empty, gets its data and stores.
   */
  public static SecuredKafka start(Path folder) throws IOException, GeneralSecurityException {
    return new SecuredKafka(folder.toAbsolutePath());
  }

  @SuppressWarnings("EnumOrdinal")
  public String servers(Listener listener) {
    return addresses.get(listener.ordinal());
  }

  /** Holds the authority that signed the broker's certificate. */
  public Path trustStore(StoreType type) {
    return certificates.store(Certificates.TRUST, type);
  }

  /** Holds a client's key and certificate, for {@link Listener#MUTUAL_TLS}. */
  public Path keyStore(StoreType type) {
    return certificates.store(Certificates.CLIENT, type);
  }

  @Override
  public void close() {
    child.stop();
  }

  private Map<String, String> settings(Path folder) {
    String controller = addresses.get(addresses.size() - 1);
    Map<String, String> config =
        BrokerConfig.create(folder.resolve("data"), servers(Listener.PLAINTEXT), controller);
    config.put("listeners", each(l -> l + "://" + servers(l)) + ",CONTROLLER://" + controller);
    config.put(
        "listener.security.protocol.map",
        each(l -> l + ":" + l.protocol()) + ",CONTROLLER:PLAINTEXT");
    config.put("num.network.threads", "1");

    config.put("ssl.keystore.type", "PEM");
    config.put(
        "ssl.keystore.location", certificates.store(Certificates.BROKER, StoreType.PEM).toString());
    config.put("ssl.truststore.type", "PEM");
    config.put("ssl.truststore.location", trustStore(StoreType.PEM).toString());
    config.put("listener.name.mutual_tls.ssl.client.auth", "required");

    config.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512");
    String modules = "org.apache.kafka.common.security.";
    String quoted = PASSWORD.replace("\\", "\\\\").replace("\"", "\\\"");
    for (Listener listener : List.of(Listener.SASL_PLAINTEXT, Listener.SASL_SSL)) {
      String prefix = "listener.name." + listener.name().toLowerCase(Locale.ROOT);
      config.put(
          prefix + ".plain.sasl.jaas.config",
          modules + "plain.PlainLoginModule required user_" + USER + "=\"" + quoted + "\";");
      for (String scram : List.of(".scram-sha-256", ".scram-sha-512")) {
        config.put(
            prefix + scram + ".sasl.jaas.config", modules + "scram.ScramLoginModule required;");
      }
    }
    return config;
  }

  private static String each(Function<Listener, String> entry) {
    return Arrays.stream(Listener.values()).map(entry).collect(joining(","));
  }
}
