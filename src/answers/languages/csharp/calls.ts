// The facts of C#'s calls, constructions, attributes and lambdas.

import type { UseDetails } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { bounded, type Term, UNKNOWN } from "../../facts/terms.ts";
import { Node } from "../../syntax/tree.ts";
import { BY_REFERENCE, CONSTRUCTOR, keyworded, LARGEST_ARGUMENT } from "../shared/static-types.ts";
import { again, isName, lastOf, pathOf, qualifierOf, typeArgumentsOf, typeOf } from "./types.ts";
import { declareLocal, type Expected, nameOf, type Walk } from "./walk.ts";

/** `passed` is what each of its parameters is given. Its term has its result, and an unknown for each parameter. */
export function lambda(node: Node, walk: Walk, passed: (parameter: number) => Term): Term {
  const { facts, returns } = walk;
  const list = node.get("parameters");
  const parameters = list?.type === "implicit_parameter" ? [list] : (list?.children ?? []);
  const body = node.get("body") ?? node.first("block");
  walk.returns = undefined;
  const result = facts.within(facts.open(), () => {
    for (const child of node.children) if (child !== list && child !== body) walk.visit(child);
    for (const [at, each] of parameters.entries()) {
      const type = each.get("type");
      walk.facts.skip(...each.children.filter((child) => child.type === "modifier"));
      declareLocal(walk, each.get("name") ?? each, type ? typeOf(type, walk) : passed(at), "parameter");
    }
    return walk.visit(body);
  });
  walk.returns = returns;
  return list ? ["builtin", "lambda", bounded(result, 10), ...parameters.map((): Term => UNKNOWN)] : UNKNOWN;
}

/** The arguments of the call whose name is at an offset. */
export function argumentsOf(list: Node | undefined, name: string, at: number, walk: Walk): UseDetails {
  const keywords: string[] = [];
  const args = (list?.children ?? []).map((argument, index): Term => {
    const [label, given = argument] = [argument.get("name"), argument.children.at(-1)];
    const isLambda = given.type === "lambda_expression" || given.type === "anonymous_method_expression";
    const term = isLambda
      ? lambda(given, walk, (parameter) => ["resolved", name, at, index, parameter])
      : bounded(
          walk.visit(given, argument.has("out") ? "write" : "reference", ["resolved", name, at, index]),
          LARGEST_ARGUMENT,
        );
    // What takes its type from the parameter cannot help to choose one.
    const own = JSON.stringify(term).includes(JSON.stringify(["resolved", name, at, index])) ? UNKNOWN : term;
    const value: Term = argument.has("out") || argument.has("ref") ? ["builtin", BY_REFERENCE, own] : own;
    if (!label) return value;
    keywords.push(nameOf(label).text);
    walk.facts.use(nameOf(label), "write", ["keywords", ["resolved", name, at]]);
    return keyworded(nameOf(label).text, value);
  });
  return { args, ...(keywords.length > 0 && { keywords }) };
}

/** A name by itself or after a dot, with the arguments that it is called with. Undefined for any other expression. */
export function access(node: Node, role: Role, walk: Walk, list?: Node): Term | undefined {
  const binding = node.type === "conditional_access_expression" ? node.first("member_binding_expression") : undefined;
  const of = binding
    ? node.get("condition")
    : node.type === "member_access_expression"
      ? node.get("expression")
      : undefined;
  const last = of || binding || node.type === "member_access_expression" ? (binding ?? node).get("name") : node;
  if (!last || !isName(last)) return undefined;
  // The grammar has no node for `this` and `base`.
  const self: Term | undefined = walk.holder < 0 ? UNKNOWN : [node.has("base") ? "super" : "this", walk.holder];
  const receiver = of ? walk.visit(of, "qualifier") : last === node ? qualifierOf(node, walk) : self;
  const name = nameOf(lastOf(last).name);
  if (name.start > last.start) walk.facts.claimed.set(last.start, name.end);
  const details = {
    typeArguments: typeArgumentsOf(last, walk),
    ...(list && argumentsOf(list, name.text, name.start, walk)),
  };
  const term = walk.facts.use(name, role, receiver, details);
  if (!list && details.typeArguments && role === "qualifier") return ["typed", term, ...details.typeArguments];
  return list || receiver !== undefined ? ["resolved", name.text, name.start] : term;
}

