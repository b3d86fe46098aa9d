package dev.weir.cli;

import static dev.weir.cli.SharedKafka.BROKER;
import static dev.weir.cli.SharedKafka.TOPICS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.core.store.Location;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.ObjectMapper;

/** Provides a topic and a temporary directory per test, and helpers to send, run and query. */
@ExtendWith(UnfusedModeFilter.class)
abstract class EndToEndTestBase {
  static final String HOURLY_WINDOW =
      "'beginDateTime': '$[yyyymmddhh24miss-1/24]', 'endDateTime': '$[yyyymmddhh24miss]'";
  static final String POSITION_COLUMNS = "'column': ['__partition__', '__offset__']";

  final String topic = "t" + UUID.randomUUID().toString().substring(0, 8);
  @TempDir Path tempDirectory;

  Path getOutputDirectory() {
    return tempDirectory.resolve("lake");
  }

  /** Converts a time of day on 2025-01-01 in UTC. */
  static long toEpochMillis(String time) {
    return LocalDate.of(2025, 1, 1)
        .atTime(LocalTime.parse(time))
        .toInstant(ZoneOffset.UTC)
        .toEpochMilli();
  }

  ProducerRecord<byte[], byte[]> createRecord(int partition, long timestamp, String value) {
    return new ProducerRecord<>(
        topic, partition, timestamp, null, value == null ? null : value.getBytes(UTF_8));
  }

  void sendValues(String... values) {
    TOPICS.send(
        Arrays.stream(values)
            .map(value -> createRecord(0, toEpochMillis("10:00"), value))
            .toList());
  }

  /** Creates a single-partition topic that contains {@code values}. */
  static void createTopicWithValues(String name, String... values) {
    TOPICS.create(name, 1);
    TOPICS.send(
        Arrays.stream(values)
            .map(value -> new ProducerRecord<byte[], byte[]>(name, value.getBytes(UTF_8)))
            .toList());
  }

  void sendAtTimes(int partition, String... times) {
    TOPICS.send(
        Arrays.stream(times)
            .map(time -> createRecord(partition, toEpochMillis(time), "{}"))
            .toList());
  }

  /** Sends {@code count} messages, numbered in the field n, {@code stepMillis} apart. */
  void sendMessages(int partition, int count, long firstTimestamp, long stepMillis) {
    TOPICS.send(
        IntStream.range(0, count)
            .mapToObj(
                n -> createRecord(partition, firstTimestamp + n * stepMillis, "{\"n\":" + n + "}"))
            .toList());
  }

  void sendMessages(int partition, int count) {
    sendMessages(partition, count, toEpochMillis("10:00"), 0);
  }

  /** Writes a job file. The arguments are JSON members, with ' for " and ` for '. */
  String createJob(String reader, String writer, String setting) {
    return createJob(reader, "file", "'path': '" + getOutputDirectory() + "', " + writer, setting);
  }

  String createJob(String reader, String writerType, String writer, String setting) {
    String json =
        """
        {'steps': [
          {'stepType': '%s', 'category': 'reader', 'parameter': {%s, %s}},
          {'stepType': '%s', 'category': 'writer', 'parameter': {%s}}],
         'setting': {'timeZone': 'UTC', %s}}
        """
            .formatted(getReaderType(), getConnectionKeys(), reader, writerType, writer, setting);
    return saveJob(json.replace('\'', '"').replace('`', '\''));
  }

  String createJob(String reader) {
    return createJob(reader, "", "");
  }

  String getReaderType() {
    return "kafka";
  }

  /** The reader's keys that name the servers and the topic. */
  String getConnectionKeys() {
    return "'server': '%s', 'topic': '%s'".formatted(BROKER.servers(), topic);
  }

  /** Writes a job file with a Kafka reader, for values that contain quotes. */
  String createJobFromMaps(
      Map<String, Object> reader, String writerType, Map<String, Object> writer)
      throws IOException {
    List<Object> steps =
        List.of(
            Map.of("stepType", "kafka", "category", "reader", "parameter", reader),
            Map.of("stepType", writerType, "category", "writer", "parameter", writer));
    return saveJob(new ObjectMapper().writeValueAsString(Map.of("steps", steps)));
  }

  /** The job writes each hour's partitions and offsets to the directory of that hour. */
  String createHourlyJob(String reader, String setting) {
    return createJob(
        HOURLY_WINDOW + "," + POSITION_COLUMNS + "," + reader,
        "'path': '" + getOutputDirectory() + "/$[yyyymmdd-1/24]/$[hh24-1/24]'",
        setting);
  }

  Path getHourDirectory(String hour) {
    return getOutputDirectory().resolve("20250101").resolve(hour);
  }

  /** Saves a copy of a job file with a name. */
  String addName(String job, String name) throws IOException {
    return saveJob(
        Files.readString(Path.of(job)).replaceFirst("\\{", "{\"name\": \"" + name + "\","));
  }

