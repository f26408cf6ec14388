package java.prio;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** A file that one process appends lines to. It stays open, since a test may forbid opening one. */
final class Log {
  private final File file;
  private final OutputStream out;
  private boolean hasLostLines;

  Log(File folder, String extension) throws IOException {
    File free;
    // A name from `createTempFile` would have every fork seed a secure generator.
    do {
      free = new File(folder, System.nanoTime() + extension);
    } while (!free.createNewFile());
    file = free;
    out = new FileOutputStream(file);
  }

  void event(String kind, Object details) {
    write(Json.line(kind, details));
  }

  /** A fault's own text may hold a secret, so only its kind and place are told. */
  void fault(Throwable fault, String result) {
    Throwable cause = fault.getCause() == null ? fault : fault.getCause();
    StackTraceElement[] frames = cause.getStackTrace();
    String place = frames.length == 0 ? "" : " at " + frames[0];
    event("warning", "prio's agent failed (" + cause.getClass().getName() + place + "), " + result);
  }

  synchronized void write(String lines) {
    if (hasLostLines) {
      return;
    }
    try {
      out.write(lines.getBytes(StandardCharsets.US_ASCII));
    } catch (IOException fullDisk) {
      hasLostLines = true;
      file.setReadOnly();
    }
  }
}
