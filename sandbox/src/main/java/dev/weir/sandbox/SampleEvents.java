package dev.weir.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A day of a web shop's events: the same messages at the same offsets every time.
 *
 * <p>Each is one line of JSON, about 320 bytes, keyed {@code user-<user.id>}:
 *
 * <pre>{@code
 * {"event_id":"6f1c2a9e-5b7d-4e03-9a41-c08d3f7b52e6","type":"add_to_cart",
 *  "event_time":1735689601234,"user":{"id":482113,"country":"DE","premium":false},
 *  "tag":{"id":2,"desc":"soldes d'été"},
 *  "items":[{"sku":"SKU-10482","qty":2},{"sku":"SKU-27719","qty":1}],"price":129.95,
 *  "url":"https://shop.example.com/p/10482?ref=newsletter"}
 * }</pre>
 *
 * <p>{@code event_time}, in epoch milliseconds, is also the message's timestamp. It rises through
 * the 24 hours from {@link #START} with a few seconds of disorder, and never leaves them. Every
 * field is always present, and there are one to three items.
 */
public final class SampleEvents {
  public static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
  public static final Duration SPAN = Duration.ofDays(1);

  private static final long SEED = 20250101;
  private static final int DISORDER_MILLIS = 5_000;
  private static final int USERS = 1_000_000;
  private static final int FIRST_PRODUCT = 10_000;
  private static final int PRODUCTS = 20_000;

  private static final List<String> TYPES =
      List.of("page_view", "search", "add_to_cart", "checkout", "purchase", "refund");
  private static final List<String> COUNTRIES =
      List.of("US", "CN", "DE", "BR", "IN", "JP", "FR", "NG", "GB", "MX");
  private static final List<String> REFERRERS =
      List.of("newsletter", "search", "home", "social", "partner");

  /** As they stand in JSON, escapes included. */
  private static final List<String> TAGS =
      List.of(
          "new arrivals",
          "free shipping",
          "soldes d'été",
          "双十一 促销",
          "the \\\"big\\\" sale",
          "back in stock",
          "gift ideas 🎁",
          "members only",
          "caf\\u00e9 corner",
          "last chance\\nends today",
          "bundle deal",
          "clearance");

  private static final Map<String, Object> PRODUCER_SETTINGS =
      Map.of("compression.type", "lz4", "batch.size", 64 << 10, "linger.ms", 100);

  private final SplittableRandom random = new SplittableRandom(SEED);
  private final StringBuilder json = new StringBuilder();
  private final String topic;
  private final int partitions;
  private final long count;
  private final Duration span;

  private SampleEvents(String topic, int partitions, long count, Duration span) {
    this.topic = topic;
    this.partitions = partitions;
    this.count = count;
    this.span = span;
  }

  /** Creates a topic and writes {@code count} events to it. */
  public static void fill(String servers, String topic, int partitions, long count) {
    fill(servers, topic, partitions, count, SPAN);
  }

  /** The same, with the events spread over another length of time. */
  public static void fill(String servers, String topic, int partitions, long count, Duration span) {
    try (Topics topics = new Topics(servers)) {
      topics.create(topic, partitions);
      topics.send(of(topic, partitions, count, span), PRODUCER_SETTINGS);
    }
  }

  /** The events themselves, made as they are asked for. */
  public static Iterator<ProducerRecord<byte[], byte[]>> of(
      String topic, int partitions, long count, Duration span) {
    return LongStream.range(0, count)
        .mapToObj(new SampleEvents(topic, partitions, count, span)::next)
        .iterator();
  }

  private ProducerRecord<byte[], byte[]> next(long index) {
    long sinceStart = index * span.toMillis() / count - random.nextInt(DISORDER_MILLIS);
    long time = START.toEpochMilli() + Math.max(0, sinceStart);
    int user = 1 + random.nextInt(USERS);
    return new ProducerRecord<>(
        topic,
        user % partitions,
        time,
        ("user-" + user).getBytes(UTF_8),
        event(time, user).getBytes(UTF_8));
  }

  private String event(long time, int user) {
    int tag = random.nextInt(TAGS.size());
    int product = product();
    int cents = random.nextInt(99, 50_000);

    json.setLength(0);
    json.append("{\"event_id\":\"").append(uuid());
    json.append("\",\"type\":\"").append(oneOf(TYPES));
    json.append("\",\"event_time\":").append(time);
    json.append(",\"user\":{\"id\":").append(user);
    json.append(",\"country\":\"").append(oneOf(COUNTRIES));
    json.append("\",\"premium\":").append(user % 5 == 0);
    json.append("},\"tag\":{\"id\":").append(tag);
    json.append(",\"desc\":\"").append(TAGS.get(tag));
    json.append("\"},\"items\":[");
    appendItem(product);
    for (int more = random.nextInt(3); more > 0; more--) {
      json.append(',');
      appendItem(product());
    }
    json.append("],\"price\":").append(cents / 100);
    json.append('.').append(cents / 10 % 10).append(cents % 10);
    json.append(",\"url\":\"https://shop.example.com/p/").append(product);
    json.append("?ref=").append(oneOf(REFERRERS));
    return json.append("\"}").toString();
  }

  private void appendItem(int product) {
    json.append("{\"sku\":\"SKU-").append(product);
    json.append("\",\"qty\":").append(random.nextInt(1, 5)).append('}');
  }

  private int product() {
    return FIRST_PRODUCT + random.nextInt(PRODUCTS);
  }

  /** A version 4 UUID from the seeded generator. */
  private UUID uuid() {
    long high = (random.nextLong() & ~0xF000L) | 0x4000L;
    long low = (random.nextLong() >>> 2) | Long.MIN_VALUE;
    return new UUID(high, low);
  }

  private String oneOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
