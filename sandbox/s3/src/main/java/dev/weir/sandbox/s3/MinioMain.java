package dev.weir.sandbox.s3;

import dev.weir.sandbox.Ports;
import dev.weir.sandbox.Service;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;

/**
 * Runs MinIO, which by itself would outlive a killed test. Arguments: a bucket, an access id, its
 * key, the binary and an empty folder.
 */
final class MinioMain {
  private MinioMain() {}

  public static void main(String[] args) {
    Service.serve(() -> start(args[0], args[1], args[2], args[3], Path.of(args[4])));
  }

  private static String start(
      String bucket, String accessId, String accessKey, String binary, Path folder)
      throws IOException, InterruptedException {
    Path data = folder.resolve("data");
    Path log = folder.resolve("minio.log");
    // MinIO takes each folder in its drive for a bucket.
    Files.createDirectories(data.resolve(bucket));
    String address = Ports.freeAddress();
    ProcessBuilder command =
        new ProcessBuilder(
            binary,
            "server",
            "--address",
            address,
            "--certs-dir",
            folder.resolve("certs").toString(),
            data.toString());
    command
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER", accessId,
                "MINIO_ROOT_PASSWORD", accessKey,
                "MINIO_UPDATE", "off",
                "MINIO_BROWSER", "off",
                "MINIO_CALLHOME_ENABLE", "off"));
    Process minio = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Instant deadline = Instant.now().plusSeconds(60);
    while (!isReady("http://" + address)) {
      if (!minio.isAlive() || Instant.now().isAfter(deadline)) {
        throw new IOException("MinIO did not start:\n" + Files.readString(log));
      }
      Thread.sleep(50);
    }
    return "http://" + address;
  }

  private static boolean isReady(String endpoint) {
    try {
      HttpURLConnection health =
          (HttpURLConnection)
              URI.create(endpoint + "/minio/health/cluster").toURL().openConnection();
      health.setReadTimeout(5000);
      return health.getResponseCode() == HttpURLConnection.HTTP_OK;
    } catch (IOException notListeningYet) {
      return false;
    }
  }
}
