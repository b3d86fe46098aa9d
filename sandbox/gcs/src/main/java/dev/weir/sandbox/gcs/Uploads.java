package dev.weir.sandbox.gcs;

import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Multipart and resumable uploads. An object appears only when its last byte has arrived. */
final class Uploads {
  private static final int CHUNK_UNIT = 256 << 10;
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (?:(\\d+)-\\d+|\\*)/(\\d+|\\*)");

  private record Session(Request start, JsonNode metadata, ByteArrayOutputStream received) {}

  private final String endpoint;
  private final Bucket bucket;
  private final Map<String, Session> sessions = new HashMap<>();

  Uploads(String endpoint, Bucket bucket) {
    this.endpoint = endpoint;
    this.bucket = bucket;
  }

  Reply answer(Request request) throws IOException {
    if (!request.parameter("upload_id").isEmpty()) {
      return addChunk(request);
    }
    if (request.parameter("uploadType").equals("multipart")) {
      List<byte[]> parts = request.parts();
      return store(request, Reply.JSON.readTree(parts.get(0)), parts.get(1));
    }
    String id = UUID.randomUUID().toString();
    sessions.put(
        id, new Session(request, Reply.JSON.readTree(request.body()), new ByteArrayOutputStream()));
    return Reply.empty(
        200,
        Map.of(
            "Location",
            endpoint + request.uri().getRawPath() + "?uploadType=resumable&upload_id=" + id));
  }

  private Reply addChunk(Request request) {
    Session session = sessions.get(request.parameter("upload_id"));
    Matcher range = CONTENT_RANGE.matcher(request.header("Content-Range"));
    if (session == null || !range.matches()) {
      return Reply.error(400, "invalid", "The session is unknown, or Content-Range is malformed.");
    }
    ByteArrayOutputStream received = session.received;
    boolean inOrder = range.group(1) == null || Integer.parseInt(range.group(1)) == received.size();
    boolean last = range.group(2).equals(String.valueOf(received.size() + request.body().length));
    if (!inOrder || (!last && request.body().length % CHUNK_UNIT != 0)) {
      return Reply.error(400, "invalid", "Chunks must follow each other in multiples of 256 KiB.");
    }
    received.writeBytes(request.body());
    if (!last) {
      return Reply.empty(
          308,
          received.size() == 0 ? Map.of() : Map.of("Range", "bytes=0-" + (received.size() - 1)));
    }
    sessions.remove(request.parameter("upload_id"));
    return store(session.start, session.metadata, received.toByteArray());
  }

  private Reply store(Request start, JsonNode metadata, byte[] content) {
    String key = metadata.path("name").asString(start.parameter("name"));
    if (!bucket.meetsPrecondition(start, key)) {
      return Bucket.PRECONDITION_FAILED;
    }
    if (metadata.has("crc32c")
        && ByteBuffer.wrap(Base64.getDecoder().decode(metadata.path("crc32c").asString())).getInt()
            != Hashing.crc32c().hashBytes(content).asInt()) {
      return Reply.error(400, "invalid", "The content does not have that CRC32C.");
    }
    return Reply.json(200, bucket.describe(bucket.put(key, content)));
  }
}
