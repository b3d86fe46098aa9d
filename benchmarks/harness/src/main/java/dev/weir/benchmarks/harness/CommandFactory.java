package dev.weir.benchmarks.harness;

import dev.weir.benchmarks.common.Columns;
import dev.weir.benchmarks.common.DataFormat;
import dev.weir.benchmarks.common.Dataset;
import dev.weir.benchmarks.common.Export;
import dev.weir.sandbox.SampleEvents;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The command lines that start the contenders, all on the JDK that runs the harness. */
final class CommandFactory {
  private static final String SPARK_ICEBERG = "spark-iceberg";
  private static final String JAVA_HOME = System.getProperty("java.home");
  private static final String JAVA = Path.of(JAVA_HOME, "bin", "java").toString();

  private final Path benchmarks;
  private final Path launcher;
  private final Path work;
  private final Set<String> builtModules = new HashSet<>();

  CommandFactory(Path checkout, Path work) {
    this.benchmarks = checkout.resolve("benchmarks");
    this.launcher = checkout.resolve("weir");
    this.work = work;
  }

  /** Makes the launcher build Weir, if it is out of date. */
  ProcessBuilder createWeirBuild() {
    return createWeirCommand("prepare");
  }

  /** An export that also records the class-data archive of a JVM peer. */
  ProcessBuilder createWarmUp(Contender contender, Export export) throws IOException {
    return contender.usesLauncher() || contender == Contender.ARROW
        ? createExport(contender, export)
        : createPeerCommand(contender, export, "-XX:ArchiveClassesAtExit=");
  }

  ProcessBuilder createExport(Contender contender, Export export) throws IOException {
    return switch (contender) {
      case FLOOR, CONSUMER, FLINK_SQL, SPARK, STOCK_BEAM, WEIR_LIBRARY ->
          createPeerCommand(contender, export, "-XX:SharedArchiveFile=");
      case ARROW -> ArrowCommand.create(benchmarks, export);
      case WEIR -> createWholeTopicRun(export);
      case WEIR_VERIFY -> createJobCommand("verify", prepareJobFile(export), export);
      case WEIR_METRICS ->
          createWholeTopicRun(
              export, "--metricsPort=0", "--metricsFile=" + work.resolve("weir.prom"));
      case WEIR_FLINK -> createWholeTopicRun(export, "--runner=FlinkRunner");
      case WEIR_512M -> withSmallHeap(createWholeTopicRun(export));
    };
  }

  ProcessBuilder createBackfill(Export export, Duration span, Duration window) {
    return createBackfill(getJobFile("windows.json"), export, span, window);
  }

  ProcessBuilder createBackfill(Path file, Export export, Duration span, Duration window) {
    return createWindowCommand(
        "backfill",
        file,
        export,
        window,
        "--from=" + SampleEvents.START,
        "--to=" + SampleEvents.START.plus(span),
        "--every=" + window.toMinutes() + "m");
  }

  ProcessBuilder createHourlyRun(Instant end, Export export) {
    return createWindowRun("windows.json", export, end, Duration.ofHours(1));
  }

  ProcessBuilder createWindowRun(String file, Export export, Instant end, Duration window) {
    return createWindowCommand("run", getJobFile(file), export, window, "--planTime=" + end);
  }

  static ProcessBuilder withSmallHeap(ProcessBuilder command) {
    command.environment().put("WEIR_JAVA_OPTS", "-Xmx512m");
    return command;
  }

  ProcessBuilder createWindowCommand(
      String subcommand, Path file, Export export, Duration window, String... flags) {
    ProcessBuilder command = createJobCommand(subcommand, file, export, flags);
    command.command().add("--param=begin=$[yyyymmddhh24miss-" + window.toMinutes() + "/24/60]");
    command.command().add("--timeZone=UTC");
    return command;
  }

  private ProcessBuilder createWholeTopicRun(Export export, String... flags) throws IOException {
    return createJobCommand("run", prepareJobFile(export), export, flags);
  }

  private Path prepareJobFile(Export export) throws IOException {
    return switch (export.columns()) {
      case TYPED -> getJobFile("typed.json");
      case RAW -> getJobFile("raw.json");
      case RELAY -> getJobFile("relay.json");
      case ICEBERG_APPEND -> getJobFile("iceberg-append.json");
      case READINGS, ICEBERG_UPSERT ->
          throw new IllegalArgumentException(export.columns() + " needs a window");
      case SCENARIO ->
          Files.writeString(
              work.resolve(export.scenario().orElseThrow() + ".json"),
              ScenarioBenchmark.createJobText(export));
    };
  }

  /** A main class of a module in the sandbox, which the launcher has built. */
  ProcessBuilder createSandboxCommand(String module, String... arguments) throws IOException {
    Path build = benchmarks.resolveSibling("sandbox").resolve(module).resolve("target");
    ProcessBuilder command =
        new ProcessBuilder(
            JAVA,
            "-XX:+UseParallelGC",
            "-cp",
            build.resolve("classes")
                + File.pathSeparator
                + Files.readString(build.resolve("classpath")));
    command.command().addAll(List.of(arguments));
    return command;
  }

