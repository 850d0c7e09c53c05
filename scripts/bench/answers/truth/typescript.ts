// The truth from tsc's checker, for TypeScript and JavaScript. A JSX tag is a call.
import { join, relative } from "node:path";
import ts from "typescript";
import type { Site, Target, Truth } from "../truth.ts";
import { programOf, scriptsIn } from "./ts-program.ts";
import {
  declarationsOf,
  defaultExportOf,
  innermost,
  isAssignment,
  isExports,
  isImportCall,
  symbolAt,
  wrappedBy,
} from "./ts-values.ts";

/** The `a.b` that the name `b` ends, or the name itself. */
const chainOf = (name: ts.Node) =>
  ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;

function isTag(name: ts.Node): boolean {
  const node = chainOf(name);
  return ts.isJsxOpeningLikeElement(node.parent) && node.parent.tagName === node;
}

function isCallee(name: ts.Node): boolean {
  const node = chainOf(name);
  const { parent } = node;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression === node;
  return isTag(name) || (ts.isTaggedTemplateExpression(parent) && parent.tag === node);
}

/** `a.name = function`, `{ name: function }` and `module.exports = function name`, by which JavaScript declares. */
function declaresInJavaScript(name: ts.Node): boolean {
  const { parent } = name;
  if (!(parent.flags & ts.NodeFlags.JavaScriptFile)) return false;
  if (ts.isPropertyAssignment(parent)) return ts.isFunctionLike(parent.initializer);
  const assignment = parent.parent;
  if (!isAssignment(assignment)) return false;
  if (ts.isFunctionExpression(parent)) return isExports(assignment.left);
  return assignment.left === parent && !isExports(parent) && ts.isFunctionLike(assignment.right);
}

/** Whether the name is that of a function, method or class, where it is declared. */
function isTarget(name: ts.Node): boolean {
  const { parent } = name;
  if (parent.name !== name) return false;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) {
    if (!parent.initializer) return false;
    const isComponent = /^[A-Z]/.test(name.text) && name.getSourceFile().languageVariant === ts.LanguageVariant.JSX;
    return ts.isFunctionLike(parent.initializer) || (isComponent && ts.isFunctionLike(innermost(parent.initializer)));
  }
  const hasBody = (ts.isFunctionDeclaration(parent) || ts.isMethodDeclaration(parent)) && !!parent.body;
  return hasBody || ts.isClassDeclaration(parent) || declaresInJavaScript(name);
}

function isRead(name: ts.Node): boolean {
  const { parent } = name;
  const alsoReads = ts.isShorthandPropertyAssignment(parent) || ts.isBindingElement(parent);
  return parent.name !== name || alsoReads || ts.isPropertyAccessExpression(parent);
}

export function typescriptTruth(root: string): Truth {
  const files = scriptsIn(root);
  const program = programOf(root);
  const checker = program.getTypeChecker();
  const targets: Target[] = [];
  const sites: Site[] = [];

  function placeOf(name: ts.Node): Target {
    const source = name.getSourceFile();
    const { line } = source.getLineAndCharacterOfPosition(name.getStart());
    return { name: name.getText(), file: relative(root, source.fileName), line: line + 1 };
  }

  function keysOf(declarations: ts.Declaration[]): string[] {
    return declarations
      .flatMap(
        (declaration) =>
          ts.getNameOfDeclaration(declaration) ?? ((ts.isArrowFunction(declaration) && declaration.parent.name) || []),
      )
      .map(placeOf)
      .flatMap(({ name, file, line }) => (file.startsWith("..") ? [] : `${file}:${line}:${name}`));
  }

  function siteAt(node: ts.Node): Site {
    const symbol = symbolAt(checker, node);
    const isCall = isCallee(node);
    const held = isCall || ts.isBindingElement(node.parent) ? checker.getTypeAtLocation(node).getSymbol() : undefined;
    const wrapped = keysOf(wrappedBy(checker, symbol));
    return {
      ...placeOf(node),
      isCall,
      means: symbol?.declarations?.length ? keysOf(declarationsOf(checker, symbol)) : null,
      holds: [...keysOf(held?.declarations ?? []), ...wrapped],
      ...(isTag(node) && { renders: wrapped }),
    };
  }

  /** `import("./x")` calls nothing, but a tool is not wrong to list it as a use of the default export. */
  function siteOfImport(call: ts.CallExpression): Site {
    const symbol = defaultExportOf(checker, call);
    const holds = keysOf([...(symbol?.declarations ?? []), ...wrappedBy(checker, symbol)]);
    return { ...placeOf(call.expression), isCall: false, means: [], holds };
  }

  function visit(node: ts.Node): void {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
    if (isImportCall(node)) sites.push(siteOfImport(node));
    if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
      if (isTarget(node)) targets.push(placeOf(node));
      else if (isRead(node)) sites.push(siteAt(node));
    }
    ts.forEachChild(node, visit);
  }

  for (const file of files) visit(program.getSourceFile(join(root, file)));
  return { files, targets, sites };
}
