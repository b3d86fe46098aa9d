package dev.weir.formats.protobuf;

import static dev.weir.formats.protobuf.TestDecoder.LANGUAGE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.Any;
import com.google.protobuf.Api;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.SourceContext;
import com.google.protobuf.Type;
import dev.weir.formats.schema.SchemaText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ProtobufSchemaTest {
  private static final SchemaText ORDERS =
      createSchema(
          """
          syntax = "proto2";
          option (custom).list = { a: [1, -2.5e+3, "x" 'y'] [ext.name] < b: inf > };
          enum State { option allow_alias = true; NEW = 1; OPEN = 1 [deprecated = true]; reserved 2, "OLD"; }
          /* message Hidden {} */
          message Order {
            map<string, Line> lines = 1;
            optional group Note = 2 { optional string text = 1; }
            enum Channel { WEB = 0; }
            message Line { optional State state = 1 [default = OPEN]; }
            optional Customer customer = 3; // "
            extensions 100 to max;
          }
          service Orders { rpc Get(Order) returns (stream Order) { option idempotency_level = IDEMPOTENT; } }
          message Customer { required shop.Order.Channel channel = 1; }
          extend Order { optional int32 priority = 100; }
          package shop;
          """);

  private static SchemaText createSchema(String text, SchemaText... references) {
    return new SchemaText("test.proto", text, List.of(references));
  }

  private static String formatType(SchemaText schema, @Nullable String messageName) {
    return LANGUAGE
        .toColumnType(
            LANGUAGE.mergeSchemas(null, LANGUAGE.parseWriter(schema, messageName, List.of())))
        .toString();
  }

  private static void assertInvalid(Executable parser, String expectedText) {
    String message =
        String.valueOf(assertThrows(IllegalArgumentException.class, parser).getMessage());
    assertTrue(message.contains(expectedText), message);
  }

  @Test
  void parsesEveryKindOfStatement() {
    assertEquals(
        "struct<lines:map<string,struct<state:string>>,note:struct<text:string>,customer:struct<channel:string>,priority:int>",
        formatType(ORDERS, null));
  }

  @Test
  void indexesCountOnlyDeclaredMessages() {
    assertEquals("shop.Customer", LANGUAGE.parseWriter(ORDERS, "Order", List.of(1)).getName());
    assertEquals("shop.Order.Line", LANGUAGE.parseWriter(ORDERS, null, List.of(0, 0)).getName());
    assertInvalid(() -> LANGUAGE.parseWriter(ORDERS, null, List.of(0, 1)), "[0, 1]");
    assertInvalid(() -> LANGUAGE.parseWriter(ORDERS, null, List.of(-1)), "[-1]");
  }

  @Test
  void selectsAMessageByName() {
    assertEquals("struct<state:string>", formatType(ORDERS, "Line"));
    assertEquals("struct<channel:string>", formatType(ORDERS, "shop.Customer"));
    assertInvalid(() -> formatType(ORDERS, "Invoice"), "shop.Customer");
    assertInvalid(() -> formatType(createSchema("message A {} message B {}"), null), "messageName");
    assertInvalid(() -> formatType(createSchema("// message A {}"), null), "declares no message");
  }

  @Test
  void resolvesReferencesAndBuiltInImports() {
    SchemaText schema =
        createSchema(
            "syntax = 'proto3'; import 'orders.proto'; import 'google/type/interval.proto'; message M { shop.Customer c = 1; google.type.Interval i = 2; }",
            ORDERS);
    assertEquals(
        "struct<c:struct<channel:string>,i:struct<start_time:timestamp,end_time:timestamp>>",
        formatType(schema, null));
  }

  @Test
  void readsImportsFromEnclosingDirectories(@TempDir Path root) throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("common")).resolve("id.proto"),
        "import 'shop/v1/m.proto'; message Id { optional uint32 n = 1; }");
    Path file =
        Files.writeString(
            Files.createDirectories(root.resolve("shop/v1")).resolve("m.proto"),
            "\uFEFFimport public 'common/id.proto'; import 'validate/validate.proto'; message M { optional Id id = 1 [(validate.rules).message.required = true]; }");
    assertEquals("struct<id:struct<n:bigint>>", formatType(LANGUAGE.readFile(file), null));
  }

  @Test
  void builtInTypesMatchTheLibrary(@TempDir Path directory) throws IOException {
    FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
    Stream.of(
            Any.getDescriptor(),
            SourceContext.getDescriptor(),
            Type.getDescriptor(),
            Api.getDescriptor())
        .forEach(type -> set.addFile(type.getFile().toProto()));
    SchemaText library =
        LANGUAGE.readFile(Files.write(directory.resolve("set.desc"), set.build().toByteArray()));
    for (String name :
        List.of("google.protobuf.Api", "google.protobuf.Type", "google.protobuf.Enum")) {
      assertEquals(
          LANGUAGE.mergeSchemas(null, LANGUAGE.parseWriter(library, name, List.of())),
          LANGUAGE.mergeSchemas(
              null,
              LANGUAGE.parseWriter(
                  createSchema("import 'google/protobuf/api.proto';"), name, List.of())));
    }
  }

  @Test
  void reportsInvalidSchemas() {
    assertInvalid(() -> formatType(createSchema("message M {\n int32 a = ;\n}"), null), "line 2");
    assertInvalid(
        () -> formatType(createSchema("import 'id.proto'; message M { Id id = 1; }"), null),
        "id.proto");
    assertInvalid(
        () -> formatType(createSchema("message M { bool a = 1; bool b = 1; }"), null), "number 1");
    assertInvalid(() -> formatType(createSchema("edition = '2099';"), null), "2099");
    assertInvalid(
        () -> formatType(createSchema("message M {".repeat(10_000) + "}".repeat(10_000)), null),
        "100");
  }
}