  /** Writes one of the jobs, with substrings replaced, to the file {@code variantName}. */
  Path writeJobVariant(String file, String variantName, Map<String, String> replacements)
      throws IOException {
    String job = Files.readString(getJobFile(file));
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      if (!job.contains(replacement.getKey())) {
        throw new BenchmarkFailure(file + " no longer has " + replacement.getKey());
      }
      job = job.replace(replacement.getKey(), replacement.getValue());
    }
    return Files.writeString(work.resolve(variantName), job);
  }

  Path getJobFile(String name) {
    return benchmarks.resolve("jobs").resolve(name);
  }

  ProcessBuilder createJobCommand(String subcommand, String file, Export export, String... flags) {
    return createJobCommand(subcommand, getJobFile(file), export, flags);
  }

  ProcessBuilder createJobCommand(String subcommand, Path file, Export export, String... flags) {
    ProcessBuilder command = createWeirCommand(subcommand.split(" "));
    Collections.addAll(
        command.command(),
        file.toString(),
        "--param=server=" + export.servers(),
        "--param=topic=" + export.topic(),
        "--param=output=" + export.getDestination());
    command.command().addAll(List.of(flags));
    return command;
  }

  private ProcessBuilder createWeirCommand(String... arguments) {
    ProcessBuilder command = new ProcessBuilder(launcher.toString());
    command.command().addAll(List.of(arguments));
    command.environment().put("JAVA_HOME", JAVA_HOME);
    return command;
  }

  /** Has Spark copy the rows of ORC files to where DuckDB can read them. */
  ProcessBuilder createOrcCopy(List<Path> files, Path directory) throws IOException {
    ProcessBuilder command =
        createModuleCommand("spark", List.of("-XX:SharedArchiveFile=" + getArchiveFile("spark")));
    command.command().addAll(List.of("orc-to-parquet", directory.toString()));
    files.forEach(file -> command.command().add(file.toString()));
    return command;
  }

  private ProcessBuilder createPeerCommand(Contender peer, Export export, String archiveFlag)
      throws IOException {
    String heap = getHeapSize(peer, export);
    String name = getModuleName(peer, export);
    ProcessBuilder command =
        createModuleCommand(
            name, List.of(archiveFlag + getArchiveFile(name), "-Xms" + heap, "-Xmx" + heap));
    command.command().addAll(export.toArguments());
    if (export.bucket().isPresent()) {
      command.environment().put("FLINK_PLUGINS_DIR", "target/plugins");
      command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    }
    return command;
  }

  private Path getArchiveFile(String moduleName) {
    return work.resolve(moduleName + ".jsa");
  }

  private ProcessBuilder createModuleCommand(String name, List<String> options) throws IOException {
    Path module = buildModule(name);
    Path jar = module.resolve("target/weir-benchmarks-" + name + ".jar");
    ProcessBuilder command = new ProcessBuilder(JAVA);
    command.command().addAll(options);
    command
        .command()
        .addAll(
            List.of(
                "-cp",
                jar + File.pathSeparator + Files.readString(module.resolve("target/classpath")),
                "@java.args"));
    return command.directory(module.toFile());
  }

  /** Memory is compared too, so a peer gets enough to run at full speed and no more. */
  private static String getHeapSize(Contender peer, Export export) {
    // With 200 columns Flink does not finish in its usual heap.
    boolean needsLargeHeap =
        (export.scenario().isPresent() || isIceberg(export)) && Contender.PEERS.contains(peer);
    int megabytesPerCore = needsLargeHeap ? 768 : peer == Contender.STOCK_BEAM ? 384 : 256;
    return megabytesPerCore * Math.max(2, Runtime.getRuntime().availableProcessors()) + "m";
  }

  /** A peer has a second module where a format needs other versions of its libraries. */
  private static String getModuleName(Contender peer, Export export) {
    if (peer == Contender.FLINK_SQL && export.encoding().format() == DataFormat.PROTOBUF) {
      return "flink-protobuf";
    }
    return peer == Contender.SPARK && isIceberg(export) ? SPARK_ICEBERG : peer.toString();
  }

  private static boolean isIceberg(Export export) {
    return export.columns() == Columns.ICEBERG_APPEND || export.columns() == Columns.ICEBERG_UPSERT;
  }

  /** Whether a JVM peer's class-data archive is missing, or older than its last build. */
  boolean lacksArchive(Contender contender, Export export) throws IOException {
    if (contender.usesLauncher()) {
      return false;
    }
    String name = getModuleName(contender, export);
    long buildTime = buildModule(name).resolve("target/classpath").toFile().lastModified();
    return getArchiveFile(name).toFile().lastModified() < buildTime;
  }

  /** Builds a module at its first use, if it is out of date, and returns its directory. */
  private Path buildModule(String name) throws IOException {
    if (builtModules.add(name)) {
      Process build =
          new ProcessBuilder(benchmarks.resolve("build").toString(), name).inheritIO().start();
      if (build.onExit().join().exitValue() != 0) {
        throw new BenchmarkFailure("Cannot build the module benchmarks/" + name);
      }
    }
    return benchmarks.resolve(name);
  }

  Path getProtoFile(Dataset dataset) {
    return benchmarks
        .resolve("flink-protobuf/src/main/protobuf")
        .resolve(dataset.name().toLowerCase(Locale.ROOT) + ".proto");
  }

  ProcessBuilder createIcebergCopy(Path metadataFile, Path directory) throws IOException {
    ProcessBuilder command =
        createModuleCommand(
            SPARK_ICEBERG, List.of("-XX:SharedArchiveFile=" + getArchiveFile(SPARK_ICEBERG)));
    command
        .command()
        .addAll(List.of("iceberg-to-parquet", metadataFile.toString(), directory.toString()));
    return command;
  }
}
