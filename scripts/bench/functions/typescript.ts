// The functions of functions.ts, from tsc's parser.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { scriptsIn } from "../answers/truth/ts-program.ts";
import type { Declared, Range } from "./functions.ts";

const rangeOf = (node: ts.Node): Range => ({ start: node.getStart(), end: node.end });

/** The name and the function of `function name`, of a method, and of `const name = () => …`. */
function functionIn(node: ts.Node): [ts.Node, ts.FunctionLikeDeclaration] | undefined {
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) return node.name && [node.name, node];
  if (!ts.isVariableStatement(node) || node.declarationList.declarations.length > 1) return undefined;
  const [{ name, initializer }] = node.declarationList.declarations;
  return initializer && ts.isFunctionLike(initializer) ? [name, initializer] : undefined;
}

function parameterAt(declaration: ts.FunctionLikeDeclaration): number | undefined {
  const { parameters } = declaration;
  if (declaration.getSourceFile().text[parameters.pos - 1] !== "(") return undefined;
  const isRequired = (each: ts.ParameterDeclaration) =>
    !(each.questionToken || each.initializer || each.dotDotDotToken);
  return parameters.findLast(isRequired)?.end ?? parameters.pos;
}

function declaredAmong(siblings: readonly ts.Node[], file: string): Declared[] {
  const names = siblings.map((node) => functionIn(node)?.[0].getText());
  return siblings.flatMap((node) => {
    if (ts.isClassDeclaration(node)) return declaredAmong(node.members, file);
    const [name, declaration] = functionIn(node) ?? [];
    if (!declaration?.body || !ts.isMemberName(name)) return [];
    const lineAt = (offset: number) => node.getSourceFile().getLineAndCharacterOfPosition(offset).line + 1;
    const doc = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc);
    return {
      name: name.text,
      file,
      line: lineAt(name.getStart()),
      whole: rangeOf(node),
      lines: [lineAt(node.getStart()), lineAt(node.end)],
      nameAt: name.getStart(),
      parameterAt: parameterAt(declaration),
      body: rangeOf(declaration.body),
      doc: doc && { start: doc.pos, end: doc.end },
      isOverloaded: names.indexOf(name.text) !== names.lastIndexOf(name.text),
    };
  });
}

export const typescriptFunctions = (root: string) =>
  scriptsIn(root).flatMap((file) => {
    const source = ts.createSourceFile(file, readFileSync(join(root, file), "utf8"), ts.ScriptTarget.ESNext, true);
    return declaredAmong(source.statements, file);
  });
