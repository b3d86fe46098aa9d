package dev.weir.options;

import dev.weir.core.plugin.Plugins;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the installed reader or writer factories by step type.
 *
 * @param unsupported vendor step types that are reported as unsupported rather than misspelled
 */
record StepRegistry<S>(
    String role, Class<? extends StepFactory<S>> service, Set<String> unsupported) {
  static final StepRegistry<ReaderSpec> READERS =
      new StepRegistry<>(
          "reader",
          SourceFactory.class,
          Set.of("stream", "odps", "hive", "hdfs", "oss", "txtfile", "file", "mysql"));
  static final StepRegistry<WriterSpec> WRITERS =
      new StepRegistry<>("writer", SinkFactory.class, Set.of("mysql"));

  /** A factory, and the step type that selected it. */
  record NamedFactory<S>(String stepType, StepFactory<S> factory) {}

  /** Returns every installed step, in order of name. */
  List<StepFactory<S>> listInstalled() {
    return Plugins.list(service).stream()
        .<StepFactory<S>>map(factory -> factory)
        .sorted(Comparator.comparing(factory -> factory.getNames().getFirst()))
        .toList();
  }

  /** Returns the name of a step's definition in the JSON Schema. */
  String getDefinitionName(StepFactory<?> factory) {
    return factory.getNames().getFirst() + "-" + role;
  }

  boolean supports(String type) {
    return findByName(type).isPresent();
  }

  /** Returns the step that {@code type} names, ignoring case and a "reader" or "writer" suffix. */
  @Nullable NamedFactory<S> find(OptionNode type) {
    // Listing the installed steps would load their modules on every start.
    return type.convert(
        "the name of a " + role,
        resolved ->
            findByName(resolved.getText())
                .orElseThrow(() -> createUnknownError(resolved.getText())));
  }

  private Optional<NamedFactory<S>> findByName(String type) {
    String fullName = normalizeName(type);
    String name = removeRoleSuffix(fullName);
    return Plugins.find(service, factory -> factory.getNames().contains(name))
        .map(factory ->
            new NamedFactory<>(factory.getNames().contains(fullName) ? fullName : name, factory));
  }

  private IllegalArgumentException createUnknownError(String type) {
    List<String> names =
        listInstalled().stream().flatMap(factory -> factory.getNames().stream()).toList();
    String remedy = "Use " + String.join(", ", names) + ".";
    String name = removeRoleSuffix(normalizeName(type));
    if (unsupported.contains(name)) {
      return new IllegalArgumentException(
          "The " + role + " \"" + type + "\"" + ProblemCollector.NOT_SUPPORTED + " " + remedy);
    }
    return new IllegalArgumentException(
        "Unknown "
            + role
            + " \""
            + type
            + "\". "
            + NameSuggester.formatSuggestion(name, names).orElse(remedy));
  }

  private static String normalizeName(String type) {
    return type.strip().toLowerCase(Locale.ROOT);
  }

  private String removeRoleSuffix(String name) {
    return name.endsWith(role) ? name.substring(0, name.length() - role.length()) : name;
  }
}
