package dev.weir.benchmarks.harness;

import static dev.weir.benchmarks.harness.Contender.ARROW;
import static dev.weir.benchmarks.harness.Contender.CONSUMER;
import static dev.weir.benchmarks.harness.Contender.FLINK_SQL;
import static dev.weir.benchmarks.harness.Contender.FLOOR;
import static dev.weir.benchmarks.harness.Contender.SPARK;
import static dev.weir.benchmarks.harness.Contender.WEIR;
import static dev.weir.benchmarks.harness.Contender.WEIR_FLINK;
import static dev.weir.benchmarks.harness.Contender.WEIR_LIBRARY;
import static dev.weir.benchmarks.harness.Contender.WEIR_METRICS;
import static dev.weir.benchmarks.harness.Contender.WEIR_VERIFY;

import com.google.common.collect.Sets;
import dev.weir.benchmarks.common.Columns;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What is measured. */
enum Job {
  TYPED(Columns.TYPED),
  RAW(Columns.RAW),
  /** The typed job on so few messages that start-up is most of it. */
  SMALL(Columns.TYPED),
  /** The typed job cut into hourly windows, for Weir alone. */
  BACKFILL(Columns.TYPED),
  /** The same over a week of 15-minute windows, in a small heap. */
  WEEK(Columns.TYPED),
  /** The typed job in every file format, for Weir alone. */
  FORMATS(Columns.TYPED),
  /** The typed job, one message a round, for Weir alone. */
  FOLLOW(Columns.TYPED),
  /** From topic to topic. */
  RELAY(Columns.RELAY),
  /** From RocketMQ, against its own consumer. */
  ROCKETMQ(Columns.RAW),
  /** Small messages, at the usual size and at ten times that, for Weir alone. */
  SCALE(Columns.READINGS),
  /** A replay and an expiry in a short and a long history, for Weir alone. */
  REPAIR(Columns.READINGS),
  /** Other messages, topics, columns and files. */
  SCENARIOS(Columns.SCENARIO),
  /** The same rows as JSON, Avro and Protobuf. */
  MESSAGE_FORMATS(Columns.SCENARIO),
  /** The typed job into an Iceberg table. */
  ICEBERG_APPEND(Columns.ICEBERG_APPEND),
  /** Upserts into a loaded Iceberg table. */
  ICEBERG_UPSERT(Columns.ICEBERG_UPSERT);

  private final Columns columns;

  Job(Columns columns) {
    this.columns = columns;
  }

  Columns getColumns() {
    return columns;
  }

  /** Returns those of {@code requested} that take part in this job. */
  Set<Contender> selectContenders(Set<Contender> requested) {
    Set<Contender> supported =
        switch (this) {
          case TYPED -> EnumSet.allOf(Contender.class);
          case RAW -> EnumSet.complementOf(EnumSet.of(WEIR_METRICS));
          case SMALL -> EnumSet.complementOf(EnumSet.of(WEIR_VERIFY));
          case BACKFILL, WEEK, FORMATS, FOLLOW, ROCKETMQ, SCALE, REPAIR -> Set.of(WEIR);
          case RELAY -> Set.of(FLOOR, ARROW, FLINK_SQL, WEIR, WEIR_FLINK);
          case SCENARIOS ->
              Set.of(FLOOR, CONSUMER, ARROW, FLINK_SQL, SPARK, WEIR, WEIR_LIBRARY, WEIR_FLINK);
          case MESSAGE_FORMATS -> Set.of(FLINK_SQL, WEIR, WEIR_LIBRARY, WEIR_FLINK);
          case ICEBERG_APPEND -> Set.of(FLINK_SQL, SPARK, WEIR, WEIR_FLINK);
          case ICEBERG_UPSERT -> Set.of(SPARK, WEIR);
        };
    return Sets.immutableEnumSet(Sets.intersection(requested, supported));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
