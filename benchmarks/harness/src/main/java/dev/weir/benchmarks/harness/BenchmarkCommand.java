package dev.weir.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.weir.benchmarks.common.DataFormat;
import dev.weir.benchmarks.common.Scenario;
import dev.weir.sandbox.KafkaProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command line behind {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Times Weir and its peers on a real broker, and checks that their rows agree.",
    showDefaultValues = true,
    sortOptions = false)
public final class BenchmarkCommand implements Callable<Integer> {
  private static final long SMALL_MESSAGES = 100_000;
  private static final Path CHECKOUT = Path.of(System.getProperty("weir.home"));

  @Option(names = "--jobs", split = ",", paramLabel = "JOB", description = "Which jobs to run.")
  Set<Job> jobs = EnumSet.allOf(Job.class);

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "Which contenders to run.")
  Set<Contender> contenders = EnumSet.allOf(Contender.class);

  @Option(
      names = "--scenarios",
      split = ",",
      paramLabel = "NAME",
      description = "Which of the scenarios to run.")
  Set<Scenario> scenarios = EnumSet.allOf(Scenario.class);

  @Option(
      names = "--dataFormats",
      split = ",",
      paramLabel = "FORMAT",
      description = "The formats that message-formats compares.")
  Set<DataFormat> dataFormats = EnumSet.allOf(DataFormat.class);

  @Option(names = "--tableRows", description = "Rows in the table before iceberg-upsert.")
  long tableRows = 10_000_000;

  @Option(names = "--upserts", description = "Messages that iceberg-upsert applies.")
  long upserts = 1_000_000;

  @Option(names = "--rounds", description = "Timed runs of each job by each contender.")
  int rounds = 3;

  @Option(names = "--messages", description = "Messages in every job but the small one.")
  long messages = 10_000_000;

  @Option(
      names = "--work",
      description = "Directory for the broker's data, the output and the logs.")
  Path work = CHECKOUT.resolve("benchmarks/target/work");

  @Option(
      names = "--serve",
      showDefaultValue = Visibility.NEVER,
      description = "Only fill the broker, print a weir command for each topic, and wait.")
  boolean serve;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Spec @Nullable CommandSpec spec;

  public static void main(String[] args) {
    System.exit(new CommandLine(new BenchmarkCommand()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (rounds < 1 || messages < 1 || tableRows < 1 || upserts < 1) {
      System.err.println("--rounds, --messages, --tableRows and --upserts must be at least 1");
      return ExitCode.USAGE;
    }
    if (!serve
        && listParticipants().contains(Contender.ARROW)
        && ArrowCommand.findPython().isEmpty()) {
      System.err.println(
          "Skipping arrow: set "
              + ArrowCommand.PYTHON_VARIABLE
              + " to a Python with confluent-kafka and pyarrow. See benchmarks/README.md.");
      contenders.remove(Contender.ARROW);
    }
    Path directory = work.toAbsolutePath();
    try (KafkaProcess broker = KafkaProcess.start(directory.resolve("broker"))) {
      Report report = new Report(System.out);
      Benchmark benchmark =
          new Benchmark(broker, new CommandFactory(CHECKOUT, directory), report, directory, rounds);
      if (serve) {
        serveTopics(benchmark, broker.servers());
      } else {
        long warmUpCount =
            jobs.contains(Job.SMALL) ? SMALL_MESSAGES : Math.min(SMALL_MESSAGES, messages);
        benchmark.warmUp(listParticipants(), EventTopic.prepare(broker.servers(), warmUpCount));
        report.printMachine();
        for (Job job : jobs) {
          measureJob(benchmark, job, broker.servers());
        }
      }
      return ExitCode.OK;
    } catch (BenchmarkFailure e) {
      System.err.println(e.getMessage());
      return ExitCode.SOFTWARE;
    }
  }

  private void serveTopics(Benchmark benchmark, String servers)
      throws IOException, InterruptedException, ExecutionException {
    System.out.println("server: " + servers);
    Map<Job, EventTopic> topics = new EnumMap<>(Job.class);
    for (Job job : Sets.intersection(jobs, Set.of(Job.TYPED, Job.RAW, Job.SMALL))) {
      topics.put(job, prepareEvents(job, servers));
    }
    boolean namesScenarios =
        requireNonNull(spec).commandLine().getParseResult().hasMatchedOption("--scenarios");
    benchmark.serve(topics, namesScenarios ? scenarios : Set.of(), messages);
  }

  private EventTopic prepareEvents(Job job, String servers)
      throws ExecutionException, InterruptedException {
    return EventTopic.prepare(servers, job == Job.SMALL ? SMALL_MESSAGES : messages);
  }

  private void measureJob(Benchmark benchmark, Job job, String servers)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    Set<Contender> selected = job.selectContenders(contenders);
    if (selected.isEmpty()) {
      return;
    }
    switch (job) {
      case TYPED, RAW, SMALL ->
          benchmark.compareContenders(job, prepareEvents(job, servers), selected);
      case BACKFILL -> benchmark.measureBackfill(prepareEvents(job, servers));
      case WEEK -> benchmark.measureWeek(EventTopic.prepareWeek(servers, messages));
      case FORMATS -> benchmark.measureFileFormats(prepareEvents(job, servers));
      case SCENARIOS -> benchmark.measureScenarios(scenarios, selected, messages);
      case ROCKETMQ -> benchmark.measureRocketMq(messages);
      case SCALE -> benchmark.measureScale(messages);
      case REPAIR -> benchmark.measureRepair();
      case FOLLOW -> benchmark.measureFollow();
      case RELAY -> benchmark.measureRelay(prepareEvents(job, servers), selected);
      case MESSAGE_FORMATS ->
          benchmark.compareMessageFormats(scenarios, dataFormats, selected, messages);
      case ICEBERG_APPEND -> benchmark.compareIcebergAppends(prepareEvents(job, servers), selected);
      case ICEBERG_UPSERT -> benchmark.compareIcebergUpserts(tableRows, upserts, selected);
    }
  }

  /** Returns the contenders that need a warm-up for the selected jobs. */
  private Set<Contender> listParticipants() {
    Set<Contender> participants = EnumSet.noneOf(Contender.class);
    for (Job job : jobs) {
      for (Contender contender : job.selectContenders(contenders)) {
        // For Iceberg, Spark is another module, which those jobs warm up themselves.
        if (contender != Contender.SPARK
            || (job != Job.ICEBERG_APPEND && job != Job.ICEBERG_UPSERT)) {
          participants.add(contender == Contender.WEIR_VERIFY ? Contender.WEIR : contender);
        }
      }
    }
    return participants;
  }
}
