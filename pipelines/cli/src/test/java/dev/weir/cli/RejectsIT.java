package dev.weir.cli;

import static dev.weir.cli.ReplayColumns.CORRECTED;
import static dev.weir.cli.ReplayColumns.LENIENT;
import static dev.weir.cli.ReplayColumns.ORIGINAL;
import static dev.weir.cli.ReplayColumns.UNLIMITED_REJECTS;
import static dev.weir.cli.ReplayColumns.VALUES;
import static dev.weir.cli.SharedKafka.TOPICS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;

import dev.weir.core.error.ErrorCode;
import dev.weir.core.publish.ManifestMaintenance;
import dev.weir.job.ResolvedJob;
import dev.weir.job.WeirJob;
import dev.weir.sandbox.MockRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** Lists and replays the rejects of jobs that write files or print rows. */
@Timeout(180)
class RejectsIT extends EndToEndTestBase {
  @BeforeEach
  void createTopic() {
    TOPICS.create(topic, 2);
  }

  @Test
  void replayAddsEachMessageOnceAndKeepsLaterCommandsRight() throws IOException {
    sendAt(0, "10:10", VALUES);
    sendAt(1, "11:10", VALUES);
    String original = createJobWithColumns(ORIGINAL);
    String corrected = createJobWithColumns(CORRECTED);
    runBackfill(original, "10:00", "12:00").assertSuccess();

    runWeir("rejects", "list", original, "--examples=1")
        .assertExitCode(
            0,
            "4 messages: column n",
            "partition 0 offset 1",
            "{\"n\":\"#2\"}",
            "4 rejects in 2 windows");
    List<Path> files = findFiles(getOutputDirectory(), "parquet|.*rejects");
    replay(original).assertExitCode(0, "Replayed 0 of 4");
    replay(corrected, "--dryRun").assertExitCode(0, "Would replay 2 of 4");
    assertThat(findFiles(getOutputDirectory(), "parquet|.*rejects"), is(files));

    replay(corrected, "--to=2025-01-01T11:00").assertExitCode(0, "Replayed 1 of 2");
    JsonNode counts =
        replay(corrected, "--json").assertSuccess().parseJson().at("/topics/0/counts");
    assertThat(
        List.of(counts.get("written").asInt(), counts.get("rejected").asInt()), contains(1, 2));
    replay(corrected).assertExitCode(0, "Replayed 0 of 2");
    List<String> expected = List.of("0 0 1", "0 1 2", "1 0 1", "1 1 2");
    assertThat(readRows(), is(expected));
    assertThat(readPositions(getHourDirectory("11")), contains("1:0", "1:1"));
    assertThat(countRejectLines(), is(2));

    runWeir("verify", corrected).assertExitCode(0, "compared 4 rows");
    assertThat(
        runWeir("status", corrected, "--json").parseJson().at("/topics/0/counts/rejected").asInt(),
        is(2));
    runBackfill(corrected, "10:00", "12:00").assertExitCode(0, "2 already done");
    runHourEndingAt(corrected, "11:00").assertSuccess();
    assertThat(readRows(), is(expected));

    TOPICS.expireBefore(topic, 1, 3);
    String lenient = createJobWithColumns(LENIENT);
    replay(lenient).assertExitCode(0, "Replayed 2 of 2");
    runHourEndingAt(lenient, "12:00", "--allowDataLoss")
        .assertFailure(2, ErrorCode.OVERWRITE_REQUIRED);
    assertThat(readRows(), contains("0 0 1", "0 1 2", "0 2 -1", "1 0 1", "1 1 2", "1 2 -1"));
    assertThat(countRejectLines(), is(0));
    runWeir("verify", lenient).assertExitCode(0, "compared 3 rows");

    // The markers record the replays.
    deleteState();
    runBackfill(lenient, "10:00", "12:00").assertExitCode(0, "Restored 2", "2 already done");
    runWeir("verify", lenient).assertSuccess();
  }

