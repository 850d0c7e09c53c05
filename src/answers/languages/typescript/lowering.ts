// The facts of a TypeScript or JavaScript file, with ES modules and CommonJS alike: its statements and expressions.
import { type Builder, described } from "../../facts/builder.ts";
import { Flow, type Narrowing } from "../../facts/flow.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";
import { call, jsxTag } from "./calls.ts";
import { defineClass, defineEnum, objectLiteral } from "./classes.ts";
import { exportStatement, importStatement, isExportsObject, OWN_MODULE } from "./exports.ts";
import { defineFunction, functionBody } from "./functions.ts";
import { keyName, unwrapped } from "./syntax.ts";
import { dottedPath, type, typeParameters } from "./types.ts";
import { assignment, bindPattern, declarator } from "./variables.ts";
import { inFrame, type Place, type Walk } from "./walk.ts";

const LITERALS = new Map(
  Object.entries({
    string: "string",
    template_string: "string",
    number: "number",
    true: "boolean",
    false: "boolean",
    regex: "RegExp",
  }),
);
const LEAVING = wordSet("return_statement throw_statement continue_statement break_statement");

/** The classes that names are instances of if a condition has this outcome. */
function narrowed(walk: Walk, given: Node | undefined, outcome: boolean): Narrowing[] {
  const test = unwrapped(given);
  if (test?.type === "unary_expression" && test.has("!")) return narrowed(walk, test.children[0], !outcome);
  if (test?.type !== "binary_expression") return [];
  if (test.has(outcome ? "&&" : "||")) return test.children.flatMap((each) => narrowed(walk, each, outcome));
  const [subject, type] = test.children;
  if (!outcome || !test.has("instanceof") || subject?.type !== "identifier" || !type) return [];
  return [[subject.text, ["typed", walk.facts.path(type.text)]]];
}

/** The values of the two arms of `if` or `?:`. */
function conditional(walk: Walk, node: Node, { expected }: Place): Term[] {
  const [test, consequence] = [node.get("condition"), node.get("consequence")];
  walk.visit(test);
  const arms = [consequence, node.get("alternative")].map((arm, at) =>
    walk.flow.branch(() => walk.visit(arm, { expected }), narrowed(walk, test, at === 0)),
  );
  const last = consequence?.type === "statement_block" ? consequence.children.at(-1) : consequence;
  if (LEAVING.has(last?.type ?? "") && !node.get("alternative")) walk.flow.narrow(narrowed(walk, test, false));
  return arms;
}

function memberAccess(walk: Walk, node: Node, { role = "reference", args }: Place): Term {
  const index = node.get("index");
  const name = index ? (index.type === "string" ? keyName(index) : undefined) : node.get("property");
  const isInvocation = role === "call" && (name?.text === "call" || name?.text === "apply");
  const isPassedOn = role === "type" || role === "import" || role === "repeat";
  const receiver = walk.visit(node.get("object"), {
    role: isInvocation ? "call" : name?.text === "bind" ? "reference" : isPassedOn ? role : "qualifier",
  });
  if (name) {
    const member = walk.facts.use(name, role, receiver, { args });
    return isExportsObject(node) ? ["import", OWN_MODULE] : member;
  }
  walk.visit(index);
  return receiver && ["part", receiver, index?.type === "number" ? Number(index.text) : "index"];
}

function namespace(walk: Walk, node: Node): void {
  const { facts } = walk;
  const name = node.get("name") ?? node;
  facts.skip(name);
  facts.within(facts.scope, () => {
    for (const { 0: text, index } of name.text.matchAll(/[^.]+/g))
      facts.scope = facts.openMembers(
        facts.declare({ text, start: name.start + index }, "module", described(node, node.get("body"))),
      );
    inFrame(walk, facts.scope, walk.frame, () => node.get("body")?.children.map((child) => walk.visit(child)));
  });
}

