/** The jobs in Flink SQL. */
@NullMarked
package dev.weir.benchmarks.flinksql;

import org.jspecify.annotations.NullMarked;
