/** Weir without its launcher. */
@NullMarked
package dev.weir.benchmarks.library;

import org.jspecify.annotations.NullMarked;