function block(walk: Walk, node: Node): void {
  walk.facts.within(walk.facts.open(), () => {
    const items = node.type === "for_in_statement" ? walk.visit(node.get("right")) : UNKNOWN;
    const isDeclared = node.type === "catch_clause" || ["const", "let", "var", "using"].some((word) => node.has(word));
    const item: Term = items && node.has("of") ? ["part", items, "item"] : UNKNOWN;
    bindPattern(walk, node.get("left") ?? node.get("parameter"), item, isDeclared ? "variable" : undefined);
    const rest = node.children.filter(({ field }) => !["left", "right", "parameter"].includes(field));
    walk.flow.branch(() => rest.map((child) => walk.visit(child)));
  });
}

/** False, with nothing done, for what is no statement that needs rules of its own. */
function statement(walk: Walk, node: Node): boolean {
  const { facts } = walk;
  switch (node.type) {
    case "function_declaration":
    case "generator_function_declaration":
    case "function_signature":
      defineFunction(walk, node, {
        name: node.get("name") ?? node,
        details: node.get("body") ? {} : { overload: true },
      });
      return true;
    case "class_declaration":
    case "abstract_class_declaration":
    case "interface_declaration":
      defineClass(walk, node, { name: node.get("name") ?? node });
      return true;
    case "enum_declaration":
      defineEnum(walk, node);
      return true;
    case "type_alias_declaration": {
      const name = node.get("name") ?? node;
      const index = facts.declare(name, "alias", described(node));
      facts.within(facts.open(index), () =>
        Object.assign(facts.at(index), {
          generics: typeParameters(walk, node),
          value: type(walk, node.get("value"), "type", name.text),
        }),
      );
      return true;
    }
    case "internal_module":
    case "module":
      namespace(walk, node);
      return true;
    case "ambient_declaration":
      for (const child of node.first("statement_block")?.children ?? node.children) walk.visit(child);
      return true;
    case "import_alias":
      facts.declare(node.children[0] ?? node, "import", { value: dottedPath(walk, node.children[1], "import") });
      return true;
    case "lexical_declaration":
    case "variable_declaration":
      for (const child of node.children)
        declarator(
          walk,
          child,
          node.type === "lexical_declaration" ? facts.scope : walk.frame.hoisted,
          node.has("const"),
        );
      return true;
    case "import_statement":
      importStatement(walk, node);
      return true;
    case "export_statement":
      exportStatement(walk, node);
      return true;
    case "return_statement": {
      const { returns, declaredResult: expected } = walk.frame;
      returns.push(node.children[0] ? walk.visit(node.children[0], { kept: true, expected }) : NOTHING);
      return true;
    }
    case "statement_block":
    case "for_statement":
    case "for_in_statement":
    case "switch_body":
    case "catch_clause":
      block(walk, node);
      return true;
    case "switch_case":
      walk.flow.branch(() => node.children.map((child) => walk.visit(child)));
      return true;
    case "jsx_opening_element":
    case "jsx_self_closing_element":
    case "jsx_closing_element":
      jsxTag(walk, node);
      return true;
    case "jsx_text":
    case "html_character_reference":
    case "regex":
      facts.mark([node.start, node.end], "comment");
      return node.type !== "regex";
    case "statement_identifier":
      facts.skip(node);
      return true;
    default:
      return false;
  }
}

