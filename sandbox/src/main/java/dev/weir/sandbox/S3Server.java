package dev.weir.sandbox;

import java.nio.file.Path;
import java.util.Map;

/** An S3 server on the loopback interface, with one empty bucket. */
public final class S3Server implements AutoCloseable {
  /** The environment variable that names MinIO's binary. */
  public static final String MINIO_VARIABLE = "WEIR_MINIO";

  private static final String BUCKET = "lake";
  private static final String ACCESS_ID = "sandbox-id";
  private static final String ACCESS_KEY = "sandbox-secret";

  private final Service service;

  private S3Server(String mainClass, String... args) {
    this.service = Service.start("s3", mainClass, args);
  }

  /** Starts MinIO on an empty folder if {@code WEIR_MINIO} is set, and S3Proxy otherwise. */
  public static S3Server start(Path dataDir) {
    String minio = System.getenv().getOrDefault(MINIO_VARIABLE, "");
    return minio.isEmpty()
        ? startS3Proxy()
        : new S3Server(
            "dev.weir.sandbox.s3.MinioMain",
            BUCKET,
            ACCESS_ID,
            ACCESS_KEY,
            minio,
            dataDir.toString());
  }

  /** S3Proxy keeps its objects in memory, and has room for a few hundred megabytes. */
  public static S3Server startS3Proxy() {
    return new S3Server("dev.weir.sandbox.s3.S3ProxyMain", BUCKET, ACCESS_ID, ACCESS_KEY);
  }

  /** Such as {@code http://127.0.0.1:9000}. */
  public String endpoint() {
    return service.address();
  }

  public String bucket() {
    return BUCKET;
  }

  /** What a store needs to use this server. */
  public Map<String, String> settings() {
    return Map.of("endpoint", endpoint(), "accessId", ACCESS_ID, "accessKey", ACCESS_KEY);
  }

  @Override
  public void close() {
    service.close();
  }
}
