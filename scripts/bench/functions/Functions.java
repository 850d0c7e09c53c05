// Prints the functions of functions.ts for the Java files below the current folder: methods with a body.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.tools.*;

public class Functions {
  record Source(CompilationUnitTree unit, SourcePositions positions, String file, String text) {
    int start(Tree tree) {
      return (int) positions.getStartPosition(unit, tree);
    }

    int end(Tree tree) {
      return (int) positions.getEndPosition(unit, tree);
    }

    long line(int offset) {
      return unit.getLineMap().getLineNumber(offset);
    }

    String described(MethodTree method) {
      Matcher name = Pattern.compile(Pattern.quote(method.getName().toString()) + "\\s*\\(").matcher(text);
      name.find(end(method.getReturnType()));
      int parameterAt = name.end();
      for (VariableTree parameter : method.getParameters())
        if (!text.substring(start(parameter), end(parameter)).contains("...")) parameterAt = end(parameter);
      List<String> fields = new ArrayList<>();
      fields.add("\"name\":\"%s\",\"file\":\"%s\",\"line\":%d".formatted(method.getName(), file, line(name.start())));
      fields.add("\"lines\":[%d,%d]".formatted(line(start(method)), line(end(method))));
      fields.add("\"nameAt\":%d,\"parameterAt\":%d".formatted(name.start(), parameterAt));
      fields.add(range("whole", start(method), end(method)));
      fields.add(range("body", start(method.getBody()), end(method.getBody())));
      String before = text.substring(0, start(method)).stripTrailing();
      int docStart = before.lastIndexOf("/**");
      boolean hasDoc = docStart >= 0 && before.indexOf("*/", docStart) == before.length() - 2;
      if (hasDoc) fields.add(range("doc", docStart, before.length()));
      return "{" + String.join(",", fields) + "}";
    }

    void collect(List<? extends Tree> members, List<String> functions) {
      for (Tree member : members) {
        if (member instanceof ClassTree type) collect(type.getMembers(), functions);
        if (member instanceof MethodTree method && method.getReturnType() != null && method.getBody() != null)
          functions.add(described(method));
      }
    }
  }

  static String range(String field, int start, int end) {
    return "\"%s\":{\"start\":%d,\"end\":%d}".formatted(field, start, end);
  }

  public static void main(String[] args) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<Path> paths = Files.walk(Path.of("src")).filter(path -> path.toString().endsWith(".java")).sorted().toList();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    JavacTask task = (JavacTask) compiler.getTask(null, files, diagnostic -> {}, null, null, files.getJavaFileObjectsFromPaths(paths));
    List<String> functions = new ArrayList<>();
    for (CompilationUnitTree unit : task.parse()) {
      String file = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri())).toString();
      String text = unit.getSourceFile().getCharContent(true).toString();
      new Source(unit, Trees.instance(task).getSourcePositions(), file, text).collect(unit.getTypeDecls(), functions);
    }
    System.out.println(functions);
  }
}
