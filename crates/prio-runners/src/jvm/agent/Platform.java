package java.prio;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Follows the JUnit Platform, and so JUnit 5 and 6 and any engine that runs on it. */
final class Platform {
  private static final String CORE = "org/junit/platform/launcher/core/";
  private static final String[] LISTENERS = {
    CORE + "CompositeTestExecutionListener.",
    CORE + "TestExecutionListenerRegistry$CompositeTestExecutionListener."
  };

  /** The stretch of each node that is running, by its id. */
  private static final Map<Object, Results.Stretch> STRETCHES = new ConcurrentHashMap<>();

  /** Those of the nodes that began one. */
  private static final Map<Object, Results.Stretch> BEGUN = new ConcurrentHashMap<>();

  private enum Event {
    PLAN_STARTED,
    PLAN_FINISHED,
    STARTED,
    SKIPPED,
    FINISHED
  }

  private Platform() {}

  static void addHooks() {
    for (String listener : LISTENERS) {
      new OnEvent(Event.PLAN_STARTED, listener + "testPlanExecutionStarted(", 0);
      new OnEvent(Event.PLAN_FINISHED, listener + "testPlanExecutionFinished(", 0);
      new OnEvent(Event.STARTED, listener + "executionStarted(", 0, 1);
      new OnEvent(Event.SKIPPED, listener + "executionSkipped(", 0, 1);
      new OnEvent(Event.FINISHED, listener + "executionFinished(", 0, 1, 2);
    }
  }

  private static void started(Object node) throws Exception {
    String id = (String) Reflect.get(node, "getUniqueId");
    Object parent = ((Optional<?>) Reflect.get(node, "getParentId")).orElse(null);
    Results.Stretch stretch = parent == null ? null : STRETCHES.get(parent);
    if (stretch != null) {
      STRETCHES.put(id, stretch);
      return;
    }
    String test = Results.testOf(classOf(node));
    if (test == null) {
      Recorder.settle(null);
      return;
    }
    stretch = Results.start(test);
    // Jupiter makes a class's extensions and asks its conditions before it says that it starts.
    Recorder.settle(id.startsWith("[engine:junit-jupiter]") ? stretch.work : null);
    STRETCHES.put(id, stretch);
    BEGUN.put(id, stretch);
  }

  /** Gives the stretch that ends with the node, if one does. */
  private static Results.Stretch finished(Object node, String status) throws Exception {
    Object id = Reflect.get(node, "getUniqueId");
    Results.Stretch stretch = STRETCHES.remove(id);
    if (stretch == null) {
      Recorder.settle(null);
      return null;
    }
    if (status.equals("FAILED")) {
      stretch.failed();
    } else if (status.equals("SUCCESSFUL") && (Boolean) Reflect.get(node, "isTest")) {
      stretch.passed();
    }
    return BEGUN.remove(id);
  }

  private static Object classOf(Object node) throws Exception {
    Object source = ((Optional<?>) Reflect.get(node, "getSource")).orElse(null);
    String kind = source == null ? "" : source.getClass().getSimpleName();
    boolean hasClass = kind.equals("ClassSource") || kind.equals("MethodSource");
    return hasClass ? Reflect.get(source, "getClassName") : null;
  }

  private static final class OnEvent extends Results.FrameworkHook {
    private final Event event;

    OnEvent(Event event, String place, int... arguments) {
      super(Kind.AROUND, place, arguments);
      this.event = event;
    }

    @Override
    Object enter(Object listener, Object node, Object result) throws Exception {
      if (event == Event.PLAN_STARTED) {
        Results.claim(listener);
        return null;
      }
      if (!Results.drives(listener)) {
        return null;
      }
      if (event == Event.PLAN_FINISHED) {
        Results.release();
        return null;
      }
      if (event == Event.FINISHED) {
        return finished(node, Reflect.get(result, "getStatus").toString());
      }
      started(node);
      return event == Event.SKIPPED ? finished(node, "SKIPPED") : null;
    }

    /** What the listeners do as a class ends is still that class's. */
    @Override
    void exit(Object stretch) {
      ((Results.Stretch) stretch).finish();
    }
  }
}
