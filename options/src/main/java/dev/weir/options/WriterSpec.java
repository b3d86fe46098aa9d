package dev.weir.options;

import java.util.Map;

/**
 * The parsed options of a writer, for one topic and plan time. A {@link SinkFactory} creates it.
 */
public interface WriterSpec {
  /**
   * Creates the sink. It may look a table up, but writes nothing.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  SinkBinding bind(SinkContext context);

  /** Returns a key that is equal for two writers that would overwrite each other's output. */
  Object getTargetKey();

  /** Returns the store connection settings, for both the output files and the job's state. */
  default Map<String, String> getStoreSettings() {
    return Map.of();
  }
}
