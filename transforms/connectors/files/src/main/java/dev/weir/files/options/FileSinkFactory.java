package dev.weir.files.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import dev.weir.options.DirectoryTemplate;
import dev.weir.options.JobContext;
import dev.weir.options.OptionDefinition;
import dev.weir.options.OptionNode;
import dev.weir.options.OptionSet;
import dev.weir.options.OptionType;
import dev.weir.options.OptionValues;
import dev.weir.options.SinkFactory;
import dev.weir.options.WriterSpec;
import dev.weir.options.json.Node;
import dev.weir.options.variables.ResolvedText;
import dev.weir.options.variables.WallClock;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code file} writer, and the vendors' writers that differ from it only in their defaults. */
public final class FileSinkFactory implements SinkFactory {
  /** A step type's defaults. {@code scheme} is the URI scheme for {@code bucket}. */
  private record Dialect(String scheme, Map<String, String> formatDefaults) {}

  private static final ImmutableMap<String, Dialect> DIALECTS =
      ImmutableMap.of(
          "file", new Dialect("s3", Map.of()),
          "obs", new Dialect("obs", Map.of()),
          "txtfile", new Dialect("s3", createDataXDefaults("text", ",", "null")),
          "oss", new Dialect("oss", createDataXDefaults("csv", ",", "null")),
          "osswriter", new Dialect("oss", createDataXDefaults("text", ",", "null")),
          "hdfs", new Dialect("s3", createDataXDefaults("text", null, "")));

  private static final int MAX_PREFIX_BYTES = 100;

  private static final OptionSet PARAMETERS = new OptionSet();
  private static final OptionDefinition<OptionNode> PATH =
      OptionDefinition.of(
              "path", OptionType.ofRaw(DirectoryTemplate.EXPECTED), "The output directory.")
          .addTo(PARAMETERS);
  private static final OptionDefinition<String> BUCKET =
      OptionDefinition.of("bucket", OptionType.TEXT, "The bucket of a path without a scheme.")
          .addTo(PARAMETERS);
  private static final OptionDefinition<OptionNode> OBJECT =
      OptionDefinition.of(
              "object",
              OptionType.ofRaw("a directory and a file name"),
              "The path and fileName in one, if there is no path.")
          .addTo(PARAMETERS);
  private static final OptionDefinition<OptionNode> FILE_NAME =
      OptionDefinition.of("fileName", OptionType.ofRaw("text"), "The prefix of the file names.")
          .addTo(PARAMETERS);
  private static final OptionDefinition<String> SUFFIX =
      OptionDefinition.of(
              "suffix",
              OptionType.ofScalar("an extension", FileSinkFactory::parseSuffix),
              "The extension of the file names.")
          .addTo(PARAMETERS);
  private static final OptionDefinition<List<String>> PARTITION_BY =
      OptionDefinition.of(
              "partitionBy", OptionType.NAMES, "The columns whose values name directories.")
          .addTo(PARAMETERS);
  private static final OptionDefinition<Node> PARQUET_SCHEMA =
      OptionDefinition.of(
              "parquetSchema",
              ParquetSchemaParser.OPTION_TYPE,
              "The columns, in Parquet's notation.")
          .addTo(PARAMETERS);

  static {
    PARAMETERS.addAll(FileSection.PARAMETERS);
    PARAMETERS.addAll(FormatSection.PARAMETERS);
    PARAMETERS.addIgnored("A window with no rows has a marker and no file.", "generateEmptyFile");
    PARAMETERS.addIgnored("Bytes are always written in base64.", "byteEncoding");
    PARAMETERS.addUnsupported("Set \"auto-compaction\" to get few files.", "writeSingleObject");
  }

  /** Readers of DataX output expect unescaped values and Hive's timestamp format. */
  private static Map<String, String> createDataXDefaults(
      String format, @Nullable String delimiter, String nullFormat) {
    Map<String, String> defaults =
        new HashMap<>(
            Map.of(
                "fileFormat", format,
                "nullFormat", nullFormat,
                "escape", "false",
                "timestampStyle", "hive",
                "timestampType", "int96"));
    if (delimiter != null) {
      defaults.put("fieldDelimiter", delimiter);
    }
    return defaults;
  }

  @Override
  public List<String> getNames() {
    return DIALECTS.keySet().asList();
  }

  @Override
  public OptionSet getOptions() {
    return PARAMETERS;
  }

  @Override
  public OptionNode getColumns(OptionValues parameters) {
    OptionNode configured = parameters.getNode(COLUMN);
    Node schema =
        configured.isList() && !configured.getElements().isEmpty()
            ? null
            : parameters.find(PARQUET_SCHEMA);
    return schema == null ? configured : configured.withNode(schema);
  }

