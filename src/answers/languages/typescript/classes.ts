// The facts of what has members in TypeScript: classes, interfaces, enums and object literals.
import { described, type Name } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import { bounded, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { defineFunction, defineNamed } from "./functions.ts";
import { functionIn, keyName } from "./syntax.ts";
import { type, typeArguments, typeParameters } from "./types.ts";
import { inFrame, type Naming, type Place, type Walk } from "./walk.ts";

const PRIMITIVE = /^(?:string|template_string|number|true|false|regex)$/;

export function visibilityOf(member: Node): Partial<Declaration> {
  const word = member.first("accessibility_modifier")?.text;
  return word === "private" || word === "protected" ? { visibility: word } : {};
}

const memberOf = (whole: Term | undefined, name: Name): Term =>
  whole ? bounded(["member", whole, name.text], 30) : UNKNOWN;

/** `isNamed` if the keys of an object literal are definitions. */
interface Literal {
  expected?: Term;
  isNamed: boolean;
}

function field(walk: Walk, member: Node, naming: Naming, holder: number, literal?: Literal): number {
  const { facts } = walk;
  const initial = member.get("value");
  const annotation = member.get("type");
  const annotated = type(walk, annotation, "type", naming.name.text);
  const defined = defineNamed(walk, initial, naming, annotated);
  if (defined !== undefined) return defined;
  const isOfClass = facts.at(holder).kind === "class";
  const place = { kept: naming.name, expected: annotated || memberOf(literal?.expected, naming.name) };
  let value: Term = UNKNOWN;
  if (member.type === "shorthand_property_identifier") value = facts.use(member, "reference");
  else if (!isOfClass)
    value = facts.within(literal?.isNamed ? facts.open(holder) : facts.scope, () => walk.visit(initial, place));
  else inFrame(walk, facts.open(holder), { self: naming.self ?? UNKNOWN }, () => (value = walk.visit(initial, place)));
  // A key that only repeats a name is no definition beside the one that it repeats.
  const isDefinition = !literal || (literal.isNamed && initial && initial.text !== naming.name.text);
  const details = {
    ...(isDefinition && described(member, initial, member.all("decorator").at(-1)?.end)),
    ...naming.details,
  };
  const isMethod = !isOfClass && annotation?.children[0]?.type === "function_type";
  if (isMethod && annotated && annotated[0] === "builtin")
    return facts.declare(naming.name, "method", { ...details, value: annotated[2] });
  return facts.declare(naming.name, "field", {
    ...details,
    value: annotation ? annotated : initial || literal ? value : NOTHING,
  });
}

function detailsOf(member: Node, name: Name | undefined, decorators: Node[]): Partial<Declaration> {
  return {
    ...visibilityOf(member),
    ...(member.has("static") && { static: true }),
    ...(member.has("?") && { optional: true }),
    ...(member.first("override_modifier") && { overrides: true }),
    ...(name?.text.startsWith("#") && { visibility: "private", confinedTo: "file" }),
    ...(decorators.length > 0 && { registered: true, range: [(decorators[0] as Node).start, member.end] }),
  };
}

export function members(walk: Walk, body: Node, holder: number, literal?: Literal): void {
  const { facts } = walk;
  const scope = facts.at(holder).members ?? facts.openMembers(holder);
  const isClass = facts.at(holder).kind === "class";
  const implemented = new Set(
    body.children.map((member) => member.type === "method_definition" && member.get("name")?.text),
  );
  let decorators: Node[] = [];
  for (const member of body.children) {
    decorators.push(...(member.type === "decorator" ? [member] : member.all("decorator")));
    if (member.type === "decorator") continue;
    const key =
      member.type === "index_signature"
        ? undefined
        : (member.get("name") ?? member.get("key") ?? (member.children.length === 0 ? member : undefined));
    const name = keyName(key);
    const self: Term = [member.has("static") || member.type === "class_static_block" ? "class" : "this", holder];
    const details = { scope, ...detailsOf(member, name, decorators) };
    const naming = { self, holder: isClass ? holder : undefined, details };
    if (key?.type === "computed_property_name") walk.visit(key);
    else if (name && literal && (literal.expected || !member.get("parameters")))
      facts.use(name, "write", literal.expected ?? UNKNOWN);

    let index: number | undefined;
    if (name && member.get("parameters")) {
      const isConstructor = isClass && name.text === "constructor";
      if (!member.get("body") && implemented.has(name.text)) details.overload = true;
      const kind = member.has("get") || member.has("set") ? "property" : isConstructor ? "constructor" : "method";
      index = defineFunction(walk, member, { ...naming, name, kind });
    } else if (name) index = field(walk, member, { ...naming, name, kind: "method", from: member }, holder, literal);
    else if (member.type === "spread_element")
      facts.at(holder).bases = [walk.visit(member.children[0]), ...(facts.at(holder).bases ?? [])];
    else if (isClass && member.type !== "index_signature")
      inFrame(walk, facts.open(holder), { self }, () => walk.visit(member));
    else type(walk, member);

    if (decorators.length > 0)
      facts.within(facts.open(index ?? holder), () => decorators.map((each) => walk.visit(each)));
    decorators = [];
  }
}

/** Angular's templates use a component by its selector, a directive by its attribute, and a pipe by its name. */
export function decorate(walk: Walk, decorators: Node[], index: number): void {
  const { facts } = walk;
  for (const decorator of decorators) {
    facts.at(index).registered = true;
    facts.within(facts.open(index), () => walk.visit(decorator));
    const call = decorator.children[0];
    const isPipe = call?.get("function")?.text === "Pipe";
    for (const pair of call?.get("arguments")?.first("object")?.children ?? []) {
      const value = pair.get("value");
      for (const each of (pair.get("key")?.text === "host" && value?.children) || [])
        facts.mark([each.start, each.end], "template");
      if (!value || pair.get("key")?.text !== (isPipe ? "name" : "selector")) continue;
      for (const { 0: text, index: at } of value.text.matchAll(/(?<=['"`[,]\s*)[A-Za-z][\w-]*(?=['"`\],])/g))
        facts.declare({ text, start: value.start + at }, "alias", { scope: facts.open(-1, -1), standsFor: index });
    }
  }
}

export function defineClass(walk: Walk, node: Node, { name, from = node, details }: Naming): number {
  const { facts } = walk;
  const body = node.get("body");
  const kind = node.type === "interface_declaration" ? "interface" : "class";
  const index = facts.declare(name, kind, { ...described(from, body, from.all("decorator").at(-1)?.end), ...details });
  decorate(walk, node.all("decorator"), index);
  facts.within(facts.open(index), () => {
    const own = node.type === "class" ? node.get("name") : undefined;
    if (own) facts.declare(own, "import", { value: ["declared", index] });
    facts.at(index).generics = typeParameters(walk, node);
    const clauses =
      node.first("class_heritage")?.children ?? node.children.filter((child) => child.type === "extends_type_clause");
    const bases = clauses.flatMap((clause): Term[] =>
      clause.type === "extends_clause"
        ? [["typed", walk.visit(clause.get("value"), { role: "extend" }), ...typeArguments(walk, clause)]]
        : clause.children.map((child) => type(walk, child, "extend")),
    );
    if (bases.length > 0) facts.at(index).bases = bases;
    if (body) inFrame(walk, facts.scope, { self: ["this", index] }, () => members(walk, body, index));
  });
  return index;
}

export function defineEnum(walk: Walk, node: Node): void {
  const { facts } = walk;
  const body = node.get("body");
  const index = facts.declare(node.get("name") ?? node, "class", { finerKind: "enum", ...described(node, body) });
  facts.within(facts.openMembers(index), () => {
    for (const member of body?.children ?? []) {
      const value: Term = ["builtin", member.get("value")?.type === "string" ? "string" : "number"];
      const name = keyName(member.get("name") ?? member) as Name;
      facts.declare(name, "field", { finerKind: "enum member", static: true, value, ...described(member) });
      walk.visit(member.get("value"));
    }
  });
}

/** Whether an object literal here is a top-level variable's value, or a part of one. */
function isTopLevelValue({ facts, initialising }: Walk, kept: Place["kept"]): boolean {
  const isInLiteral = facts.outline.declarations[facts.owner]?.kind === "object";
  return (
    typeof kept === "object" && initialising !== undefined && (isInLiteral || facts.at(initialising).at === kept.start)
  );
}

/** An object literal is a type of its own only if its members may be asked for. */
export function objectLiteral(walk: Walk, node: Node, { kept, expected }: Place): Term {
  const { facts } = walk;
  const template = node.children.find((child) => child.get("key")?.text === "template")?.get("value");
  if (template?.type.endsWith("string")) facts.mark([template.start, template.end], "template");
  // The keys of a literal that has a declared type are that type's.
  const isNamed = !expected && isTopLevelValue(walk, kept);
  const hasCode = node.children.some((child) => child.type === "method_definition" || functionIn(child.get("value")));
  const hasNames =
    node.children.length === 0 || node.children.some((child) => !PRIMITIVE.test(child.get("value")?.type ?? ""));
  if (hasCode || isNamed || (kept && hasNames)) {
    const index = facts.declare({ text: typeof kept === "object" ? kept.text : "", start: node.start }, "object", {
      value: NOTHING,
    });
    members(walk, node, index, { expected: expected || undefined, isNamed });
    return ["new", ["declared", index]];
  }
  for (const child of node.children) {
    const key = child.type === "shorthand_property_identifier" ? child : child.get("key");
    const name = key?.type === "computed_property_name" ? void walk.visit(key) : keyName(key);
    if (name) facts.use(name, "write", expected ?? UNKNOWN);
    const value = child.get("value") ?? child;
    walk.visit(value, { expected: name && memberOf(expected, name) });
  }
  return UNKNOWN;
}
