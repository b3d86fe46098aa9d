package dev.weir.benchmarks.harness;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The typed job in each file format. */
record FileFormatBenchmark(
    CommandFactory commands, Report report, Path output, Path logs, int roundCount) {
  private static final String PARQUET =
      "\"fileFormat\": \"parquet\",\n        \"compress\": \"snappy\",";

  /** These run in every round, and the other codecs only in the first. */
  private static final List<String> COMPARABLE =
      List.of("orc snappy", "text none", "csv none", "json none", "sequence none");

  private static final List<String> CODECS =
      List.of("parquet zstd", "parquet gzip", "sequence snappy", "csv zstd", "csv gzip");

  void run(EventTopic topic) throws IOException, InterruptedException {
    TrialRunner runner = new TrialRunner(commands, Job.FORMATS, topic, output, logs);
    Map<String, Measurements> results = new LinkedHashMap<>();
    List<Measurements> verified = new ArrayList<>();
    for (int round = 0; round < roundCount; round++) {
      for (String name :
          Iterables.concat(
              List.of("parquet snappy"), COMPARABLE, round == 0 ? CODECS : List.of())) {
        Path job =
            commands.writeJobVariant(
                "typed.json", "format.json", Map.of(PARQUET, formatWriterKeys(name)));
        runner.runUnchecked(
            results.computeIfAbsent(name, key -> new Measurements(key.replace(' ', '-'))),
            List.of(commands.createJobCommand("run", job, runner.getExport())));
        if (round == 0) {
          // DuckDB reads neither ORC nor sequence files. A difference makes this exit 1.
          Measurements verify = new Measurements(name.replace(' ', '-'));
          verify.add(
              ResourceUsage.measure(
                  commands.createJobCommand("verify", job, runner.getExport()),
                  logs.resolve("verify.log")),
              0);
          verified.add(verify);
        }
      }
    }
    Measurements parquet = results.values().iterator().next();
    report.printJob(Job.FORMATS, topic, results.values(), Optional.of(parquet), "");
    report.printJob(
        "verify, against the run that wrote Parquet",
        verified,
        Optional.of(parquet),
        "It found every output equal to the topic.");
  }

  private static String formatWriterKeys(String name) {
    return "\"fileFormat\": \"" + name.replace(" ", "\", \"compress\": \"") + "\",";
  }
}
