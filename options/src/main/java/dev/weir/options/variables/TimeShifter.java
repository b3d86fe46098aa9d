package dev.weir.options.variables;

import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/** Applies the offsets of time variables. */
public interface TimeShifter {
  /** For a run without a schedule: hours are elapsed time, and days are calendar days. */
  TimeShifter UNSCHEDULED = WallClock::plus;

  ZonedDateTime shiftTime(ZonedDateTime time, long amount, ChronoUnit unit);
}
