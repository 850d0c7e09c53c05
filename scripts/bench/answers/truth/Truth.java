// Prints the truth from javac for the Java files below the current folder.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

public class Truth {
  record Place(String name, String file, long line) {
    String fields() {
      return "\"name\":\"%s\",\"file\":\"%s\",\"line\":%d".formatted(name, file, line);
    }
  }

  record Site(Place place, boolean isCall, Element means) {}

  static final Map<Element, Place> targets = new LinkedHashMap<>();
  static final List<Site> sites = new ArrayList<>();

  static class Scanner extends TreePathScanner<Void, Void> {
    final Trees trees;
    final CompilationUnitTree unit;
    final String file;
    final String text;

    Scanner(Trees trees, CompilationUnitTree unit) throws Exception {
      this.trees = trees;
      this.unit = unit;
      file = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri())).toString();
      text = unit.getSourceFile().getCharContent(true).toString();
    }

    long end(Tree tree) {
      return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    void declare(Tree tree, ModifiersTree modifiers, Name name) {
      long from = Math.max(end(modifiers), trees.getSourcePositions().getStartPosition(unit, tree));
      Matcher found = Pattern.compile("\\b" + Pattern.quote(name.toString()) + "\\b").matcher(text);
      if (end(tree) < 0 || name.isEmpty() || !found.find((int) from)) return;
      long line = unit.getLineMap().getLineNumber(found.start());
      targets.put(trees.getElement(getCurrentPath()), new Place(name.toString(), file, line));
    }

    void use(Tree tree, Name name) {
      // What the compiler adds has no place in the text.
      if (end(tree) < 0) return;
      Tree parent = getCurrentPath().getParentPath().getLeaf();
      boolean isCall =
          parent instanceof MethodInvocationTree call && call.getMethodSelect() == tree
              || parent instanceof NewClassTree creation && creation.getIdentifier() == tree
              || parent instanceof ParameterizedTypeTree generic && generic.getType() == tree
                  && getCurrentPath().getParentPath().getParentPath().getLeaf() instanceof NewClassTree;
      Place place = new Place(name.toString(), file, unit.getLineMap().getLineNumber(end(tree) - 1));
      sites.add(new Site(place, isCall, trees.getElement(getCurrentPath())));
    }

    public Void visitImport(ImportTree tree, Void none) {
      return null;
    }

    public Void visitClass(ClassTree tree, Void none) {
      declare(tree, tree.getModifiers(), tree.getSimpleName());
      return super.visitClass(tree, none);
    }

    public Void visitMethod(MethodTree tree, Void none) {
      if (tree.getReturnType() != null) declare(tree, tree.getModifiers(), tree.getName());
      return super.visitMethod(tree, none);
    }

    public Void visitIdentifier(IdentifierTree tree, Void none) {
      use(tree, tree.getName());
      return null;
    }

    public Void visitMemberSelect(MemberSelectTree tree, Void none) {
      use(tree, tree.getIdentifier());
      return super.visitMemberSelect(tree, none);
    }

    public Void visitMemberReference(MemberReferenceTree tree, Void none) {
      use(tree, tree.getName());
      return super.visitMemberReference(tree, none);
    }
  }

  static String json(Site site) {
    Place target = targets.get(site.means);
    String means =
        site.means == null || site.means.asType().getKind() == TypeKind.ERROR
            ? "null"
            : target == null ? "[]" : "[\"%s:%d:%s\"]".formatted(target.file, target.line, target.name);
    return "{%s,\"isCall\":%b,\"means\":%s}".formatted(site.place.fields(), site.isCall, means);
  }

  public static void main(String[] args) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<Path> paths = Files.walk(Path.of("src")).filter(path -> path.toString().matches(".*(?<!-info)\\.java")).toList();
    var sources = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(paths);
    // The package's dependencies are absent, so javac must go on after errors.
    var options = List.of("-proc:none", "-encoding", "UTF-8", "-XDshould-stop.ifError=FLOW");
    JavacTask task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, sources);
    var units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) new Scanner(Trees.instance(task), unit).scan(unit, null);
    System.out.printf(
        "{\"files\":%s,\"targets\":%s,\"sites\":%s}%n",
        paths.stream().map(path -> "\"" + path + "\"").toList(),
        targets.values().stream().map(place -> "{" + place.fields() + "}").toList(),
        sites.stream().map(Truth::json).toList());
  }
}