  void deleteState() throws IOException {
    Location.of(getOutputDirectory().resolve("_weir")).deleteTree();
  }

  /**
   * Replaces all files of a directory with one of the same rows, as another engine's compaction
   * does.
   */
  void rewriteFiles(Path directory) throws IOException {
    Path merged = tempDirectory.resolve("merged");
    DuckDb.query(directory, "COPY t TO '" + merged + "' (FORMAT parquet)");
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.delete(file);
      }
    }
    Files.move(merged, directory.resolve("part-00000-" + UUID.randomUUID() + ".parquet"));
    Files.createFile(directory.resolve("_SUCCESS"));
  }

  String saveJob(String job) {
    try {
      return Files.writeString(Files.createTempFile(tempDirectory, "job", ".json"), job).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Cli.Result runWeir(String... args) {
    return Cli.run(tempDirectory, List.of(args));
  }

  private Cli.Result runWeir(List<String> args, String... flags) {
    return Cli.run(tempDirectory, Stream.concat(args.stream(), Stream.of(flags)).toList());
  }

  /** Runs without a job file, writing to {@link #getOutputDirectory}. */
  Cli.Result runExport(String... flags) {
    return runWithoutJobFile("run", flags);
  }

  Cli.Result runWithoutJobFile(String command, String... flags) {
    return runWeir(
        List.of(
            command,
            "--server=" + BROKER.servers(),
            "--topic=" + topic,
            "--output=" + getOutputDirectory(),
            "--timeZone=UTC"),
        flags);
  }

  /** Runs an hourly job for the hour that ends at {@code end}. */
  Cli.Result runHourEndingAt(String job, String end, String... flags) {
    return runWeir(List.of("run", job, "--planTime=2025-01-01T" + end), flags);
  }

  /** Runs an hourly job for the hours between two times of day. */
  Cli.Result runBackfill(String job, String from, String to, String... flags) {
    return runWeir(
        List.of(
            "backfill", job, "--from=2025-01-01T" + from, "--to=2025-01-01T" + to, "--every=1h"),
        flags);
  }

  /** Runs a command on a new thread. */
  CompletableFuture<Cli.Result> runAsync(String... args) {
    return CompletableFuture.supplyAsync(
        () -> Cli.runWithoutStdout(tempDirectory, List.of(args)), task -> new Thread(task).start());
  }

  /** Runs {@code action} while following {@code job}, and asserts that follow has not exited. */
  void runWhileFollowing(String job, String interval, Runnable action) {
    Thread follower =
        new Thread(() ->
            Cli.runWithoutStdout(tempDirectory, List.of("follow", job, "--every=" + interval)));
    follower.start();
    try {
      action.run();
      assertTrue(follower.isAlive());
    } finally {
      follower.interrupt();
      Uninterruptibles.joinUninterruptibly(follower);
    }
  }

  List<String> queryOutput(String sql) {
    return DuckDb.query(getOutputDirectory(), sql);
  }

  /** Each row's partition and offset, such as "0:4", in order. */
  static List<String> readPositions(Path directory) {
    return DuckDb.query(
        directory,
        "SELECT \"partition\" || ':' || \"offset\" FROM t ORDER BY \"partition\", \"offset\"");
  }

  void assertExactlyOnce(long messageCount) {
    assertThat(
        queryOutput("SELECT count(*), count(DISTINCT (\"partition\", \"offset\")) FROM t"),
        contains(messageCount + " " + messageCount));
  }

  /** Returns the files under {@code directory} whose paths end in a match of {@code pattern}. */
  static List<Path> findFiles(Path directory, String pattern) {
    // Unlike Files.walk, the traverser accepts that a running job deletes a file or a directory.
    return Streams.stream(
            com.google.common.io.Files.fileTraverser().breadthFirst(directory.toFile()))
        .map(File::toPath)
        .filter(Files::isRegularFile)
        .filter(file -> file.toString().matches("(?s).*" + pattern))
        .sorted()
        .toList();
  }

  static void waitUntil(String description, BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < deadline, "Timed out waiting for " + description);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
  }

  /** The state directories of the jobs that write to {@link #getOutputDirectory}. */
  Stream<File> listStateDirectories() {
    return Arrays.stream(
        requireNonNullElse(
            getOutputDirectory().resolve("_weir").toFile().listFiles(), new File[0]));
  }

  boolean isRunning() {
    return listStateDirectories()
        .map(job -> new File(job, "runs").list())
        .anyMatch(runs -> runs != null && runs.length > 0);
  }

  /** Starts a run, and returns once it has planned. */
  CompletableFuture<Cli.Result> startRun(String... args) {
    CompletableFuture<Cli.Result> run = runAsync(args);
    waitUntil("the run to start", () -> run.isDone() || isRunning());
    return run;
  }
}
