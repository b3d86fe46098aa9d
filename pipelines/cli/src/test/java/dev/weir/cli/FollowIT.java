package dev.weir.cli;

import static dev.weir.cli.SharedKafka.BROKER;
import static dev.weir.cli.SharedKafka.TOPICS;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.core.error.ErrorCode;
import dev.weir.core.error.WeirException;
import dev.weir.job.JobListener;
import dev.weir.job.PollSchedule;
import dev.weir.job.WeirJob;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@Timeout(180)
class FollowIT extends EndToEndTestBase {
  private static final String COLUMNS = "'column': ['__topic__', '__partition__', '__offset__']";

  private Thread follower;
  private final CompletableFuture<Cli.Result> result = new CompletableFuture<>();

  @AfterEach
  void stopFollower() {
    if (follower != null) {
      follower.interrupt();
      Uninterruptibles.joinUninterruptibly(follower);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "kafka.all", matches = "true")
  void discoversPartitionsAndTopicsAndSurvivesBrokerRestart() {
    TOPICS.create(topic, 1);
    sendMessages(0, 5);
    startFollower(
        createJob(
            "'topicPattern': '"
                + topic
                + ".*', 'waitTime': 1, 'beginOffset': 'seekToEnd', 'groupId': '"
                + topic
                + "', "
                + COLUMNS));
    waitUntil(
        "the first round",
        () -> !findFiles(getOutputDirectory().resolve("_weir"), "run-0000000001.json").isEmpty());

    sendMessages(0, 3);
    awaitRows(3);
    TOPICS.addPartitions(topic, 2);
    sendMessages(1, 4);
    createTopicWithValues(topic + "_new", "{}", "{}");
    awaitRows(9);
    BROKER.restart();
    sendMessages(0, 1);
    awaitRows(10);

    assertThat(queryOutput("SELECT count(*) FROM (SELECT DISTINCT * FROM t)"), contains("10"));
    waitUntil("the group's offsets", () -> sumCommittedOffsets() == 13);
  }

  @Test
  void interruptDuringARoundIsNoFailure() {
    createTopicWithValues(topic, "{}");
    createTopicWithValues(topic + "_other", "{}");
    List<WeirException> failures = new ArrayList<>();
    JobListener listener =
        new JobListener() {
          @Override
          public void onTopicSucceeded(String name) {
            Thread.currentThread().interrupt();
          }

          @Override
          public void onTopicFailed(String name, WeirException failure) {
            failures.add(failure);
          }
        };
    WeirJob job =
        WeirJob.fromFile(Path.of(createJob("'topicPattern': '" + topic + ".*', " + COLUMNS)))
            .build()
            .withListener(listener);

    assertThrows(
        InterruptedException.class,
        () -> job.follow(PipelineOptionsFactory.create(), PollSchedule.parse("1s")));

    assertFalse(Thread.interrupted());
    assertThat(failures, empty());
  }

  @Test
  void compactsFilesAndManifests() {
    TOPICS.create(topic, 2);
    String compactingJob =
        createJob(POSITION_COLUMNS, "'auto-compaction': true, 'partitionBy': 'partition'", "");
    runRounds(compactingJob, 42);

    assertThat(DuckDb.listParquetFiles(getOutputDirectory()).size(), lessThanOrEqualTo(8));
    assertThat(
        findFiles(getOutputDirectory(), "/(windows/.*|_SUCCESS.*)").size(), lessThanOrEqualTo(8));
    assertThat(queryOutput("SELECT count(*) FROM t"), contains("42"));
    runWeir("verify", compactingJob).assertExitCode(0, "42 rows", "no difference");
  }

  @Test
  void statusAndVerifyReadArchivedManifests() {
    TOPICS.create(topic, 2);
    String job = createJob(POSITION_COLUMNS);
    runRounds(job, 70);

    assertThat(findFiles(getOutputDirectory(), "/windows/.*"), hasSize(69));
    assertExactlyOnce(70);
    runWeir("verify", job).assertExitCode(0, "70 windows", "no difference");
    runWeir("follow", job, "--every=10ms", "--rounds=3").assertSuccess();
    runWeir("status", job).assertExitCode(0, "70 windows, 0 gaps: 70 rows");
  }

  @Test
  void windowedJobCommitsEveryClosedWindow() {
    TOPICS.create(topic, 1);
    Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS);
    sendMessages(0, 3, hour.minusSeconds(3 * 3600).toEpochMilli(), 3_600_000);
    String job = createHourlyJob("'partition': 0", "");
    runWeir("run", job, "--planTime=" + hour.minusSeconds(2 * 3600)).assertSuccess();

    runWeir("follow", job, "--every=1h", "--rounds=1").assertSuccess();

    assertExactlyOnce(3);
    assertThat(DuckDb.listParquetFiles(getOutputDirectory()), hasSize(3));
  }

  @Test
  void exitsOnNonRetriableError() {
    TOPICS.create(topic, 1);
    runWeir("follow", createJob(POSITION_COLUMNS, "'writeMode': 'truncate'", ""))
        .assertFailure(2, ErrorCode.INVALID_SCHEDULE, "writeMode", "append");
    runWeir("follow", createJob("'endOffset': 5"))
        .assertFailure(2, ErrorCode.UNSUPPORTED_OPERATION, "weir run");
    runWeir("follow", createJob("'topic': 'nowhere'"))
        .assertFailure(1, ErrorCode.TOPIC_NOT_FOUND, "nowhere");
    startFollower(createJob("'column': ['n']"));
    sendValues("broken");
    result.join().assertFailure(1, ErrorCode.TOO_MANY_REJECTS, "errorLimit.record", "0");
  }

  /** Sends one message per round to a single follow command. */
  private void runRounds(String job, int roundCount) {
    try (KafkaProducer<byte[], byte[]> producer = TOPICS.producer(Map.of())) {
      for (int round = 1; round <= roundCount; round++) {
        Futures.getUnchecked(producer.send(createRecord(round % 2, toEpochMillis("10:00"), "{}")));
        if (follower == null) {
          startFollower(job);
        }
        String manifestName = "run-%010d.json".formatted(round);
        waitUntil(
            manifestName,
            () ->
                listStateDirectories()
                    .map(state -> new File(state, "windows/" + manifestName))
                    .anyMatch(File::exists));
      }
    }
    waitUntil("the last round's manifest maintenance", () -> !isRunning());
    stopFollower();
  }

  private void startFollower(String job) {
    follower =
        new Thread(() ->
            result.complete(
                Cli.runWithoutStdout(tempDirectory, List.of("follow", job, "--every=20ms"))));
    follower.start();
  }

  private void awaitRows(int rowCount) {
    waitUntil(
        rowCount + " rows",
        () -> {
          assertFalse(result.isDone(), () -> result.join().err());
          return queryOutput("SELECT count(*) FROM t").equals(List.of("" + rowCount));
        });
  }

  private long sumCommittedOffsets() {
    return TOPICS
        .admin()
        .listConsumerGroupOffsets(topic)
        .partitionsToOffsetAndMetadata()
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .entrySet()
        .stream()
        .filter(entry -> entry.getKey().topic().equals(topic))
        .mapToLong(entry -> entry.getValue().offset())
        .sum();
  }
}
