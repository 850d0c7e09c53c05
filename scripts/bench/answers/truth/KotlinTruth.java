// Prints the truth from Kotlin's compiler for the files below the current folder. Its arguments are the class path.
// Using a property counts as calling it.
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.PsiElement;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.File;
import java.nio.file.Path;
import java.util.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.types.error.ErrorUtils;

public class KotlinTruth {
  static String fileOf(PsiElement element) {
    return Path.of("").toAbsolutePath().relativize(Path.of(element.getContainingFile().getVirtualFile().getPath())).toString();
  }

  static int lineOf(PsiElement element) {
    return element.getContainingFile().getViewProvider().getDocument().getLineNumber(element.getTextOffset()) + 1;
  }

  static String fields(String name, PsiElement element) {
    return "\"name\":\"%s\",\"file\":\"%s\",\"line\":%d".formatted(name, fileOf(element), lineOf(element));
  }

  static boolean isTarget(PsiElement element) {
    if (!(element instanceof KtNamedDeclaration named) || named.getNameIdentifier() == null) return false;
    return element instanceof KtNamedFunction
        || element instanceof KtClassOrObject && !(element instanceof KtEnumEntry)
        || element instanceof KtProperty property && !property.isLocal()
        || element instanceof KtParameter parameter && parameter.hasValOrVar();
  }

  /** A member that a class only inherits is the declarations that it inherits. */
  static List<String> keysOf(DeclarationDescriptor meant) {
    if (meant instanceof ImportedFromObjectCallableDescriptor<?> imported) return keysOf(imported.getCallableFromObject());
    if (meant instanceof ConstructorDescriptor constructor) return keysOf(constructor.getConstructedClass());
    if (meant instanceof org.jetbrains.kotlin.resolve.calls.util.FakeCallableDescriptorForObject object)
      return keysOf(object.getClassDescriptor());
    if (meant instanceof CallableMemberDescriptor member && !member.getOverriddenDescriptors().isEmpty()
        && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION)
      return member.getOverriddenDescriptors().stream().flatMap(each -> keysOf(each).stream()).toList();
    PsiElement source = DescriptorToSourceUtils.descriptorToDeclaration(meant.getOriginal());
    // What the compiler adds to a class, such as `copy`, has that class as its source.
    if (!isTarget(source) || meant instanceof FunctionDescriptor && source instanceof KtClassOrObject) return List.of();
    return List.of("\"%s:%d:%s\"".formatted(fileOf(source), lineOf(source), ((KtNamedDeclaration) source).getName()));
  }

  static String site(KtSimpleNameExpression name, BindingContext bound) {
    // In `Oven.make()` the name is the class's, although the value is its companion.
    DeclarationDescriptor meant = bound.get(BindingContext.SHORT_REFERENCE_TO_COMPANION_OBJECT, name);
    if (meant == null) meant = bound.get(BindingContext.REFERENCE_TARGET, name);
    var call = CallUtilKt.getResolvedCall(name, bound);
    boolean isUnsure = meant == null || ErrorUtils.isError(meant) || call != null && !call.getStatus().isSuccess();
    boolean isCall =
        !(name.getParent() instanceof KtCallableReferenceExpression)
            && (meant instanceof FunctionDescriptor || meant instanceof PropertyDescriptor);
    Object means = isUnsure ? null : keysOf(meant);
    return "{%s,\"isCall\":%b,\"means\":%s}".formatted(fields(name.getReferencedName(), name), isCall, means);
  }

  public static void main(String[] jars) {
    var settings = new CompilerConfiguration();
    settings.put(CommonConfigurationKeys.MODULE_NAME, "package");
    settings.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
    settings.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
    settings.put(
        CommonConfigurationKeys.LANGUAGE_VERSION_SETTINGS,
        new LanguageVersionSettingsImpl(LanguageVersion.KOTLIN_1_9, ApiVersion.KOTLIN_1_9));
    for (String jar : jars) JvmContentRootsKt.addJvmClasspathRoot(settings, new File(jar));
    ContentRootsKt.addKotlinSourceRoot(settings, Path.of("src").toAbsolutePath().toString());
    var environment =
        KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), settings, EnvironmentConfigFiles.JVM_CONFIG_FILES);
    List<KtFile> files = environment.getSourceFiles();
    var trace = new NoScopeRecordCliBindingTrace(environment.getProject());
    BindingContext bound =
        TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
                environment.getProject(), files, trace, settings, environment::createPackagePartProvider)
            .getBindingContext();

    List<String> targets = new ArrayList<>();
    List<String> sites = new ArrayList<>();
    for (KtFile file : files) {
      for (KtNamedDeclaration each : PsiTreeUtil.findChildrenOfType(file, KtNamedDeclaration.class))
        if (isTarget(each)) targets.add("{" + fields(each.getName(), each) + "}");
      // `this(…)` and `super(…)` use a class without naming it.
      for (var each : PsiTreeUtil.findChildrenOfType(file, KtConstructorDelegationReferenceExpression.class)) {
        DeclarationDescriptor meant = bound.get(BindingContext.REFERENCE_TARGET, each);
        if (meant != null && each.getTextLength() > 0)
          sites.add("{%s,\"isCall\":false,\"means\":%s}".formatted(fields(each.getText(), each), keysOf(meant)));
      }
      for (KtSimpleNameExpression each : PsiTreeUtil.findChildrenOfType(file, KtSimpleNameExpression.class)) {
        // An operator, such as `+`, names nothing.
        boolean isWord = each.getReferencedName().equals(each.getText().replace("`", "")) && each.getIdentifier() != null;
        if (isWord && PsiTreeUtil.getParentOfType(each, KtImportDirective.class, KtPackageDirective.class) == null)
          sites.add(site(each, bound));
      }
    }
    List<String> paths = files.stream().map(file -> "\"" + fileOf(file) + "\"").toList();
    System.out.printf("{\"files\":%s,\"targets\":%s,\"sites\":%s}%n", paths, targets, sites);
    // The compiler leaves threads running.
    System.exit(0);
  }
}
