package java.prio;

/** Hears of the variables that are read, and of the programs and native code that are started. */
final class Surroundings {
  private Surroundings() {}

  static void addHooks() {
    new Variable("java/lang/System.getenv(Ljava/lang/String;", 0);
    new Variable("java/lang/ProcessEnvironment$StringEnvironment.get(", 1).optional();
    new Variable("java/lang/ProcessEnvironment$StringEnvironment.containsKey(", 1).optional();
    new Fixed("java/lang/System.getenv()", "variables", "");
    new Fixed("java/lang/ProcessImpl.start(", "unseen", "starts a program that prio cannot trace");
    new Fixed("java/lang/foreign/Linker.nativeLinker(", "native", "").optional();
    new NativeLibrary("java/lang/Runtime.load0(");
    new NativeLibrary("java/lang/Runtime.loadLibrary0(");
  }

  private static final class Variable extends Hook {
    Variable(String place, int name) {
      super(Kind.ENTRY, place, name);
    }

    @Override
    Object enter(Object name, Object second, Object third) {
      if (name instanceof String) {
        Recorder.use("variable", (String) name);
      }
      return null;
    }
  }

  /** One and the same use, whatever the method is given. */
  private static final class Fixed extends Hook {
    private final int id;

    Fixed(String place, String kind, String what) {
      super(Kind.ENTRY, place);
      id = Recorder.id(kind, what);
    }

    @Override
    Object enter(Object first, Object second, Object third) {
      if (Probe.SEEN[id] == 0 && Caller.find(false) != Caller.MACHINERY) {
        Probe.SEEN[id] = 1;
      }
      return null;
    }
  }

  private static final class NativeLibrary extends Hook {
    private final ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();

    NativeLibrary(String place) {
      super(Kind.ENTRY, place, 1, 2);
    }

    @Override
    Object enter(Object caller, Object library, Object third) {
      Class<?> type = (Class<?>) caller;
      ClassLoader loader = type == null ? null : type.getClassLoader();
      if (loader != null && loader != platform && !Caller.isTool(type.getName())) {
        Recorder.use("native", String.valueOf(library));
      }
      return null;
    }
  }
}
