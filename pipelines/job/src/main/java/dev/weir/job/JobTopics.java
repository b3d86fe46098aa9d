package dev.weir.job;

import dev.weir.core.TopicCatalog;
import dev.weir.core.error.WeirException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job's topics. Each has its own windows and manifests. */
interface JobTopics {
  /** Returns the job of each selected topic; never empty. */
  List<TopicJob> listJobs();

  /** Returns the topics that the job names, and those of a cluster that match its pattern. */
  List<TopicJob> listMatchingJobs(TopicCatalog catalog);

  TopicCatalog openCatalog();

  /** Whether the job names exactly one topic, and has no pattern. */
  boolean isSingle();

  @Nullable Integer getParallelismLimit();

  /** Applies {@code validator} to the job of each loaded topic, and of each that loads later. */
  void setValidator(Consumer<ResolvedJob> validator);

  /**
   * Applies {@code action} to every topic, even if some fail, and then throws the combined
   * failures. An interrupt ends it at the first failure.
   */
  static void forEach(List<TopicJob> topics, JobListener listener, Consumer<TopicJob> action) {
    Map<String, WeirException> failures = new LinkedHashMap<>();
    for (TopicJob topicJob : topics) {
      try {
        action.accept(topicJob);
        listener.onTopicSucceeded(topicJob.getTopic());
      } catch (WeirException e) {
        if (topics.size() == 1 || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        listener.onTopicFailed(topicJob.getTopic(), e);
        failures.put(topicJob.getTopic(), e);
      }
    }
    if (!failures.isEmpty()) {
      String summary =
          "%d of %d topics failed: %s."
              .formatted(failures.size(), topics.size(), String.join(", ", failures.keySet()));
      throw WeirException.combine(failures.values(), summary);
    }
  }
}
