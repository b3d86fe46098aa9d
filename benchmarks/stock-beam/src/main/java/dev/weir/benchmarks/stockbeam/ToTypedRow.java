package dev.weir.benchmarks.stockbeam;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.beam.sdk.io.kafka.KafkaRecord;

/** The typed job's row. */
final class ToTypedRow extends ToRow {
  private static final ObjectReader JSON = readerFor(Event.class);
  private static final Schema SCHEMA =
      SchemaBuilder.record("typed")
          .fields()
          .requiredInt("part")
          .requiredLong("offset")
          .requiredString("event_id")
          .requiredString("type")
          .name("event_time")
          .type(LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG)))
          .noDefault()
          .requiredLong("user_id")
          .requiredBoolean("premium")
          .requiredString("tag")
          .requiredString("sku")
          .requiredDouble("price")
          .requiredString("url")
          .endRecord();

  record Event(
      @JsonProperty("event_id") String id,
      String type,
      @JsonProperty("event_time") long time,
      User user,
      Tag tag,
      List<Item> items,
      double price,
      String url) {}

  record User(long id, boolean premium) {}

  record Tag(String desc) {}

  record Item(String sku) {}

  @Override
  Schema schema() {
    return SCHEMA;
  }

  @Override
  Object[] values(KafkaRecord<byte[], byte[]> message) throws IOException {
    Event event = JSON.readValue(message.getKV().getValue());
    return new Object[] {
      message.getPartition(),
      message.getOffset(),
      event.id(),
      event.type(),
      event.time(),
      event.user().id(),
      event.user().premium(),
      event.tag().desc(),
      event.items().get(0).sku(),
      event.price(),
      event.url()
    };
  }
}
