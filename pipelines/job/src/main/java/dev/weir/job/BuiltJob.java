package dev.weir.job;

import static java.util.Objects.requireNonNullElse;

import dev.weir.core.TopicCatalog;
import dev.weir.core.extract.Extraction;
import dev.weir.core.plan.SinkCapabilities;
import dev.weir.core.plan.Target;
import dev.weir.core.publish.ErrorLimit;
import dev.weir.core.schema.SchemaResolver;
import dev.weir.core.sink.Sink;
import dev.weir.core.source.Source;
import dev.weir.core.state.JobState;
import dev.weir.core.state.ReaderSettings;
import dev.weir.core.window.Window;
import dev.weir.options.Bounds;
import dev.weir.options.ScheduleInterval;
import dev.weir.options.Settings;
import dev.weir.options.SinkBinding;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A single-topic job, created by {@link JobBuilder}. */
record BuiltJob(
    Source source,
    Extraction extraction,
    Sink<?> sink,
    JobState state,
    @Nullable Window window,
    boolean resumes,
    Function<Window, Target> targets,
    ErrorLimit errorLimit,
    ResolvedJob.@Nullable RowTransform transform)
    implements JobDefinition {
  @Override
  public JobTopics resolve(PlanTime planTime, boolean defersSecrets) {
    ScheduleInterval schedule = window == null && !resumes ? planTime.schedule() : null;
    SchemaResolver schemas = new SchemaResolver();
    schemas.resolve(extraction, source);
    schemas.restoreRecorded(state);
    TopicJob.Resolver resolver =
        new TopicJob.Resolver() {
          @Override
          public ResolvedJob resolve(@Nullable Instant time, Instant now) {
            return resolveAt(time, schedule, schemas.resolve(extraction, source));
          }

          @Override
          public SchemaResolver getSchemas() {
            return schemas;
          }
        };
    return new SingleTopic(
        new TopicJob(resolver, planTime.resolver().apply(extraction.zone()), Instant.now(), false));
  }

  private ResolvedJob resolveAt(
      @Nullable Instant planTime, @Nullable ScheduleInterval schedule, Extraction resolved) {
    Window bounds =
        schedule == null || planTime == null
            ? requireNonNullElse(window, Window.ALL)
            : Window.between(schedule.previous(planTime, extraction.zone()), planTime);
    SinkCapabilities capabilities = sink.getCapabilities();
    String displayName =
        capabilities.mode() == SinkCapabilities.CommitMode.TRANSIENT ? "" : "the sink";
    return new ResolvedJob(
        /* name= */ null,
        source.topic(),
        new Bounds(
            null,
            null,
            null,
            null,
            resumes ? Bounds.Start.RESUME : Bounds.Start.EXPLICIT,
            schedule != null),
        null,
        new Settings(errorLimit.maxCount(), errorLimit.maxFraction(), null, null, null, null, null),
        Map.of(),
        source,
        new SinkBinding(
            new SinkBinding.DestinationInfo(
                displayName, "", displayName, sink.getStateRoot().orElse(null)),
            sink,
            targets.apply(bounds),
            resolved.fields(),
            capabilities.truncatesTarget()),
        state,
        resolved,
        ReaderSettings.encode(resolved.decoding(), source.getSelection()),
        bounds,
        transform);
  }

  private record SingleTopic(TopicJob job) implements JobTopics {
    @Override
    public List<TopicJob> listJobs() {
      return List.of(job);
    }

    @Override
    public List<TopicJob> listMatchingJobs(TopicCatalog catalog) {
      return listJobs();
    }

    @Override
    public TopicCatalog openCatalog() {
      return job.getCurrentJob().source().openCatalog();
    }

    @Override
    public boolean isSingle() {
      return true;
    }

    @Override
    public @Nullable Integer getParallelismLimit() {
      return null;
    }

    @Override
    public void setValidator(Consumer<ResolvedJob> validator) {
      validator.accept(job.getCurrentJob());
    }
  }
}
