package dev.weir.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Both ends of the sandbox's HTTP, with nothing but the JDK. */
public final class Http {
  private Http() {}

  /** On a free port of the loopback interface, and not yet started. */
  public static HttpServer newServer() throws IOException {
    // Each small reply would otherwise wait for the client to acknowledge its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    return HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  }

  /** As {@code host:port}. */
  public static String address(HttpServer server) {
    return Ports.HOST + ":" + server.getAddress().getPort();
  }

  /** The request's body, unpacked if it came as gzip. */
  public static byte[] body(HttpExchange exchange) throws IOException {
    InputStream body = exchange.getRequestBody();
    boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    return (zipped ? new GZIPInputStream(body) : body).readAllBytes();
  }

  /** Answers, and ends the exchange. */
  public static void reply(
      HttpExchange exchange, int status, Map<String, String> headers, byte[] body)
      throws IOException {
    try (exchange) {
      headers.forEach(exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  public static void reply(HttpExchange exchange, int status, String text) throws IOException {
    reply(exchange, status, Map.of(), text.getBytes(UTF_8));
  }

  static String get(URI resource) {
    try (InputStream in = resource.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
