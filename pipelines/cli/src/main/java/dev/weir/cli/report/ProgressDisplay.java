package dev.weir.cli.report;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.core.plan.Plan;
import dev.weir.core.publish.Progress;
import dev.weir.job.JobListener;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * Shows a run's progress, rate and time left: as a bar on a terminal, otherwise as periodic lines.
 */
final class ProgressDisplay implements JobListener.Scope {
  private static final Duration BAR_REFRESH = Duration.ofMillis(250);
  private static final Duration LINE_REFRESH = Duration.ofSeconds(5);
  private static final int BAR_WIDTH = 79;

  private final Task task;
  private final EventLog log;
  private final PrintStream err;
  private final long startNanos = System.nanoTime();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private @Nullable ProgressBar bar;

  /**
   * The work that is shown.
   *
   * @param unit the plural of what is counted, which also names the counts in a JSON event
   * @param eventFields the other fields of that event
   */
  record Task(
      String unit,
      long totalCount,
      LongSupplier doneCount,
      Map<String, String> eventFields,
      Runnable onClose) {
    static Task of(Plan plan) {
      Progress progress = Progress.startTracking(plan);
      return new Task(
          "offsets",
          plan.countOffsets(),
          progress::getOffsetCount,
          ImmutableMap.of("topic", plan.topic(), "run", plan.run()),
          progress::close);
    }

    /** At most {@code totalCount}, although offsets that a cluster retries are counted again. */
    long getDoneCount() {
      return Math.min(doneCount.getAsLong(), totalCount);
    }
  }

  ProgressDisplay(Task task, PrintStream err, EventLog log, boolean asBar) {
    this.task = task;
    this.log = log;
    this.err = err;
    long period = (asBar ? BAR_REFRESH : LINE_REFRESH).toMillis();
    Future<?> _ =
        timer.scheduleAtFixedRate(
            asBar ? this::drawBar : this::printLine, period, period, TimeUnit.MILLISECONDS);
  }

  private void drawBar() {
    long currentCount = task.getDoneCount();
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setInitialMax(task.totalCount)
              .startsFrom(currentCount, Duration.ofNanos(System.nanoTime() - startNanos))
              .setStyle(ProgressBarStyle.ASCII)
              .hideEta()
              .setUpdateIntervalMillis((int) BAR_REFRESH.toMillis())
              .setConsumer(
                  new DelegatingProgressBarConsumer(line -> err.print("\r" + line), BAR_WIDTH))
              .build();
    }
    bar.stepTo(currentCount).setExtraMessage(formatRate(currentCount));
  }

  private void printLine() {
    long currentCount = task.getDoneCount();
    log.logEvent(
        EventLog.Level.INFO,
        "progress",
        "  %d%%: %s of %s %s, %s"
            .formatted(
                100 * currentCount / Math.max(1, task.totalCount),
                NumberFormats.formatNumber(currentCount),
                NumberFormats.formatNumber(task.totalCount),
                task.unit,
                formatRate(currentCount)),
        json -> {
          task.eventFields.forEach(json::put);
          json.put(task.unit, task.totalCount).put(task.unit + "Read", currentCount);
        });
  }

  private String formatRate(long currentCount) {
    if (currentCount == task.totalCount) {
      return "committing";
    }
    if (currentCount == 0) {
      return "starting";
    }
    double rate = currentCount / ((System.nanoTime() - startNanos) / 1e9);
    return NumberFormats.formatNumber((long) rate)
        + "/s, "
        + NumberFormats.formatSeconds((task.totalCount - currentCount) / rate)
        + " left";
  }

  @Override
  public void close() {
    timer.shutdownNow();
    Uninterruptibles.awaitTerminationUninterruptibly(timer);
    task.onClose.run();
    if (bar != null) {
      bar.close();
      err.print("\r" + " ".repeat(BAR_WIDTH) + "\r");
    }
  }
}
