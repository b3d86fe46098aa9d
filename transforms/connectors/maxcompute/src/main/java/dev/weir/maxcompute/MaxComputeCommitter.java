package dev.weir.maxcompute;

import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.ManifestStore;
import dev.weir.core.sink.CommitLock;
import dev.weir.core.sink.Committer;
import dev.weir.core.sink.WindowCommit;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Uploads a window's staged rows and commits them, under a journal in the job's state. */
record MaxComputeCommitter(MaxComputeSink sink, ManifestStore state)
    implements Committer<StagedSegment> {
  @Override
  public void recover(CommitLock lock) throws IOException {
    Optional<CommitJournal> journal = CommitJournal.read(state);
    if (journal.isPresent()) {
      createTableCommit(journal.get().manifest(), journal.get().segments(), lock)
          .finish(journal.get());
    }
  }

  @Override
  public Manifest commit(WindowCommit<StagedSegment> commit, CommitLock lock) throws IOException {
    if (CommitJournal.getFile(state).isFile()) {
      throw new IOException("the commit of an earlier window is incomplete");
    }
    boolean isStaticPartition =
        sink.table().findKeyIndexes(commit.manifest().asLastWritten().getColumns()).length == 0;
    return createTableCommit(commit.manifest(), commit.staged(), lock)
        .execute(commit.replaced(), isStaticPartition);
  }

  @Override
  public boolean canExpireWindows() {
    return true;
  }

  @Override
  public List<Manifest> prepareExpiry(List<Manifest> pending) throws IOException {
    return PartitionExpiry.awaitBatch(sink, Committer.super.prepareExpiry(pending));
  }

  @Override
  public Manifest expireWindows(
      Manifest tombstone, List<Manifest> windows, CommitLock lock, Consumer<String> onRetained)
      throws IOException {
    Manifest recorded =
        tombstone.withFiles(new PartitionExpiry(sink, lock).dropPartitions(windows, onRetained));
    lock.commitManifest(recorded, windows.stream().map(Manifest::getWindowId).toList());
    return recorded;
  }

  /** Keeps the rows of a partly committed window, in case its upload sessions expire. */
  @Override
  public void abort(String run) throws IOException {
    if (CommitJournal.read(state)
        .filter(journal -> journal.manifest().run().equals(run))
        .isEmpty()) {
      MaxComputeSink.getStagingDirectory(state, run).deleteTree();
    }
  }

  private TableCommit createTableCommit(
      Manifest manifest, List<StagedSegment> segments, CommitLock lock) {
    return new TableCommit(
        sink.service(),
        sink.options(),
        MaxComputeSink.getStagingDirectory(state, manifest.run()),
        manifest,
        segments,
        lock);
  }
}
