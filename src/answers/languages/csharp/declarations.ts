// The facts of C#'s types and their members.
import { described } from "../../facts/builder.ts";
import type { Declaration, FinerKind, Kind } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { BY_REFERENCE, CONSTRUCTOR, RECEIVER } from "../shared/static-types.ts";
import { markTestClass } from "../shared/test-classes.ts";
import { argumentsOf } from "./calls.ts";
import { attributeFlags } from "./testing.ts";
import { lastOf, pathOf, typeOf } from "./types.ts";
import { declareLocal, nameOf, type Walk } from "./walk.ts";

export const INDEXER = "this[]";
export const CONVERSION = "implicit operator";

const FINER_KINDS: Record<string, FinerKind> = {
  struct_declaration: "struct",
  record_declaration: "record",
  enum_declaration: "enum",
};

const ofType = (node: Node | undefined, type: string) => node?.children.filter((child) => child.type === type) ?? [];
const modifiersOf = (node: Node) => ofType(node, "modifier").map(({ text }) => text);

function visitAttributes(node: Node, walk: Walk): void {
  for (const list of ofType(node, "attribute_list")) walk.visit(list);
}

/** What a declaration's modifiers and attributes say. Its signature starts after the attributes. */
function detailsOf(node: Node, body: Node | undefined, walk: Walk): Partial<Declaration> {
  const [lists, modifiers] = [ofType(node, "attribute_list"), modifiersOf(node)];
  const has = (word: string) => modifiers.includes(word);
  const holder = walk.facts.outline.declarations[walk.holder];
  const isExplicit = node.first("explicit_interface_specifier") !== undefined;
  const isOpen = has("public") || isExplicit || holder?.kind === "interface" || holder?.finerKind === "enum";
  const isPrivate = !has("protected") && !has("internal") && !isOpen && holder !== undefined;
  const visibility = isPrivate ? "private" : has("protected") ? "protected" : isOpen ? undefined : "package";
  const names = lists
    .flatMap((list) => ofType(list, "attribute"))
    .map((each) => lastOf(each.get("name") ?? each).name.text);
  return {
    ...described(node, body, lists.at(-1)?.end),
    visibility,
    ...(((isPrivate && !walk.isPartial) || has("file")) && { confinedTo: "file" }),
    ...((has("static") || has("const")) && { static: true }),
    ...((has("override") || isExplicit) && { overrides: true }),
    ...attributeFlags(names),
  };
}

function typeParameters(node: Node, walk: Walk): number[] | undefined {
  const { facts } = walk;
  const generics = node.first("type_parameter_list")?.children.map((parameter) => {
    visitAttributes(parameter, walk);
    return facts.declare(parameter.get("name") ?? parameter, "type parameter");
  });
  for (const clause of ofType(node, "type_parameter_constraints_clause")) {
    const [name, ...constraints] = clause.children;
    const bases = constraints.flatMap((each) => each.get("type") ?? []).map((type) => typeOf(type, walk));
    const index = generics?.find((each) => facts.at(each).name === name?.text);
    facts.skip(name);
    if (index !== undefined && bases.length > 0) facts.at(index).bases = bases;
  }
  return generics;
}

interface Parameter {
  node: Node;
  name: Node | undefined;
  value: Term;
  formal: string;
}

/** The grammar gives a `params` parameter no node of its own. */
function parametersIn(list: Node | undefined, walk: Walk): Parameter[] {
  const read = (node: Node, formal: (name: string) => string): Parameter => {
    const [name, type] = [node.get("name"), node.get("type")];
    visitAttributes(node, walk);
    walk.facts.skip(...ofType(node, "modifier"));
    if (node.has("=")) walk.visit(node.children.at(-1), "reference", type);
    return { node, name, value: typeOf(type, walk), formal: formal(name ? nameOf(name).text : "") };
  };
  const plain = ofType(list, "parameter").map((node) =>
    read(node, (name) => (modifiersOf(node).includes("this") ? RECEIVER : node.has("=") ? `${name}=` : name)),
  );
  return list?.get("name") ? [...plain, read(list, (name) => `*${name}`)] : plain;
}

