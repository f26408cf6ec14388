package java.prio;

import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** A few instructions with no branch, so that the method which gets them needs no new frame. */
final class Snippet {
  /** What any snippet needs on top of the method's own stack. */
  static final int STACK = 4;

  private static final String PROBE = "java/prio/Probe";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final int NOP = 0;
  private static final int ACONST_NULL = 1;
  private static final int ICONST_1 = 4;
  private static final int SIPUSH = 17;
  private static final int LDC_W = 19;
  private static final int ILOAD_2 = 28;
  private static final int ALOAD_0 = 42;
  private static final int BASTORE = 84;
  private static final int GETSTATIC = 178;
  private static final int GETFIELD = 180;
  private static final int INVOKESTATIC = 184;
  private static final int CHECKCAST = 192;

  private final ConstantPool pool;
  private final ByteArrayOutputStream code = new ByteArrayOutputStream();

  Snippet(ConstantPool pool) {
    this.pool = pool;
  }

  /** {@code Probe.SEEN[id] = 1}. A probe with a branch costs twice as much. */
  void mark(int id) throws IOException {
    add(GETSTATIC, pool.addMember(PROBE, "SEEN", "[B"));
    if (id <= Short.MAX_VALUE) {
      add(SIPUSH, id);
    } else {
      add(LDC_W, pool.addInteger(id));
    }
    code.write(ICONST_1);
    code.write(BASTORE);
  }

  void callEnter(Hook hook, String owner) throws IOException {
    for (int position = 0; position < Hook.ARGUMENTS; position++) {
      if (position < hook.arguments.length) {
        load(hook.arguments[position], owner);
      } else {
        code.write(ACONST_NULL);
      }
    }
    add(SIPUSH, hook.number);
    add(INVOKESTATIC, pool.addMember(PROBE, "enter", "(" + OBJECT + OBJECT + OBJECT + "I)V"));
  }

  void callExit(Hook hook) throws IOException {
    add(SIPUSH, hook.number);
    add(INVOKESTATIC, pool.addMember(PROBE, "exit", "(I)V"));
  }

  /** Has the hook replace the object that the method with this {@code key} is about to return. */
  void callReplace(Hook hook, String key) throws IOException {
    add(SIPUSH, hook.number);
    add(INVOKESTATIC, pool.addMember(PROBE, "replace", "(" + OBJECT + "I)" + OBJECT));
    add(CHECKCAST, pool.addClass(key.substring(key.indexOf(")L") + 2, key.length() - 1)));
  }

  private void load(int argument, String owner) throws IOException {
    if (argument == Hook.CLASS_NAME) {
      add(LDC_W, pool.addString(owner));
    } else if (argument == Hook.OWN_PATH) {
      code.write(ALOAD_0);
      add(GETFIELD, pool.addMember(owner, "path", "Ljava/lang/String;"));
    } else if (argument == Hook.SECOND_AS_FLAG) {
      code.write(ILOAD_2);
      add(INVOKESTATIC, pool.addMember("java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;"));
    } else {
      code.write(ALOAD_0 + argument);
    }
  }

  private void add(int opcode, int operand) {
    code.write(opcode);
    code.write(operand >> 8);
    code.write(operand);
  }

  /** Its length is a multiple of four, which keeps the padding of every switch as it is. */
  byte[] toBytes() {
    while (code.size() % 4 != 0) {
      code.write(NOP);
    }
    return code.toByteArray();
  }
}
