package dev.weir.options;

import static java.util.Objects.requireNonNull;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;

/**
 * Generates a JSON Schema of job files, for editors. It validates keys but not values: any value
 * may be a variable, a number may be a string, and keywords are case-insensitive.
 */
public final class JobSchema {
  private JobSchema() {}

  public static String generateJson() {
    Map<String, Object> steps = new LinkedHashMap<>();
    Stream.of(StepRegistry.READERS, StepRegistry.WRITERS)
        .forEach(registry ->
            registry
                .listInstalled()
                .forEach(step ->
                    steps.put(
                        registry.getDefinitionName(step), createObjectSchema(step.getOptions()))));
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "A Weir job");
    schema.putAll(createObjectSchema(JobEnvelope.ROOT_OPTIONS));
    schema.put("definitions", steps);
    StringWriter text = new StringWriter();
    ObjectWriteContext indented =
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n"));
          }
        };
    try (JsonGenerator json = new JsonFactory().createGenerator(indented, text)) {
      writeValue(schema, json);
    }
    return text + "\n";
  }

  private static Map<String, Object> createObjectSchema(OptionSet options) {
    Map<String, Object> properties = new LinkedHashMap<>();
    options
        .getNames()
        .forEach(
            key -> properties.put(key, createPropertySchema(requireNonNull(options.find(key)))));
    Map<String, Object> prefixed = new LinkedHashMap<>();
    options.getPrefixes().forEach(prefix -> prefixed.put("^" + prefix.replace(".", "\\."), true));
    return Map.of(
        "properties", properties, "patternProperties", prefixed, "additionalProperties", false);
  }

  private static Map<String, Object> createPropertySchema(OptionDefinition<?> option) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("description", JobReference.describeOption(option));
    if (option.defaultValue() != null) {
      schema.put("default", option.defaultValue());
    }
    if (!option.type().choices().isEmpty()) {
      schema.put("examples", option.type().choices());
    }
    OptionSet members = option.type().members();
    if (members != null) {
      schema.putAll(createObjectSchema(members));
    }
    if (option.equals(JobEnvelope.STEPS)) {
      schema.put(
          "items",
          Map.of(
              "allOf",
              List.of(
                  createObjectSchema(JobEnvelope.STEP_OPTIONS),
                  createCategoryCondition(StepRegistry.READERS),
                  createCategoryCondition(StepRegistry.WRITERS))));
    } else if (option.equals(JobEnvelope.CONTENT)) {
      schema.put(
          "allOf",
          List.of(
              createObjectSchema(JobEnvelope.CONTENT_ITEM),
              Map.of("items", createObjectSchema(JobEnvelope.CONTENT_ITEM))));
    } else if (option.equals(JobEnvelope.READER) || option.equals(JobEnvelope.WRITER)) {
      schema.put(
          "allOf",
          createTypeConditions(
              option.equals(JobEnvelope.READER) ? StepRegistry.READERS : StepRegistry.WRITERS,
              "name"));
    } else if (option.equals(StepFactory.COLUMN)) {
      schema.put("items", createObjectSchema(ColumnEntry.READER_OPTIONS));
    }
    return schema;
  }

  private static Map<String, Object> createCategoryCondition(StepRegistry<?> registry) {
    return Map.of(
        "if",
        createEnumCondition("category", List.of(registry.role())),
        "then",
        Map.of("allOf", createTypeConditions(registry, "stepType")));
  }

  private static List<Object> createTypeConditions(StepRegistry<?> registry, String key) {
    List<Object> cases = new ArrayList<>();
    for (StepFactory<?> step : registry.listInstalled()) {
      Object options =
          Map.of("parameter", Map.of("$ref", "#/definitions/" + registry.getDefinitionName(step)));
      cases.add(
          Map.of(
              "if",
              createEnumCondition(
                  key,
                  step.getNames().stream()
                      .flatMap(name -> Stream.of(name, name + registry.role()))
                      .distinct()
                      .toList()),
              "then",
              Map.of("properties", options)));
    }
    return cases;
  }

  private static Map<String, Object> createEnumCondition(String key, List<String> values) {
    return Map.of("required", List.of(key), "properties", Map.of(key, Map.of("enum", values)));
  }

  private static void writeValue(Object value, JsonGenerator json) {
    switch (value) {
      case Map<?, ?> map -> {
        json.writeStartObject();
        for (Map.Entry<?, ?> member :
            (map instanceof LinkedHashMap ? map : new TreeMap<>(map)).entrySet()) {
          json.writeName(member.getKey().toString());
          writeValue(member.getValue(), json);
        }
        json.writeEndObject();
      }
      case List<?> list -> {
        json.writeStartArray();
        list.forEach(element -> writeValue(element, json));
        json.writeEndArray();
      }
      case Boolean flag -> json.writeBoolean(flag);
      case Number number -> json.writeNumber(number.toString());
      default -> json.writeString(value.toString());
    }
  }
}
