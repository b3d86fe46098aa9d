package dev.weir.metrics;

import dev.weir.core.error.WeirException;
import dev.weir.core.plan.Lag;
import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.Plan;
import dev.weir.core.publish.Progress;
import dev.weir.job.MetricsExporter;
import dev.weir.job.MetricsSettings;
import dev.weir.job.ResolvedJob;
import dev.weir.job.ShutdownHook;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a job's events into metrics and health. No event is raised for a single message. */
final class PrometheusExporter implements MetricsExporter {
  private static final Duration PROGRESS_POLL_INTERVAL = Duration.ofMillis(250);
  private static final Duration FILE_UPDATE_INTERVAL = Duration.ofSeconds(15);

  private final Consumer<String> notices;
  private final JobMetrics metrics;
  private final HealthCheck health;
  private final @Nullable MetricsFile file;
  private final LagTracker lags = new LagTracker();
  private final ScheduledExecutorService timer =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().name("weir-metrics").daemon().factory());

  private @Nullable MetricsServer server;
  private volatile boolean following;
  private volatile boolean roundCompleted;
  private volatile boolean allTopicsKnown;
  private boolean finished;

  private PrometheusExporter(MetricsSettings settings, Consumer<String> notices) {
    this.notices = notices;
    this.metrics = new JobMetrics(settings);
    this.health = new HealthCheck(InstantSource.system(), settings.healthTimeout());
    this.file = settings.file() == null ? null : MetricsFile.open(settings.file());
  }

  static MetricsExporter start(MetricsSettings settings, Consumer<String> notices) {
    PrometheusExporter exporter = new PrometheusExporter(settings, notices);
    if (settings.address() != null) {
      exporter.startServer(settings.address());
    }
    return exporter;
  }

  private void startServer(InetSocketAddress address) {
    try {
      server = new MetricsServer(address, () -> metrics.createSnapshot(lags.fetchLags()), health);
      notices.accept("Serving /metrics and /health at " + server.getUrl());
    } catch (WeirException e) {
      recordFailure();
      throw e;
    }
  }

  @Override
  public <X extends Exception> void monitorCommand(MonitoredCommand<X> command) throws X {
    try (ShutdownHook _ = new ShutdownHook(this::recordCancellation)) {
      try {
        command.run();
      } catch (Throwable failure) {
        if (failure instanceof InterruptedException) {
          recordCancellation();
        } else {
          recordFailure();
        }
        throw failure;
      }
      allTopicsKnown = true;
      finishCommand(() -> metrics.finishAttempt(/* succeeded= */ true), lags::fetchFinalLags);
    }
  }

  private void recordFailure() {
    runOrWarn(() ->
        finishCommand(() -> metrics.finishAttempt(/* succeeded= */ false), lags::fetchFinalLags));
  }

  /** A signal is the normal end of follow, once a round is complete. Otherwise it is a failure. */
  private void recordCancellation() {
    runOrWarn(() ->
        finishCommand(
            () -> {
              if (!roundCompleted) {
                metrics.finishAttempt(/* succeeded= */ false);
              }
            },
            Map::of));
  }

  /** Only the first call has an effect: the shutdown hook may run at any time. */
  private synchronized void finishCommand(
      Runnable outcomeRecorder, Supplier<Map<String, Lag>> finalLags) {
    if (finished) {
      return;
    }
    finished = true;
    timer.shutdown();
    try (lags;
        MetricsServer _ = server) {
      outcomeRecorder.run();
      if (file != null) {
        Map<SeriesLabels, Samples> snapshot = metrics.createSnapshot(finalLags.get());
        // An interrupt would close the file's channel.
        boolean interrupted = Thread.interrupted();
        try {
          file.updateFile(snapshot, allTopicsKnown);
        } finally {
          if (interrupted) {
            Thread.currentThread().interrupt();
          }
        }
      }
    }
  }

  private void updateFile(MetricsFile target) {
    Map<String, Lag> currentLags = lags.fetchLags();
    synchronized (this) {
      if (!finished) {
        runOrWarn(() -> target.updateFile(metrics.createSnapshot(currentLags), allTopicsKnown));
      }
    }
  }

  private void runOrWarn(Runnable action) {
    try {
      action.run();
    } catch (WeirException e) {
      notices.accept("Warning: " + e.getMessage());
    }
  }

  @Override
  public void onTopicResolved(ResolvedJob job) {
    metrics.addTopic(job);
    lags.addTopic(job);
  }

  @Override
  public Scope onPipelineStarted(ResolvedJob job, Plan plan) {
    long startNanos = System.nanoTime();
    Progress progress = Progress.startTracking(plan);
    AtomicLong lastOffsetCount = new AtomicLong();
    Future<?> poller =
        scheduleTask(
            () -> {
              long offsetCount = progress.getOffsetCount();
              if (lastOffsetCount.getAndSet(offsetCount) != offsetCount) {
                health.recordProgress();
              }
            },
            PROGRESS_POLL_INTERVAL);
    return () -> {
      poller.cancel(false);
      progress.close();
      Duration duration = Duration.ofNanos(System.nanoTime() - startNanos);
      lags.markAdvanced(job.topic());
      runOrWarn(() -> recordCommit(job, plan, duration, progress));
    };
  }

  /** The state is read, since a pipeline that fails may have committed some of its windows. */
  private void recordCommit(ResolvedJob job, Plan plan, Duration duration, Progress progress) {
    List<Manifest> committed =
        job.state().readManifests(plan.getWindowIds()).stream()
            .filter(manifest -> manifest.run().equals(plan.run()))
            .toList();
    if (!committed.isEmpty()) {
      health.recordProgress();
      metrics.recordCommit(job.topic(), committed, duration, progress.findCommitDuration());
    }
  }

  /** Does nothing once the shutdown hook has stopped the timer. */
  private synchronized Future<?> scheduleTask(Runnable task, Duration interval) {
    return finished
        ? CompletableFuture.completedFuture(null)
        : timer.scheduleWithFixedDelay(
            task, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void onTopicSucceeded(String topic) {
    health.recordProgress();
    lags.markAdvanced(topic);
    metrics.recordOutcome(topic, /* succeeded= */ true);
  }

  @Override
  public void onTopicFailed(String topic, WeirException failure) {
    metrics.recordOutcome(topic, /* succeeded= */ false);
  }

  @Override
  public void onRoundStarted(List<String> topics) {
    MetricsFile target = file;
    if (!following && target != null) {
      Future<?> _ = scheduleTask(() -> updateFile(target), FILE_UPDATE_INTERVAL);
    }
    following = true;
    allTopicsKnown = true;
    metrics.retainTopics(Set.copyOf(topics));
    lags.retainTopics(Set.copyOf(topics));
  }

  @Override
  public void onRoundFailed(WeirException failure, Duration delay) {
    metrics.finishAttempt(/* succeeded= */ false);
    health.recordRetry();
  }

  @Override
  public void onIdle(Instant nextRoundTime) {
    metrics.finishAttempt(/* succeeded= */ true);
    roundCompleted = true;
    health.recordIdle(nextRoundTime);
  }
}
