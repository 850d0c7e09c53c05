// The facts of Kotlin's functions and properties, and of the methods that Java knows them by.
import { described } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { accessorOf } from "../shared/jvm-packages.ts";
import { CONSTRUCTOR, FUNCTION, RECEIVER } from "../shared/static-types.ts";
import { type Annotation, annotationsOf } from "./annotations.ts";
import { argumentsOf, variables } from "./calls.ts";
import { annotationFlags } from "./testing.ts";
import { isTypeNode, typeOf } from "./types.ts";
import { declareLocal, declareReceiver, inBlock, nameOf, ofType, type Walk } from "./walk.ts";

export const hasModifier = (node: Node, word: string) =>
  node.first("modifiers")?.children.some(({ text }) => text === word) ?? false;

/** What a declaration's modifiers and annotations say. Its signature starts after the annotations. */
export function detailsOf(node: Node, body?: Node): Partial<Declaration> {
  const has = (word: string) => hasModifier(node, word);
  return {
    ...described(node, body, ofType(node.first("modifiers"), "annotation").at(-1)?.end),
    ...(has("private") && { visibility: "private", confinedTo: "file" }),
    ...(has("protected") && { visibility: "protected" }),
    ...(has("internal") && { visibility: "package" }),
    ...(has("override") && { overrides: true }),
    ...annotationFlags(annotationsOf(node).map(({ name }) => name)),
  };
}

export function typeParameters(node: Node, walk: Walk): number[] | undefined {
  const { facts } = walk;
  const own = node.first("type_parameters")?.children ?? [];
  const generics = own.map((each) => facts.declare(nameOf(each.first("identifier") ?? each, walk), "type parameter"));
  for (const each of [...own, ...(node.first("type_constraints")?.children ?? [])]) {
    const [name, bound] = [each.first("identifier"), each.children.find(isTypeNode)];
    const parameter = generics.map((index) => facts.at(index)).find((declared) => declared.name === name?.text);
    facts.skip(name);
    if (bound && parameter) parameter.bases = [...(parameter.bases ?? []), typeOf(bound, walk)];
  }
  return generics.length > 0 ? generics : undefined;
}

export interface Parameter {
  node: Node;
  name: Node;
  value: Term;
  formal: string;
  byDefault?: Node;
}

/** A function's parameter has its modifiers and its default beside it, and a class's has them inside. */
export function parametersIn(list: Node | undefined, walk: Walk): Parameter[] {
  const all = list?.children ?? [];
  const isPart = (node: Node | undefined) =>
    !node || /^(?:parameter|parameter_modifiers|class_parameter)$/.test(node.type);
  return all.flatMap((node, at) => {
    if (node.type !== "parameter" && node.type !== "class_parameter") return [];
    const modifiers = all[at - 1]?.type === "parameter_modifiers" ? all[at - 1] : node.first("modifiers");
    const byDefault = node.has("=") ? node.children.at(-1) : isPart(all[at + 1]) ? undefined : all[at + 1];
    const [name, type] = [node.first("identifier") ?? node, typeOf(node.children.find(isTypeNode), walk)];
    const { text } = nameOf(name, walk);
    walk.visit(modifiers);
    if (modifiers?.children.some((each) => each.text === "vararg"))
      return { node, name, byDefault, value: ["builtin", "array", type] as Term, formal: `*${text}` };
    return { node, name, byDefault, value: type, formal: byDefault ? `${text}=` : text };
  });
}

/** An extension's receiver is its first parameter, and is not counted among its arguments. */
export function signatureOf(given: Pick<Parameter, "value" | "formal">[], receiver?: Term): Partial<Declaration> {
  const formals = given.map(({ formal }) => formal);
  const fewest = formals.filter((formal) => !/^\*|=$/.test(formal)).length;
  const parameters = given.map(({ value }) => value);
  return {
    parameters: receiver === undefined ? parameters : [receiver, ...parameters],
    formals: receiver === undefined ? formals : [RECEIVER, ...formals],
    arity: [fewest, formals.some((formal) => formal.startsWith("*")) ? -1 : formals.length],
  };
}

export function declareParameters(given: Parameter[], walk: Walk): void {
  for (const { name, value } of given) declareLocal(walk, name, value, "parameter");
  for (const { byDefault, value } of given) walk.visit(byDefault, "reference", value);
}

/** The method that Java calls in the place of a declaration. */
function declareForJava(
  { facts }: Walk,
  index: number,
  name: string,
  parameters: Term[],
  value: Term | undefined,
): void {
  const { at, scope, confinedTo, generics } = facts.at(index);
  const arity: Declaration["arity"] = [parameters.length, parameters.length];
  if (!confinedTo)
    facts.declare({ text: name, start: at }, "method", { scope, parameters, arity, value, generics, standsFor: index });
}

const jvmName = (annotations: Annotation[], target?: string) =>
  annotations.find((each) => each.name === "JvmName" && each.target === target)?.text;

export function declareAccessors(node: Node, index: number, walk: Walk): void {
  const { name, value = UNKNOWN, parameters = [] } = walk.facts.at(index);
  const annotations = annotationsOf(node);
  if (hasModifier(node, "const") || annotations.some((each) => each.name === "JvmField")) return;
  const nameFor = (verb: "get" | "set") =>
    jvmName(annotations, verb) ?? jvmName(annotationsOf(node.first(`${verb}ter`))) ?? accessorOf(name, verb);
  declareForJava(walk, index, nameFor("get"), parameters, value);
  if (node.has("var")) declareForJava(walk, index, nameFor("set"), [...parameters, value], UNKNOWN);
}

