package dev.weir.formats.avro;

import com.fasterxml.jackson.core.JsonParseException;
import dev.weir.formats.schema.SchemaText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Parses writer schemas, and inspects their structure. */
final class AvroSchemas {
  private AvroSchemas() {}

  /**
   * Parses a schema and its references. Like a registry, it accepts invalid names and defaults.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static Schema parse(SchemaText schema) {
    try {
      return parse(schema, new HashMap<>()).schema();
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("invalid Avro schema: " + describeError(e), e);
    } catch (StackOverflowError e) {
      // The library resolves chains of named types recursively, with no limit.
      throw new IllegalArgumentException("invalid Avro schema: its types are nested too deeply", e);
    }
  }

  private static String describeError(RuntimeException error) {
    return error.getCause() instanceof JsonParseException syntax
        ? "line %d is not valid JSON: %s"
            .formatted(syntax.getLocation().getLineNr(), syntax.getOriginalMessage())
        : String.valueOf(error.getMessage());
  }

  static Schema parse(String text) {
    return parse(new SchemaText("", text, List.of()));
  }

  private record ParsedSchema(Schema schema, Map<String, Schema> namedTypes) {}

  /** Each schema has its own parser, because two references may define the same type. */
  private static ParsedSchema parse(SchemaText schema, Map<String, ParsedSchema> cache) {
    Map<String, Schema> referencedTypes = new LinkedHashMap<>();
    for (SchemaText reference : schema.references()) {
      ParsedSchema parsed = cache.get(reference.text());
      if (parsed == null) {
        parsed = parse(reference, cache);
        cache.put(reference.text(), parsed);
      }
      parsed.namedTypes().forEach(referencedTypes::putIfAbsent);
    }
    Schema.Parser parser =
        new Schema.Parser(NameValidator.NO_VALIDATION)
            .setValidateDefaults(false)
            .addTypes(referencedTypes.values());
    return new ParsedSchema(parser.parse(schema.text()), parser.getTypes());
  }

  /** Returns the branches of a union, or else the schema itself. */
  static List<Schema> listBranches(Schema schema) {
    return schema.isUnion() ? schema.getTypes() : List.of(schema);
  }

  static List<Schema> listNonNullBranches(Schema schema) {
    return listBranches(schema).stream().filter(branch -> !isNull(branch)).toList();
  }

  static boolean isNull(Schema schema) {
    return schema.getType() == Schema.Type.NULL;
  }

  /** Returns the record of a root that is a record, or a union of a record and null. */
  static Optional<Schema> findRootRecord(Schema root) {
    List<Schema> branches = listNonNullBranches(root);
    return branches.size() == 1 && isStruct(branches.getFirst())
        ? Optional.of(branches.getFirst())
        : Optional.empty();
  }

  /** Whether the schema is a record that is not the encoding of a scalar. */
  static boolean isStruct(Schema schema) {
    return schema.getType() == Schema.Type.RECORD && ScalarTypes.find(schema).isEmpty();
  }

  /** Whether the schema is Kafka Connect's array of entries, for a map whose keys are scalars. */
  static boolean isConnectMap(Schema schema) {
    if (schema.getType() != Schema.Type.ARRAY) {
      return false;
    }
    Schema entry = schema.getElementType();
    if (entry.getType() != Schema.Type.RECORD
        || !(entry.getFullName().equals("io.confluent.connect.avro.MapEntry")
            || "MapEntry".equals(entry.getProp("connect.internal.type")))
        || !listFieldNames(entry).equals(List.of("key", "value"))) {
      return false;
    }
    List<Schema> keyBranches = listNonNullBranches(entry.getField("key").schema());
    return keyBranches.size() == 1 && ScalarTypes.find(keyBranches.getFirst()).isPresent();
  }

  static List<String> listFieldNames(Schema record) {
    return record.getFields().stream().map(Schema.Field::name).toList();
  }
}
