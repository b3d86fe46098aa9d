package dev.weir.maxcompute;

import com.aliyun.odps.Odps;
import com.aliyun.odps.rest.RestClient;
import com.aliyun.odps.tunnel.Configuration;
import com.aliyun.odps.tunnel.TableTunnel;
import com.aliyun.odps.tunnel.TableTunnel.DownloadSession;
import com.aliyun.odps.tunnel.TableTunnel.UploadSession;
import com.aliyun.odps.tunnel.TableTunnel.UploadStatus;
import com.aliyun.odps.tunnel.TunnelException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Opens the Tunnel sessions of one table, and applies the service's rate limits. */
final class TunnelClient {
  private static final int HTTP_CHUNK_BYTES = 64 << 10;
  private static final int DOWNLOADS_PER_PERIOD = 200;

  /** A table allows 75 commits in 15 seconds, which is a twentieth of the other limits' period. */
  private static final int COMMITS_PER_INTERVAL = 75;

  private static final int COMMIT_INTERVALS_PER_PERIOD = 20;

  private final RequestExecutor executor;
  private final TableName name;
  private final TableTunnel tunnel;
  private final Duration responseTimeout;
  private final RequestRateLimiter uploadLimiter;
  private final RequestRateLimiter blockLimiter;
  private final RequestRateLimiter downloadLimiter;
  private final RequestRateLimiter commitLimiter;

  TunnelClient(MaxCompute service, TableName name) {
    this.executor = new RequestExecutor(service);
    this.name = name;
    this.responseTimeout = service.retryOptions().responseTimeout();
    Duration period = service.retryOptions().period();
    int requestsPerPeriod = service.retryOptions().requestsPerPeriod();
    this.uploadLimiter = RequestRateLimiter.of(service, name, "uploads", requestsPerPeriod, period);
    this.blockLimiter = RequestRateLimiter.of(service, name, "blocks", requestsPerPeriod, period);
    this.downloadLimiter =
        RequestRateLimiter.of(service, name, "downloads", DOWNLOADS_PER_PERIOD, period);
    this.commitLimiter =
        RequestRateLimiter.of(
            service,
            name,
            "commits",
            COMMITS_PER_INTERVAL,
            period.dividedBy(COMMIT_INTERVALS_PER_PERIOD));
    Odps odps = executor.createClient(name);
    if (!service.tunnelEndpoint().isEmpty()) {
      odps.setTunnelEndpoint(service.tunnelEndpoint());
    }
    this.tunnel = new TableTunnel(odps, new SessionConfiguration(odps));
  }

  UploadSession startUpload(String partition, boolean overwrite) throws IOException {
    uploadLimiter.acquire();
    return call(
        "starting an upload to",
        partition,
        () ->
            partition.isEmpty()
                ? tunnel.createUploadSession(name.project(), name.table(), overwrite)
                : tunnel.createUploadSession(
                    name.project(), name.table(), PartitionPaths.toSpec(partition), overwrite));
  }

  void awaitNextBlock() throws IOException {
    blockLimiter.acquire();
  }

  void awaitNextCommit() throws IOException {
    commitLimiter.acquire();
  }

  /** Returns empty if the session does not exist or has expired. */
  Optional<UploadSession> findUpload(String partition, String id) throws IOException {
    try {
      return Optional.of(
          call(
              "getting the status of the upload to",
              partition,
              () ->
                  partition.isEmpty()
                      ? tunnel.getUploadSession(name.project(), name.table(), id)
                      : tunnel.getUploadSession(
                          name.project(), name.table(), PartitionPaths.toSpec(partition), id)));
    } catch (RequestRejectedException e) {
      if (isExpired(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  UploadStatus getStatus(String partition, UploadSession session) throws IOException {
    try {
      return call("getting the status of the upload to", partition, session::getStatus);
    } catch (RequestRejectedException e) {
      if (isExpired(e)) {
        return UploadStatus.EXPIRED;
      }
      throw e;
    }
  }

  /** Tunnel answers a status request for an expired session with StatusConflict. */
  private static boolean isExpired(RequestRejectedException statusFailure) {
    return statusFailure.isStatusConflict() || statusFailure.isNotFound();
  }

  void awaitDownloadCapacity(int sessionCount) throws IOException {
    downloadLimiter.awaitCapacity(sessionCount);
  }

  DownloadSession startDownload(String partition) throws IOException {
    downloadLimiter.acquire();
    return call(
        "starting a download of",
        partition,
        () -> {
          TableTunnel.DownloadSessionBuilder download =
              tunnel
                  .buildDownloadSession(name.project(), name.table())
                  .setSchemaName(name.schema());
          return (partition.isEmpty()
                  ? download
                  : download.setPartitionSpec(PartitionPaths.toSpec(partition)))
              .build();
        });
  }

  <T> T call(String action, String partition, Callable<T> request) throws IOException {
    return call(action, partition, Duration.ZERO, request);
  }

  <T> T call(String action, String partition, Duration extraTimeout, Callable<T> request)
      throws IOException {
    return executor.call(
        action + " " + getQualifiedPath(partition), responseTimeout.plus(extraTimeout), request);
  }

  String getQualifiedPath(String partition) {
    return PartitionPaths.join(name.toString(), partition);
  }

  /** The SDK creates a new client for each session, with none of the first one's settings. */
  private final class SessionConfiguration extends Configuration {
    SessionConfiguration(Odps odps) {
      super(odps);
      setQuotaName(executor.service().quota());
    }

    @Override
    public RestClient newRestClient(String project) throws TunnelException {
      RestClient client = super.newRestClient(project);
      executor.configureRestClient(client);
      client.setChunkSize(HTTP_CHUNK_BYTES);
      return client;
    }

    /** The SDK retries status 429 without limit. Only an exception from its logger stops that. */
    @Override
    public RestClient.RetryLogger getRetryLogger() {
      return new RestClient.RetryLogger() {
        @Override
        public void onRetryLog(Throwable failure, long attempt, long delay) {
          throw new IllegalStateException(failure.getMessage(), failure);
        }
      };
    }
  }
}
