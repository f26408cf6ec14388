package java.prio;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Logs each stretch in which a listed class runs. prio adds up those of one class. */
final class Results {
  private static final List<Stretch> OPEN = new ArrayList<>();

  private static volatile Log log;
  private static volatile Set<String> listed = Collections.emptySet();

  /** The framework's object that runs the suite. Tests that a test runs come from another. */
  private static Object driver;

  private static int claims;

  /** A hook on a framework, whose fault costs results. */
  abstract static class FrameworkHook extends Hook {
    FrameworkHook(Kind kind, String place, int... arguments) {
      super(kind, place, arguments);
    }

    @Override
    void failed(Throwable fault) {
      Recorder.unseenByAll("ran under a framework that prio's agent could not follow");
      if (log != null) {
        log.fault(fault, "so results may be missing");
      }
    }
  }

  static final class Stretch {
    final String test;
    final Recorder.Work work;
    private final long started = System.nanoTime();
    private volatile boolean hasRun;
    private boolean hasFailed;

    private Stretch(String test) {
      this.test = test;
      work = Recorder.open("test", test);
    }

    void passed() {
      hasRun = true;
    }

    /** It is logged at once, since a tool that stops on the first failure kills the process. */
    synchronized void failed() {
      if (!hasFailed) {
        hasFailed = true;
        logFinished("failed", 0);
      }
    }

    void finish() {
      Recorder.close(work);
      logFinished(hasRun ? "passed" : "skipped", (System.nanoTime() - started) / 1e9);
      synchronized (Results.class) {
        OPEN.remove(this);
      }
      Recorder.flush();
    }

    private void logFinished(String ending, double seconds) {
      log.event("finished", Arrays.asList(test, ending, seconds, System.currentTimeMillis()));
    }
  }

  private Results() {}

  static void addHooks() {
    Platform.addHooks();
    Junit4.addHooks();
    TestNg.addHooks();
  }

  static void logTo(Log events, Set<String> tests) {
    log = events;
    listed = tests;
  }

  /** The listed test that a class belongs to, or null. Nested classes go with their outer one. */
  static String testOf(Object className) {
    if (className == null) {
      return null;
    }
    String name = (String) className;
    int dollar = name.indexOf('$', name.lastIndexOf('.') + 2);
    String outer = dollar < 0 ? name : name.substring(0, dollar);
    return listed.contains(outer) ? outer : null;
  }

  static Stretch start(String test) {
    log.event("started", test);
    Stretch stretch = new Stretch(test);
    synchronized (Results.class) {
      OPEN.add(stretch);
    }
    return stretch;
  }

  /** An open stretch of the test that a class belongs to, or null. */
  static synchronized Stretch openFor(Object className) {
    String test = testOf(className);
    for (Stretch stretch : OPEN) {
      if (stretch.test.equals(test)) {
        return stretch;
      }
    }
    return null;
  }

  static synchronized boolean isIdle() {
    return OPEN.isEmpty();
  }

  /** Makes {@code candidate} the driver, unless another is. Each success needs a release. */
  static synchronized boolean claim(Object candidate) {
    if (claims > 0 && driver != candidate) {
      return false;
    }
    driver = candidate;
    claims++;
    return true;
  }

  static synchronized void release() {
    claims--;
  }

  static synchronized boolean drives(Object candidate) {
    return claims > 0 && driver == candidate;
  }
}
