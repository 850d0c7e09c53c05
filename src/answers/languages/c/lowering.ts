// The facts of a C or C++ file. The grammar of C++ extends that of C, so one walk serves both.
// This module has the statements and namespaces, and hands all else to the modules beside it.
import { type Builder, described } from "../../facts/builder.ts";
import type { Reader } from "../../facts/extract.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";
import { templateParameters, typeSpecifier } from "./classes.ts";
import { expression } from "./expressions.ts";
import { declareFunction, parametersOf } from "./functions.ts";
import { HiddenWords } from "./hidden-words.ts";
import { macroFunction } from "./macro-functions.ts";
import { type Dialect, plainCode } from "./plain-code.ts";
import { looksLikeCpp, scan } from "./tokens.ts";
import { bare, pathOf, peek, typeOf, usePath } from "./types.ts";
import { declaration, typedef } from "./variables.ts";
import { USING, Walk } from "./walk.ts";

const BLOCKS = wordSet("compound_statement for_statement if_statement while_statement switch_statement");
const GROUPS = wordSet(`translation_unit declaration_list linkage_specification condition_clause init_statement
  case_statement else_clause try_statement ERROR`);

/** Every name that a namespace's code does not declare in a function or a class is looked up through this import. */
function openNamespace(path: string, start: number, facts: Builder): void {
  facts.declare({ text: "*", start }, "import", { value: ["import", path] });
}

const wordsOf = (node: Node): Node[] => (node.children.length === 0 ? [node] : node.children.flatMap(wordsOf));

function namespace(node: Node, walk: Walk): void {
  const { facts, position } = walk;
  const given = node.get("name");
  // The members of an inline namespace are those of the one around it.
  const names = given && !node.has("inline") ? wordsOf(given) : [];
  if (node.has("inline")) facts.skip(given);
  let [scope, path] = [facts.scope, position.namespace];
  for (const name of names) {
    path = path ? `${path}::${name.text}` : name.text;
    scope = facts.openMembers(facts.declare(walk.name(name), "module", { scope }), scope);
    facts.within(scope, () => openNamespace(path, name.end, facts));
  }
  const changes = { namespace: path, namespaceScope: scope, isAnonymous: position.isAnonymous || !given };
  walk.inside(scope, node.end, changes, () => statement(node.get("body"), walk));
}

function using(node: Node, walk: Walk): void {
  const { facts } = walk;
  const [given] = node.children;
  if (!given) return;
  const { qualifiers, last } = pathOf(given);
  const name = walk.name(bare(last));
  if (node.has("namespace")) {
    facts.skip(given);
    facts.declare({ text: USING, start: node.start }, "import", { value: ["import", given.text.replace(/\s/g, "")] });
    return;
  }
  const [value] = usePath(given, walk, "import");
  const qualifier = qualifiers.at(-1);
  // `using Base::Base` inherits constructors, and `using std::swap` leaves the project's own `swap` in the running.
  if ((qualifier && bare(qualifier).text === name.text) || /^std::(?:swap|begin|end)$/.test(given.text)) return;
  facts.declare(name, "import", { value });
}

function alias(node: Node, walk: Walk, templates: Node[]): void {
  const { facts } = walk;
  const name = node.get("name");
  if (!name) return;
  const index = facts.declare(walk.name(name), "alias", described(templates[0] ?? node));
  facts.within(facts.open(), () => {
    facts.at(index).generics = templateParameters(templates, walk);
    facts.at(index).value = typeOf(node.get("type"), walk);
    expression(node.type === "concept_definition" ? node.children.at(-1) : undefined, walk);
  });
}

/** A friend function belongs to the namespace around its class. Any other friend is only named. */
function friend(node: Node, walk: Walk, templates: Node[]): void {
  const { facts, position } = walk;
  const [inner] = node.children;
  const { name, signature } = peek(inner?.get("declarator"));
  if (!inner || !name || !signature) {
    facts.within(facts.open(), () => [templateParameters(templates, walk), typeOf(inner, walk)]);
    return;
  }
  const first = facts.outline.declarations.length;
  walk.inside(facts.scope, node.end, { level: "namespace" }, () => statement(inner, walk, templates));
  // Its code still sees the members of the class, since the scope of its body stays where it is.
  facts.at(first).scope = position.namespaceScope;
}

