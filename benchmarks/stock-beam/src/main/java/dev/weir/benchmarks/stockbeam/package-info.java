/** The jobs from Beam's own parts: KafkaIO, a DoFn and ParquetIO. */
@NullMarked
package dev.weir.benchmarks.stockbeam;

import org.jspecify.annotations.NullMarked;
