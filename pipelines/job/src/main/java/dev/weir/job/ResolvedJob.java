package dev.weir.job;

import static java.util.Objects.requireNonNullElse;

import dev.weir.core.Log;
import dev.weir.core.batch.RowBatch;
import dev.weir.core.column.Column;
import dev.weir.core.extract.Extraction;
import dev.weir.core.plan.Lag;
import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.Planner;
import dev.weir.core.plan.Policy;
import dev.weir.core.plan.RowDefinition;
import dev.weir.core.publish.ErrorLimit;
import dev.weir.core.sink.DefinitionCheck;
import dev.weir.core.sink.Sink;
import dev.weir.core.source.Source;
import dev.weir.core.state.JobState;
import dev.weir.core.window.Window;
import dev.weir.options.Bounds;
import dev.weir.options.Settings;
import dev.weir.options.SinkBinding;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * A job at one plan time, bound to its source, sink and state.
 *
 * @param name null unless the job file has one
 * @param storeSettings may contain secrets
 * @param readerSettings how messages are selected and decoded, as a manifest records it
 * @param window as configured; the start of a resuming job is not resolved yet
 */
public record ResolvedJob(
    @Nullable String name,
    String topic,
    Bounds bounds,
    @Nullable Duration lateness,
    Settings settings,
    Map<String, String> storeSettings,
    Source source,
    SinkBinding sinkBinding,
    JobState state,
    Extraction extraction,
    Map<String, String> readerSettings,
    Window window,
    @Nullable RowTransform transform) {

  /** A user's transform of rows, and its output columns. */
  public record RowTransform(
      List<Column> columns, PTransform<PCollection<RowBatch>, PCollection<RowBatch>> transform) {}

  public ZoneId getZone() {
    return extraction.zone();
  }

  /** Returns the columns that the sink receives. */
  public List<Column> getColumns() {
    return transform == null ? extraction.columns() : transform.columns();
  }

  public Sink<?> getSink() {
    return sinkBinding.sink();
  }

  ResolvedJob withExtraction(Extraction other) {
    return new ResolvedJob(
        name,
        topic,
        bounds,
        lateness,
        settings,
        storeSettings,
        source,
        sinkBinding,
        state,
        other,
        readerSettings,
        window,
        transform);
  }

  RowDefinition getDefinition() {
    return new RowDefinition(
        getColumns(), extraction.where(), getSink().getSettings(), readerSettings);
  }

  public boolean resumes() {
    return bounds().start() == Bounds.Start.RESUME;
  }

  /** Whether a window is committed and cannot be replaced. Throws if it has another definition. */
  boolean isFinal(Window other) {
    Optional<Manifest> committed =
        getSink().getCapabilities().canReplaceWindows() || other.isResumed()
            ? Optional.empty()
            : state.findManifest(other.getId()).filter(manifest -> !manifest.isExpired());
    committed.ifPresent(this::checkSkippable);
    return committed.isPresent();
  }

  /** Throws if {@code committed} was written with a different row definition. */
  void checkSkippable(Manifest committed) {
    new DefinitionCheck(getSink(), getDefinition(), getZone())
        .checkSkippable(
            committed,
            sinkBinding.target(),
            getSink().getCapabilities().canReplaceWindows()
                ? "Pass --overwrite to write the range again, or exclude the window from it."
                : "The destination can only append: exclude the window, or give the job another name to write it again.");
  }

  /** With {@code schemaChecked}, the caller has compared the schemas, and the planner does not. */
  Policy createPolicy(int parallelism, Overrides overrides, boolean schemaChecked) {
    return new Policy(
        getZone(),
        parallelism,
        overrides.overwrite(),
        overrides.allowDataLoss(),
        schemaChecked || overrides.allowSchemaChange(),
        lateness);
  }

  Planner createPlanner(Log log, Policy policy) {
    return new Planner(log, state, getSink(), policy, Clock.systemUTC(), getDefinition());
  }

  /** Reads the latest manifests and the topic's offsets, and returns what is not committed. */
  public Lag measureLag() {
    try (Log log = source.openLog()) {
      return measureLag(createPlanner(log, Policy.defaults()));
    }
  }

  Lag measureLag(Planner planner) {
    return planner.measureLag(window, resumes());
  }

  public ErrorLimit getErrorLimit() {
    return new ErrorLimit(
        requireNonNullElse(settings.maxRejects(), Long.MAX_VALUE),
        requireNonNullElse(settings.maxRejectRatio(), 1.0));
  }

  @Override
  public String toString() {
    return "ResolvedJob[" + topic + ", " + window.getId() + "]";
  }
}
