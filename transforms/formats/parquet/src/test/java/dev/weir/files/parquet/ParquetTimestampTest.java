package dev.weir.files.parquet;

import static dev.weir.options.file.TestFiles.createBatch;
import static dev.weir.options.file.TestFiles.createColumns;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weir.core.column.Column;
import dev.weir.core.column.Vector;
import dev.weir.core.format.FileFormat;
import dev.weir.options.file.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nanosecond and local timestamps, read back by DuckDB. */
class ParquetTimestampTest {
  private static final ParquetFormat INT96 = new ParquetFormat(ParquetFormat.Codec.NONE, true);

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          timestamp        | true  | MICROS=MicroSeconds
          timestamp(9)     | true  | NANOS=NanoSeconds
          timestamp_ntz    | false | MICROS=MicroSeconds
          timestamp_ntz(9) | false | NANOS=NanoSeconds
          """)
  void declaresLogicalType(String type, boolean isAdjustedToUtc, String unit) throws Exception {
    writeFile(ParquetFormat.SNAPPY, type, "2026-01-01T10:00:00");
    assertThat(
        queryFile("SELECT logical_type FROM parquet_schema('%s') WHERE name = 'a'"),
        contains(
            allOf(
                containsString("isAdjustedToUTC=" + (isAdjustedToUtc ? 1 : 0)),
                containsString(unit))));
  }

  @Test
  void valuesAndStatisticsHaveNanoseconds() throws Exception {
    writeFile(
        ParquetFormat.SNAPPY,
        "timestamp_ntz(9)",
        "2026-01-01T10:00:00.123456789",
        "1969-12-31T23:59:59.999999999");
    assertThat(
        queryFile("SELECT a::VARCHAR FROM '%s'"),
        contains("2026-01-01 10:00:00.123456789", "1969-12-31 23:59:59.999999999"));
    assertThat(
        queryFile(
            "SELECT stats_min_value || ' to ' || stats_max_value FROM parquet_metadata('%s')"),
        contains("1969-12-31 23:59:59.999999999 to 2026-01-01 10:00:00.123456789"));
  }

  @Test
  void int96StoresLocalTimeAndTellsHiveNotToShiftIt() throws Exception {
    String zoneQuery =
        "SELECT decode(value) FROM parquet_kv_metadata('%s') WHERE key = 'writer.time.zone'";
    writeFile(INT96, "array<timestamp_ntz(9)>", "[\"1969-12-31T23:59:59.999999\"]");
    assertThat(queryFile("SELECT a[1]::VARCHAR FROM '%s'"), contains("1969-12-31 23:59:59.999999"));
    assertThat(queryFile(zoneQuery), contains("UTC"));

    writeFile(INT96, "timestamp(9)", "2026-01-01T10:00:00.123456Z");
    assertThat(queryFile("SELECT a::VARCHAR FROM '%s'"), contains("2026-01-01 10:00:00.123456"));
    assertThat(queryFile(zoneQuery), is(List.of()));
  }

  @Test
  void int96RefusesInstantsTogetherWithLocalTimes() {
    List<Column> columns = createColumns("timestamp", "array<timestamp_ntz>");
    assertThat(
        assertThrows(IllegalArgumentException.class, () -> INT96.createWriter(columns))
            .getMessage(),
        allOf(containsString("int96"), containsString("timestamp_ntz")));
  }

  @Test
  void int96MinimumDateAppliesInEachUnit() {
    List<Column> columns = createColumns("timestamp_ntz", "timestamp_ntz(9)");
    List<Vector> rows =
        createBatch(columns, "1582-10-15", "1700-01-01", "1582-10-14", "1700-01-01");
    assertThat(TestFiles.findRejects(INT96, columns, rows).keySet(), contains(1));
  }

  private void writeFile(FileFormat format, String type, String... values) throws IOException {
    List<Column> columns = createColumns(type);
    TestFiles.write(
        format, columns, createBatch(columns, values), directory.resolve("file.parquet"));
  }

  /** Returns the first column of a query, in which %s is the file. */
  private List<String> queryFile(String sql) throws SQLException {
    return DuckDb.queryColumn(sql, directory.resolve("file.parquet"));
  }
}
