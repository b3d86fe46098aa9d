package dev.weir.sandbox.maxcompute;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Decodes one block. It checks each record's checksum, and the count and checksum at the end. */
final class BlockReader {
  private static final int FIELD_BYTES = 8 << 20;

  private final List<Table.Column> columns;
  private final ByteBuffer in;
  private final CRC32C ofRecord = new CRC32C();
  private final CRC32C ofBlock = new CRC32C();
  private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);

  BlockReader(List<Table.Column> columns, byte[] bytes) {
    this.columns = columns;
    this.in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Shows each record's values, which print as people would write them. */
  Block read(Consumer<@Nullable Object[]> records) {
    try {
      IntStream.Builder ends = IntStream.builder();
      IntStream.Builder checksums = IntStream.builder();
      for (int field = tag(); field != Block.COUNT; field = tag()) {
        records.accept(record(field));
        int checksum = (int) varint();
        check(checksum == (int) ofRecord.getValue(), "a record has the wrong checksum");
        ofRecord.reset();
        sum(ofBlock, checksum, Integer.BYTES);
        ends.add(in.position());
        checksums.add(checksum);
      }
      Block block = new Block(in.array(), ends.build().toArray(), checksums.build().toArray());
      check(zigzag() == block.ends().length, "the count of records is wrong");
      check(
          tag() == Block.CHECKSUM && (int) varint() == (int) ofBlock.getValue(),
          "the block has the wrong checksum");
      check(!in.hasRemaining(), "bytes follow the trailer");
      return block;
    } catch (BufferUnderflowException e) {
      throw new ApiError(400, "MalformedDataStream", "the block ends before its trailer");
    }
  }

  private @Nullable Object[] record(int first) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int field = first; field != Block.END_OF_RECORD; field = tag()) {
      check(field >= 1 && field <= values.length, "a field is no column");
      sum(ofRecord, field, Integer.BYTES);
      values[field - 1] = value(columns.get(field - 1).type());
    }
    for (int i = 0; i < values.length; i++) {
      check(values[i] != null || columns.get(i).nullable(), "a NOT NULL column is null");
    }
    return values;
  }

  private Object value(Type type) {
    return switch (type.name()) {
      case "tinyint", "smallint", "int", "bigint" -> integer();
      case "boolean" -> sum(ofRecord, varint(), 1) != 0;
      case "float" -> Float.intBitsToFloat((int) sum(ofRecord, in.getInt(), Integer.BYTES));
      case "double" -> Double.longBitsToDouble(sum(ofRecord, in.getLong(), Long.BYTES));
      case "date" -> LocalDate.ofEpochDay(integer());
      case "datetime" -> Instant.ofEpochMilli(integer());
      case "timestamp" -> instant();
      case "timestamp_ntz" -> LocalDateTime.ofInstant(instant(), ZoneOffset.UTC);
      case "array" -> array(type.members().get(0));
      case "map" -> array(type.members().get(0)) + "=" + array(type.members().get(1));
      case "struct" -> type.members().stream().map(this::member).collect(joining(", ", "(", ")"));
      default -> text();
    };
  }

  private long integer() {
    return sum(ofRecord, zigzag(), Long.BYTES);
  }

  private Instant instant() {
    return Instant.ofEpochSecond(integer(), sum(ofRecord, zigzag(), Integer.BYTES));
  }

  private List<String> array(Type element) {
    return LongStream.range(0, varint()).mapToObj(_ -> member(element)).toList();
  }

  private String member(Type type) {
    return varint() != 0 ? "null" : value(type).toString();
  }

  private String text() {
    long length = varint();
    check(length >= 0 && length <= FIELD_BYTES, "a field is too long");
    byte[] bytes = new byte[(int) length];
    in.get(bytes);
    ofRecord.update(bytes);
    return new String(bytes, UTF_8);
  }

  private long sum(CRC32C checksum, long value, int bytes) {
    checksum.update(number.putLong(0, value).array(), 0, bytes);
    return value;
  }

  private int tag() {
    return (int) (varint() >>> 3);
  }

  private long zigzag() {
    long folded = varint();
    return (folded >>> 1) ^ -(folded & 1);
  }

  private long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  private static void check(boolean condition, String fault) {
    ApiError.check(condition, 400, "MalformedDataStream", fault);
  }
}
