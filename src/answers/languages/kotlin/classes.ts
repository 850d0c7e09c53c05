// The facts of Kotlin's classes, objects and type aliases.
import { described } from "../../facts/builder.ts";
import { NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { INSTANCE } from "../shared/jvm-packages.ts";
import { CONSTRUCTOR } from "../shared/static-types.ts";
import { markTestClass } from "../shared/test-classes.ts";
import { argumentsOf, baseCall, namedCall } from "./calls.ts";
import {
  declareAccessors,
  declareParameters,
  detailsOf,
  hasModifier,
  parametersIn,
  signatureOf,
  typeParameters,
} from "./members.ts";
import { isSpec } from "./testing.ts";
import { isTypeNode, namesIn, typeArgumentsIn, typeOf } from "./types.ts";
import { declareReceiver, nameOf, type Walk } from "./walk.ts";

const typeAt = (index: number): Term => ["typed", ["declared", index]];

/** What follows `by`, which was parsed as a base: a dotted name, perhaps with arguments. */
function delegate(node: Node, walk: Walk): void {
  const type = node.first("user_type") ?? node;
  const [names, list] = [namesIn(type), node.first("value_arguments")];
  const typeArguments = typeArgumentsIn(type.first("type_arguments"), walk);
  let receiver: Term | undefined;
  for (const name of names)
    receiver =
      list && name === names.at(-1)
        ? namedCall(name, receiver, list.children, walk, typeArguments)
        : walk.facts.use(nameOf(name, walk), "reference", receiver);
}

function basesOf(node: Node, walk: Walk): Term[] {
  return (node.first("delegation_specifiers")?.children ?? []).flatMap(({ children: [base] }) => {
    if (base && node.source.endsWith(" by ", base.start)) {
      delegate(base, walk);
      return [];
    }
    if (base?.type === "constructor_invocation") return [baseCall(base, walk)];
    if (base?.type !== "explicit_delegation") return [typeOf(base, walk, "extend")];
    const [type, given] = base.children;
    walk.visit(given);
    // If the class's body has been taken for a lambda, it may have any member.
    return [typeOf(type, walk, "extend"), ...(given?.text.endsWith("}") ? [UNKNOWN as Term] : [])];
  });
}

/** Its parameters are seen by the initialisers, and those with `val` or `var` are properties too. */
function primaryConstructor(node: Node, primary: Node, index: number, walk: Walk): void {
  const { facts } = walk;
  const { members: scope = 0, at, generics = [] } = facts.at(index);
  const list = primary.first("class_parameters") ?? primary;
  walk.visit(primary.first("modifiers"));
  const given = facts.within(scope, () => parametersIn(list, walk));
  facts.declare({ text: CONSTRUCTOR, start: list.start }, "constructor", {
    scope,
    ...detailsOf(primary),
    header: [at, primary.end],
    ...signatureOf(given),
  });
  const isProperty = ({ node: parameter }: (typeof given)[number]) => parameter.has("val") || parameter.has("var");
  for (const { node: parameter, name, value, byDefault } of given.filter(isProperty)) {
    const property = facts.declare(nameOf(name, walk), "property", {
      scope,
      value,
      ...detailsOf(parameter, byDefault),
    });
    declareAccessors(parameter, property, walk);
  }
  declareParameters(
    given.filter((each) => !isProperty(each)),
    walk,
  );
  for (const { byDefault, value } of given.filter(isProperty)) walk.visit(byDefault, "reference", value);
  if (!hasModifier(node, "data")) return;
  const value: Term = ["typed", ["declared", index], ...generics.map(typeAt)];
  const optional = given.map((each) => ({ ...each, formal: each.formal.replace(/=?$/, "=") }));
  facts.declare({ text: "copy", start: at }, "method", { scope, value, ...signatureOf(optional) });
}

/** What the compiler gives every enum. */
function declareEnumMembers(index: number, { facts }: Walk): void {
  const { members: scope, at: start } = facts.at(index);
  const [own, shared] = [typeAt(index), { scope, static: true } as const];
  const name = [{ value: ["builtin", "String"] as Term, formal: "value" }];
  facts.declare({ text: "values", start }, "method", {
    ...shared,
    value: ["builtin", "array", own],
    ...signatureOf([]),
  });
  facts.declare({ text: "valueOf", start }, "method", { ...shared, value: own, ...signatureOf(name) });
  facts.declare({ text: "entries", start }, "field", { ...shared, value: ["builtin", "List", own] });
}

function classBody(node: Node, index: number, walk: Walk): void {
  const { facts, holder, initialisers } = walk;
  const members = facts.openMembers(index);
  Object.assign(walk, { holder: index, initialisers: facts.open(index, members) });
  const primary = node.first("primary_constructor");
  if (primary) facts.within(walk.initialisers, () => primaryConstructor(node, primary, index, walk));
  // The bases are named outside the class. Their arguments see its constructor's parameters and its companion.
  const forBases = facts.open(index);
  for (const { name, at, value, scope, kind } of facts.outline.declarations.slice(index))
    if (scope === walk.initialisers || (scope === members && kind === "property"))
      facts.declare({ text: name, start: at }, "parameter", { value, scope: forBases });
  const bases = facts.within(forBases, () => basesOf(node, walk));
  if (hasModifier(node, "enum")) declareEnumMembers(index, walk);
  if (hasModifier(node, "enum")) bases.push(["builtin", "Enum", typeAt(index)]);
  if (bases.length > 0) facts.at(index).bases = [...(facts.at(index).bases ?? []), ...bases];
  for (const child of node.first("class_body", "enum_class_body")?.children ?? [])
    facts.within(child.type === "anonymous_initializer" ? walk.initialisers : members, () => walk.visit(child));
  const companion = facts.outline.declarations
    .slice(index)
    .find(({ name, scope }) => name === INSTANCE && scope === members);
  if (companion?.value) facts.within(forBases, () => declareReceiver(walk, companion.value as Term, node.start));
  Object.assign(walk, { holder, initialisers });
}

export function classDeclaration(node: Node, walk: Walk): void {
  const { facts } = walk;
  const name = node.get("name");
  const isNested = facts.outline.declarations[walk.holder]?.members === facts.scope;
  if (!isNested && facts.scope !== 0) facts.scope = facts.open();
  const title = name
    ? nameOf(name, walk)
    : { text: "Companion", start: node.source.indexOf("object", node.first("modifiers")?.end ?? node.start) };
  const index = facts.declare(title, node.has("interface") ? "interface" : "class", {
    ...detailsOf(node, node.first("class_body", "enum_class_body")),
    finerKind: hasModifier(node, "enum") ? "enum" : undefined,
    ...(isNested && !hasModifier(node, "inner") && { static: true }),
  });
  const instance = { text: INSTANCE, start: title.start };
  if (node.type === "companion_object") facts.declare(instance, "field", { value: typeAt(index) });
  facts.within(facts.open(index), () => {
    walk.visit(node.first("modifiers"));
    facts.at(index).generics = typeParameters(node, walk);
    classBody(node, index, walk);
  });
  markTestClass(facts, index);
  if (isSpec(node)) facts.at(index).test = true;
  if (node.has("object")) facts.declare(instance, "field", { scope: facts.at(index).members, value: typeAt(index) });
}

export function objectLiteral(node: Node, walk: Walk, bases?: Term[]): Term {
  const index = walk.facts.declare({ text: "", start: node.start }, "object", { value: NOTHING, bases });
  classBody(node, index, walk);
  return ["new", ["declared", index]];
}

export function enumEntry(node: Node, walk: Walk): void {
  const { facts } = walk;
  const [name, list] = [nameOf(node.first("identifier") ?? node, walk), node.first("value_arguments")];
  const value = typeAt(walk.holder);
  const details = {
    ...described(node, list ?? node.first("class_body")),
    finerKind: "enum member",
    static: true,
  } as const;
  facts.declare(name, "field", { ...details, value });
  walk.visit(node.first("modifiers"));
  facts.use(
    { text: CONSTRUCTOR, start: name.start },
    "call",
    value,
    argumentsOf(list?.children ?? [], CONSTRUCTOR, name.start, walk),
  );
  if (node.first("class_body")) objectLiteral(node, walk, [value]);
}

export function typeAlias(node: Node, walk: Walk): void {
  const { facts } = walk;
  const index = facts.declare(nameOf(node.first("identifier") ?? node, walk), "alias", detailsOf(node));
  facts.within(facts.open(index), () => {
    walk.visit(node.first("modifiers"));
    const generics = typeParameters(node, walk);
    Object.assign(facts.at(index), { generics, value: typeOf(node.children.findLast(isTypeNode), walk) });
  });
}
