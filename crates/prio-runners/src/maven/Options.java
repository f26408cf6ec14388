package java.prio;

import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** All that an execution's results may rest on, beside the classes and the variables. */
final class Options {
  /** These only report, pick whole classes, or are told in another way. Every other one counts. */
  private static final List<String> HARMLESS =
      Arrays.asList(
          ("additionalClasspathDependencies classesDirectory cli defaultClassesDirectory"
                  + " disableXmlReport effectiveForkCount enableOutErrElements"
                  + " enablePropertiesElement environmentVariables failIfNoSpecifiedTests"
                  + " failIfNoTests forkCount jvm parallelMavenExecution pluginArtifactMap"
                  + " pluginContext printSummary projectArtifactMap redirectTestOutputToFile"
                  + " remoteRepositories projectRemoteRepositories reportFormat reportNameSuffix"
                  + " reportTestTimestamp reportsDirectory runOrderRandomSeed"
                  + " skipAfterFailureCount summaryFile test testFailureIgnore trimStackTrace"
                  + " useFile")
              .split(" "));

  /** The same for the properties on the command line, all of which reach the tests. */
  private static final Pattern HARMLESS_PROPERTIES =
      Pattern.compile(
          "(it\\.)?test|((surefire|failsafe|it)\\.)?failIfNo(Specified)?Tests|forkCount"
              + "|maven\\.test\\.failure\\.ignore|maven\\.repo\\.local|style\\.color"
              + "|surefire\\.skipAfterFailureCount|trimStackTrace");

  private static final Pattern LATE_PROPERTY = Pattern.compile("@\\{([^}]*)}");

  private Options() {}

  static Map<String, Object> of(Object mojo, Object session) throws Exception {
    Map<String, Object> options = new TreeMap<>();
    for (Class<?> type = mojo.getClass(); type != Object.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !HARMLESS.contains(field.getName())) {
          field.setAccessible(true);
          addIfSet(options, field.getName(), plain(field.get(mojo)));
        }
      }
    }
    options.put("argLine", resolvedArgLine(mojo));
    Map<?, ?> given = (Map<?, ?>) Reflect.get(session, "getUserProperties");
    for (Map.Entry<?, ?> property : given.entrySet()) {
      if (!HARMLESS_PROPERTIES.matcher(property.getKey().toString()).matches()) {
        options.put("-D" + property.getKey(), property.getValue());
      }
    }
    // Maven reads these itself, where no tracer sees it.
    for (String name : Arrays.asList("systemPropertiesFile", "includesFile", "excludesFile")) {
      File file = (File) Reflect.read(mojo, name);
      if (file != null && file.isFile()) {
        options.put(name, Arrays.toString(Files.readAllBytes(file.toPath())));
      }
    }
    return options;
  }

  /** The plugin, and what it puts on the tests' class path. */
  static Collection<String> tools(Object mojo) throws Exception {
    Collection<String> tools = new TreeSet<>();
    tools.add(Description.versionOf(mojo));
    for (Object artifact : ((Map<?, ?>) Reflect.read(mojo, "pluginArtifactMap")).values()) {
      tools.add((String) Reflect.get(artifact, "getId"));
    }
    return tools;
  }

  private static String resolvedArgLine(Object mojo) throws Exception {
    Object line = Reflect.read(mojo, "argLine");
    Map<?, ?> properties = (Map<?, ?>) Reflect.get(Reflect.read(mojo, "project"), "getProperties");
    Matcher late = LATE_PROPERTY.matcher(line == null ? "" : line.toString());
    StringBuffer resolved = new StringBuffer();
    while (late.find()) {
      String value = String.valueOf(properties.get(late.group(1)));
      late.appendReplacement(resolved, Matcher.quoteReplacement(value));
    }
    return late.appendTail(resolved).toString();
  }

  /** A new version's new options then make no difference. */
  private static void addIfSet(Map<String, Object> options, String name, Object value) {
    if (!Arrays.asList("null", "false", "0", "0.0", "[]", "{}").contains(Json.of(value))) {
      options.put(name, value);
    }
  }

  /** Null for an object that is one of Maven's own services. */
  private static Object plain(Object value) {
    if (value instanceof Object[]) {
      return plain(Arrays.asList((Object[]) value));
    }
    if (value instanceof Collection) {
      List<Object> items = new ArrayList<>();
      for (Object item : (Collection<?>) value) {
        items.add(plain(item));
      }
      return items;
    }
    if (value instanceof Map) {
      Map<String, Object> entries = new TreeMap<>();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        entries.put(String.valueOf(entry.getKey()), plain(entry.getValue()));
      }
      return entries;
    }
    boolean isPlain =
        value instanceof String
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof File;
    return isPlain ? value : null;
  }
}
