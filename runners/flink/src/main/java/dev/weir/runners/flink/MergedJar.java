package dev.weir.runners.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * A temporary jar with the entries of a job's jars. A JobManager stores jars one at a time, and
 * each costs it about 0.1 s whatever its size.
 */
final class MergedJar implements AutoCloseable {
  private static final String SERVICES_DIRECTORY = "META-INF/services/";
  private static final Pattern SIGNATURE_FILE = Pattern.compile("META-INF/[^/]+\\.SF");
  private static final String MANIFEST = "Manifest-Version: 1.0\nMulti-Release: true\n";

  private final Path file;
  private final List<File> jarsToUpload = new ArrayList<>();
  private final Set<String> entryNames = new HashSet<>(Set.of(JarFile.MANIFEST_NAME));
  private final Map<String, ByteArrayOutputStream> serviceFiles = new LinkedHashMap<>();

  private MergedJar(Path file) {
    this.file = file;
    jarsToUpload.add(file.toFile());
  }

  /** Of entries with one name the first is kept, as by a class loader. Service files are joined. */
  static MergedJar create(List<File> jars) throws IOException {
    MergedJar merged = new MergedJar(Files.createTempFile("weir-job", ".jar"));
    merged.file.toFile().deleteOnExit();
    try (ZipArchiveOutputStream out =
        new ZipArchiveOutputStream(
            new BufferedOutputStream(Files.newOutputStream(merged.file), 1 << 16))) {
      writeEntry(out, JarFile.MANIFEST_NAME, MANIFEST.getBytes(UTF_8));
      for (File jar : jars) {
        merged.addJar(jar, out);
      }
      for (Map.Entry<String, ByteArrayOutputStream> service : merged.serviceFiles.entrySet()) {
        writeEntry(out, service.getKey(), service.getValue().toByteArray());
      }
    }
    return merged;
  }

  /** Returns the merged jar, and then the signed ones, whose signatures cannot be merged. */
  List<File> getJarsToUpload() {
    return jarsToUpload;
  }

  private void addJar(File jar, ZipArchiveOutputStream out) throws IOException {
    try (ZipFile in = ZipFile.builder().setFile(jar).setIgnoreLocalFileHeader(true).get()) {
      List<ZipArchiveEntry> entries = Collections.list(in.getEntriesInPhysicalOrder());
      if (entries.stream().anyMatch(entry -> SIGNATURE_FILE.matcher(entry.getName()).matches())) {
        jarsToUpload.add(jar);
        return;
      }
      for (ZipArchiveEntry entry : entries) {
        if (entry.getName().startsWith(SERVICES_DIRECTORY) && !entry.isDirectory()) {
          ByteArrayOutputStream providers =
              serviceFiles.computeIfAbsent(entry.getName(), _ -> new ByteArrayOutputStream());
          try (InputStream lines = in.getInputStream(entry)) {
            lines.transferTo(providers);
          }
          providers.write('\n');
        } else if (entryNames.add(entry.getName())) {
          out.addRawArchiveEntry(entry, in.getRawInputStream(entry));
        }
      }
    }
  }

  private static void writeEntry(ZipArchiveOutputStream out, String name, byte[] content)
      throws IOException {
    out.putArchiveEntry(new ZipArchiveEntry(name));
    out.write(content);
    out.closeArchiveEntry();
  }

  /** Does not throw, because the job is already running. */
  @Override
  public void close() {
    file.toFile().delete();
  }
}
