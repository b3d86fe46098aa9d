package dev.weir.maxcompute;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * Keeps this process within one of a table's rate limits, across runs. Requests of other processes
 * are visible only as throttling.
 */
final class RequestRateLimiter {
  private static final ConcurrentMap<List<Object>, RequestRateLimiter> LIMITERS =
      new ConcurrentHashMap<>();

  private final int maxRequests;
  private final long periodNanos;
  private final List<Long> requestTimes = new ArrayList<>();

  private RequestRateLimiter(int maxRequests, Duration period) {
    this.maxRequests = maxRequests;
    // The service counts a request when it arrives, which is later for some than for others.
    this.periodNanos = period.toNanos() * 11 / 10;
  }

  static RequestRateLimiter of(
      MaxCompute service, TableName table, String requestType, int maxRequests, Duration period) {
    return LIMITERS.computeIfAbsent(
        List.of(service.endpoint(), table, requestType, maxRequests, period),
        _ -> new RequestRateLimiter(maxRequests, period));
  }

  void acquire() throws InterruptedIOException {
    RequestExecutor.sleep(reservePermit());
  }

  /** Waits until {@code requestCount} requests, or the most that the limit allows, need no wait. */
  void awaitCapacity(int requestCount) throws InterruptedIOException {
    RequestExecutor.sleep(computeDelay(Math.min(requestCount, maxRequests)));
  }

  private synchronized Duration computeDelay(int requestCount) {
    int excessCount = requestTimes.size() + requestCount - maxRequests;
    return excessCount <= 0
        ? Duration.ZERO
        : Duration.ofNanos(
            Math.max(0, requestTimes.get(excessCount - 1) + periodNanos - System.nanoTime()));
  }

  private synchronized Duration reservePermit() {
    Duration delay = computeDelay(1);
    if (requestTimes.size() == maxRequests) {
      requestTimes.removeFirst();
    }
    requestTimes.addLast(System.nanoTime() + delay.toNanos());
    return delay;
  }
}
