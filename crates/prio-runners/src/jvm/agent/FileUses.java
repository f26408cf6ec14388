package java.prio;

import java.io.File;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipFile;

/** Hears of the files, folders and resources that are used. */
final class FileUses {
  private static final String FILES = "java/nio/file/Files.";
  private static final String PATH = "Ljava/nio/file/Path;";
  private static final String WORKING_FOLDER = System.getProperty("user.dir") + File.separator;
  private static final String JDK = System.getProperty("java.home") + File.separator;
  private static final String TEMPORARY = System.getProperty("java.io.tmpdir");

  /** What these hold comes from this process. */
  private static final Set<String> WRITTEN = ConcurrentHashMap.newKeySet();

  /** Who first asked about a path. A look at the stack costs too much for each such question. */
  private static final Map<Integer, Caller> FIRST_CALLERS = new ConcurrentHashMap<>();

  private static String root;
  private static Set<String> classPath;

  /** What a method does with a path. Each is also the kind of its use. */
  private enum Access {
    READS("reads"),
    LISTS("lists"),
    TESTS("tests"),
    MEASURES("measures"),
    /** It gives the file a wholly new content. */
    REPLACES("writes"),
    MAKES("writes");

    final String kind;

    Access(String kind) {
      this.kind = kind;
    }
  }

  private FileUses() {}

  static void addHooks(String repository, Set<String> wholeClassPath) {
    root = repository + File.separator;
    classPath = wholeClassPath;
    new Plain(Access.READS, "java/io/FileInputStream.open(", 1);
    new Plain(Access.READS, "java/io/RandomAccessFile.open(", 1);
    new Output("java/io/FileOutputStream.open(");
    for (String method : Arrays.asList("list(", "listFiles(")) {
      new Plain(Access.LISTS, "java/io/File." + method, Hook.OWN_PATH);
    }
    for (String method : Arrays.asList("exists(", "isFile(", "isDirectory(", "canRead(")) {
      new Plain(Access.TESTS, "java/io/File." + method, Hook.OWN_PATH);
    }
    for (String method : Arrays.asList("length(", "lastModified(", "canExecute(")) {
      new Plain(Access.MEASURES, "java/io/File." + method, Hook.OWN_PATH);
    }
    for (String method : Arrays.asList("mkdir(", "createNewFile(")) {
      new Plain(Access.MAKES, "java/io/File." + method, Hook.OWN_PATH);
    }
    addHooksOnPaths();
    new Archive("java/util/zip/ZipFile.<init>(Ljava/io/File;ILjava/nio/charset/Charset;", 1);
    new Archive("java/util/jar/JarFile.entries(", 0);
    new Archive("java/util/jar/JarFile.stream(", 0);

    new Resource("java/lang/ClassLoader.getResource(", 1);
    new Resource("java/lang/ClassLoader.getResources(", 1);
    String inModule = "(Ljava/lang/String;Ljava/lang/String;)";
    new Resource("jdk/internal/loader/BuiltinClassLoader.findResource" + inModule, 2).optional();
    new Resource("jdk/internal/loader/BuiltinClassLoader.findResourceAsStream(", 2).optional();
  }

  private static void addHooksOnPaths() {
    new Plain(Access.READS, FILES + "newInputStream(", 0);
    new Plain(Access.READS, FILES + "copy(" + PATH, 0);
    new Plain(Access.READS, FILES + "move(", 0);
    new Plain(Access.LISTS, FILES + "newDirectoryStream(", 0);
    new Plain(Access.MAKES, FILES + "createDirectory(", 0);
    for (String method :
        Arrays.asList("exists(", "notExists(", "isDirectory(", "isRegularFile(", "isReadable(")) {
      new Plain(Access.TESTS, FILES + method, 0);
    }
    new Plain(Access.MEASURES, FILES + "readAttributes(", 0);
    new Plain(Access.MEASURES, FILES + "isExecutable(", 0);
    new Opening(FILES + "newByteChannel(");
    new Opening("java/nio/channels/FileChannel.open(");
    new Opening("java/nio/channels/AsynchronousFileChannel.open(");
  }

