/** A Kafka broker, as a service of the sandbox. */
@NullMarked
package dev.weir.sandbox.kafka;

import org.jspecify.annotations.NullMarked;
