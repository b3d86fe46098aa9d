package dev.weir.sandbox.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads back what a broker holds. */
final class Logs {
  private Logs() {}

  static List<ConsumerRecord<String, String>> read(String servers, String topic, int partition) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            servers,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            10);
    TopicPartition log = new TopicPartition(topic, partition);
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(log));
      long end = consumer.endOffsets(List.of(log)).get(log);
      List<ConsumerRecord<String, String>> messages = new ArrayList<>();
      while (consumer.position(log) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(messages::add);
      }
      return messages;
    }
  }

  static List<String> values(String servers, String topic, int partition) {
    return read(servers, topic, partition).stream().map(ConsumerRecord::value).toList();
  }
}