  @Test
  void replayRestoresKeysHeadersAndTheConstantsOfEachWindow() {
    ProducerRecord<byte[], byte[]> message =
        new ProducerRecord<>(
            topic, 1, toEpochMillis("10:10"), new byte[] {-1, 0}, VALUES.get(1).getBytes(UTF_8));
    message.headers().add("a", "é".getBytes(UTF_8)).add("b", null).add("a", new byte[] {-2});
    TOPICS.send(List.of(message));
    sendAt(0, "11:10", VALUES.subList(1, 2));
    String columns =
        "{'name': 'k', 'type': 'binary', 'source': '__key__'}, '__headers__', '__timestamp__', '`$[hh24-1/24]`', ";
    runBackfill(createJobWithColumns(columns + ORIGINAL), "10:00", "12:00").assertSuccess();
    String corrected = createJobWithColumns(columns + CORRECTED);

    replay(corrected).assertSuccess();

    assertThat(
        queryOutput(
            "SELECT constant, hex(k), [h.key || coalesce(hex(h.value), '-') FOR h IN headers], timestamp FROM t ORDER BY 1"),
        contains(
            "10 FF00 [aC3A9, b-, aFE] " + toEpochMillis("10:10"),
            "11 null [] " + toEpochMillis("11:10")));
    runWeir("verify", corrected).assertExitCode(0, "compared 2 rows");
  }

  @Test
  void replayDoesNotApplyTheParametersOfAnotherWindow() {
    sendAt(0, "10:10", VALUES.subList(1, 2));
    String reader =
        "'beginDateTime': '20250101${hr}0000', 'endDateTime': '20250101${hr}5959', 'column': ['`${hr}`', %s]";
    runWeir("run", createJob(reader.formatted(ORIGINAL), "", UNLIMITED_REJECTS), "--param=hr=10")
        .assertSuccess();

    replay(createJob(reader.formatted(CORRECTED) + ", 'where': '${hr} = 10'"), "--param=hr=11")
        .assertFailure(2, ErrorCode.DEFINITION_CHANGED, "${hr} = 10");
    replay(createJob(reader.formatted(CORRECTED)), "--param=hr=11").assertSuccess();

    assertThat(queryOutput("FROM t"), contains("10 2"));
  }

  @Test
  void replayRefusesFilesThatReadersCannotReadTogether() {
    sendAt(0, "10:10", VALUES);
    runHourEndingAt(createJobWithColumns(ORIGINAL), "11:00").assertSuccess();
    String retyped = createJobWithColumns("'n', 'added'");

    replay(retyped).assertFailure(2, ErrorCode.SCHEMA_INCOMPATIBLE, "bigint", "string");
    replay(createJobWithColumns(CORRECTED, "'fileFormat': 'csv'"), "--allowSchemaChange")
        .assertFailure(2, ErrorCode.UNSUPPORTED_OPERATION, "csv");
    assertThat(readRows(), contains("0 0 1"));

    replay(retyped, "--allowSchemaChange").assertExitCode(0, "Replayed 2 of 2");
    runWeir("verify", retyped).assertExitCode(0, "compared 3 rows", "not compared: n");
  }

  @Test
  void replayKeepsRowsInTruncateModeAndSkipsTruncatedWindows() {
    sendAt(0, "10:10", VALUES);
    sendAt(1, "11:10", VALUES);
    String reader = HOURLY_WINDOW + ", 'column': ['__partition__', '__offset__', %s]";
    String original =
        createJob(reader.formatted(ORIGINAL), "'writeMode': 'truncate'", UNLIMITED_REJECTS);
    String corrected = createJob(reader.formatted(CORRECTED), "'writeMode': 'truncate'", "");
    runHourEndingAt(original, "11:00").assertSuccess();
    runHourEndingAt(original, "12:00").assertSuccess();

    replay(corrected).assertExitCode(0, "Replayed 1 of 4", "truncated");

    assertThat(readRows(), contains("1 0 1", "1 1 2"));
    runWeir("verify", corrected).assertExitCode(0, "compared 2 rows");
  }

