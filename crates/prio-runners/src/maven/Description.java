package java.prio;

import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What prio needs to know of an execution of Surefire or Failsafe. */
final class Description {
  /** How many executions of each kind each module has had. */
  private static final Map<String, Integer> COUNTS = new TreeMap<>();

  private final Object mojo;
  private final File exchange;

  Description(Object mojo, File exchange) {
    this.mojo = mojo;
    this.exchange = exchange;
  }

  static String versionOf(Object mojo) throws Exception {
    Object descriptor = Reflect.read(mojo, "pluginDescriptor");
    return descriptor == null ? "this one" : (String) Reflect.get(descriptor, "getVersion");
  }

  Map<String, Object> toListing(List<?> classes) throws Exception {
    Object session = Reflect.read(mojo, "session");
    Map<String, Object> build = new TreeMap<>();
    build.put("part", part());
    build.put("classes", classes);
    build.put("class_path", classPath());
    build.put("repository", Reflect.get(Reflect.get(session, "getLocalRepository"), "getBasedir"));
    build.put("java", java());
    build.put("options", Options.of(mojo, session));
    build.put("tools", Options.tools(mojo));
    build.put("variables", variables());
    build.put("own_variables", "MAVEN_");
    build.put("is_traceable", forks() > 0);
    build.put("stops_early", !Integer.valueOf(0).equals(read("skipAfterFailureCount")));
    Object pattern = Reflect.get(mojo, "getTest");
    build.put("picks_methods", pattern != null && pattern.toString().contains("#"));

    Map<String, Object> listing = new TreeMap<>();
    listing.put("protocol", 1);
    listing.put("runner", "maven");
    listing.put("project", Reflect.get(read("project"), "getBasedir"));
    listing.put("workers", Math.max(forks(), 1));
    listing.put("filtered", pattern != null);
    Object order = read("runOrder");
    listing.put("ordered_by", order == null || order.equals("filesystem") ? null : "runOrder");
    listing.put("own", build);
    return listing;
  }

  int forks() throws Exception {
    return (Integer) Reflect.method(mojo, "getEffectiveForkCount").invoke(mojo);
  }

  boolean isDebugged() throws Exception {
    return read("debugForkedProcess") != null;
  }

  /** Those that a fork gets, as they would be without prio. */
  Map<String, String> variables() throws Exception {
    Map<String, String> variables = new TreeMap<>(System.getenv());
    String own = " ?-javaagent:\\S+=" + Pattern.quote(exchange.getPath());
    variables.put("MAVEN_OPTS", variables.getOrDefault("MAVEN_OPTS", "").replaceAll(own, ""));
    Map<?, ?> added = (Map<?, ?>) read("environmentVariables");
    for (Map.Entry<?, ?> entry : (added == null ? Collections.emptyMap() : added).entrySet()) {
      variables.put(entry.getKey().toString(), String.valueOf(entry.getValue()));
    }
    return variables;
  }

  /** What tells a module's executions apart. A mojo does not know its own id. */
  private String part() throws Exception {
    String kind = mojo.getClass().getName().endsWith("IntegrationTestMojo") ? "failsafe" : "";
    String key = Reflect.get(read("project"), "getBasedir") + kind;
    int number;
    synchronized (COUNTS) {
      number = COUNTS.getOrDefault(key, 0) + 1;
      COUNTS.put(key, number);
    }
    if (number > 1) {
      return (kind.isEmpty() ? "surefire" : kind) + "-" + number;
    }
    return kind.isEmpty() ? null : kind;
  }

  private List<Object> classPath() throws Exception {
    Method generate = Reflect.method(mojo, "generateTestClasspath");
    Object[] noFilters = new Object[generate.getParameterCount()];
    if (noFilters.length > 0) {
      noFilters[0] = Array.newInstance(generate.getParameterTypes()[0].getComponentType(), 0);
    }
    Object path = generate.invoke(mojo, noFilters);
    if (!(path instanceof Iterable)) {
      path = Reflect.method(path, "toClasspath").invoke(path);
    }
    List<Object> entries = new ArrayList<>();
    for (Object entry : (Iterable<?>) path) {
      entries.add(entry);
    }
    return entries;
  }

  private Object java() throws Exception {
    Object jvm = Reflect.method(mojo, "getEffectiveJvm").invoke(mojo);
    return jvm instanceof String ? jvm : Reflect.get(jvm, "getJvmExecutable");
  }

  private Object read(String field) throws Exception {
    return Reflect.read(mojo, field);
  }
}
