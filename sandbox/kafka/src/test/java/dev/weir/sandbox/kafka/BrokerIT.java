package dev.weir.sandbox.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weir.sandbox.KafkaProcess;
import dev.weir.sandbox.SampleEvents;
import dev.weir.sandbox.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

@Timeout(120)
class BrokerIT {
  private static KafkaProcess kafka;
  private static Topics topics;

  @BeforeAll
  static void start(@TempDir Path dataDir) {
    kafka = KafkaProcess.start(dataDir);
    topics = new Topics(kafka.servers());
  }

  @AfterAll
  static void stop() {
    topics.close();
    kafka.close();
  }

  @Test
  void keepsHugeMessagesAndAnyTimestamp() {
    long future = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();
    topics.create("odd", 1);
    topics.send(List.of(message("odd", 0, "x".repeat(40 << 20)), message("odd", future, "y")));

    var stored = Logs.read(kafka.servers(), "odd", 0);
    assertThat(stored.stream().map(ConsumerRecord::timestamp).toList(), contains(0L, future));
    assertThat(stored.get(0).serializedValueSize(), is(40 << 20));
  }

  @Test
  void reportsARefusedMessage() {
    topics.create("tight", 1, Map.of("max.message.bytes", "100"));
    var tooLarge = List.of(message("tight", 0, "x".repeat(200)));

    var failure = assertThrows(IllegalStateException.class, () -> topics.send(tooLarge));
    assertThat(failure.getMessage(), containsString("RecordTooLargeException"));
  }

  @Test
  void hidesAbortedTransactions() throws Exception {
    topics.create("ledger", 1);
    try (var producer = topics.transactionalProducer()) {
      producer.beginTransaction();
      producer.send(message("ledger", 0, "kept")).get();
      producer.commitTransaction();
      producer.beginTransaction();
      producer.send(message("ledger", 0, "dropped")).get();
      producer.abortTransaction();
    }
    assertThat(Logs.values(kafka.servers(), "ledger", 0), contains("kept"));
  }

  @Test
  void storesGroupOffsets() throws Exception {
    topics.create("grouped", 1);
    var offsets = Map.of(new TopicPartition("grouped", 0), new OffsetAndMetadata(7));
    topics.admin().alterConsumerGroupOffsets("readers", offsets).all().get();

    var stored = topics.admin().listConsumerGroupOffsets("readers");
    assertThat(stored.partitionsToOffsetAndMetadata().get(), is(offsets));
  }

  @Test
  void compacts() {
    topics.create("compacted", 1, Map.of("cleanup.policy", "compact", "segment.ms", "1"));
    topics.send(List.of(message("compacted", 0, "old"), message("compacted", 0, "new")));
    // A later timestamp closes the segment, and only closed segments are cleaned.
    topics.send(List.of(message("compacted", 1000, "open")));

    List<String> values;
    do {
      values = Logs.values(kafka.servers(), "compacted", 0);
    } while (values.size() == 3);
    assertThat(values, contains("new", "open"));
  }

  @Test
  void trimsGrowsAndRecreatesATopic() {
    topics.create("changing", 1);
    topics.send(List.of(message("changing", 0, "a"), message("changing", 0, "b")));
    topics.expireBefore("changing", 0, 1);
    assertThat(Logs.values(kafka.servers(), "changing", 0), contains("b"));

    topics.addPartitions("changing", 2);
    topics.send(List.of(new ProducerRecord<>("changing", 1, null, "c".getBytes(UTF_8))));
    assertThat(Logs.values(kafka.servers(), "changing", 1), contains("c"));

    topics.delete("changing");
    assertThat(topics.exists("changing"), is(false));
    topics.create("changing", 1);
    assertThat(Logs.values(kafka.servers(), "changing", 0), is(empty()));
  }

  @Test
  void sampleEventsAreTheSameEveryTime() {
    SampleEvents.fill(kafka.servers(), "first", 2, 500);
    SampleEvents.fill(kafka.servers(), "second", 2, 500);

    for (int partition = 0; partition < 2; partition++) {
      List<String> first = Logs.values(kafka.servers(), "first", partition);
      assertThat(first, is(not(empty())));
      assertThat(Logs.values(kafka.servers(), "second", partition), is(first));
    }
  }

  @Test
  void sampleEventsAreJsonSpreadOverOneDay() throws Exception {
    SampleEvents.fill(kafka.servers(), "day", 1, 2000);
    var messages = Logs.read(kafka.servers(), "day", 0);

    ObjectMapper mapper = new ObjectMapper();
    Set<Long> hours = new TreeSet<>();
    double bytes = 0;
    for (var message : messages) {
      JsonNode event = mapper.readTree(message.value());
      assertThat(event.get("event_time").asLong(), is(message.timestamp()));
      assertThat(message.key(), is("user-" + event.at("/user/id")));
      hours.add(Math.floorDiv(message.timestamp() - SampleEvents.START.toEpochMilli(), 3_600_000));
      bytes += message.serializedValueSize();
    }
    assertThat(messages, hasSize(2000));
    assertThat(List.copyOf(hours), is(LongStream.range(0, 24).boxed().toList()));
    assertThat(bytes / messages.size(), closeTo(320, 10));
  }

  private static ProducerRecord<byte[], byte[]> message(String topic, long time, String value) {
    return new ProducerRecord<>(topic, 0, time, "key".getBytes(UTF_8), value.getBytes(UTF_8));
  }
}
