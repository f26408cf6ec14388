package java.prio;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** A class file's constants. New ones go at the end, so that no index changes. */
final class ConstantPool {
  private static final int TEXT = 1;
  private static final int INTEGER = 3;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int STRING = 8;
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;

  /** The bytes after each tag. Zero marks a text, or a tag that is not known. */
  private static final int[] SIZES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private final byte[] file;
  private final int[] offsets;
  private final String[] texts;
  private final int start;
  private final int end;
  private final ByteArrayOutputStream added = new ByteArrayOutputStream();
  private final DataOutputStream out = new DataOutputStream(added);
  private final Map<String, Integer> known = new HashMap<>();
  private int count;

  /** Reads past the constants. */
  ConstantPool(ByteBuffer in) throws IOException {
    file = in.array();
    count = in.getChar();
    offsets = new int[count];
    texts = new String[count];
    start = in.position();
    for (int index = 1; index < count; index++) {
      int tag = in.get();
      offsets[index] = in.position();
      if (tag != TEXT && (tag >= SIZES.length || SIZES[tag] == 0)) {
        throw new IOException("an unknown kind of constant");
      }
      int size = tag == TEXT ? in.getChar() : SIZES[tag];
      in.position(in.position() + size);
      if (tag == LONG || tag == DOUBLE) {
        index++;
      }
    }
    end = in.position();
  }

  String text(int index) throws IOException {
    if (texts[index] == null) {
      int offset = offsets[index];
      texts[index] = new DataInputStream(new ByteArrayInputStream(file, offset, end)).readUTF();
    }
    return texts[index];
  }

  int addText(String text) throws IOException {
    Integer index = known.get(text);
    if (index != null) {
      return index;
    }
    out.writeByte(TEXT);
    out.writeUTF(text);
    known.put(text, count);
    return count++;
  }

  int addInteger(int value) throws IOException {
    out.writeByte(INTEGER);
    out.writeInt(value);
    return count++;
  }

  int addString(String text) throws IOException {
    return add(STRING, addText(text));
  }

  int addClass(String name) throws IOException {
    return add(CLASS, addText(name));
  }

  /** Adds a method, or else a field, as its type tells. */
  int addMember(String owner, String name, String type) throws IOException {
    String key = owner + "." + name;
    Integer index = known.get(key);
    if (index == null) {
      int nameAndType = add(NAME_AND_TYPE, addText(name), addText(type));
      index = add(type.startsWith("(") ? METHOD : FIELD, addClass(owner), nameAndType);
      known.put(key, index);
    }
    return index;
  }

  private int add(int tag, int... parts) throws IOException {
    out.writeByte(tag);
    for (int part : parts) {
      out.writeShort(part);
    }
    return count++;
  }

  void writeTo(DataOutputStream target) throws IOException {
    if (count > Character.MAX_VALUE) {
      throw new IOException("too many constants");
    }
    target.writeShort(count);
    target.write(file, start, end - start);
    added.writeTo(target);
  }
}
