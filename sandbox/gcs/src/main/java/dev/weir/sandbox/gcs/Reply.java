package dev.weir.sandbox.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.ObjectMapper;

/** An HTTP response. */
record Reply(int status, Map<String, String> headers, byte[] body) {
  static final ObjectMapper JSON = new ObjectMapper();

  static Reply empty(int status, Map<String, String> headers) {
    return new Reply(status, headers, new byte[0]);
  }

  static Reply json(int status, Map<String, ?> content) {
    return new Reply(
        status,
        Map.of("Content-Type", "application/json; charset=UTF-8"),
        JSON.valueToTree(content).toString().getBytes(UTF_8));
  }

  static Reply error(int status, String reason, String message) {
    var details = List.of(Map.of("domain", "global", "reason", reason, "message", message));
    return json(
        status, Map.of("error", Map.of("code", status, "message", message, "errors", details)));
  }
}
