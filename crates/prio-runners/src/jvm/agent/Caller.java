package java.prio;

/** For whom the JDK is reading something, as the stack tells. */
enum Caller {
  /** A class loader, or the build tool's own code. */
  MACHINERY,
  /** Spring, which reads only the declarations of a class file. */
  SCANNER,
  /** A library, or a part of the JDK, that may keep the result. */
  LIBRARY,
  PROJECT;

  private static final String[] JDK = {"java.", "javax.", "jdk.", "sun.", "com.sun."};

  /** These pass a file on to their caller, and keep nothing. */
  private static final String[] HELPERS = {"kotlin.io.", "org.apache.commons.io."};

  private static final String[] KEEPERS = {
    "java.util.ResourceBundle", "java.util.ServiceLoader", "java.util.logging.", "javax."
  };

  private static final String[] LOADERS = {
    "java.lang.module.",
    "java.net.URLClassLoader",
    "jdk.internal.loader.",
    "jdk.internal.module.",
    "sun.misc.URLClassPath",
    "sun.net.www.protocol.jar."
  };

  private static final String[] TOOLS = {
    "net.bytebuddy.agent.",
    "net.rubygrapefruit.",
    "org.apache.maven.surefire.",
    "org.gradle.",
    "org.jacoco.agent.",
    "sun.launcher.",
    "worker.org.gradle."
  };

  /** Loaders do not count for a resource, since it is asked of them. */
  static Caller find(boolean countsLoaders) {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    boolean mayKeep = false;
    for (StackTraceElement frame : frames) {
      String name = frame.getClassName();
      if (Classes.isProjects(name)) {
        return mayKeep ? LIBRARY : PROJECT;
      }
      if (countsLoaders && startsWithAny(name, LOADERS) || startsWithAny(name, TOOLS)) {
        return MACHINERY;
      }
      if (!startsWithAny(name, JDK) && !startsWithAny(name, HELPERS)) {
        return isScanning(frames) ? SCANNER : LIBRARY;
      }
      mayKeep |= startsWithAny(name, KEEPERS) || frame.getMethodName().equals("<clinit>");
    }
    return LIBRARY;
  }

  /** Whether the project asks a class itself, so that nothing between can keep the answer. */
  static boolean isProjectsOwnReflection() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      if (!name.startsWith("java.prio.") && !name.equals("java.lang.Class")) {
        return Classes.isProjects(name);
      }
    }
    return false;
  }

  static boolean isTool(String className) {
    return startsWithAny(className, TOOLS);
  }

  private static boolean isScanning(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      if (frame.getClassName().startsWith("org.springframework.core.type.classreading.")) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsWithAny(String name, String[] starts) {
    for (String start : starts) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
