package java.prio;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.instrument.Instrumentation;
import java.nio.channels.FileLock;
import java.util.Collections;
import java.util.Set;

/** The agent in Maven's own JVM. It has each execution of Surefire and Failsafe follow a plan. */
public final class MavenAgent {
  private static final String PLUGINS = "org/apache/maven/plugin/";
  private static final String SUREFIRE = PLUGINS + "surefire/";
  private static final ThreadLocal<Execution> ON_THREAD = new ThreadLocal<>();

  /** Each keeps a build cache from taking a partial run for a whole one, if set as here. */
  private static final String[][] IN_PARTIAL_RUNS = {
    {"maven.build.cache.skipSave", "true"},
    {"develocity.cache.local.storeEnabled", "false"},
    {"develocity.cache.remote.storeEnabled", "false"}
  };

  private static final String[] SKIPPED_IN_TRIALS = {
    "maven.clean.skip", "maven.install.skip", "maven.deploy.skip", "jacoco.skip"
  };

  private static File exchange;
  private static boolean isTrial;

  /** It is held to the end, so that a Maven which this one starts is left alone. */
  private static FileLock lock;

  private static volatile boolean hasLeftTestsOut;
  private static volatile boolean hasTriedTests;

  private MavenAgent() {}

  /** Starts the agent for the exchange in this folder. */
  public static void premain(String folder, Instrumentation jvm) {
    try {
      exchange = new File(folder);
      Set<String> modes = TestAgent.listIn(exchange, "modes");
      lock = new RandomAccessFile(new File(exchange, "lock"), "rw").getChannel().tryLock();
      if (lock != null) {
        start(modes, jvm);
      }
    } catch (IOException runHasEnded) {
      // A process that outlives the run may still have the option.
    }
  }

  private static void start(Set<String> modes, Instrumentation jvm) {
    isTrial = modes.contains("trial");
    if (modes.contains("partial")) {
      for (String[] property : IN_PARTIAL_RUNS) {
        System.setProperty(property[0], property[1]);
      }
    }
    if (isTrial) {
      for (String property : SKIPPED_IN_TRIALS) {
        System.setProperty(property, "true");
      }
      Runtime.getRuntime().addShutdownHook(new TrialEnder());
    }
    new Executing(new Scanning());
    new Summary(SUREFIRE + "SurefirePlugin.handleSummary(");
    new Summary(SUREFIRE + "SurefireMojo.handleSummary(");
    new Summary(PLUGINS + "failsafe/IntegrationTestMojo.handleSummary(");
    new Verifying();
    new CheckingCoverage();
    new FailingToCompile();
    // For the tests of `forkCount=0`.
    Results.addHooks();
    jvm.addTransformer(new Transformer(Collections.<String>emptySet()));
  }

  /** Whatever goes wrong, Maven goes on as it would without prio. */
  private abstract static class MavenHook extends Hook {
    MavenHook(Kind kind, String place, int... arguments) {
      super(kind, place, arguments);
    }

    @Override
    void failed(Throwable fault) {
      tell(null, null, fault);
    }
  }

  /** Logs an event or a fault of no suite's. */
  private static void tell(String kind, Object details, Throwable fault) {
    try {
      Log log = new Log(Execution.newFolderIn(exchange), ".jsonl");
      if (fault == null) {
        log.event(kind, details);
      } else {
        log.fault(fault, "so Maven went on unchanged");
      }
    } catch (IOException noRoom) {
      // prio says that it has heard nothing.
    }
  }

  private static final class Executing extends MavenHook {
    private final Hook scanning;

    Executing(Hook scanning) {
      super(Kind.AROUND, SUREFIRE + "AbstractSurefireMojo.execute()", 0);
      this.scanning = scanning;
    }

    @Override
    Object enter(Object mojo, Object second, Object third) throws Exception {
      Execution execution = new Execution(mojo, exchange, isTrial);
      String obstacle = execution.obstacle(scanning.isApplied);
      if (obstacle == null) {
        ON_THREAD.set(execution);
        return execution;
      }
      if (!execution.isSkipped()) {
        tell("warning", obstacle, null);
      }
      if (isTrial) {
        Reflect.write(mojo, "skip", true);
      }
      return null;
    }

    @Override
    void exit(Object entered) {
      ON_THREAD.remove();
      Execution execution = (Execution) entered;
      hasLeftTestsOut |= execution.leavesTestsOut;
      hasTriedTests |= isTrial && execution.runsTests;
      // Failsafe's tests are followed by the steps that clean up after them.
      if (hasTriedTests && !execution.isFailsafe()) {
        Runtime.getRuntime().halt(1);
      }
    }
  }

  private static final class Scanning extends MavenHook {
    Scanning() {
      super(Kind.RESULT, SUREFIRE + "AbstractSurefireMojo.scanForTestClasses()");
    }

    @Override
    Object replace(Object scan) throws Exception {
      Execution execution = ON_THREAD.get();
      return execution == null ? scan : execution.steer(scan);
    }

    @Override
    void failed(Throwable fault) {
      super.failed(fault);
      if (isTrial) {
        Runtime.getRuntime().halt(1);
      }
    }
  }

  private static final class Summary extends MavenHook {
    Summary(String place) {
      super(Kind.ENTRY, place, 1, 2);
    }

    @Override
    Object enter(Object result, Object fault, Object third) throws Exception {
      Execution execution = ON_THREAD.get();
      if (execution != null) {
        execution.end(result, fault);
      }
      return null;
    }
  }

  private static final class Verifying extends MavenHook {
    Verifying() {
      super(Kind.ENTRY, PLUGINS + "failsafe/VerifyMojo.execute()", 0);
    }

    @Override
    Object enter(Object mojo, Object second, Object third) throws Exception {
      if (hasTriedTests) {
        Runtime.getRuntime().halt(1);
      }
      if (isTrial) {
        Reflect.write(mojo, "skip", true);
      }
      if (hasLeftTestsOut) {
        Reflect.write(mojo, "failIfNoTests", false);
      }
      return null;
    }
  }

  private static final class CheckingCoverage extends MavenHook {
    CheckingCoverage() {
      super(Kind.ENTRY, "org/jacoco/maven/CheckMojo.executeMojo(", 0);
    }

    @Override
    Object enter(Object mojo, Object second, Object third) throws Exception {
      if (hasLeftTestsOut && Boolean.TRUE.equals(Reflect.read(mojo, "haltOnFailure"))) {
        Reflect.write(mojo, "haltOnFailure", false);
        tell("warning", "JaCoCo's thresholds are not enforced, as only some tests ran", null);
      }
      return null;
    }
  }

  /** No order of the tests is to blame for that. */
  private static final class FailingToCompile extends MavenHook {
    FailingToCompile() {
      super(Kind.ENTRY, PLUGINS + "compiler/CompilationFailureException.<init>(");
    }

    @Override
    Object enter(Object first, Object second, Object third) {
      tell("unowned", "loading", null);
      return null;
    }
  }

  /** A trial that has run a test ends red, so that no script goes on. */
  private static final class TrialEnder extends Thread {
    @Override
    public void run() {
      if (hasTriedTests) {
        Runtime.getRuntime().halt(1);
      }
    }
  }
}