function visit(walk: Walk, node: Node | undefined, place: Place): Term {
  const { facts, flow, frame } = walk;
  if (!node) return UNKNOWN;
  switch (node.type) {
    case "string":
      return ["builtin", "string"];
    case "identifier":
    case "shorthand_property_identifier":
    case "private_property_identifier": {
      const { role = "reference", args } = place;
      const term = facts.use(node, role, node.type.startsWith("private") ? UNKNOWN : undefined, { args });
      if (isExportsObject(node) && (role === "qualifier" || place.kept)) return ["import", OWN_MODULE];
      return (role === "qualifier" && flow.get(node.text)) || term;
    }
    case "this":
      return frame.self;
    case "super":
      return frame.self && (frame.self[0] === "this" || frame.self[0] === "class") ? ["super", frame.self[1]] : UNKNOWN;
    case "null":
    case "undefined":
      return NOTHING;
    case "member_expression":
    case "subscript_expression":
      return memberAccess(walk, node, place);
    case "call_expression":
    case "new_expression":
      return call(walk, node, place);
    case "jsx_expression":
    case "parenthesized_expression":
    case "non_null_expression":
    case "instantiation_expression":
    case "satisfies_expression": {
      const [expected = place.expected] = node.children.slice(1).map((child) => type(walk, child));
      return visit(walk, node.children[0], { ...place, expected });
    }
    case "as_expression":
    case "type_assertion": {
      const [inner, asserted] =
        node.type === "as_expression" ? node.children : [node.children[1], node.children[0]?.children[0]];
      // `(x as any).f()` still runs the `f` of `x`.
      const expected =
        asserted && asserted.text !== "any" && asserted.text !== "const" ? type(walk, asserted) : undefined;
      const value = visit(walk, inner, { ...place, expected: expected ?? place.expected });
      return expected === undefined || (value && value[0] === "wrapper") ? value : expected;
    }
    case "await_expression": {
      const awaited = visit(walk, node.children[0], { role: place.role === "import" ? "import" : undefined });
      return awaited && awaited[0] === "builtin" && awaited[1] === "Promise"
        ? (awaited[2] ?? UNKNOWN)
        : ["part", awaited, "inner"];
    }
    case "if_statement":
    case "ternary_expression":
      return either(...conditional(walk, node, place));
    case "binary_expression": {
      const narrowings = node.has("&&") || node.has("||") ? narrowed(walk, node.get("left"), node.has("&&")) : [];
      const sides = [walk.visit(node.get("left")), flow.branch(() => walk.visit(node.get("right")), narrowings)];
      return node.has("||") || node.has("??") ? either(...sides) : UNKNOWN;
    }
    case "array": {
      const expected: Term | undefined = place.expected && ["part", place.expected, "item"];
      const items = node.children.map((child) => visit(walk, child, { expected }));
      const areFew = items.length > 0 && items.length < 5 && items.every((item) => item && item[0] === "new");
      return ["builtin", "Array", areFew ? either(...items) : UNKNOWN];
    }
    case "object":
      return objectLiteral(walk, node, place);
    case "assignment_expression":
      return assignment(walk, node, place);
    case "augmented_assignment_expression": {
      const [left, value] = [node.get("left"), walk.visit(node.get("right"))];
      if (left?.type === "identifier") facts.assign(left.text, value);
      return visit(walk, left, { role: "write" });
    }
    case "arrow_function":
    case "function":
    case "function_expression":
    case "generator_function": {
      const name = node.get("name");
      if (name) return ["declared", defineFunction(walk, node, { name, details: { scope: facts.open() } })];
      return ["builtin", "function", functionBody(walk, node, undefined, { self: UNKNOWN })];
    }
    case "class":
      return [
        "declared",
        defineClass(walk, node, {
          name: node.get("name") ?? { text: "", start: node.start },
          details: { scope: facts.open() },
        }),
      ];
    case "type_annotation":
    case "type_arguments":
      return type(walk, node);
  }
  if (statement(walk, node)) return UNKNOWN;
  for (const child of node.children) walk.visit(child);
  const literal = LITERALS.get(node.type);
  return literal ? ["builtin", literal] : UNKNOWN;
}

const NOWHERE: Place = {};

export function lowerTypeScript({ root }: Tree, facts: Builder): void {
  const exports = facts.open(-1, -1);
  facts.outline.exports = exports;
  const walk: Walk = {
    facts,
    exports,
    exportsHolders: new Set(),
    frame: { self: UNKNOWN, hoisted: 0, returns: [] },
    flow: new Flow(),
    visit: (node, place = NOWHERE) => visit(walk, node, place),
  };
  walk.visit(root);
}
