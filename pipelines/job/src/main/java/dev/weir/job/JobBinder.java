package dev.weir.job;

import static java.util.Objects.requireNonNullElse;

import dev.weir.core.column.RowCheck;
import dev.weir.core.extract.Extraction;
import dev.weir.core.extract.Extractor;
import dev.weir.core.extract.Field;
import dev.weir.core.extract.InvalidColumnException;
import dev.weir.core.schema.SchemaResolver;
import dev.weir.core.source.RateLimit;
import dev.weir.core.state.JobState;
import dev.weir.core.state.ReaderSettings;
import dev.weir.core.store.Location;
import dev.weir.core.window.Offsets;
import dev.weir.core.window.Window;
import dev.weir.options.Bounds;
import dev.weir.options.ConfiguredOffsets;
import dev.weir.options.DirectoryTemplate;
import dev.weir.options.InvalidJobException;
import dev.weir.options.Job;
import dev.weir.options.JobContext;
import dev.weir.options.JobLocations;
import dev.weir.options.JobTemplate;
import dev.weir.options.MessageFormatSpec;
import dev.weir.options.Problem;
import dev.weir.options.SinkBinding;
import dev.weir.options.SinkContext;
import dev.weir.options.SourceBinding;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds resolved jobs to sources, sinks and extractions, and reports errors with their source
 * locations.
 */
final class JobBinder {
  private final JobTemplate template;
  private final @Nullable DirectoryTemplate stateDirOverride;
  private final Map<Object, Object> sinkCache = new HashMap<>();

  private final LiteralTimePaths.Cache stateCache = new LiteralTimePaths.Cache();

  private final Map<String, SchemaResolver> schemasByTopic = new HashMap<>();

  /** A backfill binds the same columns for each of its windows. */
  private List<Object> lastValidationKey = List.of();

  private record Destination(SinkBinding sinkBinding, JobState state) {}

  JobBinder(JobTemplate template, @Nullable DirectoryTemplate stateDirOverride) {
    this.template = template;
    this.stateDirOverride = stateDirOverride;
  }

  SchemaResolver getSchemas(String topic) {
    return schemasByTopic.computeIfAbsent(topic, _ -> new SchemaResolver());
  }

  ResolvedJob bind(JobContext context, String topic) {
    Job job = template.resolve(context, topic);
    Supplier<JobLocations> locations = () -> template.resolveLocations(context, topic);
    SourceBinding sourceBinding = bindSource(context, job);
    List<Field> fields =
        job.columns().stream()
            .map(c -> ColumnValidator.createField(c.name(), c.source(), c.type(), c.format()))
            .toList();
    SchemaResolver schemas = getSchemas(topic);
    Extraction extraction = resolveSchemas(fields, context, job, sourceBinding, locations);
    if (extraction.readsAllFields()) {
      // No retained message has a schema, but an earlier run may have recorded one.
      findStateWithoutSchema(context, job, sourceBinding, fields, locations)
          .ifPresent(schemas::restoreRecorded);
      extraction = resolveSchemas(fields, context, job, sourceBinding, locations);
      validateExtraction(extraction, job, locations);
    }
    // The recorded schemas are in the job's state, which only a bound sink can locate.
    ResolvedJob resolved = bindSink(context, job, sourceBinding, extraction.fields(), locations);
    return schemas.restoreRecorded(resolved.state())
        ? bindSink(
            context,
            job,
            sourceBinding,
            resolveSchemas(fields, context, job, sourceBinding, locations).fields(),
            locations)
        : resolved;
  }

  /** Returns empty if the sink cannot be bound without the columns of {@code "*"}. */
  private Optional<JobState> findStateWithoutSchema(
      JobContext context,
      Job job,
      SourceBinding sourceBinding,
      List<Field> fields,
      Supplier<JobLocations> locations) {
    List<Field> known =
        fields.stream()
            .map(field -> field.isAll() ? Field.of("placeholder", "__offset__") : field)
            .toList();
    try {
      return Optional.of(bindDestination(context, job, sourceBinding, known, locations).state());
    } catch (InvalidJobException e) {
      return Optional.empty();
    }
  }

  private Extraction resolveSchemas(
      List<Field> fields,
      JobContext context,
      Job job,
      SourceBinding sourceBinding,
      Supplier<JobLocations> locations) {
    return callWithLocation(
        () -> locations.get().reader(),
        () -> {
          Extraction extraction =
              new Extraction(
                  fields,
                  job.where(),
                  sourceBinding.decoding(),
                  job.zone(),
                  context.now(),
                  RowCheck.NONE);
          MessageFormatSpec keyFormat = sourceBinding.keyFormat();
          if (keyFormat != null && extraction.readsKeyFields()) {
            extraction =
                extraction.decodedAs(extraction.decoding().withKeyFormat(keyFormat.createFormat()));
          }
          return getSchemas(job.reader().topic()).resolve(extraction, sourceBinding.source());
        });
  }

