package dev.weir.benchmarks.stockbeam;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.util.Utf8;
import org.apache.beam.sdk.io.kafka.KafkaRecord;

/** The raw job's row. */
final class ToRawRow extends ToRow {
  private static final ObjectReader JSON = readerFor(Event.class);
  private static final Schema SCHEMA =
      SchemaBuilder.record("raw")
          .fields()
          .requiredString("key")
          .requiredString("value")
          .requiredString("partition1")
          .requiredString("timestamp1")
          .requiredString("offset")
          .requiredString("t123")
          .requiredString("event_id")
          .requiredString("tag")
          .endRecord();

  record Event(@JsonProperty("event_id") String id, Tag tag) {}

  record Tag(String desc) {}

  @Override
  Schema schema() {
    return SCHEMA;
  }

  @Override
  Object[] values(KafkaRecord<byte[], byte[]> message) throws IOException {
    Event event = JSON.readValue(message.getKV().getValue());
    return new Object[] {
      // As Utf8, the bytes reach the file without being decoded.
      new Utf8(message.getKV().getKey()),
      new Utf8(message.getKV().getValue()),
      Integer.toString(message.getPartition()),
      Long.toString(message.getTimestamp()),
      Long.toString(message.getOffset()),
      "123",
      event.id(),
      event.tag().desc()
    };
  }
}
