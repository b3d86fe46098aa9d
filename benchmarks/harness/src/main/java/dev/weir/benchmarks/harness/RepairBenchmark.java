package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.benchmarks.common.Columns;
import dev.weir.sandbox.SampleEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Replays and expires the same windows in a short history, and in one ten times as long. */
record RepairBenchmark(
    CommandFactory commands, Report report, Path output, Path logs, int roundCount) {
  private static final String JOB = "readings.json";
  private static final Duration WINDOW = Duration.ofMinutes(1);
  private static final int MESSAGES_PER_WINDOW = 100;
  private static final List<Integer> HISTORY_WINDOW_COUNTS = List.of(2000, 20_000);

  /** Consecutive, and each window in them has one reject. */
  private static final List<WindowRange> CHANGED_RANGES =
      List.of(new WindowRange(0, 100), new WindowRange(100, 1100));

  private static final Map<String, String> ERROR_LIMIT =
      Map.of(
          "\"steps\":",
          "\"name\": \"repair\", \"setting\": {\"errorLimit\": {\"record\": 10000}}, \"steps\":");
  private static final Map<String, String> CORRECTED_COLUMN =
      Map.of(
          "{\"source\": \"reading\", \"type\": \"double\"}",
          "{\"name\": \"reading\", \"expr\": \"CAST(REPLACE(reading, ',', '.') AS DOUBLE)\"}");
  private static final Map<String, String> ICEBERG_WRITER =
      Map.of(
          "\"file\"",
          "\"iceberg\"",
          "\"path\": \"${output}/${begin}\", \"fileFormat\": \"parquet\"",
          "\"catalog\": {\"warehouse\": \"${output}\"}, \"table\": \"benchmark.readings\"");

  private record WindowRange(int beginIndex, int endIndex) {
    int countWindows() {
      return endIndex - beginIndex;
    }
  }

  void run(String servers)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    measureWriter(servers, "files", Map.of());
    measureWriter(servers, "Iceberg", ICEBERG_WRITER);
  }

  /** Each round takes the histories in turn, so that noise affects both equally. */
  private void measureWriter(String servers, String writerName, Map<String, String> writer)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    Map<String, String> replacements = new HashMap<>(writer);
    replacements.putAll(ERROR_LIMIT);
    Path originalJob = commands.writeJobVariant(JOB, "original.json", replacements);
    replacements.putAll(CORRECTED_COLUMN);
    Path correctedJob = commands.writeJobVariant(JOB, "corrected.json", replacements);
    List<History> histories = new ArrayList<>();
    for (int windowCount : HISTORY_WINDOW_COUNTS) {
      History history =
          new History(this, prepareTopic(servers, windowCount), correctedJob, windowCount);
      history.load(originalJob);
      histories.add(history);
    }

    for (int round = 0; round < roundCount; round++) {
      for (History history : histories) {
        history.loaded.copyTo(history.current);
      }
      // Otherwise the first fsync waits for the copies.
      ResourceUsage.measure(new ProcessBuilder("sync"), logs.resolve("sync.log"));
      List<History> order = TrialRunner.rotateOrder(histories, round);
      for (WindowRange range : CHANGED_RANGES) {
        for (History history : order) {
          history.replayWindows(range);
        }
      }
      for (History history : histories) {
        history.checkRows();
      }
      for (WindowRange range : CHANGED_RANGES) {
        for (History history : order) {
          history.expireWindows(range);
        }
      }
    }
    for (History history : histories) {
      history.verifyAndDelete();
      report.printJob(
          String.format(
              Locale.ROOT, "%s: %,d windows in %s", Job.REPAIR, history.windowCount, writerName),
          history.results.values(),
          Optional.empty(),
          history.runner.getRowCheck().formatSummary());
    }
  }

  /** One job's output, and the commands that change it. Their reported counts are checked. */
  private static final class History {
    private final CommandFactory commands;
    private final Path job;
    private final int windowCount;
    private final OutputDirectory current;
    private final OutputDirectory loaded;
    private final TrialRunner runner;
    private final Map<String, Measurements> results = new LinkedHashMap<>();

    History(RepairBenchmark benchmark, EventTopic topic, Path job, int windowCount) {
      this.commands = benchmark.commands;
      this.job = job;
      this.windowCount = windowCount;
      current = new OutputDirectory(benchmark.output.resolveSibling(topic.name()));
      loaded = new OutputDirectory(benchmark.output.resolveSibling("loaded-" + topic.name()));
      runner = new TrialRunner(commands, Job.REPAIR, topic, current.path(), benchmark.logs);
    }

    /** An untimed backfill writes the windows once, and each round starts from a copy. */
    void load(Path originalJob) throws IOException, InterruptedException {
      runner.runUnchecked(
          new Measurements("load"),
          List.of(
              commands.createBackfill(
                  originalJob, runner.getExport(), WINDOW.multipliedBy(windowCount), WINDOW)));
      current.copyTo(loaded);
    }

    void replayWindows(WindowRange range) throws IOException, InterruptedException {
      runCommand(
          "replay-" + range.countWindows(),
          "Replayed %,d of".formatted(range.countWindows()),
          "rejects replay",
          "--from=" + getBegin(range.beginIndex()),
          "--to=" + getBegin(range.endIndex()));
    }

    /** Until a window expires, every Parquet file in a warehouse is a data file of its table. */
    void checkRows() throws IOException, SQLException {
      runner
          .getRowCheck()
          .check("replay", RowDigest.compute(current.listFiles(".parquet"), Columns.READINGS));
    }

    void expireWindows(WindowRange range) throws IOException, InterruptedException {
      runCommand(
          "expire-" + range.countWindows(),
          "Expired %,d windows".formatted(range.countWindows()),
          "expire",
          "--before=" + getBegin(range.endIndex()));
    }

    void verifyAndDelete() throws IOException, InterruptedException {
      int keptWindowCount = windowCount - CHANGED_RANGES.getLast().endIndex();
      runCommand(
          "verify", "compared %,d rows".formatted(keptWindowCount * MESSAGES_PER_WINDOW), "verify");
      current.delete();
      loaded.delete();
    }

    private void runCommand(String name, String expectedText, String subcommand, String... flags)
        throws IOException, InterruptedException {
      Measurements measurements = results.computeIfAbsent(name, Measurements::new);
      runner.runOnExistingOutput(
          measurements,
          List.of(
              commands.createWindowCommand(subcommand, job, runner.getExport(), WINDOW, flags)));
      runner.checkLogContains(measurements, expectedText);
    }
  }

  private static EventTopic prepareTopic(String servers, int windowCount)
      throws ExecutionException, InterruptedException {
    String name = "repair-" + windowCount;
    int messageCount = windowCount * MESSAGES_PER_WINDOW;
    return EventTopic.prepare(
        servers,
        name,
        messageCount,
        topics -> EventTopic.fill(topics, name, 1, "lz4", createReadings(name, messageCount)));
  }

  private static Instant getBegin(int windowIndex) {
    return SampleEvents.START.plus(WINDOW.multipliedBy(windowIndex));
  }

  private static Iterator<ProducerRecord<byte[], byte[]>> createReadings(String topic, int count) {
    SplittableRandom random = new SplittableRandom(1);
    return IntStream.range(0, count)
        .mapToObj(id -> {
          int windowIndex = id / MESSAGES_PER_WINDOW;
          byte[] value =
              id % MESSAGES_PER_WINDOW == 0 && windowIndex < CHANGED_RANGES.getLast().endIndex()
                  ? ("{\"id\":" + id + ",\"sensor\":\"s-1\",\"reading\":\"1,5\",\"ok\":true}")
                      .getBytes(UTF_8)
                  : ScaleBenchmark.createReading(id, random);
          return new ProducerRecord<byte[], byte[]>(
              topic, 0, getBegin(windowIndex).toEpochMilli(), null, value);
        })
        .iterator();
  }
}
