package dev.weir.job.rejects;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.weir.core.batch.MessageBatch;
import dev.weir.core.batch.Messages;
import dev.weir.core.column.StructVector;
import dev.weir.core.error.ErrorCode;
import dev.weir.core.error.WeirException;
import dev.weir.core.plan.Manifest;
import dev.weir.core.state.RejectsStore;
import dev.weir.core.store.JsonFiles;
import dev.weir.core.store.Location;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.util.Base64;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One line of a rejects file. */
public final class StoredReject {
  private static final int VERSION = 1;
  private static final Map<String, Predicate<JsonNode>> TYPE_CHECKS =
      ImmutableMap.of(
          "partition", JsonNode::isInt,
          "offset", JsonNode::canConvertToLong,
          "timestamp", JsonNode::canConvertToLong,
          "reason", JsonNode::isString,
          "key", StoredReject::isBytes,
          "value", StoredReject::isBytes,
          "headers", JsonNode::isArray);

  private final JsonNode json;

  private StoredReject(JsonNode json) {
    checkArgument(
        json.path("version").asInt(0) == VERSION,
        "it has version %s, and this release reads version %s",
        json.path("version"),
        VERSION);
    TYPE_CHECKS.forEach((key, hasValidType) -> {
      checkArgument(json.has(key), "it lacks the key '%s', so the message cannot be restored", key);
      checkArgument(hasValidType.test(json.get(key)), "its '%s' has the wrong type", key);
    });
    this.json = json;
  }

  private static boolean isBytes(JsonNode value) {
    return value.isString() || value.isNull();
  }

  /** Receives the rejects of a file. */
  public interface Visitor {
    void visitReject(StoredReject reject) throws IOException;
  }

  /**
   * Passes each reject in {@code file} to {@code visitor}.
   *
   * @throws WeirException if a line is not a complete reject
   */
  static void readFile(Location file, Visitor visitor) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(Channels.newInputStream(file.open()), UTF_8))) {
      long lineNumber = 1;
      for (String line; (line = lines.readLine()) != null; lineNumber++) {
        if (!line.isBlank()) {
          visitor.visitReject(
              JsonFiles.parse(
                  "line " + lineNumber + " of " + file, line.getBytes(UTF_8), StoredReject::new));
        }
      }
    }
  }

  /** Reads the rejects that {@code manifest} lists. */
  public static void readCommitted(Manifest manifest, RejectsStore store, Visitor visitor)
      throws IOException {
    for (String path : manifest.rejects()) {
      readFile(
          store
              .resolve(path)
              .orElseThrow(
                  () -> new IOException(path + " is in a store that the job no longer uses")),
          visitor);
    }
  }

  /** The inverse of {@link #encodeLine}. */
  static StoredReject decodeLine(byte[] line) {
    return JsonFiles.parse("a rejected message", line, StoredReject::new);
  }

  byte[] encodeLine() {
    return (json + "\n").getBytes(UTF_8);
  }

  public int getPartition() {
    return json.get("partition").asInt();
  }

  public long getOffset() {
    return json.get("offset").asLong();
  }

  public long getTimestamp() {
    return json.get("timestamp").asLong();
  }

  public String getReason() {
    return json.get("reason").asString();
  }

  /** Returns a batch of this message, as a source would for the plan's first window. */
  public MessageBatch toBatch(String topic) {
    Messages messages = Messages.withCapacity(1);
    appendTo(messages, 0);
    return RejectedMessages.createBatch(topic, getPartition(), messages, 0);
  }

  void appendTo(Messages messages, int windowIndex) {
    messages.windowIndexes().append(windowIndex);
    messages.offsets().append(getOffset());
    messages.timestamps().append(getTimestamp());
    messages.keys().append(decodeBase64(json.get("key")));
    messages.values().append(decodeBase64(json.get("value")));
    for (JsonNode header : json.get("headers")) {
      JsonNode text = header.path("value");
      messages.getHeaderKeys().append(header.path("key").asString().getBytes(UTF_8));
      messages
          .getHeaderValues()
          .append(
              text.isString()
                  ? text.asString().getBytes(UTF_8)
                  : decodeBase64(header.path("base64")));
      ((StructVector) messages.headers().getElements()).endRow();
    }
    messages.headers().endRow();
  }

  private byte @Nullable [] decodeBase64(JsonNode text) {
    try {
      return text.isString() ? Base64.getDecoder().decode(text.asString()) : null;
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          ErrorCode.STATE_UNREADABLE,
          "Cannot read the reject at partition %d offset %d: it has invalid base64."
              .formatted(getPartition(), getOffset()),
          e);
    }
  }
}
