package dev.weir.job;

import java.util.function.Consumer;

/** Implemented by the module {@code weir-metrics}. */
public interface MetricsExporterProvider {
  MetricsExporter startExporter(MetricsSettings settings, Consumer<String> notices);
}
