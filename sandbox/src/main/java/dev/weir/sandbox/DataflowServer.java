package dev.weir.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A stand-in for Dataflow's API on the loopback interface. It keeps the jobs that it is sent, runs
 * none of them, and reports each as failed.
 */
public final class DataflowServer implements AutoCloseable {
  private static final String JOBS = "/v1b3/projects/[^/]+/locations/[^/]+/jobs";
  private static final String FAILED_JOB =
      "{\"id\":\"job-1\",\"currentState\":\"JOB_STATE_FAILED\"}";

  private final HttpServer server;
  private final String error;
  private final List<String> jobs = new CopyOnWriteArrayList<>();
  private final List<String> strays = new CopyOnWriteArrayList<>();

  private DataflowServer(HttpServer server, String error) {
    this.server = server;
    this.error = error;
  }

  /**
   * Returns once it is ready.
   *
   * @param error what the jobs fail with, as a JSON string
   */
  public static DataflowServer failingWith(String error) {
    try {
      HttpServer http = Http.newServer();
      DataflowServer dataflow = new DataflowServer(http, error);
      http.createContext("/", dataflow::answer);
      http.start();
      return dataflow;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** As JSON. */
  public List<String> jobs() {
    return List.copyOf(jobs);
  }

  /** The requests that were not about a job. */
  public List<String> strays() {
    return List.copyOf(strays);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.matches(JOBS)) {
      jobs.add(new String(Http.body(exchange), UTF_8));
      Http.reply(exchange, 200, FAILED_JOB);
    } else if (path.matches(JOBS + "/[^/]+")) {
      Http.reply(exchange, 200, FAILED_JOB);
    } else if (path.matches(JOBS + "/[^/]+/messages")) {
      String messages =
          """
          {"jobMessages": [{"time": "2025-01-01T00:00:00Z",
            "messageImportance": "JOB_MESSAGE_ERROR", "messageText": %s}]}
          """
              .formatted(error);
      Http.reply(exchange, 200, messages);
    } else {
      strays.add(exchange.getRequestURI().toString());
      Http.reply(exchange, 404, "");
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