  @Test
  void replayFindsTheRejectsOfMergedRuns() throws IOException {
    String reader = "'beginOffset': 'seekToLast', 'column': ['__partition__', '__offset__', %s]";
    String original =
        createJob(reader.formatted(ORIGINAL), "'auto-compaction': true", UNLIMITED_REJECTS);
    String corrected =
        createJob(reader.formatted(CORRECTED), "'auto-compaction': true", UNLIMITED_REJECTS);
    sendAt(0, "10:10", VALUES);
    runWeir("run", original).assertSuccess();
    sendAt(0, "10:20", VALUES);
    runWeir("run", original).assertSuccess();
    ResolvedJob job = WeirJob.fromFile(Path.of(original)).build().resolve().getFirst();
    ManifestMaintenance.compactAndArchive(job.state(), job.getSink(), job.sinkBinding().target());

    replay(corrected).assertExitCode(0, "Replayed 2 of 4 rejects in 1 window");
    sendAt(0, "10:30", VALUES.subList(0, 1));
    runWeir("run", original).assertSuccess();
    ManifestMaintenance.compactAndArchive(job.state(), job.getSink(), job.sinkBinding().target());

    assertThat(readRows(), contains("0 0 1", "0 1 2", "0 3 1", "0 4 2", "0 6 1"));
    assertThat(countRejectLines(), is(2));
    runWeir("verify", corrected).assertExitCode(0, "compared 5 rows");
  }

  @Test
  void failedRetryAddsNoSecondCopy() throws IOException {
    sendAt(0, "10:10", VALUES);
    String strict = createJob("'column': [" + ORIGINAL + "]");
    for (int attempt = 0; attempt < 2; attempt++) {
      runWeir("run", strict).assertFailure(1, ErrorCode.TOO_MANY_REJECTS);
      assertThat(countRejectLines(), is(2));
    }
    JsonNode window =
        runWeir("rejects", "list", strict, "--json").parseJson().at("/topics/0/windows/0");
    assertThat(window.toString(), is("{\"id\":\"all\",\"rejected\":0,\"uncommitted\":2}"));
    replay(strict).assertExitCode(0, "Replayed 0 of 0");

    runWeir("run", createJob("'column': [" + ORIGINAL + "]", "", UNLIMITED_REJECTS))
        .assertSuccess();
    sendAt(0, "10:20", VALUES.subList(2, 3));
    runWeir("run", strict).assertFailure(1, ErrorCode.TOO_MANY_REJECTS);

    assertThat(countRejectLines(), is(3));
    runWeir("rejects", "list", strict).assertExitCode(0, "3 rejects", "left 1 of them");
  }

  @Test
  void incompleteRejectsAreRefusedAndBlockNoOtherWindow() throws IOException {
    for (String time : List.of("10:10", "11:10", "12:10", "13:10", "14:10")) {
      sendAt(0, time, VALUES.subList(1, 2));
    }
    runBackfill(createJobWithColumns(ORIGINAL), "10:00", "15:00").assertSuccess();
    List<Path> files = findFiles(getOutputDirectory(), "[.]rejects");
    Files.writeString(files.get(0), Files.readString(files.get(0)).replace(",\"headers\":[]", ""));
    Files.writeString(files.get(1), "");
    Files.delete(files.get(2));
    Files.writeString(
        files.get(3),
        Files.readString(files.get(3)).replaceFirst("\"value\":\"[^\"]*\"", "\"value\":7"));
    // An editor may add a blank line.
    Files.writeString(files.get(4), Files.readString(files.get(4)) + "\n");

    replay(createJobWithColumns(CORRECTED))
        .assertExitCode(
            1,
            "lacks the key 'headers'",
            "counts 1 rejects",
            files.get(2).toString(),
            "its 'value' has the wrong type");

    assertThat(readRows(), contains("0 4 2"));
  }

