package dev.weir.maxcompute;

import static java.util.function.Predicate.not;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.OutputFile;
import dev.weir.core.sink.CommitLock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Drops the partitions that hold only rows of expired windows. Rows do not identify their window,
 * so the checksums in the manifests are the evidence that no other writer has rows in a partition.
 */
record PartitionExpiry(MaxComputeSink sink, CommitLock lock) {
  /** Each takes a download and a SQL statement, while other runs wait for the lock. */
  private static final int PARTITIONS_PER_BATCH = 50;

  /**
   * Returns the first {@code windows}, once the rate limit lets their partitions be checked. Only
   * the first window may exceed {@link #PARTITIONS_PER_BATCH}, with those that add no partition.
   */
  static List<Manifest> awaitBatch(MaxComputeSink sink, List<Manifest> windows) throws IOException {
    Set<String> paths = new HashSet<>();
    List<Manifest> batch = new ArrayList<>();
    for (Manifest window : windows) {
      List<String> newPaths =
          window.files().stream().map(OutputFile::path).filter(not(paths::contains)).toList();
      if (!batch.isEmpty()
          && !newPaths.isEmpty()
          && paths.size() + newPaths.size() > PARTITIONS_PER_BATCH) {
        break;
      }
      paths.addAll(newPaths);
      batch.add(window);
    }
    new TunnelClient(sink.service(), sink.table().name())
        .awaitDownloadCapacity(paths.size() * PartitionDownloader.SESSIONS_PER_CHECK);
    return batch;
  }

  /**
   * It is idempotent. Returns the partitions that stay because a kept window shares them, each with
   * the count and checksum of its expired rows, which the tombstone records for a later call.
   */
  List<OutputFile> dropPartitions(List<Manifest> windows, Consumer<String> onRetained)
      throws IOException {
    Set<String> expiredIds =
        windows.stream().map(Manifest::getWindowId).collect(Collectors.toSet());
    Set<String> keptPaths =
        lock.getState().all().stream()
            .filter(
                manifest -> !manifest.isExpired() && !expiredIds.contains(manifest.getWindowId()))
            .flatMap(manifest -> manifest.files().stream())
            .map(OutputFile::path)
            .collect(Collectors.toSet());
    List<OutputFile> shared = new ArrayList<>();
    for (OutputFile partition : mergePartitions(windows)) {
      if (keptPaths.contains(partition.path())) {
        shared.add(partition);
      } else {
        dropIfUnchanged(partition, onRetained);
      }
    }
    return shared;
  }

  /** Returns each partition of {@code windows}, with the rows of theirs that it should hold. */
  private Collection<OutputFile> mergePartitions(List<Manifest> windows) {
    // The last tombstone includes the windows before it, which an interrupted call may have left.
    int firstIndex = Math.max(0, Lists.transform(windows, Manifest::isExpired).lastIndexOf(true));
    Map<String, OutputFile> partitions = new TreeMap<>();
    for (Manifest window :
        ImmutableList.sortedCopyOf(
            StalePartitionFinder.COMMIT_ORDER, windows.subList(firstIndex, windows.size()))) {
      boolean truncated = sink.options().withRecordedSettings(window).truncate();
      for (OutputFile written : window.files()) {
        partitions.merge(
            written.path(), written, truncated ? (_, later) -> later : WrittenPartitions::append);
      }
    }
    return partitions.values();
  }

  private void dropIfUnchanged(OutputFile written, Consumer<String> onRetained) throws IOException {
    TableName table = WrittenPartitions.parseTable(written);
    String partition = WrittenPartitions.parsePartition(written);
    MetadataClient metadata = new MetadataClient(sink.service(), table);
    if (!metadata.hasPartition(partition)) {
      return;
    }
    Optional<String> reason =
        written.rows() > 0 && written.checksum().equals(RowChecksum.UNKNOWN)
            ? Optional.of("has rows from a release that recorded no checksum")
            : new PartitionDownloader(sink.service(), sink.options()).findForeignRows(written);
    if (reason.isPresent()) {
      onRetained.accept(written.path() + ", which " + reason.get());
      return;
    }
    lock.checkHeld();
    if (partition.isEmpty()) {
      metadata.truncatePartition(partition);
    } else {
      metadata.dropPartition(partition);
    }
  }
}