const typeTaken = ({ node, value, formal }: Parameter): Term =>
  formal !== RECEIVER && /^(?:scoped,)?(?:ref|out)$/.test(modifiersOf(node).join())
    ? ["builtin", BY_REFERENCE, value]
    : value;

function signatureOf(given: Parameter[]): Partial<Declaration> {
  const formals = given.map(({ formal }) => formal);
  const fewest = formals.filter((formal) => formal !== RECEIVER && !/^\*|=$/.test(formal)).length;
  const most = formals.at(-1)?.startsWith("*") ? -1 : formals.length;
  return { parameters: given.map(typeTaken), formals, arity: [fewest, most] };
}

function titleOf(node: Node): { text: string; kind: Kind } {
  const name = node.get("name");
  const written = name ? nameOf(name).text : "";
  if (node.type === "constructor_declaration")
    return modifiersOf(node).includes("static")
      ? { text: `static ${written}`, kind: "method" }
      : { text: CONSTRUCTOR, kind: "constructor" };
  if (node.type === "destructor_declaration") return { text: `~${written}`, kind: "method" };
  if (node.type === "indexer_declaration") return { text: INDEXER, kind: "method" };
  if (node.type === "conversion_operator_declaration")
    return { text: node.has("implicit") ? CONVERSION : "explicit operator", kind: "method" };
  if (!name) return { text: `operator ${node.tokens.at(node.tokens.indexOf("operator") + 1)}`, kind: "method" };
  if (/^(?:property|event)_/.test(node.type)) return { text: written, kind: "property" };
  return { text: written, kind: node.type === "local_function_statement" ? "function" : "method" };
}

/** Whatever has code: a method, a constructor, an operator, a property. `receiver` is that of an `extension` block. */
export function member(node: Node, walk: Walk, receiver?: Parameter): void {
  const { facts } = walk;
  const { text, kind } = titleOf(node);
  const [name, returns, list] = [node.get("name"), node.get("returns") ?? node.get("type"), node.get("parameters")];
  const bodies = node.children.filter(({ field }) => /^(?:body|accessors|value)$/.test(field));
  const isNamed = name !== undefined && nameOf(name).text === text;
  const at = name?.start ?? list?.start ?? node.start;
  const index = facts.declare(isNamed ? nameOf(name) : { text, start: at }, kind, detailsOf(node, bodies[0], walk));
  if (kind === "function") facts.at(index).visibility = undefined;
  if (modifiersOf(node).includes("partial") && !bodies[0]) facts.at(index).overload = true;
  const outer = walk.returns;
  walk.returns = returns && modifiersOf(node).includes("async") ? lastOf(returns).typeArguments?.[0] : returns;
  facts.within(facts.open(index), () => {
    visitAttributes(node, walk);
    if (name && !isNamed) pathOf(name, walk, "repeat");
    const generics = typeParameters(node, walk);
    typeOf(node.first("explicit_interface_specifier")?.children[0], walk);
    const given = [...(receiver ? [receiver] : []), ...parametersIn(list, walk)];
    const value = typeOf(returns, walk);
    Object.assign(facts.at(index), { generics, value }, (list || receiver) && signatureOf(given));
    for (const each of given) declareLocal(walk, each.name, each.value, "parameter");
    if (node.get("accessors")) facts.declare({ text: "value", start: at }, "parameter", { value });
    const initializer = node.first("constructor_initializer");
    if (initializer) {
      const start = node.source.indexOf(initializer.has("base") ? "base" : "this", initializer.start);
      const self: Term = [initializer.has("base") ? "super" : "this", walk.holder];
      facts.use(
        { text: CONSTRUCTOR, start },
        "call",
        self,
        argumentsOf(initializer.children[0], CONSTRUCTOR, start, walk),
      );
    }
    for (const body of bodies) walk.visit(body, "reference", walk.returns);
  });
  walk.returns = outer;
}

export function extensionBlock(node: Node, walk: Walk): void {
  const given = node.first("receiver_parameter") ?? node;
  const outer = walk.facts.scope;
  // Its members belong to the class around it, and so do its type parameters.
  typeParameters(node, walk);
  const receiver = { node: given, name: given.get("name"), value: typeOf(given.get("type"), walk), formal: RECEIVER };
  for (const each of node.first("extension_body")?.children ?? []) member(each, walk, receiver);
  walk.facts.scope = outer;
}

