package org.apache.beam.sdk.io.kafka;

/**
 * Reaches KafkaIO's package-private switch for a bounded read. The public way, a stop time, needs a
 * later message in every partition and so cannot read a topic to its end.
 */
public final class BoundedKafkaRead {
  private BoundedKafkaRead() {}

  public static <K, V> KafkaIO.ReadSourceDescriptors<K, V> of(
      KafkaIO.ReadSourceDescriptors<K, V> read) {
    return read.withBounded();
  }
}
