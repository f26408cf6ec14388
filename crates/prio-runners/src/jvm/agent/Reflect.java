package java.prio;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reaches the objects of frameworks and build tools, which the agent is compiled without. */
final class Reflect {
  private static final ClassValue<Map<String, Method>> GETTERS =
      new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Reflect() {}

  /** Calls a public method that takes nothing. */
  static Object get(Object target, String name) throws Exception {
    Map<String, Method> known = GETTERS.get(target.getClass());
    Method getter = known.get(name);
    if (getter == null) {
      getter = target.getClass().getMethod(name);
      getter.setAccessible(true);
      known.put(name, getter);
    }
    return getter.invoke(target);
  }

  /** The first method of this name that the class of {@code target} declares or inherits. */
  static Method method(Object target, String name) throws NoSuchMethodException {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name)) {
          method.setAccessible(true);
          return method;
        }
      }
    }
    throw new NoSuchMethodException(name);
  }

  /** A field's value, or null if this version has no such field. */
  static Object read(Object target, String name) throws IllegalAccessException {
    Field field = field(target, name);
    return field == null ? null : field.get(target);
  }

  /** Sets a field, if this version has it. */
  static void write(Object target, String name, Object value) throws IllegalAccessException {
    Field field = field(target, name);
    if (field != null) {
      field.set(target, value);
    }
  }

  private static Field field(Object target, String name) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    return null;
  }
}