export function invocation(node: Node, walk: Walk): Term {
  const [callee = node, list] = [node.get("function"), node.get("arguments")];
  if (callee.text === "nameof") {
    walk.facts.skip(callee);
    walk.visit(list?.children[0]?.children[0]);
    return ["builtin", "String"];
  }
  const called = callee.type === "postfix_unary_expression" ? (callee.children[0] ?? callee) : callee;
  const result = access(called, "call", walk, list);
  if (result !== undefined) return result;
  walk.visit(callee);
  for (const argument of list?.children ?? []) walk.visit(argument);
  return UNKNOWN;
}

/** `{ Name = value }` after a construction or after `with`. Its other entries are the items of a collection. */
export function initializer(entries: Node[], made: Term, walk: Walk): void {
  for (const entry of entries) {
    const isAssignment = entry.type === "assignment_expression" || entry.type === "with_initializer";
    const [name, given] = isAssignment ? entry.children : [];
    if (name?.type !== "identifier") {
      if (entry.type === "initializer_expression") initializer(entry.children, UNKNOWN, walk);
      else walk.visit(entry, "reference", bounded(["part", made, "item"]));
      continue;
    }
    walk.facts.use(nameOf(name), "write", made);
    const held: Term = ["resolved", nameOf(name).text, nameOf(name).start];
    if (given?.type === "initializer_expression") initializer(given.children, held, walk);
    else walk.visit(given, "reference", held);
  }
}

/** `new()` is a use of the type that is written where its value goes. */
function targetTyped(node: Node, expected: Expected, walk: Walk): Term {
  const { facts } = walk;
  const [list, start] = [node.first("argument_list"), node.start];
  const written = expected instanceof Node && expected.type === "nullable_type" ? expected.get("type") : expected;
  if (!(written instanceof Node) || !isName(written)) {
    const made = written instanceof Node || written === undefined ? UNKNOWN : written;
    facts.use({ text: CONSTRUCTOR, start }, "call", made, argumentsOf(list, CONSTRUCTOR, start, walk));
    return made;
  }
  const { text } = nameOf(lastOf(written).name);
  const [qualifier, typeArguments] = again(
    walk,
    () => [qualifierOf(written, walk), typeArgumentsOf(written, walk)] as const,
  );
  facts.use({ text, start }, "call", qualifier, {
    ...argumentsOf(list, text, start, walk),
    typeArguments,
    space: "type",
  });
  return ["resolved", text, start];
}

export function creation(node: Node, expected: Expected, walk: Walk): Term {
  const type = node.get("type");
  let made: Term = UNKNOWN;
  if (!type) made = targetTyped(node, expected, walk);
  else if (isName(type)) {
    const { text, start } = nameOf(lastOf(type).name);
    pathOf(type, walk, "call", argumentsOf(node.get("arguments"), text, start, walk));
    made = ["resolved", text, start];
  } else {
    made = typeOf(type, walk);
    walk.visit(node.get("arguments"));
  }
  initializer(node.first("initializer_expression")?.children ?? [], made, walk);
  return made;
}

/** An attribute constructs its class, and `Name = value` sets a member of that. */
export function attribute(node: Node, walk: Walk): void {
  const name = node.get("name") ?? node;
  const { text, start } = nameOf(lastOf(name).name);
  const list = node.first("attribute_argument_list");
  const passed = new Node(node.source, "argument_list", "", node.start, node.end);
  passed.children.push(...(list?.children.filter((each) => !each.has("=")) ?? []));
  pathOf(name, walk, "call", { ...argumentsOf(passed, text, start, walk) });
  for (const each of list?.children.filter((argument) => argument.has("=")) ?? []) {
    walk.facts.use(nameOf(each.get("name") ?? each), "write", ["resolved", text, start]);
    walk.visit(each.children.at(-1));
  }
}
