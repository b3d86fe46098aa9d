/** The least that any contender must do. */
@NullMarked
package dev.weir.benchmarks.floor;

import org.jspecify.annotations.NullMarked;