  private static void note(Access access, Object file) {
    String path = pathOf(file);
    if (path == null || path.startsWith(JDK) || WRITTEN.contains(path)) {
      return;
    }
    boolean isWithin = (path + File.separator).startsWith(root);
    // A loader tries each folder of the class path for each class.
    boolean isSearch = access != Access.READS && path.endsWith(".class");
    if (isSearch || !isWithin && path.startsWith(TEMPORARY)) {
      return;
    }
    if (access == Access.REPLACES) {
      WRITTEN.add(path);
    }
    int id = Recorder.id(access.kind, path);
    if (Probe.SEEN[id] != 0) {
      return;
    }
    Caller caller = access == Access.READS ? null : FIRST_CALLERS.get(id);
    if (caller == null || caller == Caller.MACHINERY) {
      caller = Caller.find(true);
      FIRST_CALLERS.put(id, caller);
    }
    if (caller == Caller.MACHINERY && !isOwnLoaders(access, path, isWithin)) {
      return;
    }
    if (isWithin || caller == Caller.PROJECT) {
      use(id, caller, path);
    }
  }

  /** Whether a test's own loader takes code from beside the class path. */
  private static boolean isOwnLoaders(Access access, String path, boolean isWithin) {
    if (!isWithin || access != Access.READS || Results.isIdle()) {
      return false;
    }
    for (String entry : classPath) {
      if (path.equals(entry) || path.startsWith(entry + File.separator)) {
        return false;
      }
    }
    return path.endsWith(".class") || path.endsWith(".jar");
  }

  private static void use(int id, Caller caller, String name) {
    if (caller == Caller.SCANNER && name.endsWith(".class")) {
      Recorder.use("scans", name);
      return;
    }
    Probe.SEEN[id] = 1;
    if (caller != Caller.PROJECT) {
      Recorder.byLibrary(id);
    }
  }

  /** Null for what is not on the disk, or might be a mock. */
  private static String pathOf(Object file) {
    boolean isReal =
        file instanceof String
            || file != null && file.getClass() == File.class
            || file instanceof Path && file.getClass().getName().startsWith("sun.nio.fs.");
    if (!isReal) {
      return null;
    }
    String path = file.toString();
    return new File(path).isAbsolute() ? path : WORKING_FOLDER + path;
  }

  private static final class Plain extends Hook {
    private final Access access;

    Plain(Access access, String place, int path) {
      super(Kind.ENTRY, place, path);
      this.access = access;
    }

    @Override
    Object enter(Object path, Object second, Object third) {
      note(access, path);
      return null;
    }
  }

  private static final class Output extends Hook {
    Output(String place) {
      super(Kind.ENTRY, place, 1, SECOND_AS_FLAG);
    }

    @Override
    Object enter(Object path, Object appends, Object third) {
      note((Boolean) appends ? Access.MAKES : Access.REPLACES, path);
      return null;
    }
  }

  private static final class Opening extends Hook {
    Opening(String place) {
      super(Kind.ENTRY, place, 0, 1);
    }

    @Override
    Object enter(Object path, Object given, Object third) {
      Collection<?> options = Collections.emptySet();
      if (given instanceof Object[]) {
        options = Arrays.asList((Object[]) given);
      } else if (given != null) {
        options = (Collection<?>) given;
      }
      boolean writes = options.contains(StandardOpenOption.WRITE);
      boolean isNew =
          options.contains(StandardOpenOption.TRUNCATE_EXISTING)
              || options.contains(StandardOpenOption.CREATE_NEW);
      note(writes && isNew ? Access.REPLACES : Access.READS, path);
      if (writes) {
        note(Access.MAKES, path);
      }
      return null;
    }
  }

  /** An archive that is open already is not opened again, and Java 8 opens it in native code. */
  private static final class Archive extends Hook {
    Archive(String place, int archive) {
      super(Kind.ENTRY, place, archive);
    }

    @Override
    Object enter(Object archive, Object second, Object third) {
      note(Access.READS, archive instanceof ZipFile ? ((ZipFile) archive).getName() : archive);
      return null;
    }
  }

  private static final class Resource extends Hook {
    Resource(String place, int name) {
      super(Kind.ENTRY, place, name);
    }

    @Override
    Object enter(Object name, Object second, Object third) {
      if (name == null) {
        return null;
      }
      int id = Recorder.id("resource", (String) name);
      if (Probe.SEEN[id] == 0) {
        Caller caller = Caller.find(false);
        if (caller != Caller.MACHINERY) {
          use(id, caller, (String) name);
        }
      }
      return null;
    }
  }
}
