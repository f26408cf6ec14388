import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Copies classes, so that each listed method tells {@link Tests} when it is entered. */
public final class Probes extends ClassVisitor {
  private final String owner;
  private final Map<String, Integer> numbers;

  private Probes(ClassWriter writer, String owner, Map<String, Integer> numbers) {
    super(Opcodes.ASM9, writer);
    this.owner = owner;
    this.numbers = numbers;
  }

  /** Takes a file of methods such as {@code a/B.c(I)V}, their classes' folder, and the copies'. */
  public static void main(String[] arguments) throws IOException {
    Map<String, Integer> numbers = new HashMap<>();
    TreeSet<String> owners = new TreeSet<>();
    for (String method : Files.readAllLines(Paths.get(arguments[0]))) {
      numbers.put(method, numbers.size());
      owners.add(method.substring(0, method.indexOf('.')));
    }
    for (String owner : owners) {
      byte[] original = Files.readAllBytes(Paths.get(arguments[1], owner + ".class"));
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      new ClassReader(original).accept(new Probes(writer, owner, numbers), 0);
      Path copy = Paths.get(arguments[2], owner + ".class");
      Files.createDirectories(copy.getParent());
      Files.write(copy, writer.toByteArray());
    }
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor plain = super.visitMethod(access, name, descriptor, signature, exceptions);
    Integer number = numbers.get(owner + "." + name + descriptor);
    if (number == null) {
      return plain;
    }
    boolean isInitializer = name.equals("<clinit>");
    return new MethodVisitor(Opcodes.ASM9, plain) {
      @Override
      public void visitCode() {
        super.visitCode();
        if (isInitializer) {
          visitMethodInsn(Opcodes.INVOKESTATIC, "Tests", "beginInitializer", "()V", false);
        }
        visitLdcInsn(number);
        visitMethodInsn(Opcodes.INVOKESTATIC, "Tests", "enter", "(I)V", false);
      }

      @Override
      public void visitInsn(int opcode) {
        if (isInitializer && opcode == Opcodes.RETURN) {
          visitMethodInsn(Opcodes.INVOKESTATIC, "Tests", "endInitializer", "()V", false);
        }
        super.visitInsn(opcode);
      }
    };
  }
}
