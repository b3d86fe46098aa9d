package dev.weir.sandbox.s3;

import dev.weir.sandbox.Service;
import java.net.URI;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;

/** Arguments: a bucket, an access id and its key. */
final class S3ProxyMain {
  private S3ProxyMain() {}

  public static void main(String[] args) {
    Service.serve(() -> start(args[0], args[1], args[2]));
  }

  private static String start(String bucket, String accessId, String accessKey) throws Exception {
    BlobStore memory = new TransientNio2BlobStore();
    memory.createContainer(bucket);
    S3Proxy proxy =
        S3Proxy.builder()
            .blobStore(memory)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, accessId, accessKey)
            .ignoreUnknownHeaders(true)
            .build();
    proxy.start();
    return "http://127.0.0.1:" + proxy.getPort();
  }
}
