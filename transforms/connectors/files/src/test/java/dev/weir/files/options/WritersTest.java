package dev.weir.files.options;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.weir.kafka.options.KafkaWriterSpec;
import dev.weir.options.DirectoryTemplate;
import dev.weir.options.Job;
import dev.weir.options.JobFileFixture;
import dev.weir.options.WriterSpec;
import dev.weir.stream.options.StreamWriterSpec;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WritersTest {
  private JobFileFixture jobs;

  @BeforeEach
  void createJobs(@TempDir Path directory) {
    jobs = new JobFileFixture(directory);
    jobs.environment.put("HOME", "/home/me");
    jobs.params.putAll(
        Map.of("region", "eu", "day", "dt=$bizdate", "up", "../x", "dot", ".", "empty", ""));
  }

  @Test
  void appliesFileDefaults() {
    Path directory = Path.of("lake").toAbsolutePath();
    assertThat(
        loadFileWriter("`path`: `lake`"),
        is(
            new FileWriterSpec(
                new DirectoryTemplate("", directory, directory, ""),
                "",
                "",
                Map.of("fileFormat", "parquet", "zone", "Z"),
                List.of(),
                new FileOptions(FileOptions.WriteMode.APPEND, 512 << 20, null, Map.of()))));
  }

  @Test
  void everyFileParameterHasAnEffect() {
    assertThat(
        loadFileWriter(
            """
            `path`: `S3://lake/a`, `fileType`: `TextFile`, `compress`: `UNCOMPRESSED`, `writeMode`: `nonconflict`,
            `timestampType`: `INT96`, `auto-compaction`: true, `compaction.file-size`: `1.5 mb`, `fileName`: `log`,
            `suffix`: `dat`, `partitionBy`: `a, b`, `fieldDelimiter`: `\\\\x01`, `nullFormat`: ``, `encoding`: `gbk`,
            `header`: [`x`, `y`], `escape`: false, `endpoint`: `e`, `accessKey`: `k`, `hadoopConfig`: {`a.b`: 1}
            """),
        is(
            new FileWriterSpec(
                new DirectoryTemplate("s3://lake", Path.of("/a"), Path.of("/a"), "/log"),
                "log__",
                ".dat",
                Map.of(
                    "fileFormat",
                    "text",
                    "zone",
                    "Z",
                    "compress",
                    "none",
                    "timestampType",
                    "int96",
                    "fieldDelimiter",
                    "\1",
                    "nullFormat",
                    "",
                    "encoding",
                    "GBK",
                    "header",
                    "[\"x\",\"y\"]",
                    "escape",
                    "false"),
                List.of("a", "b"),
                new FileOptions(
                    FileOptions.WriteMode.NON_CONFLICT,
                    3 << 19,
                    true,
                    Map.of("endpoint", "e", "accessKey", "k", "a.b", "1")))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          txtfilewriter | `path`: `/a`, `fileName`: `x_$bizdate`                  | /a x_20260614__ text null
          hdfswriter    | `defaultFS`: `hdfs://nn:8020/`, `path`: `/a`, `fileType`: `orc` | hdfs://nn:8020/a  orc
          osswriter     | `bucket`: `b`, `object`: `a/$[yyyy]/log`                | oss://b/a/2026 log__ text null
          oss           | `bucket`: `b`, `object`: `log`                          | oss://b/ log__ csv null
          obs           | `path`: `obs://b/p_#{source_topic_name}/`               | obs://b/p_events  parquet null
          """)
  void vendorStepTypesMapToFileWriter(String type, String parameters, String expected) {
    FileWriterSpec spec =
        (FileWriterSpec) jobs.loadJob(JobFileFixture.createWriterJob(type, parameters)).writer();
    assertThat(
        String.join(
                " ",
                spec.path().store() + spec.path().directory(),
                spec.prefix(),
                spec.format().get("fileFormat"),
                spec.format().get("nullFormat"))
            .strip(),
        is(expected));
  }

  @Test
  void parquetSchemaDefinesColumns() {
    String schema =
        "message m {\\n required int64 id; OPTIONAL binary name (UTF8); optional int64 p (DECIMAL(10,2));}";
    Job job =
        jobs.loadJob(
            JobFileFixture.createJob(
                JobFileFixture.CONNECTION + ", `column`: [`a`, `b`, `c`]",
                "file",
                "`path`: `a`, `parquetSchema`: `" + schema + "`",
                ""));
    assertThat(job.columns().toString(), is("[id=a:bigint, name=b:string, p=c:decimal(10,2)]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          file:///lake/a/../b/              | /lake/b                  | /lake/b        | ''
          ~/lake${empty}                    | /home/me/lake            | /home/me/lake  | ''
          /lake/p_#{source_topic_name}_s    | /lake/p_events_s         | /lake/p_events_s | ''
          /lake/${region}/${day}/${region}/ | /lake/eu/dt=20260614/eu  | /lake/eu       | dt=$bizdate/eu
          /lake/$[yyyy/mm]/h=$[hh24-1/24]   | /lake/2026/06/h=11       | /lake          | $[yyyy/mm]/h=$[hh24-1/24]
          /$[yyyy]                          | /2026                    | /              | $[yyyy]
          """)
  void splitsPathAtFirstTimeVariable(String path, Path directory, Path root, String pattern) {
    FileWriterSpec writer = loadFileWriter("`path`: `" + path + "`");

    assertThat(writer.path().directory(), is(directory));
    assertThat(writer.path().root(), is(root));
    assertThat(writer.path().pattern(), is(pattern));
  }

  @Test
  void patternDependsOnParametersButNotPlanTime() {
    String path = "`path`: `#{Job.getParam('region') + Job.getPlanTime('yyyy')}`";
    FileWriterSpec first = loadFileWriter(path);
    jobs.planTime = Instant.EPOCH;

    assertThat(loadFileWriter(path).path().directory(), is(Path.of("eu1970").toAbsolutePath()));
    assertThat(loadFileWriter(path).path().root(), is(Path.of("").toAbsolutePath()));
    assertThat(loadFileWriter(path).path().pattern(), is(first.path().pattern()));
    jobs.params.put("region", "us");
    assertThat(loadFileWriter(path).path().pattern(), not(first.path().pattern()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          file   | `compress`: `zstd`                     | "path" is required
          file   | `path`: `ftp://bucket/a`               | Writing to ftp:// is not supported in this version
          file   | `path`: `s3:/bucket/a`                 | lacks a slash
          file   | `path`: `oss://id:key@bucket/a`        | Keys go in "accessId" and "accessKey"
          file   | `path`: `s3://b$[yyyy]/a`              | has no fixed start
          hdfs   | `path`: `/a`                           | Add "defaultFS"
          oss    | `object`: `a/b`                        | Add "bucket"
          file   | `path`: `file://lake/a`                | with three slashes
          file   | `path`: `lake/${up}`                   | A parameter puts ".." into the path "lake/../x"
          file   | `path`: `lake/.${dot}/x`               | A parameter puts ".." into the path
          file   | `path`: `lake/$[yyyy]/../x`            | ".." follows a time variable
          file   | `path`: `lake/${empty}`                | empty variable leaves a path segment of "lake/"
          file   | `path`: `a`, `fileFormat`: `avro`      | "avro" is not supported in this version.
          file   | `path`: `a`, `compress`: `rar`         | Expected one of none, snappy, gzip, zstd
          file   | `path`: `a`, `fileName`: `${up}`       | Expected a file name
          file   | `path`: `a`, `maxFileSize`: `big`      | Expected a size
          file   | `path`: `a`, `encoding`: `GBK`         | Only text and csv
          stream | `print`: `yes`                         | Expected one of true, false, not "yes".
          stream | `path`: `a`                            | Redirect standard output
          """)
  void rejectsInvalidParameters(String type, String parameters, String message) {
    assertThat(
        jobs.getOnlyProblem(JobFileFixture.createWriterJob(type, parameters)),
        containsString(message));
  }

  @Test
  void streamDelimitersMayBeEscapesOrSpaces() {
    assertThat(
        loadStreamWriter("`fieldDelimiter`: `\\\\u0001\\\\t\\\\002$`, `nullFormat`: `\\\\N`"),
        is(new StreamWriterSpec(true, "\1\t\2$", "\\N")));
    assertThat(
        loadStreamWriter("`fieldDelimiter`: ` `, `nullFormat`: ``"),
        is(new StreamWriterSpec(true, " ", "")));
    assertThat(
        loadStreamWriter("`fieldDelimiter`: ``"), is(new StreamWriterSpec(true, "\t", "null")));
  }

  @ParameterizedTest
  @CsvSource({"-1, all", "ALL, all", "1, 1", "0, 0"})
  void acksOfMinusOneAreAll(String configured, String expected) {
    Job job =
        jobs.loadJob(
            JobFileFixture.createWriterJob(
                "kafka", JobFileFixture.CONNECTION + ", `acks`: `" + configured + "`"));

    assertThat(((KafkaWriterSpec) job.writer()).clientProperties(), is(Map.of("acks", expected)));
  }

  private FileWriterSpec loadFileWriter(String parameters) {
    return (FileWriterSpec)
        jobs.loadJob(JobFileFixture.createWriterJob("file", parameters)).writer();
  }

  private WriterSpec loadStreamWriter(String parameters) {
    return jobs.loadJob(JobFileFixture.createWriterJob("stream", parameters)).writer();
  }
}
