package dev.weir.core.verify;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.weir.core.window.Offsets;
import dev.weir.core.window.Window;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GapFinderTest {
  // An id with a fraction of a second sorts before that of the whole second.
  @ParameterizedTest
  @CsvSource({
    "20250101T090000Z_20250101T100000Z, true",
    "20250101T100000Z_20250101T103000Z, false",
    "20250101T100000.5Z_20250101T110000Z, false",
    "20250101T110000Z_20250101T120000Z, false",
    "run-0000000001, false"
  })
  void onlyAnEarlierBeginPrecedesATimeWindow(String windowId, boolean expected) {
    Window window =
        Window.between(
            Instant.parse("2025-01-01T10:00:00Z"), Instant.parse("2025-01-01T11:00:00Z"));

    assertThat(GapFinder.precedesWindow(windowId, window), is(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "run-0000000009, true",
    "run-0000000010, false",
    "run-0000000011, false",
    "start_20250101T100000Z, true"
  })
  void everyWindowButALaterRunPrecedesAResumedRun(String windowId, boolean expected) {
    Window run = new Window(Window.NO_BEGIN, Window.NO_END, Offsets.ZERO, Offsets.UNLIMITED, 10);

    assertThat(GapFinder.precedesWindow(windowId, run), is(expected));
  }
}
