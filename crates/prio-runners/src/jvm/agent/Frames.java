package java.prio;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Writes a method's stack map anew, for instructions that have moved. */
final class Frames {
  private static final int ONE_ITEM = 64;
  private static final int ONE_ITEM_EXTENDED = 247;
  private static final int SAME_EXTENDED = 251;
  private static final int FULL = 255;
  private static final int OBJECT = 7;
  private static final int UNINITIALIZED = 8;

  private final Instructions instructions;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final DataOutputStream out = new DataOutputStream(bytes);
  private int count;
  private int lastOffset = -1;

  Frames(Instructions instructions) {
    this.instructions = instructions;
  }

  void copyAll(ByteBuffer in) throws IOException {
    int offset = -1;
    for (int frames = in.getChar(); frames > 0; frames--) {
      int type = in.get() & 0xff;
      if (type < ONE_ITEM_EXTENDED) {
        offset += 1 + type % ONE_ITEM;
        type = type < ONE_ITEM ? SAME_EXTENDED : ONE_ITEM_EXTENDED;
      } else {
        offset += 1 + in.getChar();
      }
      start(type, instructions.moved(offset));
      if (type == FULL) {
        copyTypes(in, copyNumber(in));
        copyTypes(in, copyNumber(in));
      } else {
        copyTypes(in, type == ONE_ITEM_EXTENDED ? 1 : type - SAME_EXTENDED);
      }
    }
  }

  /** Adds the frame of a handler after the last instruction, which knows no variable. */
  void addHandler(int throwable) throws IOException {
    start(FULL, instructions.length());
    out.writeShort(0);
    out.writeShort(1);
    out.writeByte(OBJECT);
    out.writeShort(throwable);
  }

  boolean isEmpty() {
    return count == 0;
  }

  void writeTo(DataOutputStream target) throws IOException {
    target.writeInt(2 + bytes.size());
    target.writeShort(count);
    bytes.writeTo(target);
  }

  private void start(int type, int offset) throws IOException {
    out.writeByte(type);
    out.writeShort(offset - lastOffset - 1);
    lastOffset = offset;
    count++;
  }

  private void copyTypes(ByteBuffer in, int types) throws IOException {
    for (int left = types; left > 0; left--) {
      int tag = in.get();
      out.writeByte(tag);
      if (tag == OBJECT) {
        copyNumber(in);
      } else if (tag == UNINITIALIZED) {
        out.writeShort(instructions.moved(in.getChar()));
      }
    }
  }

  private int copyNumber(ByteBuffer in) throws IOException {
    int number = in.getChar();
    out.writeShort(number);
    return number;
  }
}
