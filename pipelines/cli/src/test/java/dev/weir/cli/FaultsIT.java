package dev.weir.cli;

import static dev.weir.cli.SharedKafka.BROKER;
import static dev.weir.cli.SharedKafka.TOPICS;
import static java.util.Objects.requireNonNullElse;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.anyOf;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import dev.weir.core.plan.Manifest;
import dev.weir.core.state.JobState;
import dev.weir.job.ColumnValidator;
import dev.weir.job.JobFileTopics;
import dev.weir.options.JobContext;
import dev.weir.options.JobTemplate;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills Weir and its broker at random moments, while messages are produced, and then checks that
 * every message was written once. {@code -Dweir.faults=200} runs that many histories, and {@code
 * -Dweir.firstFault} picks the first.
 */
class FaultsIT extends EndToEndTestBase {
  private static final int PARTITION_COUNT = 3;
  private static final int HOUR_COUNT = 12;
  private static final long HOUR_MILLIS = 3_600_000;
  private static final int FAULTS_PER_HISTORY = 3;
  private static final int SIGKILL_EXIT_CODE = 137;
  private static final Map<String, Integer> FAULT_COUNTS = new TreeMap<>();

  private Random random;
  private long messageCount;
  private boolean resumes;

  static IntStream listSeeds() {
    int firstSeed = Integer.getInteger("weir.firstFault", 1);
    return IntStream.range(firstSeed, firstSeed + Integer.getInteger("weir.faults", 1));
  }

  @AfterAll
  static void printFaultCounts() {
    System.out.println("Faults: " + FAULT_COUNTS);
  }

  @ParameterizedTest
  @MethodSource("listSeeds")
  @Timeout(300)
  void everyMessageIsWrittenOnce(int seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    resumes = seed % 4 == 0;
    TOPICS.create(topic, PARTITION_COUNT);
    sendRandomMessages(random.nextBoolean() ? 110_000 : 10_000);

    for (int fault = 0; fault < FAULTS_PER_HISTORY; fault++) {
      WeirProcess run =
          WeirProcess.start(tempDirectory, buildCommand(HOUR_COUNT, random.nextInt(3) == 0));
      injectFault(run);
      assertMarkedDirectoriesAreComplete();
      sendRandomMessages(random.nextInt(200));
    }

    // One more hour than before, to include the messages that were late for the other windows.
    WeirProcess.start(tempDirectory, buildCommand(HOUR_COUNT + 1, false))
        .waitForExit()
        .assertSuccess();
    assertExactlyOnce(messageCount);
    assertThat(
        findFiles(getOutputDirectory(), "(staged|replaced|marker|publishing.json|/runs/.*)"),
        empty());
    assertThat(
        findFiles(getOutputDirectory(), "_SUCCESS.*"),
        hasSize(loadJobState().listWindowIds().size()));
    runWeir("verify", createJob()).assertSuccess();
    TOPICS.delete(topic);
  }

  private void injectFault(WeirProcess run) {
    Process process = run.process();
    File journal =
        Path.of(loadJobState().getDirectory().path()).resolve("publishing.json").toFile();
    File runsDirectory = Path.of(loadJobState().getDirectory().path()).resolve("runs").toFile();
    Set<String> earlierRuns = Set.of(requireNonNullElse(runsDirectory.list(), new String[0]));
    BooleanSupplier planned =
        () ->
            !earlierRuns.containsAll(
                List.of(requireNonNullElse(runsDirectory.list(), new String[0])));
    int faultPoint = random.nextInt(5);
    if (faultPoint == 0) {
      LockSupport.parkNanos(random.nextInt(1_000_000_000));
    } else {
      spinUntil(process, planned);
      spinUntil(process, faultPoint > 2 ? journal::exists : () -> true);
      LockSupport.parkNanos(
          faultPoint > 2
              ? random.nextInt(resumes ? 3_000_000 : 30_000_000)
              : random.nextInt(900_000_000));
    }

    if (random.nextInt(8) == 0) {
      BROKER.kill();
      BROKER.restart();
      Cli.Result result = run.waitForExit();
      assertThat(result.err(), result.exitCode(), anyOf(is(0), is(1)));
      FAULT_COUNTS.merge("broker killed, exit " + result.exitCode(), 1, Integer::sum);
      return;
    }
    process.destroyForcibly();
    Cli.Result result = run.waitForExit();
    assertThat(result.err(), result.exitCode(), anyOf(is(0), is(SIGKILL_EXIT_CODE)));
    String phase =
        result.exitCode() == 0
            ? "after exit"
            : journal.exists()
                ? "during a commit"
                : planned.getAsBoolean() ? "reading, writing or between commits" : "outside a pass";
    FAULT_COUNTS.merge("killed " + phase, 1, Integer::sum);
  }

  private static void spinUntil(Process process, BooleanSupplier condition) {
    while (process.isAlive() && !condition.getAsBoolean()) {
      LockSupport.parkNanos(200_000);
    }
  }

  /**
   * Immediately after a kill, each directory with a marker is complete, and no row is duplicated.
   */
  private void assertMarkedDirectoriesAreComplete() {
    assertThat(
        queryOutput("SELECT 1 FROM t GROUP BY \"partition\", \"offset\" HAVING count(*) > 1"),
        empty());
    for (Manifest manifest : loadJobState().all()) {
      Path window = getOutputDirectory().resolve(manifest.target().name());
      if (Files.exists(window.resolve("_SUCCESS"))) {
        assertThat(
            DuckDb.listParquetFiles(window),
            containsInAnyOrder(
                manifest.files().stream()
                    .map(file -> getOutputDirectory().resolve(file.path()))
                    .toArray()));
      }
    }
  }

  private void sendRandomMessages(int count) {
    List<ProducerRecord<byte[], byte[]>> batch = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      long inOrderMillis = i * HOUR_COUNT * HOUR_MILLIS / count;
      batch.add(
          createRecord(
              random.nextInt(PARTITION_COUNT),
              toEpochMillis("00:00")
                  + (random.nextInt(50) == 0 ? random.nextLong(inOrderMillis + 1) : inOrderMillis),
              "{}"));
    }
    TOPICS.send(batch);
    messageCount += count;
  }

  private List<String> buildCommand(int hourCount, boolean overwrite) {
    List<String> command =
        new ArrayList<>(
            resumes
                ? List.of("run", createJob())
                : List.of(
                    "backfill",
                    createJob(),
                    "--from=2025-01-01",
                    "--to=2025-01-01T%02d:00".formatted(hourCount),
                    "--every=1h",
                    "--windowsPerPass=" + (4 + random.nextInt(12))));
    command.add("--targetParallelism=" + (1 + random.nextInt(3)));
    command.add("--fuse=" + (random.nextInt(5) > 0));
    if (overwrite) {
      command.add("--overwrite");
    }
    return command;
  }

  private String createJob() {
    return resumes
        ? createJob(POSITION_COLUMNS + ", 'beginOffset': 'seekToLast', 'groupId': '" + topic + "'")
        : createHourlyJob("", "");
  }

  private JobState loadJobState() {
    JobContext context =
        new JobContext(
            Map.of(),
            Instant.EPOCH,
            null,
            ZoneOffset.UTC,
            Instant.EPOCH,
            Map.of(),
            new ColumnValidator());
    return new JobFileTopics(
            JobTemplate.fromFile(Path.of(createJob()), null), zone -> context, null)
        .listJobs()
        .get(0)
        .getCurrentJob()
        .state();
  }
}
