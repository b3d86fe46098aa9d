/** What the harness and the peers agree on. */
@NullMarked
package dev.weir.benchmarks.common;

import org.jspecify.annotations.NullMarked;
