package dev.weir.core.sink;

import dev.weir.core.plan.Manifest;
import dev.weir.core.store.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes one job's staged output visible. */
public interface Committer<CommitT> {
  /** Completes or rolls back an interrupted commit. */
  default void recover(CommitLock lock) throws IOException {}

  /**
   * Makes a window's staged output visible and removes the output of the windows that it replaces.
   * The commit point is the write of the manifest through {@code lock}. A failure before it must
   * leave the old output intact.
   *
   * @return the manifest as it was recorded
   */
  Manifest commit(WindowCommit<CommitT> commit, CommitLock lock) throws IOException;

  /** Whether {@link #commitAll} is atomic. If so, it receives all windows of a run in one call. */
  default boolean commitsWindowsTogether() {
    return false;
  }

  /** Like {@link #commit}, for several windows. Returns their manifests in the same order. */
  default List<Manifest> commitAll(List<WindowCommit<CommitT>> commits, CommitLock lock)
      throws IOException {
    List<Manifest> manifests = new ArrayList<>();
    for (WindowCommit<CommitT> commit : commits) {
      manifests.add(commit(commit, lock));
    }
    return manifests;
  }

  /** Whether the committer implements {@link #expireWindows}. */
  default boolean canExpireWindows() {
    return false;
  }

  /**
   * Returns the first of the {@code pending} windows, as many as {@link #expireWindows} can delete
   * without blocking other runs for long. The commit lock is not held, so it may wait for a quota.
   */
  default List<Manifest> prepareExpiry(List<Manifest> pending) throws IOException {
    return pending.subList(0, Math.min(pending.size(), commitsWindowsTogether() ? 1000 : 100));
  }

  /**
   * Deletes the output of {@code windows}, and then commits {@code tombstone}, which replaces their
   * manifests. After a failure it is called again, and some of the output may be gone already.
   *
   * @param windows in ascending order; they may include earlier tombstones
   * @param onRetained receives a description of each part of the output that cannot be deleted
   * @return the tombstone as it was recorded; its files are those that a later call must delete
   */
  default Manifest expireWindows(
      Manifest tombstone, List<Manifest> windows, CommitLock lock, Consumer<String> onRetained)
      throws IOException {
    throw new UnsupportedOperationException("The committer cannot expire windows.");
  }

  /** Deletes whatever a run has staged and not committed. */
  default void abort(String run) throws IOException {}

  /** Returns the directory in the destination that {@link #abort} deletes, if there is one. */
  default Optional<Location> getStagingDirectory(String run) {
    return Optional.empty();
  }
}
