package dev.weir.runners.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergedJarTest {
  private static final String SERVICE = "META-INF/services/a.Service";

  @TempDir Path directory;

  @Test
  void resolvesEntriesAsTheClassPathWould() throws IOException {
    List<File> jars =
        List.of(
            writeJar(Map.of("a/A.class", "first", SERVICE, "a.First")),
            writeJar(
                Map.of(
                    "a/A.class",
                    "second",
                    SERVICE,
                    "a.Second",
                    JarFile.MANIFEST_NAME,
                    "Multi-Release: true\n",
                    "a/B.class",
                    "base",
                    "META-INF/versions/21/a/B.class",
                    "versioned")));

    try (MergedJar merged = MergedJar.create(jars);
        JarFile jar =
            new JarFile(
                merged.getJarsToUpload().getFirst(), true, ZipFile.OPEN_READ, Runtime.version())) {
      assertThat(readEntry(jar, "a/A.class"), is("first"));
      assertThat(readEntry(jar, "a/B.class"), is("versioned"));
      assertThat(readEntry(jar, SERVICE), is("a.First\na.Second\n"));
    }
  }

  @Test
  void signedJarStaysSeparateAndOnlyTheMergedOneIsDeleted() throws IOException {
    File signed = writeJar(Map.of("META-INF/VENDOR.SF", "", "a/A.class", ""));
    List<File> uploaded;

    try (MergedJar merged = MergedJar.create(List.of(signed, writeJar(Map.of("b", ""))))) {
      uploaded = merged.getJarsToUpload();
      try (JarFile jar = new JarFile(uploaded.getFirst())) {
        assertThat(
            jar.stream().map(ZipEntry::getName).toList(), contains(JarFile.MANIFEST_NAME, "b"));
      }
    }

    assertThat(uploaded.stream().filter(File::exists).toList(), contains(signed));
  }

  private File writeJar(Map<String, String> entries) throws IOException {
    Path file = Files.createTempFile(directory, "library", ".jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue().getBytes(UTF_8));
      }
    }
    return file.toFile();
  }

  private static String readEntry(JarFile jar, String name) throws IOException {
    return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
  }
}
