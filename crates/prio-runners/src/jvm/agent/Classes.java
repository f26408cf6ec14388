package java.prio;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Hears of initializers, reflection, classes that are asked for, and Spring's contexts. */
final class Classes {
  /** The project's classes that have loaded, by name, with the use that reflection is. */
  private static final Map<String, Integer> REFLECTION = new ConcurrentHashMap<>();

  private Classes() {}

  static void addHooks() {
    new Initializer(Transformer.EACH_OF_THE_PROJECT + ".<clinit>(");
    new SpringContext(
        "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate"
            + ".loadContext(");

    // Each of these is passed on every request, whether or not the JDK has cached the answer.
    new Reflection("java/lang/Class.privateGetDeclaredFields(", 0);
    new Reflection("java/lang/Class.privateGetPublicFields(", 0);
    new Reflection("java/lang/Class.privateGetDeclaredMethods(", 0);
    new Reflection("java/lang/Class.privateGetPublicMethods(", 0);
    new Reflection("java/lang/Class.privateGetDeclaredConstructors(", 0);
    new Reflection("java/lang/Class.annotationData(", 0);
    new Reflection("java/lang/Class.getGenericInfo(", 0);
    new Reflection("java/lang/Class.getDeclaredClasses(", 0);
    new Reflection("java/lang/Class.getAnnotatedSuperclass(", 0);
    new Reflection("java/lang/Class.getAnnotatedInterfaces(", 0);
    new Reflection("java/lang/Class.getRecordComponents(", 0).optional();
    new Reflection("java/lang/invoke/MethodHandles$Lookup.resolveOrFail(BLjava/lang/Class;", 2);

    new Search("java/lang/Class.forName(Ljava/lang/String;", 0);
    new Failure("java/lang/ClassNotFoundException.<init>(Ljava/lang/String;");
  }

  static void loaded(String name) {
    REFLECTION.put(name.replace('/', '.'), Recorder.id("reflects", name));
    Recorder.use("finds", name);
  }

  /** Whether the class of this name, with dots, is the project's. */
  static boolean isProjects(String name) {
    return REFLECTION.containsKey(name);
  }

  private static final class Initializer extends Hook {
    Initializer(String place) {
      super(Kind.AROUND, place, CLASS_NAME);
    }

    @Override
    Object enter(Object name, Object second, Object third) {
      return Recorder.open("initializer", (String) name);
    }

    @Override
    void exit(Object work) {
      Recorder.close((Recorder.Work) work);
    }
  }

  /** Each test asks for its context, and only the first with that configuration loads it. */
  private static final class SpringContext extends Hook {
    private final Map<Object, String> names = new HashMap<>();

    SpringContext(String place) {
      super(Kind.AROUND, place, 1);
    }

    @Override
    synchronized Object enter(Object configuration, Object second, Object third) {
      names.putIfAbsent(configuration, Integer.toString(names.size()));
      Recorder.use("context", names.get(configuration));
      return Recorder.open("context", names.get(configuration));
    }

    @Override
    void exit(Object work) {
      Recorder.close((Recorder.Work) work);
    }
  }

  private static final class Reflection extends Hook {
    Reflection(String place, int type) {
      super(Kind.ENTRY, place, type);
    }

    @Override
    Object enter(Object type, Object second, Object third) {
      Integer id = type == null ? null : REFLECTION.get(((Class<?>) type).getName());
      if (id != null && Probe.SEEN[id] == 0) {
        Probe.SEEN[id] = 1;
        if (!Recorder.isByLibrary(id) && !Caller.isProjectsOwnReflection()) {
          Recorder.byLibrary(id);
        }
      }
      return null;
    }
  }

  private static final class Search extends Hook {
    Search(String place, int name) {
      super(Kind.ENTRY, place, name);
    }

    @Override
    Object enter(Object name, Object second, Object third) {
      if (name != null && isProjects((String) name)) {
        Recorder.use("finds", ((String) name).replace('.', '/'));
      }
      return null;
    }
  }

  private static final class Failure extends Hook {
    Failure(String place) {
      super(Kind.ENTRY, place, 1);
    }

    @Override
    Object enter(Object name, Object second, Object third) {
      if (name != null) {
        Recorder.use("misses", ((String) name).replace('.', '/'));
      }
      return null;
    }
  }
}
