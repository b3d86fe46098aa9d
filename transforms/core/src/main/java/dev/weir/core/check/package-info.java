/** Compares a job's manifests with its definition and with its destination. */
@NullMarked
package dev.weir.core.check;

import org.jspecify.annotations.NullMarked;
