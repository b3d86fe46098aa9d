/** Real services on the loopback interface, and sample data, for the tests and the demo. */
@NullMarked
package dev.weir.sandbox;

import org.jspecify.annotations.NullMarked;