  @Test
  void replayExtendsTheSchemaFromAnExpiredMessage() {
    try (MockRegistry registry = MockRegistry.start()) {
      String schema =
          "{'type':'record','name':'Order','fields':[{'name':'n','type':'string'}%s]}"
              .replace('\'', '"');
      int id = registry.register(topic + "-value", "AVRO", schema.formatted(""));
      // The last message has a schema that is registered only after the run.
      TOPICS.send(
          Stream.of(
                  "%08x0231".formatted(id),
                  "%08x0278".formatted(id),
                  "%08x02330e".formatted(id + 1))
              .map(hex ->
                  new ProducerRecord<byte[], byte[]>(
                      topic, 0, null, HexFormat.of().parseHex("00" + hex)))
              .toList());
      String job =
          createJob(
              "'dataFormat': 'avro', 'schemaRegistryUrl': '%s', 'column': [%s, '*']"
                  .formatted(registry.getUrl(), ORIGINAL),
              "",
              UNLIMITED_REJECTS);
      runWeir("run", job).assertExitCode(0, "2 rejected");
      runWeir("rejects", "list", job).assertExitCode(0, "value  n=x");
      TOPICS.expireBefore(topic, 0, 3);
      registry.register(
          "other", "AVRO", schema.formatted(",{\"name\":\"m\",\"type\":\"long\",\"default\":0}"));

      replay(job).assertExitCode(0, "Replayed 1 of 2");

      assertThat(
          DuckDb.execute(
              "SELECT n, m FROM read_parquet('%s/*.parquet', union_by_name = true) ORDER BY n"
                  .formatted(getOutputDirectory())),
          contains("1 null", "3 7"));
    }
  }

  @Test
  void streamPrintsEachReplayedRowOnce() {
    sendAt(0, "10:10", VALUES);
    runWeir("run", createJob("'column': [" + ORIGINAL + "]", "stream", "", UNLIMITED_REJECTS))
        .assertSuccess();
    String corrected = createJob("'column': [" + CORRECTED + "]", "stream", "", "");

    assertThat(replay(corrected).assertSuccess().getOutputLines(), contains("2"));
    assertThat(replay(corrected).assertSuccess().getOutputLines(), empty());
  }

  @Test
  void subcommandsHaveHelpAndRejectInvalidFlags() {
    runWeir("rejects", "replay", "--help").assertExitCode(0, "Example", "--json", "--verbose");
    runWeir("rejects").assertFailure(2, ErrorCode.INVALID_ARGUMENT);
    runWeir("rejects", "list", createJobWithColumns(ORIGINAL), "--examples=-1")
        .assertFailure(2, ErrorCode.INVALID_ARGUMENT, "-1");
    replay(createJobWithColumns(ORIGINAL)).assertExitCode(0, "Replayed 0 of 0");
    assertThat(Files.exists(getOutputDirectory()), is(false));
  }

  private String createJobWithColumns(String columns) {
    return createJobWithColumns(columns, "");
  }

  private String createJobWithColumns(String columns, String writer) {
    return createJob(
        HOURLY_WINDOW + ", 'column': ['__partition__', '__offset__', " + columns + "]",
        "'path': '" + getOutputDirectory() + "/$[yyyymmdd-1/24]/$[hh24-1/24]', " + writer,
        UNLIMITED_REJECTS);
  }

  private Cli.Result replay(String job, String... flags) {
    return runWeir(
        Stream.concat(Stream.of("rejects", "replay", job), Stream.of(flags))
            .toArray(String[]::new));
  }

  private void sendAt(int partition, String time, List<String> values) {
    TOPICS.send(
        values.stream().map(value -> createRecord(partition, toEpochMillis(time), value)).toList());
  }

  private List<String> readRows() {
    return queryOutput("FROM t ORDER BY ALL");
  }

  private int countRejectLines() throws IOException {
    int lineCount = 0;
    for (Path file : findFiles(getOutputDirectory(), "[.]rejects")) {
      lineCount += Files.readAllLines(file).size();
    }
    return lineCount;
  }
}
