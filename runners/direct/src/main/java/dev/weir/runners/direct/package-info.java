/** Runs on DirectRunner, with reading, extracting and writing fused into one step. */
@NullMarked
package dev.weir.runners.direct;

import org.jspecify.annotations.NullMarked;
