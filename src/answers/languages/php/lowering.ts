// The facts of a PHP file.
import type { Builder } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { assign, share, store } from "./assignments.ts";
import { arrayLiteral, construction, functionCall, memberAccess, methodCall } from "./calls.ts";
import { anonymousClass, classDeclaration, constants } from "./classes.ts";
import { choice, condition, ifStatement, loop, ternary, tryStatement } from "./control.ts";
import { Docblocks } from "./docblocks.ts";
import { closure, functionDefinition } from "./functions.ts";
import { Names } from "./names.ts";
import { markHtml } from "./templates.ts";
import { documentedTypes } from "./types.ts";
import { Variables } from "./variables.ts";
import { SCALAR, type Walk } from "./walk.ts";

const LITERAL = /^(?:string|encapsed_string|heredoc|nowdoc|integer|float|unary_op_expression)$/;

/** The statements that give no value, by their type. */
const STATEMENTS: Record<string, (node: Node, walk: Walk) => void> = {
  class_declaration: classDeclaration,
  interface_declaration: classDeclaration,
  trait_declaration: classDeclaration,
  enum_declaration: classDeclaration,
  function_definition: functionDefinition,
  const_declaration: constants,
  if_statement: ifStatement,
  for_statement: loop,
  foreach_statement: loop,
  while_statement: loop,
  do_statement: loop,
  try_statement: tryStatement,
  namespace_use_declaration: (node, { names }) => names.addImports(node),
  namespace_definition(node, walk) {
    walk.facts.skip(node.get("name"));
    walk.names.enter(node.get("name")?.text.replace(/\s/g, "") ?? "");
    walk.visit(node.get("body"));
  },
  return_statement(node, walk) {
    const [value] = node.children;
    const hint = walk.variables.hints.get("");
    const term = value ? walk.visit(value) : NOTHING;
    walk.returns.push(hint || term);
  },
  global_declaration(node, walk) {
    for (const variable of node.children) {
      walk.variables.share(variable.text, true);
      walk.visit(variable);
    }
  },
  // It keeps what an earlier call has assigned.
  static_variable_declaration(node, walk) {
    const name = node.get("name") ?? node;
    assign(name, node.get("value") ? walk.visit(node.get("value")) : NOTHING, walk);
    walk.variables.flow.set(name.text, walk.variables.anyValueOf(name.text));
  },
};

function assignment(node: Node, walk: Walk): Term {
  const [left, right] = [node.get("left"), node.get("right")];
  const { variables } = walk;
  const hint = variables.hints.get("");
  variables.hints.delete("");
  if (node.type === "augmented_assignment_expression") {
    const given = variables.flow.branch(() => walk.visit(right));
    const earlier = walk.visit(left, "write");
    const value = node.has("??=") || node.has("+=") ? given : SCALAR;
    store(left, value, walk, true);
    return either(earlier, value);
  }
  const given = walk.visit(right);
  if (left?.type === "variable_name") variables.define(left, node);
  const value = assign(left, hint || given, walk);
  if (node.type === "reference_assignment_expression") for (const side of [left, right]) share(side, walk);
  return value;
}

function expression(node: Node, role: Role, walk: Walk): Term {
  const { facts, variables, holder } = walk;
  switch (node.type) {
    case "variable_name":
      if (node.text !== "$this") variables.use(node, role);
      else facts.skip(node);
      // Outside a class, a closure is bound to an object by whoever calls it.
      return node.text === "$this" && holder ? ["this", holder.index] : variables.valueOf(node.text);
    case "name":
    case "qualified_name":
    case "relative_name":
      return walk.names.use(node, "const", role);
    case "boolean":
      facts.skip(node);
      return SCALAR;
    case "null":
      return NOTHING;
    case "member_access_expression":
    case "nullsafe_member_access_expression":
    case "scoped_property_access_expression":
    case "class_constant_access_expression":
      return memberAccess(node, role, walk);
    case "member_call_expression":
    case "nullsafe_member_call_expression":
    case "scoped_call_expression":
      return methodCall(node, walk);
    case "function_call_expression":
      return functionCall(node, walk);
    case "object_creation_expression":
    case "attribute": {
      const anonymous = node.first("anonymous_class");
      return anonymous ? anonymousClass(anonymous, walk) : construction(node, walk);
    }
    case "array_creation_expression":
      return arrayLiteral(node, walk);
    case "subscript_expression":
      walk.visit(node.children[1]);
      return ["part", walk.visit(node.children[0], role === "write" ? role : "reference"), "index"];
    case "variadic_unpacking":
      return ["part", walk.visit(node.children[0]), "item"];
    case "assignment_expression":
    case "reference_assignment_expression":
    case "augmented_assignment_expression":
      return assignment(node, walk);
    case "update_expression":
      walk.visit(node.children[0], "write");
      return SCALAR;
    case "parenthesized_expression":
    case "clone_expression":
    case "error_suppression_expression":
      return walk.visit(node.children[0], role);
    case "binary_expression":
      return condition(node, walk).term;
    case "conditional_expression":
      return ternary(node, walk);
    case "switch_statement":
    case "match_expression":
      return choice(node, walk);
    case "anonymous_function":
    case "arrow_function":
      return closure(node, walk);
    case "by_ref":
      walk.visit(node.children[0]);
      share(node.children[0], walk);
      return UNKNOWN;
    case "php_tag":
    case "cast_type":
    case "heredoc_start":
    case "heredoc_end":
    case "declare_directive":
    case "goto_statement":
    case "named_label_statement":
      facts.skip(node);
      return UNKNOWN;
  }
  for (const child of node.children) walk.visit(child);
  // What a generator's `return` gives is not what its call gives.
  if (node.type === "yield_expression") walk.returns.push(UNKNOWN);
  return LITERAL.test(node.type) ? SCALAR : node.type === "throw_expression" ? NOTHING : UNKNOWN;
}

/** `@var` before a statement gives a variable its type, whether the statement assigns to it or only reads it. */
function applyHints(statement: Node, walk: Walk): void {
  const { variables } = walk;
  variables.hints = documentedTypes(walk.docblocks.take(statement), "var", walk);
  const assigned = statement.children[0]?.get("left")?.text;
  variables.flow.narrow([...variables.hints].filter(([name, type]) => name && type && name !== assigned));
}

export function lowerPhp(tree: Tree, facts: Builder): void {
  const html: Node[] = [];
  const walk: Walk = {
    facts,
    names: new Names(facts),
    docblocks: new Docblocks(tree),
    variables: new Variables(facts, true),
    returns: [],
    localTypes: new Map(),
    visit(node, role = "reference") {
      if (!node) return UNKNOWN;
      if (node.type === "text") html.push(node);
      if (node.type.endsWith("_statement") || node.type === "text_interpolation") applyHints(node, walk);
      if (!Object.hasOwn(STATEMENTS, node.type)) return expression(node, role, walk);
      STATEMENTS[node.type]?.(node, walk);
      return UNKNOWN;
    },
  };
  facts.scope = facts.open();
  walk.visit(tree.root);
  markHtml(html, facts);
}