export function fields(node: Node, walk: Walk): void {
  const { facts } = walk;
  const list = node.first("variable_declaration") ?? node;
  const value = typeOf(list.get("type"), walk);
  const finerKind = modifiersOf(node).includes("const") ? "constant" : undefined;
  visitAttributes(node, walk);
  for (const declarator of ofType(list, "variable_declarator")) {
    const given = declarator.has("=") ? declarator.children.at(-1) : undefined;
    const details = { ...detailsOf(node, given, walk), value, finerKind } as const;
    const index = facts.declare(nameOf(declarator.get("name") ?? declarator), "field", details);
    if (given) facts.within(facts.open(index), () => walk.visit(given, "reference", list.get("type")));
  }
}

export function enumMember(node: Node, walk: Walk): void {
  const value: Term = ["typed", ["declared", walk.holder]];
  const details = { ...detailsOf(node, undefined, walk), finerKind: "enum member", static: true, value } as const;
  walk.facts.declare(nameOf(node.get("name") ?? node), "field", details);
  visitAttributes(node, walk);
  walk.visit(node.get("value"));
}

/** The parameters after a type's name: those of a delegate, or of a primary constructor. */
function primary(node: Node, list: Node, index: number, walk: Walk): void {
  const { facts } = walk;
  const { members: scope = 0, at } = facts.at(index);
  const given = parametersIn(list, walk);
  if (node.type === "delegate_declaration") {
    const value = typeOf(node.get("type"), walk);
    facts.skip(...given.map(({ name }) => name));
    facts.declare({ text: "Invoke", start: at }, "method", { scope, value, ...signatureOf(given) });
    return;
  }
  facts.declare({ text: CONSTRUCTOR, start: list.start }, "constructor", {
    scope,
    ...described(list),
    header: [at, list.end],
    ...signatureOf(given),
  });
  const written = node.get("body")?.children.map((each) => each.get("name")?.text) ?? [];
  for (const { name, value, node: parameter } of given) {
    if (name && node.type === "record_declaration" && !written.includes(name.text))
      facts.declare(nameOf(name), "property", { scope, value, ...described(parameter) });
    else declareLocal(walk, name, value, "parameter");
  }
}

function basesOf(node: Node, index: number, walk: Walk): Term[] {
  const all =
    node
      .first("base_list")
      ?.children.flatMap((each) => (each.get("type") && each.first("argument_list") ? each.children : each)) ?? [];
  const bases = all.filter(({ type }) => type !== "argument_list").map((each) => typeOf(each, walk, "extend"));
  const list = all.find(({ type }) => type === "argument_list");
  const start = all[0]?.start ?? 0;
  if (list)
    walk.facts.use({ text: CONSTRUCTOR, start }, "call", ["super", index], argumentsOf(list, CONSTRUCTOR, start, walk));
  if (node.type === "delegate_declaration") return [["builtin", "Delegate"]];
  return node.type === "enum_declaration" ? [["builtin", "Enum"]] : bases;
}

export function typeDeclaration(node: Node, walk: Walk): void {
  const { facts, holder, isPartial } = walk;
  const kind = node.type === "interface_declaration" ? "interface" : "class";
  const details = { ...detailsOf(node, node.get("body"), walk), finerKind: FINER_KINDS[node.type] };
  const index = facts.declare(nameOf(node.get("name") ?? node), kind, details);
  facts.within(facts.open(index), () => {
    facts.at(index).generics = typeParameters(node, walk);
    const members = facts.openMembers(index);
    const list = node.first("parameter_list");
    if (list) primary(node, list, index, walk);
    const bases = basesOf(node, index, walk);
    if (bases.length > 0) facts.at(index).bases = bases;
    Object.assign(walk, { holder: index, isPartial: isPartial || modifiersOf(node).includes("partial") });
    facts.within(members, () => {
      visitAttributes(node, walk);
      for (const child of node.get("body")?.children ?? []) walk.visit(child);
    });
  });
  markTestClass(facts, index);
  Object.assign(walk, { holder, isPartial });
}
