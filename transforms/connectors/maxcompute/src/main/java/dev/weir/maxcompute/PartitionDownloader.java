package dev.weir.maxcompute;

import static dev.weir.maxcompute.WrittenPartitions.parsePartition;
import static dev.weir.maxcompute.WrittenPartitions.parseTable;

import com.aliyun.odps.PartitionSpec;
import com.aliyun.odps.TableSchema;
import com.aliyun.odps.data.ArrayRecord;
import com.aliyun.odps.tunnel.TableTunnel.DownloadSession;
import com.aliyun.odps.tunnel.io.TunnelRecordReader;
import dev.weir.core.column.Column;
import dev.weir.core.column.Scalars;
import dev.weir.core.column.Vector;
import dev.weir.core.concurrent.ParallelTasks;
import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.OutputFile;
import dev.weir.core.sink.OutputReader;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Downloads committed partitions, with one session each, because sessions are rate limited. */
final class PartitionDownloader {
  /** The download sessions of one call of {@link #findForeignRows}. */
  static final int SESSIONS_PER_CHECK = 2;

  private static final int BATCH_ROWS = 1024;

  private final MaxCompute service;
  private final WriteOptions options;
  private final Map<String, DownloadSession> sessions = new ConcurrentHashMap<>();

  PartitionDownloader(MaxCompute service, WriteOptions options) {
    this.service = service;
    this.options = options;
  }

  /** Finds missing partitions, and those whose row count contradicts the manifests. */
  List<OutputReader.Inspection> inspect(List<Manifest> manifests) throws IOException {
    sessions.clear();
    Map<String, Long> appendedRowCounts = new HashMap<>();
    List<OutputReader.Inspection> inspections = new ArrayList<>();
    for (Manifest manifest : manifests) {
      boolean truncated = options.withRecordedSettings(manifest).truncate();
      List<String> problems = new ArrayList<>();
      List<OutputFile> present = new ArrayList<>();
      for (OutputFile file : manifest.files()) {
        if (!sessions.containsKey(file.path())
            && !new MetadataClient(service, parseTable(file)).hasPartition(parsePartition(file))) {
          problems.add(
              "missing partition: %s, to which %d rows were written"
                  .formatted(file.path(), file.rows()));
          continue;
        }
        present.add(file);
        long actualRowCount = getSession(file).getRecordCount();
        long expectedRowCount =
            truncated ? file.rows() : appendedRowCounts.merge(file.path(), file.rows(), Long::sum);
        if (actualRowCount < expectedRowCount || (truncated && actualRowCount > expectedRowCount)) {
          problems.add(
              "wrong count: %s holds %d rows, and %d were written"
                  .formatted(file.path(), actualRowCount, expectedRowCount));
        }
      }
      inspections.add(new OutputReader.Inspection(problems, present));
    }
    return inspections;
  }

  void read(Manifest manifest, OutputFile file, Predicate<List<Vector>> consumer)
      throws IOException {
    DownloadSession session = getSession(file);
    long rowCount = session.getRecordCount();
    if (rowCount == 0) {
      return;
    }
    List<ColumnReader> readers = new ArrayList<>();
    for (Column column : manifest.getColumns()) {
      readers.add(
          createColumnReader(
              column,
              session.getSchema(),
              PartitionPaths.toSpec(parsePartition(file)),
              options.createConverter(manifest)));
    }
    download(
        file,
        session,
        in -> {
          for (long rowsRead = 0; rowsRead < rowCount; ) {
            List<Vector> batch = Column.newVectors(manifest.getColumns());
            for (long end = Math.min(rowCount, rowsRead + BATCH_ROWS); rowsRead < end; rowsRead++) {
              ArrayRecord record = in.readRecord();
              for (int i = 0; i < readers.size(); i++) {
                readers.get(i).append(record, batch.get(i));
              }
            }
            if (!consumer.test(batch)) {
              return;
            }
          }
        });
  }

  /**
   * Describes the evidence that a partition has rows other than those of {@code written}.
   * MaxCompute records no writer of a partition, and its modification time has whole seconds and
   * changes without a write. So the rows are downloaded, and compared with the checksum if there is
   * one.
   */
  Optional<String> findForeignRows(OutputFile written) throws IOException {
    DownloadSession session = startDownload(written);
    long rowCount = session.getRecordCount();
    if (rowCount == 0) {
      return Optional.empty();
    }
    if (rowCount == written.rows() && !written.checksum().equals(RowChecksum.UNKNOWN)) {
      if (!computeChecksum(written, session).equals(written.checksum())) {
        return Optional.of("has rows that differ from those that the job wrote");
      }
      // A session reads a snapshot, and another writer may have committed during the download.
      rowCount = startDownload(written).getRecordCount();
    }
    return rowCount == written.rows()
        ? Optional.empty()
        : Optional.of("has %d rows where the job wrote %d".formatted(rowCount, written.rows()));
  }

  private String computeChecksum(OutputFile file, DownloadSession session) throws IOException {
    RowChecksum checksum = new RowChecksum(session.getSchema());
    download(
        file,
        session,
        in -> {
          for (long row = 0; row < session.getRecordCount(); row++) {
            checksum.addRow(in.readRecord());
          }
        });
    return checksum.getValue();
  }

  private interface RecordSource {
    /** Returns the next row, which is valid until the next call. */
    ArrayRecord readRecord() throws IOException;
  }

  private void download(
      OutputFile file, DownloadSession session, ParallelTasks.Task<RecordSource> consumer)
      throws IOException {
    long rowCount = session.getRecordCount();
    try (TunnelRecordReader in =
        createTunnel(file)
            .call(
                "reading",
                parsePartition(file),
                () -> session.openRecordReader(0, rowCount, options.compress()))) {
      ArrayRecord record = new ArrayRecord(session.getSchema(), false);
      consumer.run(() -> {
        if (in.read(record) == null) {
          throw new IOException(
              "the download of %s ended before all %d rows were read"
                  .formatted(file.path(), rowCount));
        }
        return record;
      });
    } catch (AccessDeniedException alreadyRedacted) {
      throw alreadyRedacted;
    } catch (IOException e) {
      throw new IOException(service.redactSecrets(String.valueOf(e.getMessage())));
    }
  }

  private interface ColumnReader {
    void append(ArrayRecord record, Vector out);
  }

  private static ColumnReader createColumnReader(
      Column column, TableSchema schema, PartitionSpec partition, ValueConverter converter)
      throws RequestRejectedException {
    String partitionValue = partition.get(column.name());
    if (partitionValue != null) {
      Object value =
          switch (column.type().kind()) {
            case STRING -> partitionValue;
            case DATE -> LocalDate.parse(partitionValue);
            default -> Long.valueOf(partitionValue);
          };
      return (record, out) -> Scalars.append(column.type(), value, out);
    }
    int index = RowView.getColumnIndex(schema, column);
    TableType type =
        TableType.of(column.name(), schema.getColumn(index).getTypeInfo(), column.type());
    return (record, out) -> converter.append(type, record.get(index), out);
  }

  private DownloadSession getSession(OutputFile file) throws IOException {
    DownloadSession session = sessions.get(file.path());
    if (session == null) {
      session = startDownload(file);
      sessions.put(file.path(), session);
    }
    return session;
  }

  private DownloadSession startDownload(OutputFile file) throws IOException {
    return createTunnel(file).startDownload(parsePartition(file));
  }

  private TunnelClient createTunnel(OutputFile file) {
    return new TunnelClient(service, parseTable(file));
  }
}
