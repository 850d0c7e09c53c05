// The facts of a C# file: its namespaces and usings, its statements and its expressions.

import type { Builder } from "../../facts/builder.ts";
import type { Reader } from "../../facts/extract.ts";
import type { Role } from "../../facts/facts.ts";
import { bounded, either, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { INT_LITERAL, OPERATOR } from "../shared/static-types.ts";
import { wordSet } from "../shared/words.ts";
import { access, attribute, creation, initializer, invocation, lambda } from "./calls.ts";
import { enumMember, extensionBlock, fields, member, typeDeclaration } from "./declarations.ts";
import { deconstruct, pattern, query } from "./patterns.ts";
import { rivalBranches, withoutDirectives } from "./preprocessor.ts";
import { isName, pathOf, termOf, typeOf } from "./types.ts";
import { declareLocal, type Expected, type Walk } from "./walk.ts";

/** The value that is awaited follows. */
export const AWAITED = "<await>";

const BLOCKS = wordSet(`block for_statement while_statement do_statement using_statement fixed_statement catch_clause
  switch_expression_arm accessor_declaration`);
const TYPES = /^(?:class|struct|interface|record|enum|delegate)_declaration$/;
const MEMBERS =
  /^(?:method|constructor|destructor|property|event|indexer|(?:conversion_)?operator)_declaration$|^local_function/;
const COMPARISON = /^(?:[<>]=?|[=!]=|&&|\|\||!)$/;
const BOOL: Term = ["builtin", "bool"];
const LITERALS: Record<string, string> = { boolean_literal: "bool", character_literal: "char", null_literal: "null" };

function literalType({ type, text }: Node): string | undefined {
  if (type === "integer_literal")
    return /(?:ul|lu)$/i.test(text) ? "ulong" : /u$/i.test(text) ? "uint" : /l$/i.test(text) ? "long" : INT_LITERAL;
  if (type === "real_literal") return /f$/i.test(text) ? "float" : /m$/i.test(text) ? "decimal" : "double";
  return type.endsWith("string_literal") ? "String" : LITERALS[type];
}

const dotted = (node: Node | undefined) => node?.text.replace(/\s|@|\w+::/g, "") ?? "";

/** A namespace is a module with no name, so that it does not lengthen the names of what it holds. */
function openNamespace(node: Node, outer: string, facts: Builder): string {
  const name = [outer, dotted(node.get("name"))].filter(Boolean).join(".");
  facts.skip(node.get("name"));
  facts.outline.package ??= name;
  facts.scope = facts.openMembers(
    facts.declare({ text: "", start: node.start }, "module", { value: ["import", name] }),
  );
  return name;
}

/** A wildcard holds either a namespace, as an import, or the name of a type. One that is `static` is global. */
function using(node: Node, walk: Walk): void {
  const { facts } = walk;
  const [alias, given = node] = [node.get("name"), node.children.at(-1)];
  const global = node.has("global") ? ({ static: true } as const) : {};
  if (!alias && !node.has("static")) {
    facts.skip(given);
    facts.declare({ text: "*", start: node.start }, "import", { value: ["import", dotted(given)], ...global });
  } else if (isName(given)) {
    const value: Term = ["path", pathOf(given, walk, "import").path];
    facts.declare(alias ?? { text: "*", start: node.start }, "import", { value, ...global });
  } else if (alias) facts.declare(alias, "alias", { value: typeOf(given, walk), ...global });
}

function variables(node: Node, walk: Walk): void {
  const type = node.get("type");
  const declared = typeOf(type, walk);
  for (const declarator of node.children.filter((child) => child !== type)) {
    const [name = declarator, ...rest] = declarator.children;
    const given = rest.map((each) => walk.visit(each, "reference", type?.text === "var" ? undefined : type)).at(-1);
    deconstruct(name, type?.text === "var" ? (given ?? UNKNOWN) : declared, walk);
  }
}

function forEach(node: Node, walk: Walk): void {
  const [type, left] = [node.get("type"), node.get("left")];
  const item = bounded(["part", walk.visit(node.get("right")), "item"]);
  const declared = typeOf(type, walk);
  walk.facts.within(walk.facts.open(), () => {
    if (type && left) deconstruct(left, type.text === "var" ? item : declared, walk);
    else walk.visit(left, "write", item);
    walk.visit(node.get("body"));
  });
}

/** A variable of one section is seen in the later ones, unless they declare its name again. */
function switchOn(node: Node, walk: Walk): Term {
  const { facts } = walk;
  const [given, ...rest] = node.children;
  const subject = walk.visit(given);
  const arms = node.get("body")?.children ?? rest;
  const outer = facts.scope;
  for (const arm of arms) {
    facts.scope = facts.open(facts.owner, arm.type === "switch_section" ? facts.scope : outer);
    for (const child of arm.children) pattern(child, subject, walk);
  }
  facts.scope = outer;
  return UNKNOWN;
}

function operation(node: Node, expected: Expected, walk: Walk): Term {
  const [operator = ""] = node.tokens.filter((token) => token !== "this");
  const role = operator === "++" || operator === "--" ? "write" : "reference";
  const operands = node.children.map((child) => walk.visit(child, role, operator === "??" ? expected : undefined));
  const [first = UNKNOWN] = operands;
  if (node.type === "postfix_unary_expression") return first;
  if (COMPARISON.test(operator)) return BOOL;
  if (operator === "??") return ["builtin", operator, first];
  if (operands.length === 1) return /^[-+~]/.test(operator) ? first : UNKNOWN;
  return bounded(["builtin", OPERATOR, ...(/^(?:<<|>>)/.test(operator) ? [first] : operands)], 20);
}

/** Undefined for a node that is no expression with a type. */
function expression(node: Node, role: Role, expected: Expected, walk: Walk): Term | undefined {
  const { visit, facts } = walk;
  const part = (field: string, as?: Role) => visit(node.get(field), as, field === "condition" ? undefined : expected);
  switch (node.type) {
    case "this":
    case "base":
      return walk.holder < 0 ? UNKNOWN : [node.type === "base" ? "super" : "this", walk.holder];
    case "invocation_expression":
      return invocation(node, walk);
    case "object_creation_expression":
    case "implicit_object_creation_expression":
      return creation(node, expected, walk);
    case "anonymous_object_creation_expression":
      for (const child of node.children)
        if (/^\s*=(?![=>])/.test(node.source.slice(child.end, child.end + 20))) facts.skip(child);
        else visit(child);
      return UNKNOWN;
    case "with_expression": {
      const copied = visit(node.children[0]);
      initializer(node.children.slice(1), copied, walk);
      return copied;
    }
    case "lambda_expression":
    case "anonymous_method_expression":
      return lambda(node, walk, (at) => bounded(["part", termOf(expected, walk), at]));
    case "element_access_expression":
    case "conditional_access_expression": {
      const [whole, ...rest] = node.children;
      const of = rest.length === 0 ? selfOf(node, walk) : visit(whole, "qualifier");
      for (const each of rest.length === 0 ? node.children : rest) visit(each);
      return node.text.includes("..") ? UNKNOWN : bounded(["part", of, "index"]);
    }
    case "assignment_expression": {
      const left = node.get("left");
      if (left?.type === "tuple_expression") return visit(left, "write", visit(node.get("right")));
      const target = visit(left, "write");
      visit(node.get("right"), "reference", target);
      return target;
    }
    case "declaration_expression": {
      const type = node.get("type");
      const declared = typeOf(type, walk);
      const value = type?.text === "var" && Array.isArray(expected) ? expected : declared;
      declareLocal(walk, node.get("name"), value);
      return declared;
    }
    case "tuple_expression": {
      const partAt = (at: number): Term =>
        role === "write" && Array.isArray(expected) ? ["part", expected, at] : UNKNOWN;
      return bounded(["builtin", "tuple", ...node.children.map((each, at) => visit(each, role, partAt(at)))], 30);
    }
    case "argument":
      facts.skip(node.get("name"));
      return node.children.length > 0 ? visit(node.children.at(-1), role, expected) : selfOf(node, walk);
    case "parenthesized_expression":
    case "checked_expression":
    case "arrow_expression_clause":
    case "ref_expression":
      return visit(node.children[0], role, expected);
    case "return_statement":
      return visit(node.children[0], "reference", walk.returns);
    case "await_expression":
      return ["builtin", AWAITED, visit(node.children[0])];
    case "cast_expression":
    case "as_expression":
    case "default_expression":
    case "array_creation_expression": {
      const type = node.get(node.type === "as_expression" ? "right" : "type");
      for (const child of node.children) if (child !== type) visit(child);
      return typeOf(type, walk);
    }
    case "implicit_array_creation_expression":
      return bounded(
        ["builtin", "array", either(...(node.children[0]?.children.map((each) => visit(each)) ?? []))],
        10,
      );
    case "typeof_expression":
      typeOf(node.get("type"), walk, "reference");
      return ["builtin", "Type"];
    case "is_pattern_expression":
      pattern(node.get("pattern"), visit(node.get("expression")), walk);
      return BOOL;
    case "is_expression":
      part("left");
      typeOf(node.get("right"), walk);
      return BOOL;
    case "conditional_expression":
      part("condition");
      return bounded(either(part("consequence"), part("alternative")), 20);
    case "binary_expression":
    case "prefix_unary_expression":
    case "postfix_unary_expression":
      return operation(node, expected, walk);
    case "switch_expression":
    case "switch_statement":
      return switchOn(node, walk);
    case "query_expression":
      return query(node, walk);
    default:
      return undefined;
  }
}

const selfOf = (node: Node, { holder }: Walk): Term =>
  holder < 0 ? UNKNOWN : [node.has("base") ? "super" : "this", holder];

function lowerCSharp({ root }: Tree, facts: Builder, text: string): void {
  const walk: Walk = { facts, holder: -1, isPartial: false, returns: undefined, visit };
  let namespace = "";
  let statements: number | undefined;

  /** False for a node that the general walk is to go through. */
  function statement(node: Node): boolean {
    const { type, children } = node;
    if (TYPES.test(type)) typeDeclaration(node, walk);
    else if (MEMBERS.test(type)) member(node, walk);
    else if (type.endsWith("field_declaration")) fields(node, walk);
    else if (type === "enum_member_declaration") enumMember(node, walk);
    else if (type === "extension_declaration") extensionBlock(node, walk);
    else if (type === "variable_declaration") variables(node, walk);
    else if (type === "foreach_statement") forEach(node, walk);
    else if (type === "attribute") attribute(node, walk);
    else if (type === "using_directive") using(node, walk);
    else if (type === "catch_declaration") declareLocal(walk, node.get("name"), typeOf(node.get("type"), walk));
    else if (type === "file_scoped_namespace_declaration") namespace = openNamespace(node, namespace, facts);
    else if (type === "namespace_declaration") {
      const [outer, scope] = [namespace, facts.scope];
      namespace = openNamespace(node, outer, facts);
      visit(node.get("body"));
      [namespace, facts.scope] = [outer, scope];
    } else if (type === "global_statement") {
      statements ??= facts.open();
      facts.within(statements, () => visit(children[0]));
    } else if (type === "labeled_statement" || (type === "goto_statement" && !node.has("case"))) {
      facts.skip(children[0]);
      visit(children[1]);
    } else if (
      /^(?:extern_alias_directive|attribute_target_specifier|interpolation_format_clause|modifier|discard)$/.test(type)
    )
      facts.skip(node);
    else return false;
    return true;
  }

  function visit(node: Node | undefined, role: Role = "reference", expected?: Expected): Term {
    if (!node) return UNKNOWN;
    const literal = literalType(node);
    if (node.type === "real_literal") facts.skip(node);
    if (literal) return ["builtin", literal];
    const term = access(node, role, walk) ?? expression(node, role, expected, walk);
    if (term !== undefined) return term;
    if (node.type.endsWith("_type")) return typeOf(node, walk);
    if (statement(node)) return UNKNOWN;
    const passed = node.type.startsWith("accessor_") ? expected : undefined;
    facts.within(BLOCKS.has(node.type) ? facts.open() : facts.scope, () => {
      for (const child of node.children) visit(child, "reference", passed);
    });
    return node.type === "interpolated_string_expression" ? ["builtin", "String"] : UNKNOWN;
  }

  for (const range of rivalBranches(text)) facts.mark(range, "macro");
  if (text.startsWith("\ufeff")) facts.claimed.set(0, root.children[0]?.start ?? text.length);
  visit(root);
}

export const csharpReader: Reader = { id: "csharp", grammar: "csharp", code: withoutDirectives, lower: lowerCSharp };
