package dev.weir.files.parquet;

import static dev.weir.files.parquet.DuckDb.queryColumn;
import static dev.weir.options.file.TestFiles.createBatch;
import static dev.weir.options.file.TestFiles.createColumns;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.weir.core.column.BytesVector;
import dev.weir.core.column.Column;
import dev.weir.core.column.ColumnType;
import dev.weir.core.column.LongVector;
import dev.weir.core.column.Vector;
import dev.weir.core.format.FileFormat;
import dev.weir.options.file.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetEncodingTest {
  private static final FileFormat INT96 =
      TestFiles.createFormat("parquet", "timestampType", "int96");

  @TempDir Path directory;

  /** The resource has INT32 and INT64 decimals, and no calendar in its footer. */
  @Test
  void readsAndRewritesFileWithIntegerDecimalsAndProlepticInt96() throws IOException {
    List<Column> columns = createColumns("decimal(9,2)", "decimal(10,2)", "date", "timestamp");
    List<Vector> expected =
        createBatch(
            columns,
            "-1234567.89",
            "12345678.90",
            "1000-01-01",
            "1000-01-01T01:02:03Z",
            "0.01",
            "-0.01",
            "2025-01-01",
            "2025-01-01T01:02:03Z");
    Path stored =
        Files.write(
            directory.resolve("stored"),
            Resources.toByteArray(
                Resources.getResource(getClass(), "integer-decimals-proleptic-int96.parquet")));

    List<Vector> rows = TestFiles.read(INT96, columns, stored);
    TestFiles.write(INT96, columns, rows, directory.resolve("compacted"));

    assertThat(rows, is(expected));
    assertThat(TestFiles.read(INT96, columns, directory.resolve("compacted")), is(expected));
  }

  @Test
  void int96RejectsTimestampsBeforeGregorianCutover() {
    List<Column> columns = createColumns("timestamp");
    List<Vector> rows =
        createBatch(
            columns,
            "0001-01-01T00:00:00Z",
            "1582-10-14T23:59:59.999999Z",
            "1582-10-15T00:00:00Z",
            null);

    assertThat(TestFiles.findRejects(INT96, columns, rows).keySet(), contains(0, 1));
    assertThat(TestFiles.findRejects(ParquetFormat.SNAPPY, columns, rows).keySet(), empty());
  }

  @Test
  void storesPagesOfUuidsAsSnappyLiteralsAndCompressesOtherColumns()
      throws IOException, SQLException {
    List<Column> columns =
        List.of(
            new Column("id", ColumnType.parse("string"), "", null),
            new Column("url", ColumnType.parse("string"), "", null));
    Random random = new Random(1);
    List<List<Vector>> batches = new ArrayList<>();
    for (int batch = 0; batch < 40; batch++) {
      BytesVector ids = new BytesVector(0, 0);
      BytesVector urls = new BytesVector(0, 0);
      for (int row = 0; row < 1000; row++) {
        ids.append(new UUID(random.nextLong(), random.nextLong()).toString().getBytes(UTF_8));
        urls.append(("https://example.com/products/details/" + random.nextInt()).getBytes(UTF_8));
      }
      batches.add(List.of(ids, urls));
    }
    Path file = writeAndReadBack(columns, batches, () -> false);

    assertThat(queryColumn("SELECT count(DISTINCT id::UUID) FROM '%s'", file), contains("40000"));
    List<String> ratios =
        queryColumn(
            "SELECT total_compressed_size / total_uncompressed_size FROM parquet_metadata('%s') ORDER BY column_id",
            file);
    assertThat(
        Lists.transform(ratios, Double::valueOf), contains(greaterThan(0.97), lessThan(0.5)));
  }

  @Test
  void reusedEncodersStartEachRowGroupWithEmptyDictionariesAndStatistics()
      throws IOException, SQLException {
    List<Column> columns = createColumns("bigint", "string", "binary");
    Random random = new Random(1);
    List<List<Vector>> batches = new ArrayList<>();
    for (int batch = 0; batch < 60; batch++) {
      LongVector numbers = new LongVector(0);
      BytesVector names = new BytesVector(0, 0);
      BytesVector padding = new BytesVector(0, 0);
      for (int row = 0; row < 1000; row++) {
        int number = batch / 20 * 5 + random.nextInt(10);
        numbers.append(number);
        names.append(("name-" + number).getBytes(UTF_8));
        // Encoders are reused only if the pages take most of the memory.
        byte[] bytes = new byte[200];
        random.nextBytes(bytes);
        padding.append(bytes);
      }
      batches.add(List.of(numbers, names, padding));
    }
    AtomicInteger batchCount = new AtomicInteger();

    Path file = writeAndReadBack(columns, batches, () -> batchCount.incrementAndGet() % 20 == 0);

    String chunks = " FROM parquet_metadata('%s') WHERE column_id = 0 ORDER BY row_group_id";
    assertThat(
        queryColumn("SELECT stats_min_value || '..' || stats_max_value" + chunks, file),
        contains("0..9", "5..14", "10..19"));
    assertThat(
        queryColumn("SELECT dictionary_page_offset IS NOT NULL" + chunks, file),
        contains("true", "true", "true"));
    List<Long> dictionarySizes =
        Lists.transform(
            queryColumn("SELECT data_page_offset - dictionary_page_offset" + chunks, file),
            Long::valueOf);
    assertThat(Collections.max(dictionarySizes) - Collections.min(dictionarySizes), lessThan(10L));
  }

  private Path writeAndReadBack(
      List<Column> columns, List<List<Vector>> batches, BooleanSupplier endsRowGroup)
      throws IOException {
    Path file = directory.resolve("rows.parquet");
    TestFiles.write(ParquetFormat.SNAPPY, columns, batches, file, endsRowGroup);
    assertThat(
        TestFiles.read(ParquetFormat.SNAPPY, columns, file),
        is(TestFiles.concatBatches(columns, batches)));
    return file;
  }
}
