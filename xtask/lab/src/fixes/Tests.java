import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs classes of JUnit 3 and 4 tests, and writes the lines that {@code run.rs} reads. */
public final class Tests extends RunListener {
  private static final String FOLDER = System.getProperty("user.dir") + File.separator;

  private static boolean[] enteredByTest;
  private static boolean[] enteredByClass;
  private static boolean[] enteredByInitializer;
  private static int openInitializers;

  private final PrintWriter out;
  private String outcome;
  private long start;

  private Tests(PrintWriter out) {
    this.out = out;
  }

  /** Takes the file to write, the number of methods that have a probe, and the test classes. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    int methods = Integer.parseInt(arguments[1]);
    enteredByTest = new boolean[methods];
    enteredByClass = new boolean[methods];
    enteredByInitializer = new boolean[methods];
    try (PrintWriter out = new PrintWriter(arguments[0], "UTF-8")) {
      JUnitCore junit = new JUnitCore();
      junit.addListener(new Tests(out));
      for (String name : Arrays.copyOfRange(arguments, 2, arguments.length)) {
        Class<?> tests = Class.forName(name, false, Tests.class.getClassLoader());
        if (!Modifier.isAbstract(tests.getModifiers())) {
          Runner runner = Request.aClass(tests).getRunner();
          Arrays.fill(enteredByTest, false);
          junit.run(runner);
          out.println("class\t" + name + "\t" + take(enteredByClass));
        }
      }
      out.println("end\t" + take(enteredByInitializer));
    }
    // A test may have left threads running.
    Runtime.getRuntime().halt(0);
  }

  /** An initializer runs in whichever test comes first, so what it calls counts for no test. */
  public static void enter(int method) {
    enteredByClass[method] = true;
    if (openInitializers > 0) {
      enteredByInitializer[method] = true;
    } else {
      enteredByTest[method] = true;
    }
  }

  /** Called first in a class's initializer. */
  public static synchronized void beginInitializer() {
    openInitializers++;
  }

  /** Called last in a class's initializer, unless that throws. */
  public static synchronized void endInitializer() {
    openInitializers--;
  }

  private static String take(boolean[] entered) {
    StringBuilder numbers = new StringBuilder();
    for (int method = 0; method < entered.length; method++) {
      if (entered[method]) {
        numbers.append(method).append(' ');
        entered[method] = false;
      }
    }
    return numbers.toString();
  }

  // Coverage is not cleared here, since JUnit 4 has already run the test's constructor.
  @Override
  public void testStarted(Description test) {
    openInitializers = 0;
    outcome = "passed";
    start = System.nanoTime();
  }

  @Override
  public void testFailure(Failure failure) {
    outcome = "failed";
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    outcome = "skipped";
  }

  @Override
  public void testFinished(Description test) {
    String nanoseconds = Long.toString(System.nanoTime() - start);
    // A case's parameters are in its name, and may be any text or a path on this machine.
    String method = String.valueOf(test.getMethodName()).replace(FOLDER, "");
    method = method.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
    String entered = take(enteredByTest);
    out.println(
        String.join("\t", "test", test.getClassName(), method, outcome, nanoseconds, entered));
  }
}
