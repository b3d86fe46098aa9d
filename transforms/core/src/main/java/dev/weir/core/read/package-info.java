/** What the readers of all sources share: forming batches, and keeping to a rate. */
@NullMarked
package dev.weir.core.read;

import org.jspecify.annotations.NullMarked;
