package java.prio;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Writes one method's {@code Code} attribute anew, with all that points into its instructions. */
final class CodePatcher {
  private static final int ATHROW = 191;
  private static final String STACK_MAP = "StackMapTable";

  private final ByteBuffer in;
  private final ConstantPool pool;
  private final byte[] entry;
  private final byte[] exit;

  /** Whether the exit is to run on an exception too. */
  private final boolean catches;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final DataOutputStream out = new DataOutputStream(bytes);
  private Instructions instructions;

  CodePatcher(ByteBuffer in, ConstantPool pool, byte[] entry, byte[] exit, boolean catches) {
    this.in = in;
    this.pool = pool;
    this.entry = entry;
    this.exit = exit;
    this.catches = catches;
  }

  byte[] patch() throws IOException {
    out.writeShort(in.getChar() + Snippet.STACK);
    out.writeShort(in.getChar());
    byte[] code = new byte[in.getInt()];
    in.get(code);
    instructions = new Instructions(code, entry, exit);
    writeInstructions();
    writeHandlers();
    writeAttributes();
    return bytes.toByteArray();
  }

  private void writeInstructions() throws IOException {
    int length = instructions.length() + (catches ? exit.length + 1 : 0);
    if (length > Character.MAX_VALUE) {
      throw new IOException("too long a method");
    }
    out.writeInt(length);
    out.write(instructions.toBytes());
    if (catches) {
      out.write(exit);
      out.writeByte(ATHROW);
    }
  }

  private void writeHandlers() throws IOException {
    int count = in.getChar();
    out.writeShort(catches ? count + 1 : count);
    for (; count > 0; count--) {
      for (int offsets = 0; offsets < 3; offsets++) {
        out.writeShort(instructions.moved(in.getChar()));
      }
      out.writeShort(in.getChar());
    }
    // It comes last, so it sees only what leaves the method.
    if (catches) {
      out.writeShort(entry.length);
      out.writeShort(instructions.length());
      out.writeShort(instructions.length());
      out.writeShort(0);
    }
  }

  /** Those that are not named here are dropped, since the JVM reads none of them. */
  private void writeAttributes() throws IOException {
    ByteArrayOutputStream attributes = new ByteArrayOutputStream();
    DataOutputStream tables = new DataOutputStream(attributes);
    Frames frames = new Frames(instructions);
    int count = 0;
    for (int left = in.getChar(); left > 0; left--) {
      int nameIndex = in.getChar();
      int length = in.getInt();
      int end = in.position() + length;
      String name = pool.text(nameIndex);
      if (name.equals(STACK_MAP)) {
        frames.copyAll(in);
      } else if (name.equals("LineNumberTable") || name.startsWith("LocalVariable")) {
        tables.writeShort(nameIndex);
        tables.writeInt(length);
        copyTable(tables, name.startsWith("LocalVariable"));
        count++;
      }
      in.position(end);
    }
    if (catches) {
      frames.addHandler(pool.addClass("java/lang/Throwable"));
    }
    if (!frames.isEmpty()) {
      tables.writeShort(pool.addText(STACK_MAP));
      frames.writeTo(tables);
      count++;
    }
    out.writeShort(count);
    attributes.writeTo(out);
  }

  private void copyTable(DataOutputStream table, boolean isOfVariables) throws IOException {
    int rows = in.getChar();
    table.writeShort(rows);
    for (; rows > 0; rows--) {
      int oldStart = in.getChar();
      // The first line and the parameters cover the entry too.
      int start = oldStart == 0 ? 0 : instructions.moved(oldStart);
      table.writeShort(start);
      if (isOfVariables) {
        table.writeShort(instructions.moved(oldStart + in.getChar()) - start);
        table.writeInt(in.getInt());
      }
      table.writeShort(in.getChar());
    }
  }
}
