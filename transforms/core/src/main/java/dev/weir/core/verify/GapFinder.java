package dev.weir.core.verify;

import static java.util.stream.Collectors.joining;

import dev.weir.core.batch.OffsetRange;
import dev.weir.core.plan.Manifest;
import dev.weir.core.window.Offsets;
import dev.weir.core.window.Window;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the times and offsets that no committed window covers. */
public final class GapFinder {
  /** Orders windows by time, or else by offset. */
  public static final Comparator<Manifest> ORDER =
      Comparator.comparingLong((Manifest m) -> m.getWindow().sequence())
          .thenComparingLong(m -> m.getWindow().begin())
          .thenComparingLong(m -> m.getWindow().from().defaultOffset())
          .thenComparingLong(m -> m.getWindow().from().sumExplicitOffsets());

  private GapFinder() {}

  /**
   * Whether {@code windowId} alone proves that its window precedes {@code window} in {@link
   * #ORDER}.
   */
  public static boolean precedesWindow(String windowId, Window window) {
    return window.isResumed()
        ? !Window.isResumedId(windowId) || windowId.compareTo(window.getId()) < 0
        : Window.parseTimeRangeId(windowId)
            .filter(other -> other.begin() < window.begin())
            .isPresent();
  }

  /**
   * The gaps at the start and end of a time range.
   *
   * @param span the time range that encloses the windows and the gaps
   */
  public record EdgeGaps(Optional<Window> leading, Optional<Window> trailing, Window span) {}

  /**
   * Finds the gaps between the requested bounds of a range and its windows. A window that has not
   * yet ended is not missing.
   *
   * @param sample any window of the job, for a range that has none
   * @param manifests the windows that intersect the range, in {@link #ORDER}
   */
  public static EdgeGaps findAtEdges(
      Window sample, List<Manifest> manifests, long from, long to, Instant now) {
    Window first = manifests.isEmpty() ? sample : manifests.getFirst().getWindow();
    Window last = manifests.isEmpty() ? sample : manifests.getLast().getWindow();
    if (!first.hasBegin()
        || !last.hasBegin()
        || !last.hasEnd()
        || (manifests.isEmpty() && from == Window.NO_BEGIN)) {
      return new EdgeGaps(Optional.empty(), Optional.empty(), Window.ALL);
    }
    long firstBegin = manifests.isEmpty() ? from : first.begin();
    long lastEnd = manifests.isEmpty() ? from : last.end();
    long length = Math.max(1, last.end() - last.begin());
    long expectedEnd =
        to <= now.toEpochMilli()
            ? to
            : Math.min(to, lastEnd + (now.toEpochMilli() - lastEnd) / length * length);
    long begin = from == Window.NO_BEGIN ? firstBegin : Math.min(from, firstBegin);
    long end = to == Window.NO_END ? lastEnd : Math.max(expectedEnd, lastEnd);
    return new EdgeGaps(
        toGap(begin, firstBegin), toGap(lastEnd, end), toGap(begin, end).orElse(Window.ALL));
  }

  private static Optional<Window> toGap(long begin, long end) {
    return begin < end
        ? Optional.of(new Window(begin, end, Offsets.ZERO, Offsets.UNLIMITED, 0))
        : Optional.empty();
  }

  /** Describes the gap between two windows that are adjacent in {@link #ORDER}, if any. */
  public static Optional<String> describeGapBetween(Manifest earlier, Manifest later, ZoneId zone) {
    Window before = earlier.getWindow();
    Window after = later.getWindow();
    if (before.hasEnd() && after.hasBegin()) {
      return toGap(/* begin= */ before.end(), /* end= */ after.begin())
          .map(gap -> gap.describe(zone));
    }
    if (!earlier.topicId().equals(later.topicId())) {
      return Optional.empty();
    }
    Offsets stop = earlier.resolved().getStopOffsets();
    Offsets next = after.from().min(later.resolved().endBoundary());
    return Optional.of(
            next.byPartition().keySet().stream()
                .filter(partition -> stop.getOffset(partition) < next.getOffset(partition))
                .map(partition ->
                    new OffsetRange(partition, stop.getOffset(partition), next.getOffset(partition))
                        .toString())
                .collect(joining(", ")))
        .filter(text -> !text.isEmpty());
  }
}