/** Walks the code of one function or property, which knows nothing of the type tests in others. */
function inOwnCode(walk: Walk, scope: number, inside: () => void): void {
  const { tests } = walk;
  walk.tests = [...tests];
  walk.facts.within(scope, () => inBlock(walk, inside));
  walk.tests = tests;
}

/** A function, a secondary constructor, or a function with no name. */
export function functionDeclaration(node: Node, walk: Walk): void {
  const { facts } = walk;
  const [name, list = node] = [node.get("name"), node.first("function_value_parameters")];
  const body = node.first("function_body", "block");
  const isConstructor = node.type === "secondary_constructor";
  const isMember = facts.outline.declarations[walk.holder]?.members === facts.scope;
  const title = name ? nameOf(name, walk) : { text: isConstructor ? CONSTRUCTOR : "", start: list.start };
  if (!isMember && facts.scope !== 0) facts.scope = facts.open();
  const index =
    name || isConstructor
      ? facts.declare(title, isConstructor ? "constructor" : isMember ? "method" : "function", detailsOf(node, body))
      : undefined;
  inOwnCode(walk, facts.open(index), () => {
    walk.visit(node.first("modifiers"));
    const generics = typeParameters(node, walk);
    const types = node.children.filter(isTypeNode);
    const [on, returns] = [
      types.find(({ start }) => start < list.start),
      types.find(({ start }) => start > list.start),
    ];
    const [receiver, declared] = [on && typeOf(on, walk), returns && typeOf(returns, walk)];
    const given = parametersIn(list, walk);
    if (receiver !== undefined) declareReceiver(walk, receiver, node.start, title.text);
    declareParameters(given, walk);
    const delegation = node.first("constructor_delegation_call");
    if (delegation) {
      const args = argumentsOf(
        delegation.first("value_arguments")?.children ?? [],
        CONSTRUCTOR,
        delegation.start,
        walk,
      );
      facts.use(
        { text: CONSTRUCTOR, start: delegation.start },
        "call",
        [delegation.has("super") ? "super" : "this", walk.holder],
        args,
      );
    }
    const result = walk.visit(body, "reference", declared);
    const value = declared ?? (body?.has("=") ? result : ["builtin", "Unit"]);
    if (index !== undefined) Object.assign(facts.at(index), { generics, value }, signatureOf(given, receiver));
  });
  const renamed = jvmName(annotationsOf(node));
  if (renamed && index !== undefined)
    declareForJava(walk, index, renamed, facts.at(index).parameters ?? [], facts.at(index).value);
}

/** What a property is given after `=` or `by`. Of the delegates, only `lazy` is known to hold its lambda's result. */
function initialValue(node: Node, declared: Term | undefined, walk: Walk): Term {
  const delegate = node.first("property_delegate")?.children[0];
  const given = node.has("=")
    ? node.children.findLast(({ type }) => type !== "getter" && type !== "setter")
    : undefined;
  // A lambda that no type is written for has no receiver.
  const expected: Term = declared ?? ["builtin", FUNCTION, UNKNOWN];
  const value = walk.visit(delegate ?? given, "reference", delegate ? undefined : expected);
  return delegate && !/^lazy\b/.test(delegate.text) ? UNKNOWN : value;
}

function accessor(node: Node | undefined, value: Term, walk: Walk): Term {
  if (!node) return UNKNOWN;
  return walk.facts.within(walk.facts.open(), () => {
    walk.facts.declare({ text: "field", start: node.start }, "parameter", { value });
    declareLocal(walk, node.first("identifier"), value, "parameter");
    return (
      node.children
        .filter(({ type }) => type !== "identifier")
        .map((each) => walk.visit(each))
        .at(-1) ?? UNKNOWN
    );
  });
}

export function property(node: Node, walk: Walk): void {
  const { facts } = walk;
  const variable = node.first("variable_declaration", "multi_variable_declaration") ?? node;
  const [name, type] = [variable.first("identifier"), variable.children.find(isTypeNode)];
  const isMember = facts.outline.declarations[walk.holder]?.members === facts.scope;
  if (!name || (!isMember && facts.scope !== 0)) {
    walk.visit(node.first("modifiers"));
    const declared = type && typeOf(type, walk);
    const value = initialValue(node, declared, walk);
    if (name) declareLocal(walk, name, declared ?? value);
    else variables(variable, value, walk, facts.scope === 0 ? "parameter" : undefined);
    return;
  }
  const on = node.children.find((each) => isTypeNode(each) && each.start < variable.start);
  const isConstant = hasModifier(node, "const");
  const kind = isConstant
    ? isMember
      ? "field"
      : "variable"
    : isMember || on || node.first("getter")
      ? "property"
      : "variable";
  const details = detailsOf(node, node.children[node.children.indexOf(variable) + 1]);
  const index = facts.declare(nameOf(name, walk), kind, { ...details, ...(isConstant && { finerKind: "constant" }) });
  inOwnCode(walk, facts.open(index), () => {
    walk.visit(node.first("modifiers"));
    const generics = typeParameters(node, walk);
    const [receiver, declared] = [on && typeOf(on, walk), type && typeOf(type, walk)];
    if (receiver !== undefined) declareReceiver(walk, receiver, node.start, name.text);
    const scope = isMember && !on ? facts.open(index, walk.initialisers) : facts.scope;
    const given = facts.within(scope, () => initialValue(node, declared, walk));
    const got = accessor(node.first("getter"), declared ?? given, walk);
    accessor(node.first("setter"), declared ?? given, walk);
    const signature = receiver !== undefined && { parameters: [receiver], formals: [RECEIVER] };
    Object.assign(facts.at(index), { generics, value: declared ?? (given || got) }, signature);
  });
  declareAccessors(node, index, walk);
}
