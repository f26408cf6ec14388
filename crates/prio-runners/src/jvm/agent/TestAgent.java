package java.prio;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The agent in a JVM that runs tests. It logs their results, and traces them on request. */
public final class TestAgent {
  private TestAgent() {}

  /** Starts the agent for the suite that has this folder. */
  public static void premain(String suite, Instrumentation jvm) {
    Log events = null;
    try {
      File folder = new File(suite);
      events = new Log(folder, ".jsonl");
      start(folder, events, jvm);
    } catch (Throwable fault) {
      if (events != null) {
        events.fault(fault, "so results or traces are missing");
      }
    }
  }

  /** The lines of one of the lists that prio has written for the suite. */
  static Set<String> listIn(File folder, String name) throws IOException {
    return new HashSet<>(Files.readAllLines(new File(folder, name + ".txt").toPath()));
  }

  private static void start(File folder, Log events, Instrumentation jvm) throws Exception {
    Results.logTo(events, listIn(folder, "tests"));
    Results.addHooks();
    Probe.warmUp();
    Set<String> traced = listIn(folder, "traced");
    if (traced.isEmpty()) {
      jvm.addTransformer(new Transformer(traced), true);
      return;
    }
    Classes.addHooks();
    FileUses.addHooks(listIn(folder, "root").iterator().next(), listIn(folder, "class-path"));
    Surroundings.addHooks();
    Recorder.start(new Log(folder, ".hits"));
    // Otherwise these would load within a hook on loading.
    Caller.find(true);
    Results.isIdle();
    // One that can retransform comes after those that cannot, so JaCoCo sees a class as compiled.
    jvm.addTransformer(new Transformer(traced), true);
    hookTheJdk(jvm);
    Runtime.getRuntime().addShutdownHook(new Finisher());
  }

  private static void hookTheJdk(Instrumentation jvm) throws Exception {
    List<Hook> hooks = new ArrayList<>();
    Set<String> owners = new HashSet<>();
    for (Hook hook : Hook.ALL) {
      if (hook.owner.startsWith("java/") || hook.owner.startsWith("jdk/")) {
        hooks.add(hook);
        owners.add(hook.owner.replace('/', '.'));
      }
    }
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : jvm.getAllLoadedClasses()) {
      if (owners.remove(type.getName())) {
        loaded.add(type);
      }
    }
    jvm.retransformClasses(loaded.toArray(new Class<?>[0]));
    for (Hook hook : hooks) {
      if (!hook.isOptional && !isApplied(hook)) {
        Recorder.unseenByAll("ran on a version of Java that prio's tracer does not know");
      }
    }
  }

  /** A class that had not loaded is patched as it does. */
  private static boolean isApplied(Hook hook) {
    try {
      Class.forName(hook.owner.replace('/', '.'), false, null);
    } catch (ClassNotFoundException gone) {
      return false;
    }
    return hook.isApplied;
  }

  private static final class Finisher extends Thread {
    Finisher() {
      // A thread without a name would take a number from those of the tests.
      super("prio");
    }

    @Override
    public void run() {
      // A process that ends in the middle of a test has no whole trace.
      if (Results.isIdle()) {
        Recorder.finish();
      }
    }
  }
}
