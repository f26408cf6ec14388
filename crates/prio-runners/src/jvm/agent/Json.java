package java.prio;

import java.util.Map;

/** Writes strings, numbers, lists and maps as JSON, in ASCII. */
final class Json {
  private Json() {}

  static String of(Object value) {
    StringBuilder json = new StringBuilder();
    add(value, json);
    return json.toString();
  }

  /** An object with one key, as one line. */
  static String line(String key, Object value) {
    return "{" + of(key) + ":" + of(value) + "}\n";
  }

  private static void add(Object value, StringBuilder json) {
    String separator = "";
    if (value instanceof Map) {
      json.append('{');
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        addText(String.valueOf(entry.getKey()), json.append(separator));
        add(entry.getValue(), json.append(':'));
        separator = ",";
      }
      json.append('}');
    } else if (value instanceof Iterable) {
      json.append('[');
      for (Object item : (Iterable<?>) value) {
        add(item, json.append(separator));
        separator = ",";
      }
      json.append(']');
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.append(value);
    } else {
      addText(value.toString(), json);
    }
  }

  private static void addText(String text, StringBuilder json) {
    json.append('"');
    for (int at = 0; at < text.length(); at++) {
      int point = text.codePointAt(at);
      if (point >= ' ' && point <= '~' && point != '"' && point != '\\') {
        json.append((char) point);
      } else if (point > Character.MAX_VALUE) {
        escape(text.charAt(at), json);
        escape(text.charAt(++at), json);
      } else {
        // JSON has no half of a pair.
        escape(Character.isSurrogate((char) point) ? '?' : point, json);
      }
    }
    json.append('"');
  }

  private static void escape(int unit, StringBuilder json) {
    json.append("\\u").append(Integer.toHexString(0x10000 | unit), 1, 5);
  }
}
