package dev.weir.sandbox.maxcompute;

import tools.jackson.databind.node.JsonNodeFactory;

/** An error as the service reports it. */
final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;

  ApiError(int status, String code, String message) {
    super(message);
    this.status = status;
    this.code = code;
  }

  static void check(boolean condition, int status, String code, String message) {
    if (!condition) {
      throw new ApiError(status, code, message);
    }
  }

  Reply asJson() {
    return Reply.of(
        status,
        JsonNodeFactory.instance.objectNode().put("Code", code).put("Message", getMessage()));
  }

  Reply asXml() {
    return Reply.of(
        status,
        "<Error><Code>%s</Code><Message><![CDATA[%s]]></Message><RequestId>1</RequestId></Error>"
            .formatted(code, getMessage()));
  }
}