function definition(node: Node, walk: Walk, templates: Node[]): void {
  const declarator = node.get("declarator");
  const { name, signature } = peek(declarator);
  if (name && name.children.length === 0 && walk.isStandIn(name)) macroFunction(node, walk);
  else if (declarator && signature)
    declareFunction(node, declarator, () => typeOf(node.get("type"), walk), templates, walk);
  else {
    // The grammar has misread it, so its head is left unexplained.
    const walkBody = () => statement(node.get("body"), walk);
    walk.inside(walk.facts.open(), node.end, { level: "function" }, walkBody);
  }
}

function namespaceAlias(node: Node, walk: Walk): void {
  const { facts } = walk;
  const [name = node, ...path] = wordsOf(node);
  const use = (of: Term | undefined, part: Node): Term => ["path", facts.use(walk.name(part), "type", of)];
  facts.declare(walk.name(name), "import", { value: path.reduce(use, undefined) ?? UNKNOWN });
}

/** A loop over a range, or a handler of exceptions. */
function blockWithVariable(node: Node, walk: Walk): void {
  walk.inside(walk.facts.open(), node.end, {}, () => {
    statement(node.get("initializer"), walk);
    if (node.type === "catch_clause") parametersOf(node, walk);
    else declaration(node, walk);
    statement(node.get("body"), walk);
  });
}

type Lowering = (node: Node, walk: Walk, templates: Node[]) => void;

const LOWERINGS = new Map(
  Object.entries<Lowering>({
    function_definition: definition,
    "declaration field_declaration template_instantiation": declaration,
    type_definition: typedef,
    "alias_declaration concept_definition": alias,
    "struct_specifier union_specifier class_specifier enum_specifier": (node, walk, templates) =>
      typeSpecifier(node, walk, { templates }),
    template_declaration: (node, walk, templates) => statement(node.children.at(-1), walk, [...templates, node]),
    friend_declaration: friend,
    namespace_definition: namespace,
    using_declaration: using,
    namespace_alias_definition: namespaceAlias,
    statement_identifier: (node, { facts }) => facts.skip(node),
    "for_range_loop catch_clause": blockWithVariable,
    // It stands inside a constructor's `try`, and has been lowered with the constructor.
    field_initializer_list: () => undefined,
  }).flatMap(([types, lowering]) => types.split(" ").map((type) => [type, lowering] as const)),
);

/** `templates` are the heads that stand before it, outermost first. */
export function statement(node: Node | undefined, walk: Walk, templates: Node[] = []): void {
  if (!node) return;
  const { type } = node;
  const walkChildren = () => {
    for (const child of node.children) statement(child, walk);
  };
  walk.hidden.recordUpTo(node.start);
  const lowerIt = LOWERINGS.get(type);
  if (lowerIt) lowerIt(node, walk, templates);
  else if (BLOCKS.has(type)) walk.inside(walk.facts.open(), node.end, { level: "function" }, walkChildren);
  else if (GROUPS.has(type) || type.endsWith("_statement")) walkChildren();
  else expression(node, walk);
}

function lower({ root }: Tree, facts: Builder, text: string, dialect: Dialect): void {
  const scanned = scan(text);
  const isCpp = dialect === "cpp" || (dialect === "header" && looksLikeCpp(scanned.code));
  const walk = new Walk(facts, text, isCpp, new HiddenWords(facts, scanned, root.source, isCpp));
  openNamespace("", 0, facts);
  walk.inside(0, text.length, {}, () => statement(root, walk));
}

export function readerOf(dialect: Dialect): Reader {
  return {
    id: dialect === "header" ? "c header" : dialect,
    grammar: dialect === "c" ? "c" : "cpp",
    code: (text) => plainCode(text, dialect),
    lower: (tree, facts, text) => lower(tree, facts, text, dialect),
  };
}
