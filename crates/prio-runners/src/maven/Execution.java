package java.prio;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One execution of Surefire or Failsafe, which is one suite. */
final class Execution {
  private static final String KNOWN_VERSIONS = "2\\.(19|2\\d)\\b.*|3\\..*";
  private static final long PATIENCE = TimeUnit.MINUTES.toNanos(10);

  private final Object mojo;
  private final File exchange;
  private final boolean isTrial;
  private Log log;

  boolean leavesTestsOut;
  boolean runsTests;

  Execution(Object mojo, File exchange, boolean isTrial) {
    this.mojo = mojo;
    this.exchange = exchange;
    this.isTrial = isTrial;
  }

  static File newFolderIn(File exchange) throws IOException {
    for (int number = 0; ; number++) {
      File folder = new File(exchange, "suites/" + number);
      if (folder.mkdir()) {
        return folder;
      }
      if (!folder.exists()) {
        throw new IOException("no folder for a suite");
      }
    }
  }

  /** Why prio cannot steer it, or null. */
  String obstacle(boolean hasHook) throws Exception {
    String version = Description.versionOf(mojo);
    if (!hasHook || !version.matches(KNOWN_VERSIONS)) {
      return "prio steers Surefire 2.19 to 3, so " + version + " ran every test unchanged";
    }
    Object[] suites = (Object[]) Reflect.read(mojo, "suiteXmlFiles");
    if (suites != null && suites.length > 0 && Reflect.get(mojo, "getTest") == null) {
      return "`suiteXmlFiles` names the tests, so Surefire ran them all unchanged";
    }
    return null;
  }

  boolean isSkipped() throws Exception {
    return (Boolean) Reflect.method(mojo, "isSkipExecution").invoke(mojo);
  }

  boolean isFailsafe() {
    return mojo.getClass().getName().endsWith("IntegrationTestMojo");
  }

  /** Gives what Surefire is to take for the result of its scan. */
  Object steer(Object scan) throws Exception {
    // It has had two names.
    Object classes = Reflect.read(scan, "classes");
    List<?> found = (List<?>) (classes == null ? Reflect.read(scan, "files") : classes);
    // A module without tests is no suite.
    if (found.isEmpty()) {
      return scan;
    }
    File folder = newFolderIn(exchange);
    log = new Log(folder, ".jsonl");
    Description description = new Description(mojo, exchange);
    if (!ask(folder, description.toListing(found))) {
      if (isTrial) {
        throw new IOException("no plan");
      }
      return scan;
    }
    List<String> planned = Files.readAllLines(new File(folder, "classes.txt").toPath());
    final Object steered = scan.getClass().getConstructor(List.class).newInstance(planned);
    if (description.forks() == 0) {
      Results.logTo(log, TestAgent.listIn(folder, "tests"));
    } else {
      addAgent(folder, description);
    }
    runsTests = !planned.isEmpty();
    leavesTestsOut = planned.size() < found.size();
    if (leavesTestsOut || isTrial) {
      Reflect.write(mojo, "failIfNoTests", false);
      Reflect.write(mojo, "failIfNoSpecifiedTests", false);
    }
    if (isTrial) {
      quieten(folder, description);
    } else if (isFailsafe() && !runsTests) {
      dropEarlierBuildsSummary();
    }
    if (description.isDebugged()) {
      log.event("interactive", null);
    }
    return steered;
  }

  void end(Object result, Object fault) throws Exception {
    if (log == null) {
      return;
    }
    boolean isGreen =
        fault == null
            && (Boolean) Reflect.get(result, "isErrorFree")
            && !(Boolean) Reflect.get(result, "isFailureOrTimeout");
    if (isGreen) {
      log.event("recovered", null);
    }
    log.event("exited", isGreen ? 0 : 1);
  }

  /** Failsafe writes none without tests, and its `verify` would fail on the one that is there. */
  private void dropEarlierBuildsSummary() throws Exception {
    Map<?, ?> context = (Map<?, ?>) Reflect.get(mojo, "getPluginContext");
    if (!context.containsKey("failsafe-in-progress")) {
      Files.deleteIfExists(((File) Reflect.read(mojo, "summaryFile")).toPath());
    }
  }

  private static boolean ask(File folder, Object listing) throws Exception {
    File draft = new File(folder, "listing.part");
    File question = new File(folder, "listing.json");
    File answer = new File(folder, "plan.json");
    Files.write(draft.toPath(), Json.of(listing).getBytes(StandardCharsets.US_ASCII));
    Files.move(draft.toPath(), question.toPath());
    long asked = System.nanoTime();
    while (!answer.exists() && question.exists() && System.nanoTime() - asked < PATIENCE) {
      Thread.sleep(4);
    }
    return answer.exists();
  }

  /** It comes after the user's own options, which a pom would put in the place of `-DargLine`. */
  private void addAgent(File folder, Description description) throws Exception {
    Object line = Reflect.read(mojo, "argLine");
    String jar = TestAgent.listIn(exchange, "test-agent").iterator().next();
    String agent = "\"-javaagent:" + jar + "=" + folder + "\"";
    Reflect.write(mojo, "argLine", line == null ? agent : line + " " + agent);
    String options = description.variables().get("MAVEN_OPTS");
    putInto("environmentVariables", "MAVEN_OPTS", options == null ? "" : options);
  }

  /** One test at a time in the plan's order, with the reports left as they are. */
  private void quieten(File folder, Description description) throws Exception {
    Reflect.write(mojo, "reportsDirectory", new File(folder, "reports"));
    Reflect.write(mojo, "summaryFile", new File(folder, "reports/summary.xml"));
    Reflect.write(mojo, "runOrder", "filesystem");
    Reflect.write(mojo, "skipAfterFailureCount", 0);
    Reflect.write(mojo, "debugForkedProcess", null);
    Reflect.write(mojo, "parallel", null);
    if (description.forks() > 1) {
      Reflect.write(mojo, "forkCount", "1");
      Reflect.write(mojo, "effectiveForkCount", 1);
    }
    putInto("systemPropertyVariables", "junit.jupiter.execution.parallel.enabled", "false");
  }

  private void putInto(String field, String key, String value) throws Exception {
    Map<?, ?> old = (Map<?, ?>) Reflect.read(mojo, field);
    Map<Object, Object> map = new HashMap<>(old == null ? Collections.emptyMap() : old);
    map.put(key, value);
    Reflect.write(mojo, field, map);
  }
}
