package dev.weir.benchmarks.harness;

import dev.weir.benchmarks.common.DataFormat;
import dev.weir.benchmarks.common.Export;
import dev.weir.benchmarks.common.Scenario;
import dev.weir.sandbox.KafkaProcess;
import dev.weir.sandbox.SampleEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;

/** Runs each job and prints its results. */
final class Benchmark {

  private final KafkaProcess broker;
  private final CommandFactory commands;
  private final Report report;
  private final Path output;
  private final Path logs;
  private final int roundCount;

  Benchmark(KafkaProcess broker, CommandFactory commands, Report report, Path work, int roundCount)
      throws IOException {
    this.broker = broker;
    this.commands = commands;
    this.report = report;
    this.output = work.resolve("output");
    this.logs = Files.createDirectories(work.resolve("logs"));
    this.roundCount = roundCount;
  }

  /** Builds Weir and creates the class-data archives before anything is timed. */
  void warmUp(Set<Contender> contenders, EventTopic small)
      throws IOException, InterruptedException {
    if (contenders.stream().anyMatch(Contender::usesLauncher)) {
      ResourceUsage.measure(commands.createWeirBuild(), logs.resolve("build-weir.log"));
    }
    TrialRunner runner = new TrialRunner(commands, Job.SMALL, small, output, logs);
    for (Contender contender : contenders) {
      runner.runUnchecked(
          new Measurements(contender + "-warm-up"),
          List.of(commands.createWarmUp(contender, runner.getExport())));
    }
  }

  void compareContenders(Job job, EventTopic topic, Set<Contender> contenders)
      throws IOException, InterruptedException, SQLException {
    TrialRunner runner = new TrialRunner(commands, job, topic, output, logs);
    Map<Contender, Measurements> results = runner.compareContenders(contenders, roundCount);
    Comparison comparison = new Comparison(results);
    report.printJob(
        job,
        topic,
        results.values(),
        comparison.findFastestPeer(),
        runner.getRowCheck().formatSummary());
  }

  void measureWeek(EventTopic topic) throws IOException, InterruptedException, SQLException {
    TrialRunner runner = new TrialRunner(commands, Job.WEEK, topic, output, logs);
    Measurements measurements = new Measurements(Contender.WEIR_512M.toString());
    for (int round = 0; round < roundCount; round++) {
      runner.run(
          measurements,
          List.of(
              CommandFactory.withSmallHeap(
                  commands.createBackfill(
                      runner.getExport(), EventTopic.WEEK, Duration.ofMinutes(15)))));
    }
    report.printJob(
        Job.WEEK,
        topic,
        List.of(measurements),
        Optional.empty(),
        runner.getRowCheck().formatSummary());
  }

  void measureFileFormats(EventTopic topic) throws IOException, InterruptedException {
    new FileFormatBenchmark(commands, report, output, logs, roundCount).run(topic);
  }

  /** Prints a command for each of {@code jobs} and {@code scenarios}, and waits until stopped. */
  void serve(Map<Job, EventTopic> jobs, Set<Scenario> scenarios, long eventCount)
      throws IOException, InterruptedException, ExecutionException {
    for (Map.Entry<Job, EventTopic> job : jobs.entrySet()) {
      Export export =
          new Export(broker.servers(), job.getValue().name(), job.getKey().getColumns(), output);
      report.printCommand(job.getKey().toString(), commands.createExport(Contender.WEIR, export));
    }
    new ScenarioBenchmark(commands, report, output, logs, roundCount)
        .serve(broker.servers(), scenarios, eventCount);
  }

  void measureScenarios(Set<Scenario> scenarios, Set<Contender> contenders, long eventCount)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    new ScenarioBenchmark(commands, report, output, logs, roundCount)
        .run(broker.servers(), scenarios, contenders, eventCount);
  }

  void measureRocketMq(long messages) throws IOException, InterruptedException {
    new RocketMqBenchmark(commands, report, output, logs, roundCount).run(messages);
  }

  void measureScale(long messages)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    new ScaleBenchmark(commands, report, output, logs, roundCount).run(broker.servers(), messages);
  }

  void measureRepair() throws IOException, InterruptedException, SQLException, ExecutionException {
    new RepairBenchmark(commands, report, output, logs, roundCount).run(broker.servers());
  }

  void measureFollow() throws IOException, InterruptedException {
    new SoakBenchmark(commands, report, output, broker.servers()).run();
  }

  void measureRelay(EventTopic topic, Set<Contender> contenders)
      throws IOException, InterruptedException {
    new RelayBenchmark(commands, report, logs, roundCount).run(topic, contenders);
  }

  void measureBackfill(EventTopic topic) throws IOException, InterruptedException, SQLException {
    TrialRunner runner = new TrialRunner(commands, Job.BACKFILL, topic, output, logs);
    Measurements oneWindow = new Measurements("one-window");
    Measurements backfill = new Measurements("backfill");
    for (int round = 0; round < roundCount; round++) {
      runner.run(oneWindow, List.of(commands.createExport(Contender.WEIR, runner.getExport())));
      runner.run(
          backfill,
          List.of(
              commands.createBackfill(runner.getExport(), SampleEvents.SPAN, Duration.ofHours(1))));
    }

    // One round is enough here: it measures bytes, not seconds.
    Measurements oneByOne = new Measurements("one-by-one");
    long fetchedBefore = broker.bytesFetched(topic.name());
    runner.run(
        oneByOne,
        LongStream.rangeClosed(1, SampleEvents.SPAN.toHours())
            .mapToObj(hours -> SampleEvents.START.plus(Duration.ofHours(hours)))
            .map(end -> commands.createHourlyRun(end, runner.getExport()))
            .toList());
    double fetched = broker.bytesFetched(topic.name()) - fetchedBefore;

    List<Measurements> results = List.of(oneWindow, backfill, oneByOne);
    String fetchSummary =
        " The separate runs fetched "
            + Report.formatRatio(fetched / topic.logBytes())
            + " the log's bytes.";
    report.printJob(
        Job.BACKFILL,
        topic,
        results,
        Optional.of(oneWindow),
        runner.getRowCheck().formatSummary() + fetchSummary);
  }

  void compareMessageFormats(
      Set<Scenario> scenarios, Set<DataFormat> formats, Set<Contender> contenders, long eventCount)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    new MessageFormatBenchmark(commands, report, output, logs, roundCount)
        .run(broker.servers(), scenarios, formats, contenders, eventCount);
  }

  void compareIcebergAppends(EventTopic topic, Set<Contender> contenders)
      throws IOException, InterruptedException, SQLException {
    new IcebergBenchmark(commands, report, output, logs, roundCount)
        .compareAppends(topic, contenders);
  }

  void compareIcebergUpserts(long tableRowCount, long upsertCount, Set<Contender> contenders)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    new IcebergBenchmark(commands, report, output, logs, roundCount)
        .compareUpserts(
            new UpsertDataset(tableRowCount, upsertCount), broker.servers(), contenders);
  }
}
