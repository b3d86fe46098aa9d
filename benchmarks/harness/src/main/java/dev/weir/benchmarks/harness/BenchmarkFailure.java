package dev.weir.benchmarks.harness;

/** A run failed or wrote the wrong rows, so its time means nothing. */
final class BenchmarkFailure extends RuntimeException {
  BenchmarkFailure(String message) {
    super(message);
  }
}
