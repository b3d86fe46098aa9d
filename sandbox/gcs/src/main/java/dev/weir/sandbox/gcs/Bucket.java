package dev.weir.sandbox.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Objects in memory, with no versions but the live one. */
final class Bucket {
  static final Reply PRECONDITION_FAILED =
      Reply.error(412, "conditionNotMet", "The object is of another generation.");

  private static final int PAGE = 1000;
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");

  record Blob(String name, byte[] content, long generation, Instant updated) {}

  private final String name;
  private final NavigableMap<String, Blob> objects = new TreeMap<>();
  private long generations;

  Bucket(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  /** Null if there is no such object, or it is not of the generation asked for. */
  @Nullable Blob find(String key, String generation) {
    Blob blob = objects.get(key);
    return blob != null && (generation.isEmpty() || Long.parseLong(generation) == blob.generation)
        ? blob
        : null;
  }

  /** Evaluates {@code ifGenerationMatch}, in which 0 matches only an absent object. */
  boolean meetsPrecondition(Request request, String key) {
    String expected = request.parameter("ifGenerationMatch");
    Blob live = objects.get(key);
    return expected.isEmpty() || Long.parseLong(expected) == (live == null ? 0 : live.generation);
  }

  Blob put(String key, byte[] content) {
    Blob blob = new Blob(key, content, ++generations, Instant.now().truncatedTo(ChronoUnit.MILLIS));
    objects.put(key, blob);
    return blob;
  }

  void delete(Blob blob) {
    objects.remove(blob.name);
  }

  Map<String, String> describe(Blob blob) {
    return Map.of(
        "kind",
        "storage#object",
        "bucket",
        name,
        "name",
        blob.name,
        "size",
        String.valueOf(blob.content.length),
        "generation",
        String.valueOf(blob.generation),
        "metageneration",
        "1",
        "timeCreated",
        blob.updated.toString(),
        "updated",
        blob.updated.toString());
  }

  static Reply download(Blob blob, String range) {
    int size = blob.content.length;
    Matcher asked = RANGE.matcher(range);
    if (!asked.matches()) {
      return new Reply(200, Map.of(), blob.content);
    }
    int first = Integer.parseInt(asked.group(1));
    int last =
        asked.group(2).isEmpty() ? size - 1 : Math.min(size - 1, Integer.parseInt(asked.group(2)));
    return first >= size
        ? Reply.error(
            416, "requestedRangeNotSatisfiable", "The range starts after the object's end.")
        : new Reply(
            206,
            Map.of("Content-Range", "bytes " + first + "-" + last + "/" + size),
            Arrays.copyOfRange(blob.content, first, last + 1));
  }

  /** Objects and prefixes both count towards a page, and an empty list is left out. */
  Reply list(Request request) {
    String prefix = request.parameter("prefix");
    String delimiter = request.parameter("delimiter");
    String token = request.parameter("pageToken");
    String wanted = request.parameter("maxResults");
    int limit = wanted.isEmpty() ? PAGE : Math.min(PAGE, Integer.parseInt(wanted));
    String start =
        token.isEmpty() ? prefix : new String(Base64.getUrlDecoder().decode(token), UTF_8);
    List<Map<String, String>> items = new ArrayList<>();
    List<String> prefixes = new ArrayList<>();
    Map<String, Object> page = new HashMap<>(Map.of("kind", "storage#objects"));
    for (Blob blob : objects.subMap(start, prefix + Character.MAX_VALUE).values()) {
      int cut = delimiter.isEmpty() ? -1 : blob.name.indexOf(delimiter, prefix.length());
      String folder = cut < 0 ? "" : blob.name.substring(0, cut + delimiter.length());
      if (prefixes.contains(folder)) {
        continue;
      }
      if (items.size() + prefixes.size() == limit) {
        page.put("nextPageToken", Base64.getUrlEncoder().encodeToString(blob.name.getBytes(UTF_8)));
        break;
      }
      if (folder.isEmpty()) {
        items.add(describe(blob));
        page.put("items", items);
      } else {
        prefixes.add(folder);
        page.put("prefixes", prefixes);
      }
    }
    return Reply.json(200, page);
  }
}
