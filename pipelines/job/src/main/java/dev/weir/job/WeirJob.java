package dev.weir.job;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.weir.job.JobExecutor.retryIfStale;
import static java.util.Objects.requireNonNull;

import dev.weir.core.plan.Manifest;
import dev.weir.options.JobTemplate;
import dev.weir.options.ScheduleInterval;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * Writes windows of a topic exactly once. It takes the job's locks, recovers from interrupted runs,
 * plans again if another run commits first, and cancels its pipeline when the JVM shuts down.
 *
 * <pre>{@code
 * WeirJob.builder().source(source).extraction(extraction).sink(sink).window(window).build().run(options);
 * WeirJob.fromFile(Path.of("hourly.json")).build().withPlanTime(PlanTime.at(time)).run(options);
 * }</pre>
 *
 * <p>An instance is immutable. Its methods throw {@link WeirException}, or {@link
 * InvalidJobException} for a job file with problems. If one of several topics fails, the others
 * still run.
 */
public final class WeirJob {
  private final JobDefinition definition;
  private final PlanTime planTime;
  private final Overrides overrides;
  private final JobListener listener;

  WeirJob(JobDefinition definition) {
    this(definition, PlanTime.NONE, Overrides.NONE, JobListener.NONE);
  }

  private WeirJob(
      JobDefinition definition, PlanTime planTime, Overrides overrides, JobListener listener) {
    this.definition = definition;
    this.planTime = planTime;
    this.overrides = overrides;
    this.listener = listener;
  }

  public static JobBuilder builder() {
    return new JobBuilder();
  }

  /** Reads a job file, and the {@code datasources.json} in its directory. */
  public static JobFileBuilder fromFile(Path file) {
    return fromTemplate(JobTemplate.fromFile(file, null));
  }

  public static JobFileBuilder fromTemplate(JobTemplate template) {
    return new JobFileBuilder(template);
  }

  /**
   * Sets the window that {@link #plan} and {@link #run} take, for a job with time variables or a
   * schedule.
   */
  public WeirJob withPlanTime(PlanTime value) {
    return new WeirJob(definition, value, overrides, listener);
  }

  public WeirJob withOverrides(Overrides value) {
    return new WeirJob(definition, planTime, value, listener);
  }

  public WeirJob withListener(JobListener value) {
    return new WeirJob(definition, planTime, overrides, value);
  }

  /** Returns the job of each topic at the plan time. It writes nothing. */
  public List<ResolvedJob> resolve() {
    return definition.resolve(planTime, false).listJobs().stream()
        .map(TopicJob::getCurrentJob)
        .toList();
  }

  /** Passes {@code action} what a run would do with each topic. It writes nothing. */
  public void plan(Consumer<JobPreview> action) {
    JobTopics.forEach(
        definition.resolve(planTime, false).listJobs(),
        listener,
        topic -> {
          validateSchedule(topic);
          action.accept(topic.retryOnSchemaChange(listener, () -> JobPreview.of(topic, overrides)));
        });
  }

  /** Writes the current window of each topic, and returns the manifests. */
  public List<Manifest> run(PipelineOptions options) {
    return run(RunnerChoice.fromOptions(options));
  }

  public List<Manifest> run(RunnerChoice runner) {
    return writeTopics(
        planTime,
        runner,
        (topic, executor) -> {
          validateSchedule(topic);
          return topic.retryOnSchemaChange(listener, () -> executor.execute(topic));
        });
  }

  /**
   * Writes every window of {@code range} that is not committed yet, and returns the new manifests.
   * For a resuming job it is {@link #rewriteHistory}.
   */
  public List<Manifest> backfill(
      PipelineOptions options, TimeRange range, ScheduleInterval interval) {
    return backfill(RunnerChoice.fromOptions(options), range, interval, Integer.MAX_VALUE);
  }

  /** Reads at most {@code windowsPerPass} windows before it commits them. */
  public List<Manifest> backfill(
      RunnerChoice runner, TimeRange range, ScheduleInterval interval, int windowsPerPass) {
    checkArgument(windowsPerPass >= 1, "windowsPerPass must be at least 1, not %s", windowsPerPass);
    return writeTopics(
        new PlanTime(zone -> interval.next(range.from().apply(zone), zone), interval),
        runner,
        (topic, executor) -> {
          if (topic.getCurrentJob().resumes()) {
            return rewriteTopic(topic, executor, range);
          }
          ZoneId zone = topic.getCurrentJob().getZone();
          return new BackfillExecutor(topic, executor, listener)
              .run(range.from().apply(zone), range.to().apply(zone), interval, windowsPerPass);
        });
  }

  /**
   * Writes the committed runs of a resuming job again, with its current columns and filter, and
   * returns the new manifests. It needs {@link Overrides#overwrite}.
   *
   * @param range selects the runs that ended after its start, and not after its end
   */
  public List<Manifest> rewriteHistory(PipelineOptions options, TimeRange range) {
    return rewriteHistory(RunnerChoice.fromOptions(options), range);
  }

  public List<Manifest> rewriteHistory(RunnerChoice runner, TimeRange range) {
    return writeTopics(
        getCurrentPlanTime(), runner, (topic, executor) -> rewriteTopic(topic, executor, range));
  }

  private List<Manifest> rewriteTopic(TopicJob topic, JobExecutor executor, TimeRange range) {
    return new HistoryRewriter(topic, executor, listener).rewriteRuns(range);
  }

