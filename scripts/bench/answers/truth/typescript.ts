// The truth from tsc's checker.
import { globSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import ts from "typescript";
import { repository } from "../../../../test/support/sandbox.ts";
import type { Site, Target, Truth } from "../truth.ts";

function isCallee(name: ts.Node): boolean {
  const node = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  const { parent } = node;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression === node;
  return ts.isTaggedTemplateExpression(parent) && parent.tag === node;
}

function isTarget(node: ts.Node): boolean {
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node))
    return !!node.initializer && ts.isFunctionLike(node.initializer);
  const hasBody = (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) && !!node.body;
  return hasBody || ts.isClassDeclaration(node);
}

/** Paths by which a package imports itself, such as `zod/v4`. */
function ownPaths(root: string): Record<string, string[]> {
  const { name } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return { [name]: [join(root, "src")], [`${name}/*`]: [join(root, "src/*")] };
}

export function typescriptTruth(root: string): Truth {
  const files = globSync("**/*.{ts,tsx}", { cwd: root });
  const program = ts.createProgram(
    files.map((file) => join(root, file)),
    {
      strict: true,
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      paths: ownPaths(root),
      typeRoots: [join(repository, "node_modules/@types")],
      types: ["node"],
    },
  );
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
    const given = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    const symbol = given && given.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(given) : given;
    const isCall = isCallee(node);
    const held = isCall || ts.isBindingElement(node.parent) ? checker.getTypeAtLocation(node).getSymbol() : undefined;
    return {
      ...placeOf(node),
      isCall,
      means: symbol?.declarations?.length ? keysOf(symbol.declarations) : null,
      holds: keysOf(held?.declarations ?? []),
    };
  }

  function visit(node: ts.Node): void {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
    if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
      const { parent } = node;
      const alsoReads = ts.isShorthandPropertyAssignment(parent) || ts.isBindingElement(parent);
      if (parent.name !== node || alsoReads || ts.isPropertyAccessExpression(parent)) sites.push(siteAt(node));
      else if (isTarget(parent)) targets.push(placeOf(node));
    }
    ts.forEachChild(node, visit);
  }

  for (const file of files) visit(program.getSourceFile(join(root, file)));
  return { files, targets, sites };
}
