package dev.weir.options;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Defines the names and options of a reader or writer type, and parses its options into a spec.
 * Connectors implement {@link SourceFactory} or {@link SinkFactory}.
 *
 * @param <S> {@link ReaderSpec} or {@link WriterSpec}
 */
public interface StepFactory<S> {
  OptionDefinition<String> DATASOURCE =
      OptionDefinition.of(
          "datasource",
          OptionType.TEXT,
          "The name of a stored connection that supplies further parameters.");
  OptionDefinition<List<OptionNode>> COLUMN =
      OptionDefinition.of(
              "column", OptionType.LIST, "The columns; a reader's and a writer's pair by position.")
          .withAliases("columns");
  OptionDefinition<ZoneId> TIME_ZONE =
      OptionDefinition.of("timeZone", OptionType.ZONE, "The time zone of times without an offset.");

  OptionDefinition<String> WHERE =
      OptionDefinition.of("where", ColumnEntry.EXPRESSION, "A SQL condition that rows must meet.");

  /**
   * Returns the accepted values of {@code stepType}. DataX appends "reader" or "writer" to them.
   * List that form too if its defaults differ.
   */
  List<String> getNames();

  /** Returns the options that the step's {@code parameter} object accepts. */
  OptionSet getOptions();

  /** Returns the options that an entry of a reader's topic list accepts. */
  default OptionSet getTopicOptions() {
    return TopicOptions.ENTRY_OPTIONS;
  }

  /** Returns a writer's column list. */
  default OptionNode getColumns(OptionValues options) {
    return options.getNode(COLUMN);
  }

  /**
   * Parses the step's options. It is called for each window, so it must not contact a service.
   * Returns null only after reporting a problem.
   *
   * @param stepType the element of {@link #getNames} that the job uses
   */
  @Nullable S createSpec(String stepType, OptionValues options, JobContext context);
}
