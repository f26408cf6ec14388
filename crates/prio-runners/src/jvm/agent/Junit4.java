package java.prio;

import java.util.ArrayList;
import java.util.List;

/** Follows JUnit 4, and the tests of JUnit 3 that it runs, where the Platform does not drive it. */
final class Junit4 {
  private static final String NOTIFIER = "org/junit/runner/notification/RunNotifier.";
  private static final ThreadLocal<OnThread> THREADS = new ThreadLocal<>();

  private static final class OnThread {
    /** That of the outermost listed class that this thread runs. */
    Results.Stretch stretch;

    /** The same for one test of a runner that prio has no hook in. */
    Results.Stretch ofOneTest;

    boolean hasAssumedWrongly;
  }

  private enum Event {
    STARTED,
    FAILED,
    ASSUMED_WRONGLY,
    FINISHED
  }

  private Junit4() {}

  static void addHooks() {
    new Running("org/junit/runners/ParentRunner.run(");
    new Running("org/junit/internal/runners/JUnit38ClassRunner.run(");
    new Building("org/junit/runners/model/RunnerBuilder.safeRunnerForClass(");
    new OnEvent(Event.STARTED, NOTIFIER + "fireTestStarted(");
    new OnEvent(Event.FAILED, NOTIFIER + "fireTestFailure(");
    new OnEvent(Event.ASSUMED_WRONGLY, NOTIFIER + "fireTestAssumptionFailed(");
    new OnEvent(Event.FINISHED, NOTIFIER + "fireTestFinished(");
  }

  private static OnThread onThread() {
    if (THREADS.get() == null) {
      THREADS.set(new OnThread());
    }
    return THREADS.get();
  }

  private static Results.Stretch start(String test) {
    Recorder.settle(null);
    return Results.start(test);
  }

  private static final class Running extends Results.FrameworkHook {
    Running(String place) {
      super(Kind.AROUND, place, 0, 1);
    }

    /** Gives the stretches that it has begun, of which there is at most one. */
    @Override
    Object enter(Object runner, Object notifier, Object third) throws Exception {
      if (!Results.claim(notifier)) {
        return null;
      }
      List<Results.Stretch> begun = new ArrayList<>();
      OnThread thread = onThread();
      if (thread.stretch == null) {
        String test = Results.testOf(classOf(runner));
        if (test != null) {
          thread.stretch = start(test);
          begun.add(thread.stretch);
        }
      }
      return begun;
    }

    @Override
    void exit(Object begun) {
      Results.release();
      for (Object stretch : (List<?>) begun) {
        onThread().stretch = null;
        ((Results.Stretch) stretch).finish();
      }
    }

    /** To describe a runner may run the project's code, so that is the last resort. */
    private static Object classOf(Object runner) throws Exception {
      try {
        return Reflect.get(Reflect.get(runner, "getTestClass"), "getName");
      } catch (NoSuchMethodException ofJunit3) {
        return Reflect.get(Reflect.get(runner, "getDescription"), "getClassName");
      }
    }
  }

  /** A runner works out its parameters as it is made, which may be long before it runs. */
  private static final class Building extends Results.FrameworkHook {
    Building(String place) {
      super(Kind.AROUND, place, 1);
    }

    @Override
    Object enter(Object type, Object second, Object third) {
      String test = Results.testOf(((Class<?>) type).getName());
      return test == null ? null : Recorder.open("test", test);
    }

    @Override
    void exit(Object work) {
      Recorder.close((Recorder.Work) work);
    }
  }

  private static final class OnEvent extends Results.FrameworkHook {
    private final Event event;

    OnEvent(Event event, String place) {
      super(Kind.ENTRY, place, 0, 1);
      this.event = event;
    }

    @Override
    Object enter(Object notifier, Object subject, Object third) throws Exception {
      if (!Results.claim(notifier)) {
        return null;
      }
      try {
        boolean isFailure = event == Event.FAILED || event == Event.ASSUMED_WRONGLY;
        Object description = isFailure ? Reflect.get(subject, "getDescription") : subject;
        follow(notifier, Reflect.get(description, "getClassName"));
      } finally {
        Results.release();
      }
      return null;
    }

    private void follow(Object notifier, Object className) {
      OnThread thread = onThread();
      Results.Stretch stretch = thread.stretch;
      if (stretch == null) {
        stretch = thread.ofOneTest == null ? Results.openFor(className) : thread.ofOneTest;
      }
      if (stretch == null) {
        followAlone(notifier, Results.testOf(className), thread);
      } else if (event == Event.FAILED) {
        stretch.failed();
      } else if (event == Event.FINISHED) {
        finishTest(stretch, thread);
      } else {
        thread.hasAssumedWrongly = event == Event.ASSUMED_WRONGLY;
      }
    }

    private void followAlone(Object notifier, String test, OnThread thread) {
      if (test != null && event == Event.STARTED) {
        Results.claim(notifier);
        thread.ofOneTest = start(test);
        thread.hasAssumedWrongly = false;
      } else if (test != null && event == Event.FAILED) {
        Results.Stretch stretch = start(test);
        stretch.failed();
        stretch.finish();
      }
    }

    private static void finishTest(Results.Stretch stretch, OnThread thread) {
      if (!thread.hasAssumedWrongly) {
        stretch.passed();
      }
      if (stretch == thread.ofOneTest) {
        thread.ofOneTest = null;
        stretch.finish();
        Results.release();
      }
    }
  }
}