  @Override
  public @Nullable WriterSpec createSpec(
      String stepType, OptionValues parameters, JobContext context) {
    Map<String, String> format =
        FormatSection.read(parameters, getDialect(stepType).formatDefaults());
    FileOptions options = FileSection.read(parameters);
    List<String> partitionBy = requireNonNullElse(parameters.find(PARTITION_BY), List.of());
    String suffix = requireNonNullElse(parameters.find(SUFFIX), "");
    PathPrefix pathPrefix = readPathPrefix(stepType, parameters);
    return pathPrefix == null
        ? null
        : new FileWriterSpec(
            pathPrefix.path, pathPrefix.getFilePrefix(), suffix, format, partitionBy, options);
  }

  /** A directory and a file name prefix. The directory's pattern includes both. */
  private record PathPrefix(DirectoryTemplate path, String fileName) {
    PathPrefix {
      if (!fileName.isEmpty()
          && (!fileName.matches("[^_./\\p{Cntrl}][^/\\p{Cntrl}]*")
              || fileName.getBytes(UTF_8).length > MAX_PREFIX_BYTES)) {
        throw OptionType.createMismatchError(
            "a file name of at most 100 bytes, with no '/', that does not start with '_' or '.'",
            fileName);
      }
      // Readers are given the root, and find the directories below it by listing.
      for (Path directory : path.root().relativize(path.directory())) {
        if (directory.toString().matches("(?s)[_.].*")) {
          throw new IllegalArgumentException(
              "Readers of %s would skip the directory \"%s\", because its name starts with '_' or '.'. Rename it."
                  .formatted(path.root(), directory));
        }
      }
    }

    String getFilePrefix() {
      return fileName.isEmpty() ? "" : fileName + "__";
    }
  }

  private static Dialect getDialect(String stepType) {
    return requireNonNull(DIALECTS.get(stepType));
  }

  private static @Nullable PathPrefix readPathPrefix(String stepType, OptionValues parameters) {
    String bucket = parameters.find(BUCKET);
    String store =
        bucket != null
            ? getDialect(stepType).scheme() + "://" + bucket
            : requireNonNullElse(parameters.find(FileSection.DEFAULT_FS), "");
    Map<String, String> environment = parameters.getVariables().environment();
    if (parameters.has(OBJECT) && !parameters.has(PATH)) {
      return parameters
          .getNode(OBJECT)
          .convert(
              DirectoryTemplate.EXPECTED,
              text -> splitObjectPath(text, resolveDirectory(stepType, text, store, environment)));
    }
    PathPrefix withoutPrefix =
        parameters.require(
            PATH,
            value ->
                value.convert(
                    DirectoryTemplate.EXPECTED,
                    text ->
                        new PathPrefix(resolveDirectory(stepType, text, store, environment), "")));
    if (withoutPrefix == null) {
      return null;
    }
    DirectoryTemplate path = withoutPrefix.path;
    PathPrefix withPrefix =
        parameters
            .getNode(FILE_NAME)
            .convert(
                "a file name",
                text ->
                    new PathPrefix(
                        path.withPattern(path.pattern() + "/" + text.getTemplate()),
                        text.getText().strip()));
    return requireNonNullElse(withPrefix, withoutPrefix);
  }

  /** A job for a remote store that names none must not write to the local disk. */
  private static DirectoryTemplate resolveDirectory(
      String stepType, ResolvedText text, String store, Map<String, String> environment) {
    WallClock.requireUnambiguousHours(text.getFormattedTimes());
    DirectoryTemplate path = DirectoryTemplate.of(text, store, environment);
    if (path.store().isEmpty()
        && !Set.of("file", "txtfile").contains(stepType)
        && !(store + text.getText()).regionMatches(true, 0, "file:", 0, 5)) {
      throw new IllegalArgumentException(
          stepType.equals("hdfs")
              ? "The path names no file system. Add \"defaultFS\", such as hdfs://namenode:8020."
              : "The path names no bucket. Add \"bucket\", or write "
                  + getDialect(stepType).scheme()
                  + "://bucket/directory.");
    }
    return path;
  }

  private static PathPrefix splitObjectPath(ResolvedText text, DirectoryTemplate objectPath) {
    Path parent = objectPath.directory().getParent();
    if (text.getText().endsWith("/") || parent == null) {
      return new PathPrefix(objectPath, "");
    }
    String fileName = objectPath.directory().getFileName().toString();
    return new PathPrefix(
        objectPath.pattern().isEmpty()
            ? new DirectoryTemplate(objectPath.store(), parent, parent, "/" + fileName)
            : new DirectoryTemplate(
                objectPath.store(), parent, objectPath.root(), objectPath.pattern()),
        fileName);
  }

  private static String parseSuffix(String text) {
    if (!text.matches("[\\p{L}\\p{N}._-]{1,30}")) {
      throw OptionType.createMismatchError("an extension such as .csv", text);
    }
    return text.startsWith(".") ? text : "." + text;
  }
}
