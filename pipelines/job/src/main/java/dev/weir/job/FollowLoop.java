package dev.weir.job;

import static java.util.Objects.requireNonNull;

import dev.weir.core.TopicCatalog;
import dev.weir.core.error.RetriableException;
import dev.weir.core.error.WeirException;
import dev.weir.core.publish.WindowCommitter;
import dev.weir.core.retry.Retrier;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes the new messages of a job's topics, in consecutive bounded runs. */
final class FollowLoop {
  private static final Retrier<InterruptedException> RETRIER =
      Retrier.withBackoff(Duration.ofSeconds(1), Duration.ofSeconds(30), 2, Thread::sleep);

  private final JobTopics topics;
  private final JobExecutor executor;
  private final JobListener listener;
  private final PollSchedule schedule;
  private final Map<String, TopicFollower> followers = new HashMap<>();
  private final FollowLock followLock = new FollowLock();
  private boolean firstRoundCompleted;

  FollowLoop(JobTopics topics, JobExecutor executor, JobListener listener, PollSchedule schedule) {
    this.topics = topics;
    this.executor = executor;
    this.listener = listener;
    this.schedule = schedule;
  }

  /**
   * Runs {@code roundCount} rounds. The first is not retried, since a wrong address looks like an
   * outage. Later ones are retried while a service is unavailable.
   */
  void run(long roundCount) throws InterruptedException {
    try (TopicCatalog catalog = topics.openCatalog();
        followLock;
        ShutdownHook _ =
            new ShutdownHook(() -> ShutdownHook.runWithinGracePeriod(this::stopFollowing))) {
      for (long done = 0; done < roundCount; ) {
        Instant start =
            RETRIER.call(
                () -> runRoundInterruptibly(catalog),
                e -> firstRoundCompleted && e instanceof RetriableException,
                (e, delay) -> listener.onRoundFailed((WeirException) e, delay));
        firstRoundCompleted = true;
        if (++done < roundCount) {
          awaitNextRound(start);
        }
      }
    }
  }

  private void stopFollowing() {
    WindowCommitter.stopCommits();
    followLock.close();
  }

  private void acquireFollowLock(List<TopicJob> topicJobs) {
    if (!topicJobs.isEmpty()) {
      followLock.acquireIfCommitted(topicJobs.getFirst().getCurrentJob().state());
    }
  }

  private void awaitNextRound(Instant lastStart) throws InterruptedException {
    Instant next =
        followers.values().stream()
            .map(follower -> schedule.next(lastStart, follower.getZone()))
            .min(Comparator.naturalOrder())
            .orElseGet(() -> schedule.next(lastStart, ZoneOffset.UTC));
    listener.onIdle(next);
    while (Instant.now().isBefore(next)) {
      Thread.sleep(Duration.between(Instant.now(), next).toMillis() + 1);
    }
  }

  /** Returns the round's start time. A client reports an interrupt as a failure of its own. */
  private Instant runRoundInterruptibly(TopicCatalog catalog) throws InterruptedException {
    Instant now = Instant.now();
    try {
      runRound(catalog, now);
      return now;
    } catch (RuntimeException e) {
      if (Thread.interrupted()) {
        InterruptedException interruption = new InterruptedException("The round was interrupted.");
        interruption.initCause(e);
        throw interruption;
      }
      throw e;
    }
  }

  private void runRound(TopicCatalog catalog, Instant now) {
    List<TopicJob> topicJobs = topics.listMatchingJobs(catalog);
    acquireFollowLock(topicJobs);
    List<String> names = topicJobs.stream().map(TopicJob::getTopic).toList();
    listener.onRoundStarted(names);
    followers.keySet().retainAll(Set.copyOf(names));
    // A topic that appears after the job has started is read from its earliest offset.
    boolean jobStarted =
        firstRoundCompleted
            || topicJobs.stream()
                .anyMatch(
                    topicJob -> !topicJob.getCurrentJob().state().findLatestManifests().isEmpty());
    for (TopicJob topicJob : topicJobs) {
      if (!followers.containsKey(topicJob.getTopic())) {
        followers.put(
            topicJob.getTopic(),
            new TopicFollower(topicJob, jobStarted, executor, listener, schedule));
        listener.onFollowStarted(topicJob.getCurrentJob());
      }
    }
    if (topicJobs.isEmpty() && !firstRoundCompleted) {
      listener.onNotice("No topic matches topicPattern yet.");
    }
    Map<String, Map<Integer, Long>> endOffsets = catalog.fetchEndOffsets(names);
    JobTopics.forEach(
        topicJobs,
        listener,
        topicJob -> {
          if (!firstRoundCompleted || endOffsets.containsKey(topicJob.getTopic())) {
            requireNonNull(followers.get(topicJob.getTopic()))
                .catchUp(now, endOffsets.getOrDefault(topicJob.getTopic(), Map.of()));
          }
        });
    acquireFollowLock(topicJobs);
  }
}
