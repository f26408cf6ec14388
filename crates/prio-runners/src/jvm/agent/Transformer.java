package java.prio;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Patches the project's classes and the hooked ones as they load. */
final class Transformer implements ClassFileTransformer {
  /** As a hook's class: each class of the project. */
  static final String EACH_OF_THE_PROJECT = "*";

  private final Map<String, List<Hook>> hooks = new HashMap<>();
  private final Set<String> projectPaths;
  private final Map<String, Boolean> locations = new ConcurrentHashMap<>();

  /** Takes all hooks that have been made, and the real paths that the project's classes lie in. */
  Transformer(Set<String> projectPaths) {
    this.projectPaths = projectPaths;
    for (Hook hook : Hook.ALL) {
      if (!hooks.containsKey(hook.owner)) {
        hooks.put(hook.owner, new ArrayList<Hook>());
      }
      hooks.get(hook.owner).add(hook);
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> again, ProtectionDomain domain, byte[] file) {
    try {
      if (name == null) {
        return null;
      }
      // A parent's loader misses nearly every class before its child finds it.
      Recorder.takeBack("misses", name);
      boolean isProjects = loader != null && isProjects(domain);
      if (!isProjects && !hooks.containsKey(name)) {
        return null;
      }
      List<Hook> own = new ArrayList<>(hooksOf(name));
      if (isProjects) {
        Classes.loaded(name);
        own.addAll(hooksOf(EACH_OF_THE_PROJECT));
      }
      return new ClassPatcher(name, file, own, isProjects).patch();
    } catch (Throwable fault) {
      Recorder.unseenByAll("uses `" + name + "`, whose class file prio cannot read");
      return null;
    }
  }

  private List<Hook> hooksOf(String name) {
    return hooks.getOrDefault(name, Collections.<Hook>emptyList());
  }

  private boolean isProjects(ProtectionDomain domain) throws Exception {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL location = source == null ? null : source.getLocation();
    if (location == null || projectPaths.isEmpty() || !location.getProtocol().equals("file")) {
      return false;
    }
    Boolean known = locations.get(location.getPath());
    if (known == null) {
      known = projectPaths.contains(fileAt(location).getCanonicalPath());
      locations.put(location.getPath(), known);
    }
    return known;
  }

  private static File fileAt(URL location) {
    try {
      return new File(location.toURI());
    } catch (Exception notEncoded) {
      return new File(location.getPath());
    }
  }
}
