package dev.weir.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;

import dev.weir.kafka.options.KafkaReaderSpec;
import dev.weir.stream.options.StreamWriterSpec;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
  private JobFileFixture jobs;

  @BeforeEach
  void createJobs(@TempDir Path directory) {
    jobs = new JobFileFixture(directory);
  }

  @Test
  void parsesDataWorksExport() {
    Job job =
        jobs.loadJob(
            """
            {`type`: `job`, `version`: `2.0`, `extend`: {`mode`: `wizard`},
             `steps`: [
               {`stepType`: `Stream`, `name`: `Writer`, `category`: `writer`, `parameter`: {`print`: `FALSE`}},
               {`stepType`: null, `category`: `processor`, `copies`: 1, `parameter`: {`nodes`: []}},
               {`stepType`: `Kafka`, `name`: `Reader`, `category`: `reader`, `parameter`: {
                 `server`: `10.0.0.7:9092`, `topic`: `orders`, `kafkaConfig`: {`group.id`: `loaders`},
                 `keyType`: `ByteArray`, `valueType`: `string`, `waitTime`: `10`,
                 `beginOffset`: `0`, `endOffset`: `3`, `skipExceedRecord`: false,
                 `column`: [`__key__`, `'7'`, `buyer.city`]}}],
             `order`: {`hops`: [{`from`: `Reader`, `to`: `Writer`}]},
             `setting`: {`errorLimit`: {`record`: ``}, `speed`: {`throttle`: false, `concurrent`: 1}}}
            """);

    Bounds bounds =
        new Bounds(
            null,
            null,
            new ConfiguredOffsets(0L, Map.of()),
            new ConfiguredOffsets(3L, Map.of()),
            Bounds.Start.EXPLICIT,
            false);
    assertThat(
        job,
        is(
            new Job(
                null,
                new TopicSelection(List.of("orders"), null),
                new KafkaReaderSpec(
                    "10.0.0.7:9092",
                    "orders",
                    null,
                    "loaders",
                    Map.of(),
                    "BYTEARRAY",
                    "STRING",
                    UTF_8,
                    new MessageFormatSpec("json", Map.of()),
                    Duration.ofSeconds(10),
                    null,
                    bounds),
                new StreamWriterSpec(false, "\t", "null"),
                List.of(
                    new ColumnSpec("key", "__key__", null, null),
                    new ColumnSpec("constant", "'7'", null, null),
                    new ColumnSpec("buyer_city", "buyer.city", null, null)),
                "",
                new Settings(null, null, 1, null, null, null, null),
                ZoneOffset.UTC,
                false)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[%s]", "%s"})
  void dataxAndAddaxEnvelopesGiveTheSameJob(String content) {
    String pair =
        "{`reader`: {`name`: `kafkareader`, `parameter`: {"
            + JobFileFixture.CONNECTION
            + "}}, `writer`: {`name`: `streamwriter`}}";

    Job job =
        jobs.loadJob(
            "{`core`: {}, `job`: {`setting`: {`speed`: {`channel`: 2}}, `content`: "
                + content.formatted(pair)
                + "}}");

    assertThat(
        job, is(jobs.loadJob(JobFileFixture.createSettingJob("`speed`: {`concurrent`: 2}"))));
  }

  @Test
  void infersOmittedCategories() {
    Job job =
        jobs.loadJob(
            "{`steps`: [{`stepType`: `stream`}, {`stepType`: `kafka`, `parameter`: {"
                + JobFileFixture.CONNECTION
                + "}}]}");

    assertThat(job, is(jobs.loadJob(JobFileFixture.createReaderJob(""))));
  }

  @Test
  void reportsAllProblemsInFileOrder() {
    List<String> problems =
        jobs.getProblems(
            """
            {`setting`: {`speed`: {`concurrent`: `many`}},
             `steps`: [
              {`stepType`: `kafka`, `parameter`: {
                `topik`: `events`,
                `server`: `${host}:${port}`,
                `column`: [`a..b`]}},
              {`stepType`: `mysql`}]}
            """);

    assertThat(
        problems,
        contains(
            is(
                "job.json:1:24 setting.speed.concurrent: Expected a whole number from -1 to 2147483647, not \"many\"."),
            is("job.json:3:25 steps[0].parameter: \"topic\" is required. The topics to read."),
            is(
                "job.json:4:5 steps[0].parameter.topik: Unknown key \"topik\". Did you mean \"topic\"?"),
            is(
                "job.json:5:5 steps[0].parameter.server: ${host} is not set. Pass it with --param=host=VALUE."),
            containsString("${port} is not set"),
            is("job.json:6:16 steps[0].parameter.column[0]: Bad path a..b"),
            is(
                "job.json:7:4 steps[1].stepType: The writer \"mysql\" is not supported in this version. Use file, obs, txtfile, oss, osswriter, hdfs, hive, iceberg, kafka, odps, maxcompute, stream.")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                | it needs "steps" (DataWorks) or "job" (DataX)
          []                                | Expected an object in {...}, not a list
          {`steps`: []}                     | There is no reader
          {`steps`: {}}                     | Expected a list in [...], not an object
          {`steps`: [{`category`: `reader`}]} | "stepType" is required
          {`steps`: [{`stepType`: `stream`}, {`stepType`: `file`}]} | A job has one writer
          {`steps`: [{`stepType`: `kafak`}]} | Unknown reader "kafak". Did you mean "kafka"?
          {`steps`: [{`stepType`: `map`, `category`: `processor`}]} | A processor step is not supported
          {`steps`: [], `job`: {}}          | either "steps" or "job", not both
          {`job`: {}}                       | "content" is required
          {`job`: {`content`: [{}, {}]}}    | Expected one reader and writer pair, not 2
          {`job`: {`content`: {`reader`: {`name`: `mysqlreader`}}}} | The reader "mysqlreader" is not supported
          {`job`: {`content`: {`writer`: {`name`: `mysqlwriter`}}}} | The writer "mysqlwriter" is not supported
          {`job`: {`content`: {`transformer`: [{}]}}} | "transformer" is not supported
          {`steps`: [], `name`: `a$bizdate`} | would make each window another job
          """)
  void rejectsInvalidEnvelope(String json, String expectedMessage) {
    assertThat(jobs.getProblems(json), hasItem(containsString(expectedMessage)));
  }

  @Test
  void parameterCannotInjectJson() {
    String value = "x\", \"topic\": \"other";
    jobs.params.putAll(Map.of("group", value, "n", "4"));

    KafkaReaderSpec reader =
        (KafkaReaderSpec)
            jobs.loadReader("`groupId`: `${group}`, `partition`: ${n}, `waitTime`: $n");

    assertThat(reader.groupId(), is(value));
    assertThat(reader.topic(), is("events"));
    assertThat(reader.partition(), is(4));
    assertThat(reader.waitTime(), is(Duration.ofSeconds(4)));
  }

  @Test
  void flagZoneOverridesJobZoneOverridesFallback() {
    String json =
        JobFileFixture.createJob(
            JobFileFixture.CONNECTION + ", `beginDateTime`: `20250101080000`",
            "stream",
            "",
            "`common`: {`column`: {`timeZone`: `GMT+8`}}");
    assertThat(jobs.loadJob(JobFileFixture.createReaderJob("")).zoneExplicit(), is(false));
    assertThat(jobs.loadJob(json).zoneExplicit(), is(true));
    assertThat(
        jobs.loadJob(json).reader().bounds().beginTime(),
        is(Instant.parse("2025-01-01T00:00:00Z")));

    jobs.zone = ZoneId.of("Europe/Paris");
    assertThat(
        jobs.loadJob(json).reader().bounds().beginTime(),
        is(Instant.parse("2025-01-01T07:00:00Z")));
  }

  @Test
  void rejectsConflictingZones() {
    String json =
        JobFileFixture.createJob(
            JobFileFixture.CONNECTION + ", `timeZone`: `Asia/Shanghai`",
            "stream",
            "",
            "`setting`: {`common`: {`column`: {`timeZone`: `${zone}`}}}");

    jobs.params.put("zone", "GMT+8");
    assertThat(jobs.loadJob(json).zone(), is(ZoneId.of("Asia/Shanghai")));
    jobs.params.put("zone", "UTC");
    assertThat(jobs.getOnlyProblem(json), containsString("sets both Asia/Shanghai and UTC"));
  }

  @Test
  void manualDocumentsEveryKey() throws IOException {
    StringBuilder pages = new StringBuilder();
    try (DirectoryStream<Path> manual =
        Files.newDirectoryStream(Path.of(System.getProperty("weir.home"), "docs"), "*.md")) {
      for (Path page : manual) {
        pages.append(Files.readString(page));
      }
    }
    String reference = pages.toString();
    List<OptionSet> roots =
        new ArrayList<>(List.of(JobEnvelope.ROOT_OPTIONS, ColumnEntry.READER_OPTIONS));
    StepRegistry.READERS.listInstalled().forEach(step -> roots.add(step.getOptions()));
    StepRegistry.WRITERS.listInstalled().forEach(step -> roots.add(step.getOptions()));

    assertThat(
        roots.stream()
            .flatMap(JobFileTest::listKeys)
            .filter(key -> !reference.contains("`" + key + "`"))
            .toList(),
        is(empty()));
  }

  private static Stream<String> listKeys(OptionSet options) {
    return Stream.concat(
        options.getNames().stream(),
        options.listOptions().stream()
            .map(option -> option.type().members())
            .filter(Objects::nonNull)
            .flatMap(JobFileTest::listKeys));
  }
}
