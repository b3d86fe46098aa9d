package dev.weir.files.options;

import dev.weir.options.DirectoryTemplate;
import dev.weir.options.SinkBinding;
import dev.weir.options.SinkContext;
import dev.weir.options.WriterSpec;
import java.util.List;
import java.util.Map;

/**
 * The configuration of a file writer.
 *
 * @param prefix the file name prefix; empty for none
 * @param suffix the file name extension; empty for the format's default
 * @param format the keys that describe the format, with the step's defaults filled in
 */
public record FileWriterSpec(
    DirectoryTemplate path,
    String prefix,
    String suffix,
    Map<String, String> format,
    List<String> partitionBy,
    FileOptions options)
    implements WriterSpec {

  @Override
  public Object getTargetKey() {
    return List.of(path.store(), path.directory(), prefix);
  }

  @Override
  public Map<String, String> getStoreSettings() {
    return options.storeSettings();
  }

  @Override
  public SinkBinding bind(SinkContext context) {
    return FileSinkBinder.bind(this, context);
  }

  @Override
  public String toString() {
    return "FileWriterSpec[" + options + "]";
  }
}
