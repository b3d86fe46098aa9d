/** Times the contenders, compares their rows and prints the results. */
@NullMarked
package dev.weir.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
