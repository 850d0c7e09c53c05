// The facts of a file's imports and exports, as an ES module and in CommonJS.
import { described, type Name } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { decorate } from "./classes.ts";
import { defineFunction, defineNamed } from "./functions.ts";
import { FUNCTIONS, importedBy, keyName, stringIn, unwrapped } from "./syntax.ts";
import type { Walk } from "./walk.ts";

/** The specifier by which a file means itself, as `exports` does. No real one has a zero byte. */
export const OWN_MODULE = "\0";

export const isExportsObject = (node: Node | undefined) =>
  node !== undefined && node.end - node.start <= "module.exports".length && /^(?:module\.)?exports$/.test(node.text);

const named = (text: string, { start }: Node): Name => ({ text, start });

function exportAs({ facts, exports }: Walk, name: Name, value: Term, details?: Partial<Declaration>): void {
  facts.declare(name, "import", { scope: exports, value, ...details });
}

/** The value of an export. Giving a name another name is no use of it. */
export function exported(
  walk: Walk,
  node: Node | undefined,
  name: Name,
  from: Node,
  details?: Partial<Declaration>,
): Term {
  const { facts } = walk;
  const inner = unwrapped(node);
  const own = inner && (FUNCTIONS.has(inner.type) || inner.type === "class") ? inner.get("name") : undefined;
  const naming = { name: name.text === "default" ? (own ?? name) : name, from, details: { scope: facts.open(-1) } };
  const defined = defineNamed(walk, node, naming);
  const isAlias =
    inner?.type === "identifier" || inner?.type === "member_expression" || importedBy(inner) !== undefined;
  if (defined !== undefined || isAlias) {
    const value: Term = defined === undefined ? walk.visit(node, { role: "import" }) : ["declared", defined];
    if (value && value[0] === "import") facts.declare(name, "variable", { scope: walk.exports, value, ...details });
    else exportAs(walk, name, value, details);
    return value;
  }
  const index = facts.declare(name, "variable", { scope: walk.exports, ...described(from, node), ...details });
  const outer = walk.initialising;
  if (name.text !== "default") walk.initialising = index;
  const value = walk.visit(node, { kept: name.text === "default" || name });
  walk.initialising = outer;
  facts.at(index).value = value;
  return value;
}

export function commonJsExports(walk: Walk, right: Node, statement: Node): Term {
  const specifier = importedBy(right);
  if (specifier !== undefined) exportAs(walk, named("*", right), ["import", specifier]);
  if (right.type !== "object" || right.children.length === 0) {
    // `static` marks a default export that is the module itself.
    return exported(walk, right, named("default", right), statement, { static: true });
  }
  for (const member of right.children) {
    const key = member.get("key") ?? member.get("name") ?? member;
    const name = keyName(key) as Name;
    if (key.type === "computed_property_name") walk.visit(key);
    if (member.type === "spread_element")
      exportAs(walk, named("*", member), walk.visit(member.children[0], { role: "import" }));
    else if (member.type === "shorthand_property_identifier") exportAs(walk, name, walk.facts.use(name, "import"));
    else if (member.type === "pair") exported(walk, member.get("value"), name, member);
    else defineFunction(walk, member, { name, self: ["import", OWN_MODULE], details: { scope: walk.exports } });
  }
  return UNKNOWN;
}

export function importStatement({ facts }: Walk, node: Node): void {
  const required = node.first("import_require_clause");
  const source = (required ?? node).get("source");
  const module: Term = ["import", stringIn(source) ?? ""];
  facts.skip(source, node.first("import_attribute"));
  if (required?.children[0]) facts.declare(required.children[0], "variable", { value: module });
  for (const clause of node.first("import_clause")?.children ?? []) {
    if (clause.type === "identifier") facts.declare(clause, "import", { value: ["member", module, "default"] });
    else if (clause.type === "namespace_import")
      facts.declare(clause.children[0] ?? clause, "import", { value: module });
    else {
      for (const each of clause.children) {
        const name = keyName(each.get("name")) ?? named("default", each);
        facts.declare(each.get("alias") ?? name, "import", { value: facts.use(name, "import", module) });
      }
    }
  }
}

function exportDeclaration(walk: Walk, node: Node, declaration: Node): void {
  const { facts } = walk;
  const first = facts.outline.declarations.length;
  walk.visit(declaration);
  const decorators = node.all("decorator");
  const main = facts.outline.declarations[first];
  if (main?.range && decorators.length > 0) {
    main.range[0] = node.start;
    decorate(walk, decorators, first);
  }
  for (const { name, at, scope, kind } of facts.scope === 0 ? facts.outline.declarations.slice(first) : []) {
    if (scope === 0 && name && kind !== "object")
      exportAs(walk, { text: node.has("default") ? "default" : name, start: at }, ["name", name, 0]);
  }
}

export function exportStatement(walk: Walk, node: Node): void {
  const { facts } = walk;
  const source = stringIn(node.get("source"));
  const module: Term | undefined = source === undefined ? undefined : ["import", source];
  const declaration = node.get("declaration");
  const clause = node.first("export_clause");
  facts.skip(node.get("source"));
  if (declaration) exportDeclaration(walk, node, declaration);
  else if (clause) {
    for (const each of clause.children) {
      const name = keyName(each.get("name")) ?? named("default", each);
      const value = facts.use(name, "import", module);
      const alias = keyName(each.get("alias")) ?? (each.has("as") ? named("default", each) : name);
      if (facts.scope === 0) exportAs(walk, alias, value);
    }
  } else if (module) exportAs(walk, keyName(node.first("namespace_export")?.children[0]) ?? named("*", node), module);
  else if (node.has("namespace")) facts.skip(node);
  else
    exported(
      walk,
      node.get("value") ?? node.children.at(-1),
      named("default", node),
      node,
      node.has("=") ? { static: true } : {},
    );
}
