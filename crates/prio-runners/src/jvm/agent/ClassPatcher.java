package java.prio;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Adds probes and hooks to a class file. It adds no member, so reflection sees nothing.
 *
 * <p>A library would have to be downloaded, which an offline build forbids, and would refuse each
 * version of Java that is newer than itself. To insert a few instructions takes little.
 */
final class ClassPatcher {
  private static final int MAGIC_AND_VERSION = 8;

  private final String name;
  private final List<Hook> hooks;
  private final boolean isProjects;
  private final ByteBuffer in;
  private final ConstantPool pool;
  private final ByteArrayOutputStream body;
  private final DataOutputStream out;

  ClassPatcher(String name, byte[] file, List<Hook> hooks, boolean isProjects) throws IOException {
    this.name = name;
    this.hooks = hooks;
    this.isProjects = isProjects;
    in = ByteBuffer.wrap(file);
    in.position(MAGIC_AND_VERSION);
    pool = new ConstantPool(in);
    body = new ByteArrayOutputStream(file.length);
    out = new DataOutputStream(body);
  }

  byte[] patch() throws IOException {
    // The flags, the class and its superclass, and then its interfaces.
    copy(6);
    copy(2 * copyNumber());
    for (int fields = copyNumber(); fields > 0; fields--) {
      copy(6);
      for (int attributes = copyNumber(); attributes > 0; attributes--) {
        copy(2);
        copyAttribute();
      }
    }
    for (int methods = copyNumber(); methods > 0; methods--) {
      patchMethod();
    }
    copy(in.remaining());

    ByteArrayOutputStream whole = new ByteArrayOutputStream(in.capacity() + in.capacity() / 4);
    whole.write(in.array(), 0, MAGIC_AND_VERSION);
    pool.writeTo(new DataOutputStream(whole));
    body.writeTo(whole);
    return whole.toByteArray();
  }

  private void patchMethod() throws IOException {
    copy(2);
    String key = pool.text(copyNumber()) + pool.text(copyNumber());
    Hook hook = hookOf(key);
    for (int attributes = copyNumber(); attributes > 0; attributes--) {
      boolean isCode = pool.text(copyNumber()).equals("Code");
      if (isCode && (isProjects || hook != null)) {
        in.getInt();
        byte[] code = patcherOf(key, hook).patch();
        out.writeInt(code.length);
        out.write(code);
      } else {
        copyAttribute();
      }
    }
  }

  private Hook hookOf(String key) {
    for (Hook hook : hooks) {
      if (key.startsWith(hook.method)) {
        hook.isApplied = true;
        return hook;
      }
    }
    return null;
  }

  private CodePatcher patcherOf(String key, Hook hook) throws IOException {
    Snippet entry = new Snippet(pool);
    Snippet exit = new Snippet(pool);
    if (hook != null) {
      if (hook.kind == Hook.Kind.RESULT) {
        exit.callReplace(hook, key);
      } else {
        entry.callEnter(hook, name);
      }
      if (hook.kind == Hook.Kind.AROUND) {
        exit.callExit(hook);
      }
    }
    // After the hook, so that an initializer belongs to the work that it opens.
    if (isProjects) {
      entry.mark(Recorder.id("method", name + "." + key));
    }
    boolean catches = hook != null && hook.kind == Hook.Kind.AROUND;
    return new CodePatcher(in, pool, entry.toBytes(), exit.toBytes(), catches);
  }

  private void copyAttribute() throws IOException {
    int length = in.getInt();
    out.writeInt(length);
    copy(length);
  }

  private int copyNumber() throws IOException {
    int number = in.getChar();
    out.writeShort(number);
    return number;
  }

  private void copy(int length) {
    body.write(in.array(), in.position(), length);
    in.position(in.position() + length);
  }
}
