// The facts of a Kotlin file: its package and imports, its statements and its expressions.

import type { Builder } from "../../facts/builder.ts";
import type { Reader } from "../../facts/extract.ts";
import type { Role } from "../../facts/facts.ts";
import { bounded, either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { INT_LITERAL, ITEMS, isA, OPERATOR } from "../shared/static-types.ts";
import { isCapitalised, wordSet } from "../shared/words.ts";
import { annotation } from "./annotations.ts";
import { call, lambda, namedCall } from "./calls.ts";
import { classDeclaration, enumEntry, objectLiteral, typeAlias } from "./classes.ts";
import { condition, forStatement, ifExpression, tryExpression, typeTest, whenExpression } from "./control.ts";
import { functionDeclaration, property } from "./members.ts";
import { INNER_ANNOTATION, repaired } from "./repairs.ts";
import { simplified, unambiguous } from "./source.ts";
import { isTypeNode, typeOf } from "./types.ts";
import { assume, inBlock, nameOf, THIS, type Walk, withCasts } from "./walk.ts";

const BOOLEAN: Term = ["builtin", "boolean"];
const COMPARISON = /^(?:[<>]=?|[=!]==?|!)$/;
/** The grammar takes these for names. */
const WORDS = new Map<string, Term>([
  ["true", BOOLEAN],
  ["false", BOOLEAN],
  ["null", ["builtin", "null"]],
  ["break", NOTHING],
  ["continue", NOTHING],
]);
/** Where one of these is read as a name, a declaration has been taken for an expression. */
const DECLARING = wordSet("class interface object fun val var typealias");

const STATEMENTS: Record<string, (node: Node, walk: Walk) => void> = {
  annotation,
  [INNER_ANNOTATION]: annotation,
  class_declaration: classDeclaration,
  object_declaration: classDeclaration,
  companion_object: classDeclaration,
  enum_entry: enumEntry,
  type_alias: typeAlias,
  function_declaration: functionDeclaration,
  secondary_constructor: functionDeclaration,
  anonymous_function: functionDeclaration,
  property_declaration: property,
  for_statement: forStatement,
  import: importDirective,
  package_header(node, walk) {
    walk.facts.outline.package = node.children[0]?.text.replace(/[\s`]/g, "");
    walk.facts.skip(node);
  },
  label: (node, { facts }) => facts.skip(node),
};

function importDirective(node: Node, walk: Walk): void {
  const { facts } = walk;
  const [path, alias] = node.children;
  const names = (path?.children ?? []).map((name) => nameOf(name, walk));
  const before = (at: number): Term => [
    "import",
    names
      .slice(0, at)
      .map(({ text }) => text)
      .join("."),
  ];
  const last = node.has("*") ? undefined : names.at(-1);
  for (const [at, name] of names.entries())
    if (name === last || isCapitalised(name.text)) facts.use(name, "import", before(at));
  if (last) facts.declare(alias ? nameOf(alias, walk) : last, "import", { value: ["member", before(-1), last.text] });
  else facts.declare({ text: "*", start: node.start }, "import", { value: before(names.length) });
}

/** The grammar does not know `$name` in a string. */
function stringLiteral(node: Node, walk: Walk): Term {
  let from = node.start;
  for (const part of [...node.children.filter(({ type }) => type === "interpolation"), undefined]) {
    const plain = node.source.slice(from, part?.start ?? node.end);
    for (const { 1: text, index } of plain.matchAll(/\\.|\$([\p{L}_][\p{L}\p{N}_]*)/gu)) {
      const start = from + index + 1;
      if (text && text !== THIS) walk.facts.use({ text, start }, "reference");
      if (text) walk.facts.skip({ start, end: start + text.length });
    }
    for (const each of part?.children ?? []) walk.visit(each);
    from = part?.end ?? from;
  }
  return ["builtin", "String"];
}

function navigation(node: Node, role: Role, walk: Walk): Term {
  const { facts } = walk;
  const [name, of] = node.children.toReversed();
  const isClass = node.has("class") || (node.has("::") && name?.text === "class");
  const owner = isClass && !of ? name : of;
  const receiver = owner && walk.visit(owner, isClass ? "reference" : "qualifier");
  if (isClass || name?.type !== "identifier") {
    if (owner !== name && isClass) facts.skip(name);
    if (!isClass) walk.visit(name);
    return isClass ? ["builtin", "KClass", UNKNOWN] : UNKNOWN;
  }
  const written = nameOf(name, walk);
  facts.use(written, node.has("::") ? "reference" : role, receiver, node.has("::") ? { space: "call" } : undefined);
  return node.has("::") ? UNKNOWN : withCasts(node, ["resolved", written.text, written.start], walk);
}

function operation(node: Node, walk: Walk, expected?: Term): Term {
  const [operator = ""] = node.tokens;
  if (operator === "&&" || operator === "||" || node.type === "is_expression") {
    condition(node, walk);
    return BOOLEAN;
  }
  const role = operator === "++" || operator === "--" ? "write" : "reference";
  const operands = node.children.map((each) => walk.visit(each, role, operator === "?:" ? expected : undefined));
  if (COMPARISON.test(operator) || node.type === "in_expression") return BOOLEAN;
  if (operator === "?:") return bounded(either(...operands), 20);
  if (node.type === "range_expression") return bounded(["builtin", ITEMS, operands[0] ?? UNKNOWN], 20);
  return operator === "!!" || role === "write"
    ? (operands[0] ?? UNKNOWN)
    : bounded(["builtin", OPERATOR, ...operands], 20);
}

/** Undefined for a node that is no expression with a type. */
function expression(node: Node, role: Role, expected: Term | undefined, walk: Walk): Term | undefined {
  const { facts, visit } = walk;
  const [first, second, third] = node.children;
  switch (node.type) {
    case "identifier":
      if (!WORDS.has(node.text)) return withCasts(node, facts.use(nameOf(node, walk), role), walk);
      facts.skip(node);
      return WORDS.get(node.text);
    case "number_literal":
      return ["builtin", /u/i.test(node.text) ? "UInt" : node.text.endsWith("L") ? "long" : INT_LITERAL];
    case "float_literal":
      facts.skip(node);
      return ["builtin", /f$/i.test(node.text) ? "float" : "double"];
    case "character_literal":
      return ["builtin", "char"];
    case "string_literal":
    case "multiline_string_literal":
      return stringLiteral(node, walk);
    case "this_expression":
      facts.skip(first);
      return withCasts(node, ["name", node.text, facts.scope], walk);
    case "super_expression":
      facts.skip(node.first("identifier"));
      return first && isTypeNode(first)
        ? ["new", ["path", namedPath(typeOf(first, walk))]]
        : walk.holder < 0
          ? UNKNOWN
          : ["super", walk.holder];
    case "navigation_expression":
    case "callable_reference":
      return navigation(node, role, walk);
    case "call_expression":
      return call(node, walk);
    case "infix_expression":
      return second && third ? namedCall(second, visit(first, "qualifier"), [third], walk) : undefined;
    case "lambda_literal":
      return lambda(node, walk, (at) => bounded(["part", expected ?? UNKNOWN, at]));
    case "object_literal":
      return objectLiteral(node, walk);
    case "index_expression": {
      const whole = visit(first, "qualifier");
      for (const each of node.children.slice(1)) visit(each);
      return bounded(["part", whole, "index"]);
    }
    case "assignment": {
      const target = visit(first, "write");
      visit(second, "reference", target);
      return UNKNOWN;
    }
    case "as_expression": {
      visit(first);
      const test = typeTest(first?.text ?? "", second, walk);
      if (node.has("as")) assume(walk, [test]);
      return test.type;
    }
    case "binary_expression":
    case "unary_expression":
    case "is_expression":
    case "in_expression":
    case "range_expression":
      return operation(node, walk, expected);
    case "if_expression":
      return ifExpression(node, walk, expected);
    case "when_expression":
      return whenExpression(node, walk, expected);
    case "try_expression":
      return tryExpression(node, walk);
    case "return_expression":
    case "throw_expression":
      for (const each of node.children) each.field === "label" ? facts.skip(each) : visit(each, "reference", UNKNOWN);
      return NOTHING;
    case "labeled_expression":
      if (!/^(?:break|continue)@/.test(node.text))
        return node.children.map((each) => visit(each, role, expected)).at(-1);
      facts.skip(node);
      return NOTHING;
    case "block":
      return inBlock(walk, () => {
        facts.scope = facts.open();
        return node.children.map((each) => visit(each)).at(-1) ?? UNKNOWN;
      });
    case "do_while_statement":
      // The condition sees the variables of the body.
      return inBlock(walk, () => {
        for (const each of node.children.flatMap((part) => (part.type === "block" ? part.children : part))) visit(each);
        return UNKNOWN;
      });
    case "function_body":
    case "parenthesized_expression":
    case "annotated_expression":
      return node.children.map((each) => visit(each, role, expected)).at(-1) ?? UNKNOWN;
    default:
      return undefined;
  }
}

const namedPath = (type: Term): Term => (isA(type, "typed") ? type[1] : UNKNOWN);

/** Whether a statement that should be a declaration has been read as a chain of infix calls. */
const isMisread = (node: Node): boolean =>
  node.type === "identifier"
    ? DECLARING.has(node.text)
    : /^(?:infix|annotated)_expression$/.test(node.type) && node.children.some(isMisread);

function lowerKotlin({ root }: Tree, facts: Builder, text: string): void {
  const walk: Walk = { facts, holder: -1, initialisers: 0, tests: [], holding: [], visit };

  function visit(node: Node | undefined, role: Role = "reference", expected?: Term): Term {
    if (!node) return UNKNOWN;
    if (isMisread(node)) {
      facts.mark([node.start, node.end], "unexplained");
      return UNKNOWN;
    }
    if (isTypeNode(node)) return typeOf(node, walk);
    const term = expression(node, role, expected, walk);
    if (term !== undefined) return term;
    if (Object.hasOwn(STATEMENTS, node.type)) STATEMENTS[node.type]?.(node, walk);
    else for (const child of node.children) visit(child);
    return UNKNOWN;
  }

  for (const statement of repaired(root, text).children) facts.within(0, () => visit(statement));
}

export const kotlinReader: Reader = {
  id: "kotlin",
  grammar: "kotlin",
  code: unambiguous,
  simplified,
  lower: lowerKotlin,
};
