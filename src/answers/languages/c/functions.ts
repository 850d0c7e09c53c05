// Lowers functions, methods and their prototypes.

import type { Name } from "../../facts/builder.ts";
import type { Declaration, Kind } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTRUCTOR } from "../shared/static-types.ts";
import { enterQualifiers, templateParameters } from "./classes.ts";
import { argumentsOf, expression } from "./expressions.ts";
import { statement } from "./lowering.ts";
import {
  bare,
  declared,
  hasSpecifier,
  type Path,
  pathOf,
  peek,
  templateArguments,
  typeOf,
  usePath,
  withConstness,
} from "./types.ts";
import type { Walk } from "./walk.ts";

/** A parameter's type is wrapped in a built-in one of such a name, where these marks tell overloads apart. */
export const PASSING = /^(?:const|const&|const&&|&|&&)$/;

/** Declares the parameters of a function in the present scope. */
export function parametersOf(signature: Node, walk: Walk): Pick<Declaration, "parameters" | "arity"> {
  const list = signature.get("parameters");
  const nodes = list?.children.filter(({ type, text }) => type !== "variadic_parameter" && text !== "void") ?? [];
  const parameters = nodes.map((node): Term => {
    // Old C lists only the names here.
    const given = node.type === "identifier" ? node : node.get("declarator");
    const { name, type, reference, isPlain } = declared(
      given,
      withConstness(typeOf(node.get("type"), walk), node, walk),
      walk,
    );
    expression(node.get("default_value"), walk);
    if (name) walk.facts.declare(walk.name(name), "parameter", { value: type });
    if (name) walk.locals.add(name.text);
    const passing = (!isPlain && hasSpecifier(node, "const") ? "const" : "") + reference;
    return passing ? ["builtin", passing, type] : type;
  });
  const fewest = nodes.filter(({ type }) => type === "parameter_declaration" || type === "identifier").length;
  const takesMore = list?.has("...") || list?.children.some(({ type }) => type.startsWith("variadic"));
  return { parameters, arity: [fewest, takesMore ? -1 : nodes.length] };
}

/** `base(1)` and `count(0)` look alike, and in a file that has not the class, either may be meant. */
function initializers(list: Node | undefined, walk: Walk): void {
  const { facts, position } = walk;
  for (const { children: [first, ...rest] = [] } of list?.children ?? []) {
    if (!first) continue;
    const args = argumentsOf(rest.at(-1), walk);
    const name = walk.name(first);
    const isPlain = first.children.length === 0;
    if (isPlain && !/^[A-Z]/.test(name.text)) facts.use(name, "write", ["this", position.holder]);
    if (isPlain && /^_|_$|^m_|^m[A-Z]/.test(name.text)) continue;
    // A capital does not prove a class, so the name is looked up as anything.
    usePath(first, walk, "call", { args, space: /^[a-z]/.test(name.text) ? "type" : "call" });
  }
}

function nameAndKind(path: Path, walk: Walk): [Name, Kind] {
  const { facts, position } = walk;
  const last = bare(path.last);
  const name = walk.name(last);
  const qualifier = path.qualifiers.at(-1);
  const holder = position.level === "class" ? facts.outline.declarations[position.holder]?.name : undefined;
  if (name.text === (qualifier ? walk.name(bare(qualifier)).text : holder))
    return [{ text: CONSTRUCTOR, start: name.start }, "constructor"];
  const kind = qualifier || holder !== undefined ? "method" : "function";
  if (last.children.length === 0 && last.type !== "operator_name") return [name, kind];
  const text = last.type === "operator_cast" ? name.text.replace(/\s*\([\s\S]*/, "") : name.text;
  return [{ text: text.replace(/\s+(?!\w)|(?<!\w)\s+/g, "").replace(/\s+/g, " "), start: name.start }, kind];
}

function modifiers(node: Node, signature: Node, walk: Walk): Partial<Declaration> {
  const { level, visibility, isAnonymous } = walk.position;
  const isPure = node.first("pure_virtual_clause") ?? node.get("default_value");
  const isDefined = node.type === "function_definition" || isPure;
  return {
    ...((hasSpecifier(node, "static") || (isAnonymous && level !== "class")) && { static: true }),
    ...(!isDefined && { overload: true }),
    ...(signature.first("virtual_specifier") && { overrides: true }),
    ...(level === "class" && visibility && { visibility }),
  };
}

/** A function's definition, or one declarator of a prototype. `returns` lowers the type that stands before it. */
export function declareFunction(
  node: Node,
  declarator: Node,
  returns: () => Term,
  templates: Node[],
  walk: Walk,
): void {
  const { facts, position } = walk;
  const { name: given, signature } = peek(declarator);
  if (!given || !signature) return;
  const path = pathOf(given);
  const [name, kind] = nameAndKind(path, walk);
  const list = node.first("field_initializer_list") ?? node.first("try_statement")?.first("field_initializer_list");
  const body = node.get("body") ?? node.first("try_statement");
  const start = (templates[0] ?? node).start;
  const details = modifiers(node, signature, walk);
  const outside = facts.scope;
  // A prototype inside a function is of something outside it.
  if (position.level === "function" && !body) facts.scope = position.namespaceScope;
  const extension = enterQualifiers(path, walk);
  const index = facts.declare(name, kind, {
    range: [start, node.end],
    header: [start, (list ?? body)?.start ?? (details.overload ? declarator.end : node.end)],
    ...details,
  });
  // A member of a class in a namespace with no name is no static member.
  if (extension >= 0) facts.at(index).static = undefined;
  const holder = extension >= 0 ? extension : position.level === "class" ? position.holder : -1;
  walk.inside(
    facts.open(index),
    node.end,
    { holder, level: "function", isConst: hasSpecifier(signature, "const") },
    () => {
      templateParameters(templates, walk);
      for (const part of [...path.qualifiers, path.last]) templateArguments(part, walk);
      const last = bare(path.last);
      if (kind === "constructor" || last.type === "destructor_name")
        facts.use(walk.name(last.children[0] ?? last), "repeat", undefined, { space: "type" });
      const base = last.type === "operator_cast" ? typeOf(last.get("type"), walk) : returns();
      const { type } = declared(
        declarator,
        hasSpecifier(node, "constexpr") ? base : withConstness(base, node, walk),
        walk,
      );
      Object.assign(facts.at(index), parametersOf(signature, walk));
      const trailing = signature.first("trailing_return_type");
      facts.at(index).value = trailing ? typeOf(trailing.children[0], walk) : kind === "constructor" ? UNKNOWN : type;
      for (const child of signature.children)
        if (/^(?:noexcept|throw_|requires_)/.test(child.type)) expression(child, walk);
      // Old C declares the types of its parameters before the body.
      for (const child of node.children) if (child.type === "declaration") statement(child, walk);
      initializers(list, walk);
      statement(body, walk);
    },
  );
  facts.scope = outside;
}

export function lambda(node: Node, walk: Walk): Term {
  const { facts } = walk;
  const captures = (node.get("captures")?.children ?? []).flatMap((capture) => {
    const name = capture.get("left");
    const value = expression(name ? capture.get("right") : capture, walk);
    return name ? { name, value } : [];
  });
  walk.inside(facts.open(), node.end, { level: "function" }, () => {
    for (const { name, value } of captures) facts.declare(walk.name(name), "variable", { value });
    const signature = node.get("declarator");
    if (signature) parametersOf(signature, walk);
    typeOf(signature?.first("trailing_return_type")?.children[0], walk);
    statement(node.get("body"), walk);
  });
  return ["builtin", "lambda"];
}
