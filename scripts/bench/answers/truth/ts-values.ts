// Two steps that tsc's symbols do not take: from a CommonJS export to its function, and through a component's wrappers.
import ts from "typescript";

/** `exports.name = value`, or another assignment that tsc takes for a declaration in JavaScript. */
export const isAssignment = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;

export const isExports = (node: ts.Node) => /^(module\.)?exports$/.test(node.getText());

export function symbolAt(checker: ts.TypeChecker, name: ts.Node): ts.Symbol | undefined {
  const isShorthand = ts.isShorthandPropertyAssignment(name.parent);
  return unaliased(
    checker,
    isShorthand ? checker.getShorthandAssignmentValueSymbol(name.parent) : checker.getSymbolAtLocation(name),
  );
}

const unaliased = (checker: ts.TypeChecker, symbol?: ts.Symbol) =>
  symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** The `value` of `module.exports = value`, `exports.name = value` or `module.exports = { name: value }`. */
function exportedValue(declaration: ts.Node): ts.Node | undefined {
  if (ts.isShorthandPropertyAssignment(declaration) || ts.isPropertyAssignment(declaration)) {
    const { parent } = declaration.parent;
    if (isAssignment(parent) && isExports(parent.left)) return declaration.initializer ?? declaration.name;
  }
  const assignment = ts.isPropertyAccessExpression(declaration) ? declaration.parent : declaration;
  if (!isAssignment(assignment) || !ts.isPropertyAccessExpression(assignment.left)) return undefined;
  return isExports(assignment.left) || isExports(assignment.left.expression) ? assignment.right : undefined;
}

/** The symbol's declarations, and those of the function that it exports by name. */
export function declarationsOf(checker: ts.TypeChecker, symbol?: ts.Symbol): ts.Declaration[] {
  return (symbol?.declarations ?? []).flatMap((declaration) => {
    const value = exportedValue(declaration);
    if (value && ts.isIdentifier(value)) return [declaration, ...(symbolAt(checker, value)?.declarations ?? [])];
    return value && ts.isFunctionExpression(value) ? [declaration, value] : [declaration];
  });
}

export const isImportCall = (node: ts.Node): node is ts.CallExpression =>
  ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;

/** The `x` of `memo(x)`, `connect(a)(translate()(x))` or styled(x)`…`, and the import of `lazy(() => import("x"))`. */
export function innermost(value: ts.Node): ts.Node {
  if (ts.isParenthesizedExpression(value) || ts.isAsExpression(value)) return innermost(value.expression);
  if (ts.isTaggedTemplateExpression(value)) return innermost(value.tag);
  if (ts.isArrowFunction(value) && isImportCall(value.body)) return value.body;
  if (!ts.isCallExpression(value) || isImportCall(value) || value.arguments.length === 0) return value;
  // `useMemo` gives what its function returns.
  return /\buseMemo$/.test(value.expression.getText()) ? value : innermost(value.arguments[0]);
}

export function defaultExportOf(checker: ts.TypeChecker, { arguments: [specifier] }: ts.CallExpression) {
  const module = checker.getSymbolAtLocation(specifier);
  return unaliased(checker, module && checker.tryGetMemberInModuleExports("default", module));
}

/** The declarations that a constant or a default export wraps, through any number of wrappers. */
export function wrappedBy(checker: ts.TypeChecker, symbol?: ts.Symbol, seen = new Set([symbol])): ts.Declaration[] {
  return (symbol?.declarations ?? []).flatMap((declaration) => {
    const isConstant = ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
    const value = isConstant ? declaration.initializer : ts.isExportAssignment(declaration) && declaration.expression;
    const inner = value && innermost(value);
    if (!inner) return [];
    if (ts.isFunctionExpression(inner)) return [inner];
    const next = isImportCall(inner)
      ? defaultExportOf(checker, inner)
      : ts.isIdentifier(inner) && symbolAt(checker, inner);
    if (!next || seen.has(next)) return [];
    return [...(next.declarations ?? []), ...wrappedBy(checker, next, seen.add(next))];
  });
}
