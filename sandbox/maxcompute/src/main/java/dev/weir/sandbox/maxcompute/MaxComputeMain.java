package dev.weir.sandbox.maxcompute;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.sandbox.Http;
import dev.weir.sandbox.Service;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.Executors;

/** Arguments: the project, an access id and its key. It starts with the example job's table. */
final class MaxComputeMain {
  private static final String EXAMPLE_COLUMNS =
      "key string, value string, partition1 string, timestamp1 string, offset string, t123 string, event_id string, tag string";

  private final Project project;
  private final Signature signature;
  private final String host;

  private MaxComputeMain(Project project, Signature signature, String host) {
    this.project = project;
    this.signature = signature;
    this.host = host;
  }

  public static void main(String[] args) {
    Service.serve(() -> start(new Project(args[0]), new Signature(args[1], args[2])));
  }

  private static String start(Project project, Signature signature) throws IOException {
    HttpServer server = Http.newServer();
    String host = Http.address(server);
    project.create("events", new Table(EXAMPLE_COLUMNS, ""));
    server.createContext("/", new MaxComputeMain(project, signature, host)::serve);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    return "http://" + host + "/api";
  }

  /** An exception that escapes closes the connection with no answer. */
  private void serve(HttpExchange exchange) throws IOException {
    Request request = Request.of(exchange);
    Reply reply;
    try {
      reply = answer(request);
    } catch (ApiError e) {
      reply = request.api().equals("api") ? e.asXml() : e.asJson();
    }
    exchange.getResponseHeaders().add("x-odps-request-id", UUID.randomUUID().toString());
    Http.reply(exchange, reply.status(), reply.headers(), reply.body());
  }

  private Reply answer(Request request) throws IOException {
    if (request.api().equals("sandbox")) {
      return new SandboxApi(project).answer(request);
    }
    signature.check(request);
    return request.api().equals("tunnel")
        ? new TunnelApi(project).answer(request)
        : new ControlApi(project, host + "/tunnel").answer(request);
  }
}
