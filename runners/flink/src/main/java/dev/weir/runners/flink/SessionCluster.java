package dev.weir.runners.flink;

import com.google.common.collect.Lists;
import dev.weir.core.error.WeirException;
import dev.weir.runners.Cluster;
import dev.weir.runners.Runner;
import dev.weir.runners.Transfer;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.jspecify.annotations.Nullable;

/** A Flink cluster that is already running. */
final class SessionCluster implements Cluster {
  /** Long enough for the launcher to cancel a job that has a non-retriable failure. */
  private static final Duration RESTART_DELAY = Duration.ofSeconds(2);

  private final Session session;
  private final FlinkPipelineOptions options;
  private final boolean hasExplicitJobName;
  private final int parallelism;

  SessionCluster(
      Session session,
      FlinkPipelineOptions options,
      boolean hasExplicitJobName,
      @Nullable Integer maxParallelism) {
    this.session = session;
    this.options = options;
    this.hasExplicitJobName = hasExplicitJobName;
    int slotCount = session.countSlots();
    // parallelism.default is 1 unless the user sets it, for example with flink run -p.
    int configuredDefault = session.configuration().get(CoreOptions.DEFAULT_PARALLELISM);
    int defaultParallelism = configuredDefault > 1 ? configuredDefault : Math.max(1, slotCount);
    int explicitParallelism = options.getParallelism();
    parallelism =
        explicitParallelism > 0
            ? explicitParallelism
            : Runner.limitParallelism(defaultParallelism, maxParallelism);
  }

  @Override
  public int getParallelism() {
    return parallelism;
  }

  @Override
  public boolean mayShareLocalFileSystem() {
    return true;
  }

  @Override
  public synchronized Submission submit(Transfer transfer) {
    int workerCount = transfer.getPlan().workerCount();
    options.setParallelism(workerCount);
    if (!hasExplicitJobName) {
      options.setJobName(Cluster.createJobName(transfer.getPlan()));
    }
    Pipeline pipeline = transfer.createPipeline(options);
    Configuration settings = createJobConfiguration(workerCount);
    // flink run sets the jars itself.
    try (MergedJar jar =
        settings.contains(PipelineOptions.JARS) ? null : MergedJar.create(listJobJars())) {
      if (jar != null) {
        settings.set(
            PipelineOptions.JARS,
            Lists.transform(jar.getJarsToUpload(), file -> file.toURI().toString()));
      }
      return new SubmittedJob(session, new SubmittingEnvironment(settings).submit(pipeline));
    } catch (IOException e) {
      throw WeirException.fromIoError("merge the job's jars", e);
    } catch (RuntimeException e) {
      throw session.convertException("submit the job to", e);
    }
  }

  /** The class path is read for each job, because its modules are loaded after startup. */
  private static List<File> listJobJars() {
    return Runner.listClassPathJars().stream()
        .filter(jar -> !jar.getName().startsWith("flink-"))
        .toList();
  }

  private Configuration createJobConfiguration(int workerCount) {
    Configuration settings = new Configuration(session.configuration());
    int retries = options.getNumberOfExecutionRetries();
    long delay = options.getExecutionRetryDelay();
    if (retries >= 0 || !settings.contains(RestartStrategyOptions.RESTART_STRATEGY)) {
      // Flink counts a restart for each task and each result partition of a lost TaskManager.
      settings
          .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
          .set(
              RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS,
              retries >= 0 ? retries : 3 + 2 * workerCount)
          .set(
              RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY,
              delay >= 0 ? Duration.ofMillis(delay) : RESTART_DELAY);
    }
    return settings;
  }
}
