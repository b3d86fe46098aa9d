package dev.weir.sandbox.gcs;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.sandbox.Http;
import dev.weir.sandbox.Service;
import java.io.IOException;
import java.util.concurrent.Executors;

/** Argument: the name of the one bucket. */
final class GcsMain {
  private GcsMain() {}

  public static void main(String[] args) {
    Service.serve(() -> start(args[0]));
  }

  private static String start(String bucket) throws IOException {
    HttpServer server = Http.newServer();
    String endpoint = "http://" + Http.address(server);
    JsonApi api = new JsonApi(endpoint, new Bucket(bucket));
    server.createContext("/", exchange -> answer(api, exchange));
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    return endpoint;
  }

  private static void answer(JsonApi api, HttpExchange exchange) throws IOException {
    Reply reply =
        api.answer(
            new Request(
                exchange.getRequestMethod(),
                exchange.getRequestURI(),
                exchange.getRequestHeaders(),
                Http.body(exchange)));
    Http.reply(exchange, reply.status(), reply.headers(), reply.body());
  }
}
