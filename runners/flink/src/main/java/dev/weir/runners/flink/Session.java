package dev.weir.runners.flink;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.weir.core.error.ErrorCode;
import dev.weir.core.error.RetriableException;
import dev.weir.core.error.WeirException;
import dev.weir.runners.WorkerFailures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.ClusterRetrieveException;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.client.deployment.executors.RemoteExecutor;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.messages.webmonitor.ClusterOverview;
import org.apache.flink.runtime.rest.messages.ClusterOverviewHeaders;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.EnvironmentInfo;
import org.apache.flink.runtime.rest.messages.JobManagerEnvironmentHeaders;
import org.apache.flink.runtime.rest.util.RestMapperUtils;
import org.jspecify.annotations.Nullable;

/** The client configuration of a session cluster: its address and Flink's options. */
record Session(Configuration configuration) {
  private static final int DEFAULT_PORT = 8081;

  /** Flink reports a JVM as {@code name - vendor - specification/build}; Java 8 is {@code 1.8}. */
  private static final Pattern JAVA_VERSION = Pattern.compile(" - (?:1\\.)?(\\d+)/");

  static Session ofAddress(String master, @Nullable String configDirectory) {
    // Beam also accepts the URL of the web interface.
    HostAndPort address =
        HostAndPort.fromString(master.replaceAll("^https?://|/$", ""))
            .withDefaultPort(DEFAULT_PORT);
    Configuration configuration =
        configDirectory == null
            ? new Configuration()
            : GlobalConfiguration.loadConfiguration(configDirectory);
    return new Session(
        configuration
            .set(DeploymentOptions.TARGET, RemoteExecutor.NAME)
            .set(RestOptions.ADDRESS, address.getHost())
            .set(RestOptions.PORT, address.getPort()));
  }

  /**
   * Returns the session that {@code flink run} targets, or empty if it did not start this program.
   */
  static Optional<Session> ofCommandLine() {
    return SubmittingEnvironment.COMMAND_LINE_CONFIGURATION.map(Session::new);
  }

  /**
   * Returns the free slot count, or the total if none is free. Times out in seconds, because the
   * address may be wrong.
   */
  int countSlots() {
    Configuration failFastConfiguration =
        new Configuration(configuration)
            .set(RestOptions.RETRY_MAX_ATTEMPTS, 1)
            .set(RestOptions.RETRY_DELAY, Duration.ofMillis(200));
    try (RestClusterClient<?> client = connect(failFastConfiguration)) {
      checkJavaVersion(client);
      ClusterOverview overview =
          awaitResponse(
              client.sendRequest(
                  ClusterOverviewHeaders.getInstance(),
                  EmptyMessageParameters.getInstance(),
                  EmptyRequestBody.getInstance()));
      int freeSlotCount = overview.getNumSlotsAvailable();
      return freeSlotCount > 0 ? freeSlotCount : overview.getNumSlotsTotal();
    }
  }

  private void checkJavaVersion(RestClusterClient<?> client) {
    EnvironmentInfo environment =
        awaitResponse(
            client.sendRequest(
                JobManagerEnvironmentHeaders.getInstance(),
                EmptyMessageParameters.getInstance(),
                EmptyRequestBody.getInstance()));
    // EnvironmentInfo has no getters.
    String jvm =
        RestMapperUtils.getStrictObjectMapper()
            .valueToTree(environment)
            .at("/jvm/version")
            .asText();
    Matcher version = JAVA_VERSION.matcher(jvm);
    if (version.find() && Integer.parseInt(version.group(1)) < WorkerFailures.MIN_JAVA_VERSION) {
      throw new WeirException(
          ErrorCode.RUNNER_FAILED,
          "%s runs on Java %s, and Weir needs Java %d or later. Set env.java.home in Flink's configuration, and restart the cluster."
              .formatted(this, version.group(1), WorkerFailures.MIN_JAVA_VERSION));
    }
  }

  RestClusterClient<?> connect() {
    return connect(configuration);
  }

  private RestClusterClient<?> connect(Configuration clientConfiguration) {
    ClusterClientFactory<Object> factory =
        new DefaultClusterClientServiceLoader().getClusterClientFactory(clientConfiguration);
    try (ClusterDescriptor<Object> cluster = factory.createClusterDescriptor(clientConfiguration)) {
      return (RestClusterClient<?>)
          cluster.retrieve(factory.getClusterId(clientConfiguration)).getClusterClient();
    } catch (ClusterRetrieveException e) {
      throw convertException("reach", e);
    }
  }

  <T> T awaitResponse(Future<T> response) {
    try {
      return response.get();
    } catch (ExecutionException e) {
      throw convertException("reach", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw convertException("wait for", e);
    }
  }

  WeirException convertException(String action, Exception cause) {
    String reason = String.valueOf(Throwables.getRootCause(cause).getMessage());
    return new RetriableException(
        ErrorCode.SERVICE_UNAVAILABLE,
        "Cannot %s %s: %s".formatted(action, this, reason.lines().findFirst().orElse("")),
        cause);
  }

  @Override
  public String toString() {
    return "Flink at "
        + configuration.get(RestOptions.ADDRESS)
        + ":"
        + configuration.get(RestOptions.PORT);
  }
}
