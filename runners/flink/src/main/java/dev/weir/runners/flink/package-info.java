/** Runs on Flink. */
@NullMarked
package dev.weir.runners.flink;

import org.jspecify.annotations.NullMarked;
