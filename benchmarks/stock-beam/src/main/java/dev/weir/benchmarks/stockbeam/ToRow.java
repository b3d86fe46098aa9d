package dev.weir.benchmarks.stockbeam;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.transforms.DoFn;

/** Turns a message into the Avro record that ParquetIO takes. */
abstract class ToRow extends DoFn<KafkaRecord<byte[], byte[]>, GenericRecord> {
  abstract Schema schema();

  /** The row's values, in the schema's order. */
  abstract Object[] values(KafkaRecord<byte[], byte[]> message) throws IOException;

  @ProcessElement
  public void convert(
      @Element KafkaRecord<byte[], byte[]> message, OutputReceiver<GenericRecord> rows)
      throws IOException {
    GenericRecord row = new GenericData.Record(schema());
    Object[] values = values(message);
    for (int column = 0; column < values.length; column++) {
      row.put(column, values[column]);
    }
    rows.output(row);
  }

  /** Binds the fields that a type declares and skips the others, with no tree in between. */
  static ObjectReader readerFor(Class<?> type) {
    return new ObjectMapper()
        .readerFor(type)
        .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
  }
}
