package java.prio;

import java.util.ArrayList;
import java.util.List;

/** What is done when some method of the JDK, a test framework or a build tool runs. */
abstract class Hook {
  /** How many values {@link #enter} gets. */
  static final int ARGUMENTS = 3;

  /** As an argument: the name of the class that has the method. */
  static final int CLASS_NAME = -1;

  /** As an argument: the path of a {@code File}. A mock would notice a call of its getter. */
  static final int OWN_PATH = -2;

  /** As an argument: the method's second parameter, which is a boolean. */
  static final int SECOND_AS_FLAG = -3;

  /** It is complete before any patched code runs. */
  static final List<Hook> ALL = new ArrayList<>();

  /** When a hook is called. */
  enum Kind {
    /** As the method starts. */
    ENTRY,
    /** Then, and however it ends. */
    AROUND,
    /** With its result. */
    RESULT
  }

  final int number = ALL.size();
  final Kind kind;
  final String owner;

  /** The start of its name and descriptor. */
  final String method;

  /** The local variables to pass on, from 0 to 3. */
  final int[] arguments;

  /** Whether only some JDKs have the method. Without any other, traces would have a gap. */
  boolean isOptional;

  volatile boolean isApplied;

  /** Hooks the method at {@code place}, such as {@code java/io/File.list(}. */
  Hook(Kind kind, String place, int... arguments) {
    this.kind = kind;
    this.owner = place.substring(0, place.indexOf('.'));
    this.method = place.substring(place.indexOf('.') + 1);
    this.arguments = arguments;
    ALL.add(this);
  }

  final void optional() {
    isOptional = true;
  }

  /** Gives what {@link #exit} is to get. With null, that is not called. */
  Object enter(Object first, Object second, Object third) throws Exception {
    return null;
  }

  void exit(Object entered) throws Exception {}

  Object replace(Object result) throws Exception {
    return result;
  }

  /** Deals with a fault of the hook itself, which never reaches the hooked code. */
  void failed(Throwable fault) {
    Probe.SEEN[Recorder.FAULT] = 1;
  }
}