  /**
   * Deletes the windows that ended by {@code before}, with their rejects and partitions, and
   * prevents writing them again. If it is interrupted, call it again.
   */
  public List<JobExpiry> expire(Instant before) {
    List<JobExpiry> results = new ArrayList<>();
    expire(_ -> before, /* dryRun= */ false, results::add);
    return results;
  }

  /**
   * Passes {@code action} the result for each topic. With {@code dryRun}, it changes nothing.
   *
   * @param before returns the time in the job's zone
   */
  public void expire(Function<ZoneId, Instant> before, boolean dryRun, Consumer<JobExpiry> action) {
    forEachCurrentJob(job ->
        action.accept(JobExpiry.execute(job, before.apply(job.getZone()), dryRun, listener)));
  }

  /** Writes new messages in consecutive bounded runs, until the thread is interrupted. */
  public void follow(PipelineOptions options, PollSchedule schedule) throws InterruptedException {
    follow(RunnerChoice.fromOptions(options), schedule, Long.MAX_VALUE);
  }

  /** Returns after {@code roundCount} rounds. */
  public void follow(RunnerChoice runner, PollSchedule schedule, long roundCount)
      throws InterruptedException {
    Instant now = Instant.now();
    JobTopics topics =
        definition.resolve(
            new PlanTime(zone -> schedule.floor(now, zone), schedule.findSchedule()),
            runner.defersSecrets());
    new FollowLoop(topics, createExecutor(topics, runner), listener, schedule).run(roundCount);
  }

  /** Passes {@code action} the committed windows, gaps, failures and lag of each topic. */
  public void inspect(TimeRange range, Consumer<JobStatus> action) {
    forEachCurrentJob(job ->
        action.accept(retryIfStale(() -> JobStatus.of(job, range)).withSourceState(listener)));
  }

  /** Reads each topic and its output again, and passes {@code action} what differs. */
  public void verify(TimeRange range, Consumer<JobVerification> action) {
    forEachCurrentJob(
        job -> action.accept(retryIfStale(() -> JobVerification.of(job, range, listener))));
  }

  /**
   * Passes {@code action} the stored rejects of each topic, with up to {@code maxExampleCount}
   * examples of each reason.
   */
  public void listRejects(TimeRange range, int maxExampleCount, Consumer<RejectsSummary> action) {
    forEachCurrentJob(
        job -> action.accept(RejectsSummary.of(job, range, maxExampleCount, listener)));
  }

  /**
   * Adds the stored rejects that the job now accepts to their windows, exactly once, and passes
   * {@code action} the result of each topic. It runs in this process, and reads no message from the
   * topic.
   */
  public void replayRejects(TimeRange range, Consumer<ReplayResult> action) {
    forEachCurrentTopic(topic -> {
      listener.onTopicResolved(topic.getCurrentJob());
      new ReplayExecutor(topic, overrides, listener, /* isDryRun= */ false).run(range, action);
    });
  }

  /** Passes {@code action} what {@link #replayRejects} would do. It writes nothing. */
  public void planReplay(TimeRange range, Consumer<ReplayResult> action) {
    forEachCurrentTopic(topic ->
        new ReplayExecutor(topic, overrides, listener, /* isDryRun= */ true).run(range, action));
  }

  /** Resolves the job at {@code time}, and returns the manifests that {@code writer} commits. */
  private List<Manifest> writeTopics(
      PlanTime time,
      RunnerChoice runner,
      BiFunction<TopicJob, JobExecutor, List<Manifest>> writer) {
    JobTopics topics = definition.resolve(time, runner.defersSecrets());
    JobExecutor executor = createExecutor(topics, runner);
    List<Manifest> manifests = new ArrayList<>();
    JobTopics.forEach(
        topics.listJobs(), listener, topic -> manifests.addAll(writer.apply(topic, executor)));
    return manifests;
  }

  private PlanTime getCurrentPlanTime() {
    return new PlanTime(PlanTime.at(Instant.now()).resolver(), planTime.schedule());
  }

  private void forEachCurrentJob(Consumer<ResolvedJob> action) {
    forEachCurrentTopic(topic -> action.accept(topic.getCurrentJob()));
  }

  private void forEachCurrentTopic(Consumer<TopicJob> action) {
    JobTopics topics = definition.resolve(getCurrentPlanTime(), false);
    JobTopics.forEach(
        topics.listJobs(),
        listener,
        topic -> {
          if (!topics.isSingle()) {
            listener.onTopicSelected(topic.getTopic());
          }
          action.accept(topic);
        });
  }

  private void validateSchedule(TopicJob topic) {
    if (planTime.schedule() != null) {
      ScheduleValidator.validateWindow(
          topic, planTime.schedule(), requireNonNull(topic.getPlanTime()));
    }
  }

  private JobExecutor createExecutor(JobTopics topics, RunnerChoice runner) {
    RunnerConfig config = RunnerConfig.of(runner, topics.getParallelismLimit());
    Set<String> reportedKeys = new HashSet<>();
    topics.setValidator(job -> {
      listener.onTopicResolved(job);
      if (config.cluster() != null && !overrides.sendSecrets()) {
        LiteralSecretValidator.validateJob(job);
      }
      List<String> ignoredKeys =
          StoreSettings.findIgnoredKeys(job).stream().filter(reportedKeys::add).toList();
      if (!ignoredKeys.isEmpty()) {
        listener.onNotice(
            "Warning: these store settings or hadoopConfig keys have no effect: "
                + String.join(", ", ignoredKeys)
                + ".");
      }
    });
    return new JobExecutor(config, listener, overrides);
  }
}
