package java.prio;

import java.util.ArrayList;
import java.util.List;

/**
 * What patched code calls. Every class loader, even OSGi's, leaves a package under {@code java} to
 * the boot loader, so any class can see this one.
 */
public final class Probe {
  /** For each use, whether it has happened since the recorder last looked. */
  public static final byte[] SEEN = new byte[1 << 21];

  private static final ThreadLocal<OnThread> THREADS = new ThreadLocal<>();

  private static final class OnThread {
    /** A hook may itself do what other hooks hear of. */
    boolean isInHook;

    final List<Object> entered = new ArrayList<>();
  }

  private Probe() {}

  /** A hooked method starts. */
  public static void enter(Object first, Object second, Object third, int number) {
    OnThread thread = onThread();
    if (thread.isInHook) {
      return;
    }
    Hook hook = Hook.ALL.get(number);
    Object entered = null;
    thread.isInHook = true;
    try {
      entered = hook.enter(first, second, third);
    } catch (Throwable fault) {
      hook.failed(fault);
    } finally {
      thread.isInHook = false;
    }
    if (hook.kind == Hook.Kind.AROUND) {
      thread.entered.add(entered);
    }
  }

  /** It ends. */
  public static void exit(int number) {
    OnThread thread = onThread();
    if (thread.isInHook || thread.entered.isEmpty()) {
      return;
    }
    Object entered = thread.entered.remove(thread.entered.size() - 1);
    if (entered == null) {
      return;
    }
    thread.isInHook = true;
    try {
      Hook.ALL.get(number).exit(entered);
    } catch (Throwable fault) {
      Hook.ALL.get(number).failed(fault);
    } finally {
      thread.isInHook = false;
    }
  }

  /** It is about to return {@code result}. */
  public static Object replace(Object result, int number) {
    try {
      return Hook.ALL.get(number).replace(result);
    } catch (Throwable fault) {
      Hook.ALL.get(number).failed(fault);
      return result;
    }
  }

  /** Loads what the probes need, which must not first happen within a hook on loading. */
  static void warmUp() {
    onThread();
  }

  private static OnThread onThread() {
    OnThread thread = THREADS.get();
    if (thread == null) {
      thread = new OnThread();
      THREADS.set(thread);
    }
    return thread;
  }
}
