package java.prio;

/** Follows TestNG where the Platform does not drive it. Each method is a stretch of its own. */
final class TestNg {
  private static final String[] WORKERS = {
    "org/testng/internal/TestMethodWorker.", "org/testng/internal/invokers/TestMethodWorker."
  };
  private static final String RUNNER = "org/testng/TestRunner";
  private static final ThreadLocal<Results.Stretch> ON_THREAD = new ThreadLocal<>();

  /** The driver, while that is one of TestNG's. */
  private static volatile Object runner;

  private TestNg() {}

  static void addHooks() {
    new Running(RUNNER + ".run(");
    for (String worker : WORKERS) {
      new Invoking(worker + "invokeBeforeClassMethods(", false);
      new Invoking(worker + "invokeTestMethods(", true);
      new Invoking(worker + "invokeAfterClassMethods(", false);
    }
    new Ending(RUNNER + ".addPassedTest(", 2, false);
    new Ending(RUNNER + ".addFailedTest(", 2, true);
    new Ending(RUNNER + "$ConfigurationListener.onConfigurationFailure(", 1, true);
  }

  private static Object classOf(Object methodOrResult) throws Exception {
    return Reflect.get(Reflect.get(methodOrResult, "getTestClass"), "getName");
  }

  private static final class Running extends Results.FrameworkHook {
    Running(String place) {
      super(Kind.AROUND, place, 0);
    }

    @Override
    Object enter(Object candidate, Object second, Object third) {
      if (!Results.claim(candidate)) {
        return null;
      }
      runner = candidate;
      return candidate;
    }

    @Override
    void exit(Object candidate) {
      runner = null;
      Results.release();
    }
  }

  private static final class Invoking extends Results.FrameworkHook {
    private final boolean isGivenMethod;

    Invoking(String place, boolean isGivenMethod) {
      super(Kind.AROUND, place, 1);
      this.isGivenMethod = isGivenMethod;
    }

    @Override
    Object enter(Object given, Object second, Object third) throws Exception {
      if (runner == null || given == null || ON_THREAD.get() != null) {
        return null;
      }
      String test = Results.testOf(isGivenMethod ? classOf(given) : Reflect.get(given, "getName"));
      if (test != null) {
        ON_THREAD.set(Results.start(test));
      }
      return ON_THREAD.get();
    }

    @Override
    void exit(Object stretch) {
      ON_THREAD.remove();
      ((Results.Stretch) stretch).finish();
    }
  }

  private static final class Ending extends Results.FrameworkHook {
    private final boolean isFailure;

    Ending(String place, int result, boolean isFailure) {
      super(Kind.ENTRY, place, 0, result);
      this.isFailure = isFailure;
    }

    @Override
    Object enter(Object listener, Object result, Object third) throws Exception {
      if (runner == null || listener != runner && Reflect.read(listener, "this$0") != runner) {
        return null;
      }
      Results.Stretch stretch = ON_THREAD.get();
      if (stretch == null) {
        stretch = Results.openFor(classOf(result));
      }
      if (stretch != null && isFailure) {
        stretch.failed();
      } else if (stretch != null) {
        stretch.passed();
      }
      return null;
    }
  }
}
