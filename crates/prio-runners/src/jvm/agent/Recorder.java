package java.prio;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells which piece of work used what. At each start and end, all that was used since goes to every
 * piece that is open, so threads and parallel tests only ever gain dependencies.
 */
final class Recorder {
  private static final Object LOCK = new Object();
  private static final Map<String, Integer> IDS = new ConcurrentHashMap<>();
  private static final List<String> USES = new ArrayList<>();
  private static final ByteBuffer SEEN = ByteBuffer.wrap(Probe.SEEN);
  private static final List<Work> OPEN = new ArrayList<>();
  private static final List<Work> UNWRITTEN = new ArrayList<>();
  private static final BitSet NAMED = new BitSet();
  private static final BitSet TAKEN_BACK = new BitSet();

  /** What was used outside all work, and is not yet known to be for the next test. */
  private static final BitSet LATELY_OUTSIDE = new BitSet();

  private static final Work OUTSIDE = new Work("outside", "");
  private static final Work BY_LIBRARIES = new Work("libraries", "");

  /** The use that stands for whatever a failed hook has missed. */
  static final int FAULT = id("unseen", "did something that prio's tracer could not follow");

  /** Null while nothing is traced. */
  private static Log log;

  /** A test class, an initializer, or the loading of a context of Spring's. */
  static final class Work {
    private final String kind;
    private final String name;
    private final BitSet uses = new BitSet();

    private Work(String kind, String name) {
      this.kind = kind;
      this.name = name;
    }
  }

  private Recorder() {}

  static void start(Log traces) {
    log = traces;
  }

  /** The number of a use. Once there are too many, all get that of the fault. */
  static int id(String kind, String what) {
    String use = kind + " " + what;
    Integer id = IDS.get(use);
    if (id != null) {
      return id;
    }
    synchronized (LOCK) {
      if (USES.size() == Probe.SEEN.length) {
        return FAULT;
      }
      if (IDS.putIfAbsent(use, USES.size()) == null) {
        USES.add(use);
      }
      return IDS.get(use);
    }
  }

  static void use(String kind, String what) {
    Probe.SEEN[id(kind, what)] = 1;
  }

  /** Leaves a use out of all work that is still to be written. */
  static void takeBack(String kind, String what) {
    Integer id = log == null ? null : IDS.get(kind + " " + what);
    if (id != null) {
      synchronized (LOCK) {
        TAKEN_BACK.set(id);
      }
    }
  }

  /** Notes that a library has made this use, and may keep its result for every test. */
  static void byLibrary(int id) {
    synchronized (LOCK) {
      BY_LIBRARIES.uses.set(id);
    }
  }

  static boolean isByLibrary(int id) {
    synchronized (LOCK) {
      return BY_LIBRARIES.uses.get(id);
    }
  }

  static void unseenByAll(String what) {
    synchronized (LOCK) {
      OUTSIDE.uses.set(id("unseen", what));
    }
  }

  static Work open(String kind, String name) {
    Work work = new Work(kind, name);
    if (log != null) {
      synchronized (LOCK) {
        harvest();
        OPEN.add(work);
      }
    }
    return work;
  }

  /** Gives what ran outside all work of late to {@code owner}, or with null to every test. */
  static void settle(Work owner) {
    if (log != null) {
      synchronized (LOCK) {
        harvest();
        (owner == null ? OUTSIDE : owner).uses.or(LATELY_OUTSIDE);
        LATELY_OUTSIDE.clear();
      }
    }
  }

  static void close(Work work) {
    if (log != null) {
      synchronized (LOCK) {
        harvest();
        OPEN.remove(work);
        UNWRITTEN.add(work);
      }
    }
  }

  /** Writes the work that has ended. It is called between tests. */
  static void flush() {
    if (log == null) {
      return;
    }
    synchronized (LOCK) {
      StringBuilder lines = new StringBuilder();
      for (Work work : UNWRITTEN) {
        addLines(work, lines);
      }
      UNWRITTEN.clear();
      log.write(lines.toString());
    }
  }

  /** What ran outside all work comes last, and so shows that the file is whole. */
  static void finish() {
    synchronized (LOCK) {
      settle(null);
      UNWRITTEN.addAll(OPEN);
      UNWRITTEN.add(BY_LIBRARIES);
      UNWRITTEN.add(OUTSIDE);
      flush();
    }
  }

  private static void harvest() {
    BitSet used = new BitSet();
    int count = USES.size();
    for (int word = 0; word < count; word += Long.BYTES) {
      if (SEEN.getLong(word) == 0) {
        continue;
      }
      for (int id = word; id < word + Long.BYTES; id++) {
        if (Probe.SEEN[id] != 0) {
          Probe.SEEN[id] = 0;
          used.set(id);
        }
      }
    }
    for (Work work : OPEN) {
      work.uses.or(used);
    }
    if (OPEN.isEmpty()) {
      LATELY_OUTSIDE.or(used);
    }
  }

  private static void addLines(Work work, StringBuilder lines) {
    work.uses.andNot(TAKEN_BACK);
    StringBuilder numbers = new StringBuilder();
    for (int id = work.uses.nextSetBit(0); id >= 0; id = work.uses.nextSetBit(id + 1)) {
      numbers.append(numbers.length() == 0 ? "" : ",").append(id);
      if (!NAMED.get(id)) {
        NAMED.set(id);
        String use = USES.get(id);
        int space = use.indexOf(' ');
        lines.append("{\"use\":[").append(id).append(",{\"").append(use, 0, space).append("\":");
        lines.append(Json.of(use.substring(space + 1))).append("}]}\n");
      }
    }
    lines.append("{\"work\":[\"").append(work.kind).append("\",").append(Json.of(work.name));
    lines.append(",[").append(numbers).append("]]}\n");
  }
}
