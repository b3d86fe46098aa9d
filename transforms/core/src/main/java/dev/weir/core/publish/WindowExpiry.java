package dev.weir.core.publish;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.weir.core.error.WeirException;
import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.Policy;
import dev.weir.core.plan.RunIds;
import dev.weir.core.plan.Tombstones;
import dev.weir.core.sink.Committer;
import dev.weir.core.sink.Sink;
import dev.weir.core.state.ActiveRun;
import dev.weir.core.state.JobLock;
import dev.weir.core.state.JobState;
import dev.weir.core.state.ListGrouping;
import dev.weir.core.state.WindowFailure;
import dev.weir.core.window.Window;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.stream.Stream;

/**
 * Deletes a job's oldest windows, and replaces their manifests with a {@linkplain Tombstones
 * tombstone}. It needs no journal: a manifest is deleted after its output, so a later attempt finds
 * whatever an interrupted one has left.
 */
public final class WindowExpiry {
  /** After this time, the lock stays free for long enough that a waiting run acquires it. */
  private static final Duration YIELD_INTERVAL = Duration.ofSeconds(30);

  private static final int MANIFESTS_PER_READ = 16;

  private final JobState state;
  private final Sink<?> sink;
  private final Committer<?> committer;

  /** Receives the progress of {@link #expireWindows}. */
  public interface Listener {
    Listener NONE = new Listener() {};

    /** {@code windows} have expired. They include no tombstone. */
    default void onExpired(List<Manifest> windows) {}

    /** Describes output that stays in the destination although its window has expired. */
    default void onRetained(String description) {}
  }

  public WindowExpiry(JobState state, Sink<?> sink) {
    this.state = state;
    this.sink = sink;
    this.committer = sink.createCommitter(state);
  }

  public boolean isSupported() {
    return committer.canExpireWindows();
  }

  /**
   * Returns the manifests of the time windows, and then of the resumed runs, that ended by {@code
   * before}. They include tombstones. It reads few manifests that it does not return.
   */
  public List<Manifest> selectWindows(Instant before) {
    SortedSet<String> ids = state.listWindowIds();
    long beforeMillis = before.toEpochMilli();
    // Ids are in order of their begin, except within one second.
    List<String> timeWindowIds =
        ids.stream()
            .flatMap(id -> Window.parseTimeRangeId(id).stream())
            .takeWhile(window -> window.begin() < beforeMillis + 1000)
            .filter(window -> window.end() <= beforeMillis)
            .sorted(Comparator.comparingLong(Window::end))
            .map(Window::getId)
            .toList();
    Stream<Manifest> runs =
        Lists.partition(ids.stream().filter(Window::isResumedId).toList(), MANIFESTS_PER_READ)
            .stream()
            .flatMap(batch -> state.readManifests(batch).stream())
            .takeWhile(run -> !run.getEndTime().isAfter(before));
    return Stream.concat(state.readManifests(timeWindowIds).stream(), runs).toList();
  }

  /** Expires the result of {@link #selectWindows}. */
  public void expireWindows(List<Manifest> selected, Listener listener) {
    if (selected.isEmpty()) {
      return;
    }
    String run = RunIds.createRunId();
    try (ActiveRun _ = ActiveRun.beginUnlocked(state, sink, run)) {
      for (List<Manifest> windows :
          ListGrouping.groupConsecutive(
              selected, (a, b) -> a.getWindow().isResumed() == b.getWindow().isResumed())) {
        expireInBatches(windows, run, listener);
      }
    } catch (IOException e) {
      throw WeirException.fromIoError("expire the windows", e);
    }
  }

  private void expireInBatches(List<Manifest> windows, String run, Listener listener)
      throws IOException {
    Optional<Manifest> tombstone = Optional.empty();
    Stopwatch sinceYield = Stopwatch.createStarted();
    for (int index = 0; index < windows.size(); ) {
      if (sinceYield.elapsed().compareTo(YIELD_INTERVAL) > 0) {
        JobLock.yieldToWaiters();
        sinceYield.reset().start();
      }
      List<Manifest> batch = committer.prepareExpiry(windows.subList(index, windows.size()));
      List<String> ids =
          Stream.concat(tombstone.stream(), batch.stream()).map(Manifest::getWindowId).toList();
      tombstone = expireBatch(ids, run, listener);
      index += batch.size();
    }
    if (tombstone.isPresent()) {
      Manifest last = tombstone.get();
      // Failed and merged runs leave rejects that no manifest lists.
      state.getRejects().deleteWindows(id -> Tombstones.coversWindowId(last, id));
      WindowFailure.deleteAll(state, id -> Tombstones.coversWindowId(last, id));
      last.files()
          .forEach(file -> listener.onRetained(file.path() + ", which a kept window shares"));
    }
  }

  /** Reads the manifests again, because a rerun or a compaction may have replaced them. */
  private Optional<Manifest> expireBatch(List<String> windowIds, String run, Listener listener)
      throws IOException {
    try (JobLock lock = state.acquireCommitLock()) {
      committer.recover(lock);
      state.checkNotDiverged(Policy.defaults());
      List<Manifest> windows = state.readManifests(windowIds);
      if (windows.isEmpty() || (windows.size() == 1 && windows.getFirst().isExpired())) {
        return windows.stream().findFirst();
      }
      Manifest tombstone =
          WindowCommitter.callUninterruptibly(() ->
              committer.expireWindows(
                  Tombstones.create(windows.getLast(), run), windows, lock, listener::onRetained));
      state.getRejects().deleteFiles(windows);
      listener.onExpired(windows.stream().filter(window -> !window.isExpired()).toList());
      return Optional.of(tombstone);
    }
  }
}
