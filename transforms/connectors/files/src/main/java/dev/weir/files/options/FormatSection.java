package dev.weir.files.options;

import static java.util.Objects.requireNonNull;

import dev.weir.core.format.FormatSettings;
import dev.weir.files.FileFormats;
import dev.weir.options.OptionDefinition;
import dev.weir.options.OptionSet;
import dev.weir.options.OptionType;
import dev.weir.options.OptionValues;
import dev.weir.options.file.FileFormatFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The file writer's format keys: {@code fileFormat}, and those of every installed format. */
final class FormatSection {
  private static final List<FileFormatFactory> FACTORIES = FileFormats.listFactories();
  static final OptionSet PARAMETERS = new OptionSet();

  private static final OptionDefinition<String> FORMAT =
      OptionDefinition.of(FormatSettings.FORMAT_KEY, createFormatType(), "The format of the files.")
          .withAliases("fileType")
          .withDefault(FileFormats.DEFAULT_NAME)
          .addTo(PARAMETERS);

  static {
    FACTORIES.stream()
        .flatMap(factory -> factory.getParameters().stream())
        .distinct()
        .forEach(PARAMETERS::add);
  }

  private FormatSection() {}

  private static OptionType<String> createFormatType() {
    Map<String, String> namesBySpelling = new LinkedHashMap<>();
    FileFormats.listNames().forEach(name -> namesBySpelling.put(name, name));
    FACTORIES.forEach(factory -> namesBySpelling.putAll(factory.getAliases()));
    return OptionType.ofEnum(
        spelling -> requireNonNull(namesBySpelling.get(spelling)),
        List.copyOf(namesBySpelling.keySet()),
        List.of("avro", "sql", "rcfile"));
  }

  /** Returns the writer's format settings, which override the {@code defaults} of its step type. */
  static Map<String, String> read(OptionValues writer, Map<String, String> defaults) {
    Map<String, String> settings = new TreeMap<>(defaults);
    String formatName =
        writer.has(FORMAT)
            ? writer.get(FORMAT)
            : defaults.getOrDefault(FORMAT.name(), FileFormats.DEFAULT_NAME);
    settings.put(FORMAT.name(), formatName);
    writer.copyTo(FileSection.COMPRESS, settings, FormatSettings.CODEC_KEY);
    settings.put("zone", writer.getVariables().zone().getId());
    FACTORIES.forEach(factory -> factory.readSettings(formatName, writer, settings));
    return settings;
  }
}
