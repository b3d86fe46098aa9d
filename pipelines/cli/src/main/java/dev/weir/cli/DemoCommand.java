package dev.weir.cli;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.weir.cli.report.NumberFormats;
import dev.weir.cli.report.Reporter;
import dev.weir.cli.report.TextTable;
import dev.weir.core.column.Column;
import dev.weir.core.column.ValueFormatter;
import dev.weir.core.column.Vector;
import dev.weir.core.error.ErrorCode;
import dev.weir.core.error.InvalidRequestException;
import dev.weir.core.plan.Manifest;
import dev.weir.job.ResolvedJob;
import dev.weir.job.ShutdownHook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Starts local servers, fills a topic, runs an example job and shows the rows.",
    footerHeading = "%nExamples:%n",
    footer = {"  weir demo --serve --port=9092", "  weir demo rocketmq"})
final class DemoCommand implements Callable<Integer> {
  private static final int EVENT_COUNT = 100_000;
  private static final int MAX_DISPLAYED_ROWS = 8;
  private static final String ACCESS_ID = "sandbox-id";
  private static final String ACCESS_KEY = "sandbox-secret";

  private final Map<String, String> environment;
  private final Reporter reporter;

  @Parameters(
      arity = "0..1",
      paramLabel = "EXAMPLE",
      description =
          "events (Kafka to Parquet, the default), avro, flink, iceberg, maxcompute or rocketmq.")
  String example = "events";

  @Option(
      names = "--serve",
      description = "Keep the broker and the files until Ctrl-C, to try other jobs on.")
  boolean serve;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The Kafka port. The default is any free port.")
  int port;

