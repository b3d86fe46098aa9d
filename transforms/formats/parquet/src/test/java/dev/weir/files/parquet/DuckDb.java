package dev.weir.files.parquet;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** An independent reader of Parquet files. */
final class DuckDb {
  private DuckDb() {}

  /** Returns the first column of {@code query}, in which %s is {@code file}. */
  static List<String> queryColumn(String query, Path file) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet rows =
            duckDb.createStatement().executeQuery(query.replace("%s", file.toString()))) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
