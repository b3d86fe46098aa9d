package dev.weir.formats.avro;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class AvroSchemasTest {
  @Test
  void syntaxErrorNamesItsLine() {
    String message =
        assertThrows(
                IllegalArgumentException.class, () -> AvroSchemas.parse("{\"type\": \"long\",\n}"))
            .getMessage();

    assertThat(message, startsWith("invalid Avro schema: line 2 is not valid JSON: "));
    assertThat(message, endsWith("field name"));
  }
}
