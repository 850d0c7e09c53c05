// Logs each place once. A call of it is put at the start of each method of a copy.
package tracing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.*;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

public class Trace {
  private static final Path LOG = Path.of(System.getenv("TRACE_LOG"));
  private static final Set<String> seen = ConcurrentHashMap.newKeySet();

  public static void run(String place) {
    if (seen.contains(place) || !seen.add(place)) return;
    try {
      Files.writeString(LOG, place + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
