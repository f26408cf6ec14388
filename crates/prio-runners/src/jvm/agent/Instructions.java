package java.prio;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A method's instructions, with a snippet at the start and another before each return. */
final class Instructions {
  private static final int IINC = 132;
  private static final int IFEQ = 153;
  private static final int JSR = 168;
  private static final int TABLESWITCH = 170;
  private static final int LOOKUPSWITCH = 171;
  private static final int IRETURN = 172;
  private static final int RETURN = 177;
  private static final int WIDE = 196;
  private static final int IFNULL = 198;
  private static final int IFNONNULL = 199;
  private static final int GOTO_W = 200;
  private static final int JSR_W = 201;

  /** The length of each instruction, in rows of 32 opcodes. Zero where it varies. */
  private static final String LENGTHS =
      "11111111111111112323322222111111"
          + "11111111111111111111112222211111"
          + "11111111111111111111111111111111"
          + "11111111111111111111111111111111"
          + "11113111111111111111111113333333"
          + "33333333320011111133333335532311"
          + "3311043355";

  private final ByteBuffer code;
  private final byte[] entry;
  private final byte[] exit;

  /** Where each old offset lies now. Without an exit, all have moved alike. */
  private final int[] moved;

  Instructions(byte[] code, byte[] entry, byte[] exit) {
    this.code = ByteBuffer.wrap(code);
    this.entry = entry;
    this.exit = exit;
    moved = exit.length == 0 ? null : newOffsets();
  }

  /** Where a jump to {@code offset} has to go now. */
  int moved(int offset) {
    return moved == null ? offset + entry.length : moved[offset];
  }

  int length() {
    return moved(code.capacity());
  }

  byte[] toBytes() throws IOException {
    ByteBuffer out = ByteBuffer.allocate(length());
    out.put(entry);
    if (moved == null) {
      return out.put(code.array()).array();
    }
    for (int at = 0; at < code.capacity(); at += lengthAt(at)) {
      if (returnsAt(at)) {
        out.put(exit);
      }
      out.put(code.array(), at, lengthAt(at));
      retarget(at, out);
    }
    return out.array();
  }

  private int[] newOffsets() {
    int[] offsets = new int[code.capacity() + 1];
    int shift = entry.length;
    for (int at = 0; at < code.capacity(); at += lengthAt(at)) {
      offsets[at] = at + shift;
      if (returnsAt(at)) {
        shift += exit.length;
      }
    }
    offsets[code.capacity()] = code.capacity() + shift;
    return offsets;
  }

  private void retarget(int at, ByteBuffer out) throws IOException {
    int opcode = opcodeAt(at);
    if (opcode >= IFEQ && opcode <= JSR || opcode == IFNULL || opcode == IFNONNULL) {
      int distance = moved[at + code.getShort(at + 1)] - moved[at];
      if (distance != (short) distance) {
        throw new IOException("too long a jump");
      }
      out.putShort(moved[at] + 1, (short) distance);
    } else if (opcode == GOTO_W || opcode == JSR_W) {
      retargetWide(at, at + 1, out);
    } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
      retargetWide(at, tableAt(at), out);
      int step = opcode == TABLESWITCH ? 4 : 8;
      for (int operand = tableAt(at) + 12; operand < at + lengthAt(at); operand += step) {
        retargetWide(at, operand, out);
      }
    }
  }

  private void retargetWide(int at, int operand, ByteBuffer out) {
    out.putInt(moved[at] + operand - at, moved[at + code.getInt(operand)] - moved[at]);
  }

  private int lengthAt(int at) {
    int table = tableAt(at);
    switch (opcodeAt(at)) {
      case TABLESWITCH:
        return table - at + 12 + 4 * (code.getInt(table + 8) - code.getInt(table + 4) + 1);
      case LOOKUPSWITCH:
        return table - at + 8 + 8 * code.getInt(table + 4);
      case WIDE:
        return opcodeAt(at + 1) == IINC ? 6 : 4;
      default:
        return LENGTHS.charAt(opcodeAt(at)) - '0';
    }
  }

  /** A switch's table starts at a multiple of four. */
  private static int tableAt(int at) {
    return (at + 4) & ~3;
  }

  private boolean returnsAt(int at) {
    return opcodeAt(at) >= IRETURN && opcodeAt(at) <= RETURN;
  }

  private int opcodeAt(int at) {
    return code.get(at) & 0xff;
  }
}
