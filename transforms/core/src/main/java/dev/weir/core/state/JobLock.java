package dev.weir.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.core.error.ErrorCode;
import dev.weir.core.error.RetriableException;
import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.ManifestJson;
import dev.weir.core.retry.Retrier;
import dev.weir.core.sink.CommitLock;
import dev.weir.core.store.Lease;
import dev.weir.core.store.Location;
import dev.weir.core.window.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The commit lock of a job, backed by a lease in its state directory. */
public final class JobLock implements CommitLock, AutoCloseable {
  private static final Duration ACQUIRE_TIMEOUT = Duration.ofMinutes(10);
  private static final Duration MAX_POLL_DELAY = Duration.ofMillis(500);

  /** With jitter, because contenders that try at the same moment can both fail. */
  private static final Retrier<RuntimeException> RETRIER =
      Retrier.withBackoff(
              Duration.ofMillis(10), MAX_POLL_DELAY, 1.25, Uninterruptibles::sleepUninterruptibly)
          .withJitter();

  /** The number of resumed manifests that are not archived. Compaction never needs more. */
  static final int RECENT_RUN_COUNT = 64;

  private final JobState state;
  private final Lease lease;

  private JobLock(JobState state, Lease lease) {
    this.state = state;
    this.lease = lease;
  }

  static JobLock acquire(JobState state) throws IOException {
    return new JobLock(state, acquire(state.getDirectory().resolve("lock"), ACQUIRE_TIMEOUT));
  }

  static Lease acquire(Location lock, Duration timeout) throws IOException {
    return tryAcquire(lock, timeout)
        .orElseThrow(() ->
            new RetriableException(
                ErrorCode.JOB_LOCKED,
                "Another run has held %s for %d minutes. Stop that run, and try again."
                    .formatted(lock, timeout.toMinutes())));
  }

  /**
   * Sleeps until every waiter has polled, with jitter. The lock has no queue, so a caller that
   * acquires it repeatedly would starve them.
   */
  public static void yieldToWaiters() {
    Uninterruptibles.sleepUninterruptibly(MAX_POLL_DELAY.multipliedBy(4));
  }

  static Optional<Lease> tryAcquire(Location lock, Duration timeout) throws IOException {
    return RETRIER
        .withTimeout(timeout)
        .poll(
            () -> Optional.ofNullable(lock.store().tryAcquireLease(lock.path())),
            Optional::isPresent);
  }

  @Override
  public JobState getState() {
    return state;
  }

  @Override
  public void checkHeld() throws IOException {
    lease.confirm();
  }

  @Override
  public boolean canExpire() {
    return lease.canExpire();
  }

  @Override
  public void writeFile(Location file, JsonNode json) throws IOException {
    lease.writeFile(file, json.toPrettyString().getBytes(UTF_8));
  }

  @Override
  public void deleteFile(Location file) throws IOException {
    lease.deleteFile(file);
  }

  @Override
  public void commitManifest(Manifest manifest, Collection<String> replacedIds) throws IOException {
    writeFile(state.getManifestFile(manifest.getWindowId()), ManifestJson.write(manifest));
    deleteReplaced(manifest, replacedIds);
  }

  @Override
  public void deleteReplaced(Manifest successor, Collection<String> replacedIds)
      throws IOException {
    // Newest first, so that an interrupted expiry leaves no window without a tombstone next after
    // it.
    for (String id :
        ImmutableSortedSet.<String>reverseOrder()
            .addAll(replacedIds)
            .add(successor.getWindowId())
            .build()) {
      List<Location> manifests = state.getManifestFiles(id);
      if (id.equals(successor.getWindowId()) && state.hasManifestFiles()) {
        // A manifest with the other extension can be left over, or an archived one that it
        // replaces.
        for (Location file :
            manifests.subList(1, replacedIds.contains(id) ? manifests.size() : 2)) {
          deleteFile(file);
        }
      } else {
        for (Location file : manifests) {
          deleteAndSync(file);
        }
      }
      // A replay does not complete an open window whose rerun has failed.
      if (!successor.isReplayed()) {
        WindowFailure.getFile(state, id).delete();
      }
      for (Location root : state.getRejects().getRoots()) {
        deleteObsoleteRejects(root.resolve(id), successor);
      }
    }
  }

  private void deleteObsoleteRejects(Location directory, Manifest successor) throws IOException {
    List<String> names = RejectsStore.listFileNames(directory);
    int deletedCount = 0;
    for (String name : names) {
      Location file = directory.resolve(name);
      String run = Splitter.on('-').splitToList(name).getFirst();
      if (!successor.rejects().contains(state.getRejects().toRecordedPath(file))
          && (run.equals(successor.run()) || !ActiveRun.isAlive(state, run))) {
        deleteAndSync(file);
        deletedCount++;
      }
    }
    if (deletedCount > 0 && deletedCount == names.size()) {
      directory.store().deleteIfEmpty(directory.path());
    }
  }

  /** Writes the manifest of output that is already in the destination. */
  public void restoreManifest(Manifest manifest) throws IOException {
    commitManifest(manifest, List.of());
  }

  /** Deletes a manifest that another job's state has adopted, and keeps its output and rejects. */
  public void deleteAdoptedManifest(String windowId) throws IOException {
    for (Location file : state.getManifestFiles(windowId)) {
      deleteAndSync(file);
    }
    state.getDirectory().store().deleteIfEmpty(state.getManifestFile(windowId).getParent().path());
  }

  /**
   * Archives the manifests of older resumed runs, so that finding the latest takes constant time.
   */
  public void archiveManifests() throws IOException {
    if (!state.hasManifestFiles()) {
      return;
    }
    List<String> resumedIds =
        state.listRecentWindowIds().stream().filter(Window::isResumedId).toList();
    for (String id : resumedIds.subList(0, Math.max(0, resumedIds.size() - RECENT_RUN_COUNT))) {
      for (Location file : state.getManifestFiles(id).subList(0, 2)) {
        Optional<byte[]> content = file.read();
        if (content.isPresent()) {
          lease.writeFile(
              state.getDirectory().resolve("earlier").resolve(file.getName()), content.get());
          deleteFile(file);
        }
      }
    }
  }

  private void deleteAndSync(Location file) throws IOException {
    deleteFile(file);
    file.getParent().sync();
  }

  @Override
  public void close() throws IOException {
    lease.close();
  }
}
