package dev.weir.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Finds addresses on the loopback interface for a server that is about to start. */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  private Ports() {}

  /** A {@code host:port} at which nothing listens. */
  public static String freeAddress() {
    return addresses(0).get(0);
  }

  /** Waits for up to a minute until a server accepts connections at this loopback address. */
  public static void waitUntilListening(String address) throws IOException {
    Instant deadline = Instant.now().plusSeconds(60);
    while (true) {
      try (var _ =
          new Socket(InetAddress.getLoopbackAddress(), URI.create("//" + address).getPort())) {
        return;
      } catch (ConnectException e) {
        if (Instant.now().isAfter(deadline)) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  /** A {@code host:port} for each wanted port, where 0 stands for any free one. */
  static List<String> addresses(int... wanted) {
    return find(wanted).stream().map(port -> HOST + ":" + port).toList();
  }

  /** The same, as bare ports. */
  static List<Integer> find(int... wanted) {
    return findFrom(wanted, 0);
  }

  private static List<Integer> findFrom(int[] wanted, int index) {
    if (index == wanted.length) {
      return new ArrayList<>();
    }
    // All the sockets are held together, so that the ports differ.
    try (ServerSocket held = new ServerSocket(wanted[index], 1, InetAddress.getLoopbackAddress())) {
      List<Integer> ports = findFrom(wanted, index + 1);
      ports.add(0, held.getLocalPort());
      return ports;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot listen on " + HOST + ":" + wanted[index], e);
    }
  }
}
