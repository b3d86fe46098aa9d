/** The jobs in Spark SQL. */
@NullMarked
package dev.weir.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
