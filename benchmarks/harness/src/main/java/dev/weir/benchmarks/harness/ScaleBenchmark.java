package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.sandbox.SampleEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Small messages at the usual size and at ten times that: as one window, and as one a minute. */
record ScaleBenchmark(
    CommandFactory commands, Report report, Path output, Path logs, int roundCount) {
  private static final String JOB = "readings.json";
  private static final int GROWTH = 10;
  private static final int WINDOWS = 500;
  private static final int PARTITIONS = 8;

  private record Sizes(Measurements oneWindow, Measurements backfill) {}

  void run(String servers, long messages)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    run(servers, messages, WINDOWS);
    run(servers, messages * GROWTH, WINDOWS * GROWTH);
  }

  private void run(String servers, long messages, int windows)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    Duration span = Duration.ofMinutes(windows);
    String name = "readings-" + messages + "-" + windows;
    EventTopic topic =
        EventTopic.prepare(
            servers,
            name,
            messages,
            topics ->
                EventTopic.fill(
                    topics, name, PARTITIONS, "lz4", createReadings(name, messages, span)));
    TrialRunner runner = new TrialRunner(commands, Job.SCALE, topic, output, logs);
    Sizes sizes = new Sizes(new Measurements("one-window"), new Measurements(windows + "-windows"));
    for (int round = 0; round < roundCount; round++) {
      runner.run(
          sizes.oneWindow,
          List.of(
              commands.createWindowRun(
                  JOB, runner.getExport(), SampleEvents.START.plus(span), span)));
      runner.run(
          sizes.backfill,
          List.of(
              commands.createBackfill(
                  commands.getJobFile(JOB), runner.getExport(), span, Duration.ofMinutes(1))));
    }
    report.printJob(
        Job.SCALE,
        topic,
        List.of(sizes.oneWindow, sizes.backfill),
        Optional.of(sizes.oneWindow),
        runner.getRowCheck().formatSummary());
  }

  /** Like the tiny dataset's messages, and quick enough to make by the hundred million. */
  private static Iterator<ProducerRecord<byte[], byte[]>> createReadings(
      String topic, long count, Duration span) {
    SplittableRandom random = new SplittableRandom(count);
    return LongStream.range(0, count)
        .mapToObj(id -> {
          long sinceStart = Math.max(0, id * span.toMillis() / count - random.nextInt(5000));
          byte[] value = createReading(id, random);
          return new ProducerRecord<byte[], byte[]>(
              topic,
              random.nextInt(PARTITIONS),
              SampleEvents.START.toEpochMilli() + sinceStart,
              null,
              value);
        })
        .iterator();
  }

  static byte[] createReading(long id, SplittableRandom random) {
    String json =
        "{\"id\":"
            + id
            + ",\"sensor\":\"s-"
            + random.nextInt(1000)
            + "\",\"reading\":"
            + random.nextInt(100)
            + "."
            + random.nextInt(100)
            + ",\"ok\":"
            + random.nextBoolean()
            + "}";
    return json.getBytes(UTF_8);
  }
}
