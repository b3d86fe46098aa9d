package dev.weir.runners.flink;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.weir.core.error.WeirException;
import dev.weir.runners.Cluster;
import dev.weir.runners.Runner;
import dev.weir.runners.Transfer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.jspecify.annotations.Nullable;

/** FlinkRunner, on a session cluster or on one that it starts inside this process. */
public final class Flink implements Runner {
  private static final String CONFIG_FILE = "config.yaml";

  @Override
  public String getName() {
    return "FlinkRunner";
  }

  @Override
  public PipelineOptions parseOptions(List<String> flags) {
    return PipelineOptionsFactory.fromArgs(flags.toArray(String[]::new))
        .as(FlinkPipelineOptions.class);
  }

  @Override
  public void applyDefaults(
      PipelineOptions pipelineOptions,
      Set<String> explicitNames,
      @Nullable Integer maxParallelism) {
    FlinkPipelineOptions options = pipelineOptions.as(FlinkPipelineOptions.class);
    checkArgument(
        !options.getUseDataStreamForBatch() && !options.isStreaming(),
        "--useDataStreamForBatch and --streaming can lose a writer's output.");
    options.setRunner(FlinkRunner.class);
    // An embedded cluster shares this class path, and SessionCluster uploads the jars.
    if (!explicitNames.contains("filesToStage")) {
      options.setFilesToStage(List.of());
    }
    if (findSession(options).isEmpty()) {
      configureEmbeddedCluster(options, maxParallelism);
    }
    // Batches are never mutated after they are output.
    if (!explicitNames.contains("objectReuse")) {
      options.setObjectReuse(true);
    }
    if (!explicitNames.contains("fasterCopy")) {
      options.setFasterCopy(true);
    }
  }

  @Override
  public Optional<Cluster> findCluster(
      PipelineOptions options, Set<String> explicitNames, @Nullable Integer maxParallelism) {
    FlinkPipelineOptions flink = options.as(FlinkPipelineOptions.class);
    Optional<Session> session = findSession(flink);
    if (session.isPresent()) {
      // Beam then submits through the current environment, and returns at once.
      flink.setFlinkMaster("[auto]");
      flink.setAttachedMode(false);
      // In pipelined mode, a job needs all of its slots at once, and restarts entirely if one is
      // lost.
      if (!explicitNames.contains("executionModeForBatch")) {
        flink.setExecutionModeForBatch("BATCH");
      }
    }
    return session.map(target ->
        new SessionCluster(target, flink, explicitNames.contains("jobName"), maxParallelism));
  }

  private static Optional<Session> findSession(FlinkPipelineOptions options) {
    String master = options.getFlinkMaster();
    return switch (master) {
      case "[local]" -> Optional.empty();
      case "[auto]" -> Session.ofCommandLine();
      default -> Optional.of(Session.ofAddress(master, options.getFlinkConfDir()));
    };
  }

  private static void configureEmbeddedCluster(
      FlinkPipelineOptions options, @Nullable Integer maxParallelism) {
    options.setFlinkMaster("[local]");
    if (options.getFlinkConfDir() == null) {
      options.setFlinkConfDir(writeEmbeddedConfig().toString());
    }
    if (options.getParallelism() <= 0) {
      options.setParallelism(
          Runner.limitParallelism(Runtime.getRuntime().availableProcessors(), maxParallelism));
    }
  }

  /** Beam loads Flink's configuration only from a directory. */
  private static Path writeEmbeddedConfig() {
    try (InputStream settings = Flink.class.getResourceAsStream(CONFIG_FILE)) {
      Path directory = Files.createTempDirectory("weir-flink");
      directory.toFile().deleteOnExit();
      Files.copy(requireNonNull(settings), directory.resolve(CONFIG_FILE));
      directory.resolve(CONFIG_FILE).toFile().deleteOnExit();
      return directory;
    } catch (IOException e) {
      throw WeirException.fromIoError("write Flink's configuration", e);
    }
  }

  /**
   * More subtasks than the plan has workers would only write more files, and exceed the rate limit.
   */
  @Override
  public void run(PipelineOptions options, Transfer transfer) {
    options.as(FlinkPipelineOptions.class).setParallelism(transfer.getPlan().workerCount());
    Runner.super.run(options, transfer);
  }

  @Override
  public int getParallelism(PipelineOptions options) {
    return options.as(FlinkPipelineOptions.class).getParallelism();
  }
}
