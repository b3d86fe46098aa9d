package dev.weir.iceberg.upsert;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.weir.core.column.BytesVector;
import dev.weir.core.column.Column;
import dev.weir.core.column.LongVector;
import dev.weir.core.column.Vector;
import dev.weir.core.error.ErrorCode;
import dev.weir.core.error.InvalidRequestException;
import dev.weir.core.plan.Manifest;
import dev.weir.core.sink.WindowCommit;
import dev.weir.core.state.JobState;
import dev.weir.core.store.Location;
import dev.weir.core.verify.GapFinder;
import dev.weir.core.window.Window;
import dev.weir.iceberg.upsert.ChangeResolver.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Drops the replayed changes that precede a committed change of their key. To compare them, it
 * replaces each window's index in the plan with its index among the committed windows that may have
 * such a change.
 */
record ReplayFilter(
    ChangeSet changes, List<WindowCommit<UpsertMode.Output>> windows, JobState state) {
  /** Stages the remaining changes again. */
  List<UpsertMode.Output> dropSupersededChanges(KeyLog keyLog) throws IOException {
    Window first = windows.getFirst().manifest().getWindow();
    SortedSet<String> ids = state.listWindowIds();
    List<Manifest> committed =
        ImmutableList.sortedCopyOf(
            GapFinder.ORDER,
            state.readManifests(
                ids.stream().filter(id -> !GapFinder.precedesWindow(id, first)).toList()));
    NavigableMap<String, Integer> indexesById = new TreeMap<>(Maps.asMap(ids, _ -> -1));
    for (int index = 0; index < committed.size(); index++) {
      indexesById.put(committed.get(index).getWindowId(), index);
    }
    Map<Integer, Integer> indexesByPlanIndex = new HashMap<>();
    for (WindowCommit<UpsertMode.Output> window : windows) {
      UpsertMode.findWindowIndex(window)
          .ifPresent(index ->
              indexesByPlanIndex.put(
                  index, requireNonNull(indexesById.get(window.manifest().getWindowId()))));
    }
    int firstIndex = requireNonNull(indexesById.get(first.getId()));
    ListMultimap<String, Location> files = keyLog.listFiles();
    checkOrderIsKnown(files.keySet(), committed.subList(firstIndex, committed.size()));

    Map<String, String> properties = changes.table().properties();
    List<Column> columns = changes.createLayout().columns;
    try (ExternalSorter staged = new ExternalSorter(columns, KeyRange.ALL, properties);
        ExternalSorter replayed = new ExternalSorter(columns, KeyRange.ALL, properties);
        ExternalSorter logged =
            new ExternalSorter(ChangeLayout.ATTRIBUTE_COLUMNS, KeyRange.ALL, properties)) {
      KeyBloomFilter replayedKeys = new KeyBloomFilter(changes.countChanges());
      StagedChanges.importRuns(changes.staged(), file -> file.changeRuns, staged);
      staged.forEachBatch(batch -> {
        replayedKeys.addKeys((BytesVector) batch.getFirst());
        replayed.addBatch(replaceWindowIndexes(batch, indexesByPlanIndex));
      });
      Truncation truncation = Truncation.NONE;
      for (Map.Entry<String, Location> file : files.entries()) {
        // A resumed run may have been merged into a later one.
        String id =
            Window.isResumedId(file.getKey())
                ? indexesById.ceilingKey(file.getKey())
                : file.getKey();
        int index = id == null ? -1 : indexesById.getOrDefault(id, -1);
        if (index >= firstIndex) {
          truncation =
              truncation.max(
                  KeyLog.readFile(
                      file.getValue(), index, batch -> addCandidates(batch, replayedKeys, logged)));
        }
      }
      return stageNewestChanges(replayed.openCursor(), logged.openCursor(), truncation);
    }
  }

  private void checkOrderIsKnown(Set<String> loggedIds, List<Manifest> manifestsFromFirst) {
    Manifest first = windows.getFirst().manifest();
    if (!changes.truncation().equals(Truncation.NONE)) {
      throw new InvalidRequestException(
          ErrorCode.UNSUPPORTED_OPERATION,
          "Cannot replay the truncate event at partition %d, offset %d: it would delete newer rows. To skip it, add __change__ <> 'truncate' to where."
              .formatted(changes.truncation().partition(), changes.truncation().offset()));
    }
    // A directory of rejects has the id that its window had before any merge.
    Optional<String> unloggedId =
        Stream.concat(
                windows.getFirst().replaced().getFirst().rejects().stream()
                    .flatMap(path -> state.getRejects().resolve(path).stream())
                    .map(file -> file.getParent().getName()),
                manifestsFromFirst.stream()
                    .filter(manifest -> manifest.runCount() == 1 && manifest.counts().rows() > 0)
                    .map(Manifest::getWindowId))
            .filter(id -> !loggedIds.contains(id))
            .findFirst();
    if (unloggedId.isPresent()) {
      throw new InvalidRequestException(
          ErrorCode.UNSUPPORTED_OPERATION,
          "Cannot replay %s: the job's state lacks the keys that window %s changed, so a replayed row could replace a newer one. Write the windows from there again with --overwrite, or exclude them with --from."
              .formatted(first.getWindow().describe(first.zone()), unloggedId.get()));
    }
  }

  private static List<Vector> replaceWindowIndexes(
      List<Vector> batch, Map<Integer, Integer> newIndexes) {
    LongVector indexes = new LongVector(batch.getFirst().size());
    for (int row = 0; row < batch.getFirst().size(); row++) {
      indexes.append(
          requireNonNull(
              newIndexes.get((int) ChangeLayout.getLong(batch, ChangeLayout.WINDOW, row))));
    }
    List<Vector> replaced = new ArrayList<>(batch);
    replaced.set(ChangeLayout.WINDOW, indexes);
    return replaced;
  }

  private static void addCandidates(
      List<Vector> batch, KeyBloomFilter filter, ExternalSorter candidates) throws IOException {
    BytesVector keys = (BytesVector) batch.getFirst();
    int[] rows =
        IntStream.range(0, keys.size()).filter(row -> filter.mightContain(keys, row)).toArray();
    if (rows.length > 0) {
      candidates.addBatch(batch.stream().map(vector -> vector.select(rows)).toList());
    }
  }

  private List<UpsertMode.Output> stageNewestChanges(
      MergeCursor replayed, MergeCursor logged, Truncation truncation) throws IOException {
    Manifest written = windows.getFirst().manifest().asLastWritten();
    ChangeSchema schema =
        new ChangeSchema(changes.table().schema(), written.getColumns(), changes.key());
    ChangeWriter writer =
        new ChangeWriter(
            schema,
            new StagedFile(state, written.run(), "replayed.changes"),
            1,
            SortBuffer.getBudgetBytes(changes.table().properties()));
    try {
      BatchBuilder newest = new BatchBuilder(schema.layout.columns, writer::writeChanges);
      while (replayed.hasRow()) {
        BytesVector keys = replayed.getKeys();
        int keyRow = replayed.getRow();
        Map<Long, Change> lastByPartition = new HashMap<>();
        for (; logged.seekKey(keys, keyRow); logged.advance()) {
          Change change = new Change(logged.getBatch(), logged.getRow());
          lastByPartition.merge(
              change.get(ChangeLayout.PARTITION), change, (a, b) -> b.isAfter(a) ? b : a);
        }
        for (; replayed.isAtKey(keys, keyRow); replayed.advance()) {
          Change change = new Change(replayed.getBatch(), replayed.getRow());
          if (!truncation.deletesChange(change.batch(), change.row())
              && lastByPartition.values().stream().noneMatch(last -> last.isAfter(change))) {
            newest.addRow(change.batch(), change.row());
          }
        }
      }
      newest.flush();
      return writer.finish().values().stream().flatMap(List::stream).toList();
    } finally {
      writer.close();
    }
  }
}
