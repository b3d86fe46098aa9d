/** The entry point for {@code flink run}. */
package dev.weir.flinkjob;