  DemoCommand(Map<String, String> environment, Reporter reporter) {
    this.environment = environment;
    this.reporter = reporter;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!Set.of("events", "avro", "flink", "iceberg", "maxcompute", "rocketmq").contains(example)) {
      throw new InvalidRequestException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no demo "
              + example
              + ". Use events, avro, flink, iceberg, maxcompute or rocketmq.");
    }
    try (DemoServers servers = new DemoServers();
        ShutdownHook _ = new ShutdownHook(servers::close)) {
      String instructions =
          switch (example) {
            case "avro" -> runAvroDemo(servers);
            case "iceberg" -> runIcebergDemo(servers);
            case "rocketmq" -> runRocketMqDemo(servers);
            default -> runKafkaDemo(servers);
          };
      if (serve) {
        reporter.printMessage(instructions);
        servers.awaitTermination();
      } else {
        reporter.printMessage(
            "The servers and the files are deleted now. To keep them, add --serve.");
      }
    }
    return Weir.EXIT_SUCCESS;
  }

  /** Runs the Kafka example, and returns the instructions for {@code --serve}. */
  private String runKafkaDemo(DemoServers servers) throws IOException {
    reporter.printMessage(
        "Starting a Kafka broker, and filling the topic events with "
            + NumberFormats.formatCount(EVENT_COUNT, "message"));
    String broker = startBroker(servers);
    List<String> params = new ArrayList<>(List.of("server=" + broker));
    if (example.equals("maxcompute")) {
      reporter.printMessage("Starting a mock MaxCompute server");
      String endpoint =
          servers.startServer(
              "sandbox-maxcompute", "maxcompute.MaxComputeMain", "shop", ACCESS_ID, ACCESS_KEY);
      params.addAll(
          List.of(
              "endpoint=" + endpoint,
              "project=shop",
              "accessId=" + ACCESS_ID,
              "accessKey=" + ACCESS_KEY));
    } else {
      params.add("output=" + servers.getDirectory().resolve("lake"));
    }
    printRows(runExample(servers, params));
    return """
    The broker is at %1$s until you press Ctrl-C. Try:
      ./weir run --server=%1$s --topic=events --end=3 --columns=type,user.id,price
      ./weir init --server=%1$s --topic=events --every=1h\
    """
        .formatted(broker);
  }

  private String runAvroDemo(DemoServers servers) throws IOException {
    reporter.printMessage(
        "Starting a Kafka broker and a mock schema registry, and filling the topic orders with "
            + NumberFormats.formatCount(EVENT_COUNT, "message")
            + " in two schema versions. Only the second has the field coupon.");
    List<String> addresses = Splitter.on(' ').splitToList(startBroker(servers));
    String broker = addresses.getFirst();
    String registry = addresses.getLast();
    printRows(
        runExample(
            servers,
            List.of(
                "server=" + broker,
                "registry=" + registry,
                "output=" + servers.getDirectory().resolve("lake"))));
    return """
    The broker is at %1$s until you press Ctrl-C. Try:
      ./weir run --server=%1$s --topic=orders --schemaRegistryUrl=%2$s --end=3
      ./weir init --server=%1$s --topic=orders --schemaRegistryUrl=%2$s --every=1h\
    """
        .formatted(broker, registry);
  }

  private String runIcebergDemo(DemoServers servers) throws IOException {
    reporter.printMessage(
        "Starting a Kafka broker, and filling the topic db.shop.customers with Debezium's events: four inserts, two updates and a delete");
    String broker = startBroker(servers);
    Path warehouse = servers.getDirectory().resolve("lake");
    ResolvedJob job = runExample(servers, List.of("server=" + broker, "output=" + warehouse));
    List<List<String>> rows = new ArrayList<>();
    List<String> names = new ArrayList<>();
    job.getSink()
        .getOutputReader()
        .orElseThrow()
        .readCurrentRows((columns, vectors) -> {
          if (names.isEmpty()) {
            columns.forEach(column -> names.add(column.name()));
          }
          rows.addAll(formatRows(columns, vectors));
          return true;
        });
    reporter.printMessage("\nThe table shop.customers now holds:");
    printTable(names, rows);
    return """
    The broker is at %1$s until you press Ctrl-C, and the warehouse is %2$s. Try:
      ./weir init --server=%1$s --topic=db.shop.customers --format=iceberg\
    """
        .formatted(broker, warehouse);
  }

  private String startBroker(DemoServers servers) throws IOException {
    return servers.startServer(
        "sandbox-kafka",
        "kafka.DemoBroker",
        servers.getDirectory().resolve("broker"),
        port,
        EVENT_COUNT,
        example);
  }

  private String runRocketMqDemo(DemoServers servers) throws IOException {
    reporter.printMessage(
        "Starting RocketMQ, and filling the topic test with "
            + NumberFormats.formatCount(EVENT_COUNT, "message"));
    String nameServer =
        servers.startServer(
            "sandbox-rocketmq",
            "rocketmq.DemoMain",
            servers.getDirectory().resolve("broker"),
            EVENT_COUNT);
    runExample(servers, List.of("nameServer=" + nameServer));
    reporter.printMessage("\nThe job resumes where it stopped, so a second run finds nothing new.");
    runExample(servers, List.of("nameServer=" + nameServer));
    return "The name server is at %s until you press Ctrl-C. Its accessId is %s, and its accessKey %s."
        .formatted(nameServer, ACCESS_ID, ACCESS_KEY);
  }

  private ResolvedJob runExample(DemoServers servers, List<String> params) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.putAll(
        Map.of(
            "ACCESS_ID",
            ACCESS_ID,
            "ACCESS_KEY",
            ACCESS_KEY,
            "XDG_STATE_HOME",
            servers.getDirectory().toString()));
    RunCommand run = new RunCommand(variables, reporter.withRestartedTimer());
    String jobName =
        switch (example) {
          case "flink" -> "events";
          case "iceberg" -> "iceberg-upsert";
          default -> example;
        };
    run.file = Installation.current().home().resolve("examples/" + jobName + ".json");
    run.params = params;
    // The demo trains the AOT cache, and scheduled runs usually write metrics.
    run.metrics.file = servers.getDirectory().resolve("weir.prom");
    if (example.equals("flink")) {
      run.runner = "FlinkRunner";
    }
    reporter.printMessage("Running " + run.file);
    run.call();
    return run.loadJob().resolve().getFirst();
  }

  private static void printRows(ResolvedJob job) throws IOException {
    Manifest manifest = job.state().all().get(0);
    List<Column> columns = manifest.getColumns();
    List<List<String>> rows = new ArrayList<>();
    job.getSink()
        .getOutputReader()
        .orElseThrow()
        .readFile(
            manifest,
            manifest.files().get(0),
            vectors -> {
              rows.addAll(formatRows(columns, vectors));
              return false;
            });
    printTable(columns.stream().map(Column::name).toList(), rows);
  }

  private static List<List<String>> formatRows(List<Column> columns, List<Vector> vectors) {
    return IntStream.range(0, Math.min(MAX_DISPLAYED_ROWS, vectors.getFirst().size()))
        .mapToObj(row ->
            Lists.transform(
                ValueFormatter.formatRow(columns, vectors, row, "null"), NumberFormats::abbreviate))
        .map(List::copyOf)
        .toList();
  }

  private static void printTable(List<String> header, List<List<String>> rows) {
    TextTable table = new TextTable(header);
    rows.forEach(table::addRow);
    System.out.println();
    table.print(System.out);
    System.out.println();
  }
}
