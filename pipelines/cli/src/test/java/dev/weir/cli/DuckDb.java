package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Reads output back with a reader that shares no code with Weir. */
final class DuckDb {
  private DuckDb() {}

  /** Lists the Parquet files under {@code directory}, including hidden ones, as a glob would. */
  static List<Path> listParquetFiles(Path directory) {
    return EndToEndTestBase.findFiles(directory, "[.]parquet");
  }

  /**
   * Queries the Parquet files as the table {@code t}. Returns each row's values joined by spaces.
   */
  static List<String> query(Path directory, String sql) {
    List<Path> files = listParquetFiles(directory);
    if (files.isEmpty()) {
      return List.of();
    }
    String fileList =
        files.stream()
            .map(file -> "'" + file.toString().replace("'", "''") + "'")
            .collect(joining(","));
    return execute(
        "CREATE VIEW t AS FROM read_parquet(["
            + fileList
            + "], hive_partitioning = false); "
            + sql);
  }

  static List<String> execute(String sql) {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          StringJoiner row = new StringJoiner(" ");
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(result.getString(i));
          }
          rows.add(row.toString());
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
  }
}