  private ResolvedJob bindSink(
      JobContext context,
      Job job,
      SourceBinding sourceBinding,
      List<Field> fields,
      Supplier<JobLocations> locations) {
    Destination destination = bindDestination(context, job, sourceBinding, fields, locations);
    SinkBinding sinkBinding = destination.sinkBinding();
    // A sink may add columns that read the key.
    Extraction extraction =
        resolveSchemas(sinkBinding.fields(), context, job, sourceBinding, locations)
            .checkedBy(sinkBinding.sink().rowCheck());
    List<Object> validationKey =
        List.of(
            extraction.fields(),
            extraction.where(),
            extraction.decoding(),
            sinkBinding.sink().getSettings());
    if (!validationKey.equals(lastValidationKey)) {
      validateExtraction(extraction, job, locations);
      callWithLocation(
          () -> locations.get().writer(),
          () -> {
            sinkBinding.sink().checkColumns(extraction.columns());
            return true;
          });
      lastValidationKey = validationKey;
    }
    return new ResolvedJob(
        job.name(),
        job.reader().topic(),
        job.reader().bounds(),
        job.reader().lateness(),
        job.settings(),
        job.writer().getStoreSettings(),
        sourceBinding.source(),
        sinkBinding,
        destination.state(),
        extraction,
        ReaderSettings.encode(extraction.decoding(), sourceBinding.source().getSelection()),
        toWindow(job.reader().bounds()),
        null);
  }

  /** Binds the sink and locates the job's state, without checking the columns. */
  private Destination bindDestination(
      JobContext context,
      Job job,
      SourceBinding sourceBinding,
      List<Field> fields,
      Supplier<JobLocations> locations) {
    DirectoryTemplate stateDir =
        stateDirOverride != null ? stateDirOverride : job.settings().stateDir();
    Supplier<String> writerLocation = () -> locations.get().writer();
    Location stateRoot =
        stateDir == null
            ? null
            : callWithLocation(
                writerLocation, () -> stateDir.openRoot(job.writer().getStoreSettings()));
    Window window = toWindow(job.reader().bounds());
    LiteralTimePaths paths =
        new LiteralTimePaths(
            new JobIdentity(job, sourceBinding, stateRoot, context.environment()),
            job,
            window,
            stateCache);
    SinkBinding configured =
        callWithLocation(
            writerLocation,
            () ->
                job.writer()
                    .bind(
                        new SinkContext(
                            fields,
                            job.zone(),
                            sourceBinding.source(),
                            stateDir != null,
                            sinkCache)));
    SinkBinding sinkBinding = paths.withSeriesRoot(configured);
    JobState state =
        callWithLocation(
            writerLocation, () -> withFileSettings(paths.getState(sinkBinding), job, sinkBinding));
    return new Destination(sinkBinding, state);
  }

  private static JobState withFileSettings(JobState state, Job job, SinkBinding sinkBinding) {
    DirectoryTemplate rejectsPath = job.settings().rejectsPath();
    JobState located =
        rejectsPath == null
            ? state
            : state.withRejectsPath(rejectsPath.openRoot(job.writer().getStoreSettings()));
    return located.avoidExtension(sinkBinding.sink().getDataExtension());
  }

  JobLocations resolveLocations(JobContext context, String topic) {
    return template.resolveLocations(context, topic);
  }

  SourceBinding bindSource(JobContext context, Job job) {
    return callWithLocation(
        () -> template.resolveLocations(context, job.reader().topic()).reader(),
        () ->
            job.reader()
                .bind(
                    new RateLimit(
                        requireNonNullElse(job.settings().messagesPerSecond(), 0L),
                        requireNonNullElse(job.settings().bytesPerSecond(), 0L))));
  }

  private static void validateExtraction(
      Extraction extraction, Job job, Supplier<JobLocations> locations) {
    try {
      Extractor _ = new Extractor(extraction);
    } catch (InvalidColumnException e) {
      throw createJobError(
          e.index() == InvalidColumnException.WHERE
              ? locations.get().where()
              : locateColumn(extraction.fields().get(e.index()), job, locations.get()),
          e);
    } catch (IllegalArgumentException e) {
      throw createJobError(locations.get().reader(), e);
    }
  }

  /** A column that {@code "*"} or the sink has added is located at the reader. */
  private static String locateColumn(Field field, Job job, JobLocations locations) {
    return IntStream.range(0, job.columns().size())
        .filter(i -> job.columns().get(i).source().equals(field.source()))
        .boxed()
        .max(Comparator.comparing(i -> job.columns().get(i).name().equals(field.name())))
        .map(locations.columns()::get)
        .orElse(locations.reader());
  }

  private static <T> T callWithLocation(Supplier<String> location, Supplier<T> action) {
    try {
      return action.get();
    } catch (IllegalArgumentException e) {
      throw createJobError(location.get(), e);
    }
  }

  private static InvalidJobException createJobError(
      String location, IllegalArgumentException cause) {
    return new InvalidJobException(
        List.of(new Problem(location, String.valueOf(cause.getMessage()))));
  }

  private static Window toWindow(Bounds bounds) {
    Instant begin = bounds.beginTime();
    Instant end = bounds.endTime();
    return new Window(
        begin == null ? Window.NO_BEGIN : begin.toEpochMilli(),
        end == null ? Window.NO_END : end.toEpochMilli(),
        bounds.start() == Bounds.Start.LOG_END
            ? Offsets.UNLIMITED
            : toOffsets(bounds.beginOffsets(), Offsets.ZERO),
        toOffsets(bounds.endOffsets(), Offsets.UNLIMITED),
        0);
  }

  private static Offsets toOffsets(@Nullable ConfiguredOffsets configured, Offsets unbounded) {
    return configured == null
        ? unbounded
        : new Offsets(
            requireNonNullElse(configured.defaultOffset(), unbounded.defaultOffset()),
            configured.byPartition());
  }
}
