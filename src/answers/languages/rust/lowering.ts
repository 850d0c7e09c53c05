// The facts of a Rust file, and of its expressions.
import type { Builder } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { bounded, either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";
import { itemLowering } from "./items.ts";
import { collectAttribute, collectTokens } from "./macros.ts";
import { patternLowering } from "./patterns.ts";
import { typeLowering } from "./types.ts";
import type { Walk } from "./walk.ts";

/** Methods whose closure takes what the receiver holds or yields. */
const TAKE_ITEM = wordSet("all and_then any filter filter_map find flat_map for_each is_some_and map position retain");
const MACRO_RESULTS = new Map([
  ["vec", "Vec"],
  ["format", "String"],
]);

const DIVERGING = /^(?:return|break|continue)\b|^(?:panic|todo|unimplemented|unreachable|bail)!/;

/** Items inside `cfg_unix! { … }` are plain items. The grammar reads them as such in an `extern` block. */
export const withoutConditionalMacros = (text: string) =>
  text.replace(/(?<=^[ \t]*)cfg_(?!if!)\w+!(?= \{\r?$)/gm, (name) => "extern".padEnd(name.length));

export function lowerRust({ root }: Tree, facts: Builder): void {
  const walk: Walk = { facts, modules: [], holder: undefined, visit };
  const types = typeLowering(walk);
  const { segment, path, type, typeArguments } = types;
  const bindPattern = patternLowering(walk, types);
  const { withItems, visitItem } = itemLowering(walk, types);

  function closure(node: Node, first: Term): Term {
    return facts.within(facts.open(), () => {
      for (const [at, parameter] of (node.get("parameters")?.children ?? []).entries()) {
        const isTyped = parameter.type === "parameter";
        bindPattern(
          isTyped ? parameter.get("pattern") : parameter,
          isTyped ? type(parameter.get("type")) : at === 0 ? first : UNKNOWN,
          "parameter",
        );
      }
      const result = visit(node.get("body"));
      return ["builtin", "function", node.get("return_type") ? type(node.get("return_type")) : result];
    });
  }

  function call(node: Node): Term {
    const given = node.get("function");
    const callee = given?.type === "generic_function" ? given.get("function") : given;
    const args = node.get("arguments")?.children.filter((child) => child.type !== "attribute_item") ?? [];
    if (given && given !== callee) typeArguments(given);
    const isMethod = callee?.type === "field_expression";
    const target = visit(callee, "call", args.length);
    const item: Term =
      isMethod && target && target[0] === "member" && TAKE_ITEM.has(target[2]) ? ["part", target[1], "item"] : UNKNOWN;
    const values = args.map((arg, at) =>
      arg.type === "closure_expression" ? closure(arg, at === 0 ? item : UNKNOWN) : visit(arg),
    );
    // `Some(x)` and `Box::new(x)` have the type of their argument in theirs.
    return (
      target &&
      (!isMethod && values.length === 1 ? ["call", target, [bounded(values[0] as Term, 30)]] : ["call", target])
    );
  }

  function macroInvocation(node: Node): Term {
    const given = node.get("macro");
    const name = given?.get("name") ?? given ?? node;
    const isStandard = /^(?:std|core|alloc)::/.test(given?.text ?? "");
    if (!isStandard) facts.use({ text: `${name.text}!`, start: name.start }, "call");
    facts.skip(given);
    collectTokens(node.first("token_tree"), facts, segment);
    const result = MACRO_RESULTS.get(name.text);
    return result ? ["builtin", result] : UNKNOWN;
  }

  /** The value of one arm of `if` or `match`. One that leaves has none. */
  function arm(node: Node | undefined): Term {
    const value = visit(node);
    return node && DIVERGING.test(node.source.slice(node.start, node.start + 16)) ? NOTHING : value;
  }

  function visit(node: Node | undefined, role: Role = "reference", args?: number): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "attribute_item":
      case "inner_attribute_item":
        collectAttribute(node, facts, segment);
        return UNKNOWN;
      case "expression_statement":
      case "else_clause": {
        const value = arm(node.children[0]);
        return node.has(";") && value !== NOTHING ? UNKNOWN : value;
      }
      case "if_expression": {
        // What `if let` binds is not visible in the `else`.
        const chosen = facts.within(facts.scope, () => {
          visit(node.get("condition"));
          return visit(node.get("consequence"));
        });
        return either(chosen, visit(node.get("alternative")));
      }
      case "visibility_modifier":
      case "label":
      case "lifetime":
        facts.skip(node);
        return UNKNOWN;
      case "self":
        return ["name", "self", facts.scope];
      case "identifier":
      case "scoped_identifier":
        return path(node, role, undefined, { args });
      case "generic_function":
        typeArguments(node);
        return visit(node.get("function"), role, args);
      case "field_expression": {
        const receiver = visit(node.get("value"), "qualifier");
        const name = node.get("field") ?? node;
        return name.type === "integer_literal"
          ? ["member", receiver, name.text]
          : facts.use(name, role, receiver, { args });
      }
      case "call_expression":
        return call(node);
      case "macro_invocation":
        return macroInvocation(node);
      case "struct_expression": {
        const shape = path(node.get("name"), "call");
        for (const each of node.get("body")?.children ?? []) {
          const key = each.type === "shorthand_field_initializer" ? each.children.at(-1) : each.get("field");
          if (key) facts.use(key, "write", ["new", shape]);
          visit(each.get("value") ?? each);
        }
        return ["call", shape];
      }
      case "assignment_expression":
      case "compound_assignment_expr":
        visit(node.get("left"), "write");
        return visit(node.get("right")) && UNKNOWN;
      case "reference_expression":
      case "parenthesized_expression":
      case "unary_expression":
      case "unsafe_block":
        return visit(node.children.at(-1));
      case "try_expression":
      case "await_expression":
        return ["part", visit(node.children[0]), "inner"];
      case "index_expression": {
        const [whole = UNKNOWN] = node.children.map((child) => visit(child));
        return node.children[1]?.type === "range_expression" ? UNKNOWN : ["part", whole, "index"];
      }
      case "tuple_expression":
        return ["builtin", "tuple", ...node.children.map((child) => visit(child))];
      case "type_cast_expression":
        visit(node.get("value"));
        return type(node.get("type"));
      case "string_literal":
      case "raw_string_literal":
        return ["builtin", "str"];
      case "closure_expression":
        return closure(node, UNKNOWN);
      case "let_declaration":
      case "let_condition": {
        const value = visit(node.get("value"));
        const declared = node.get("type") ? type(node.get("type")) : value;
        visit(node.get("alternative"));
        facts.scope = facts.open();
        bindPattern(node.get("pattern"), declared);
        return UNKNOWN;
      }
      case "for_expression":
      case "match_expression": {
        const value = visit(node.get("value"));
        const results = (node.type === "for_expression" ? [node] : (node.get("body")?.children ?? [])).map((each) =>
          facts.within(facts.open(), () => {
            bindPattern(each.get("pattern"), each === node ? ["part", value, "item"] : value);
            return arm(each.get(each === node ? "body" : "value"));
          }),
        );
        return bounded(either(...results), 40);
      }
      case "block":
        return facts.within(facts.open(), () => withItems(facts.scope, node));
      case "type_identifier":
      case "scoped_type_identifier":
      case "generic_type":
        return type(node);
    }
    const item = visitItem(node);
    if (item !== undefined) return item;
    const outer = facts.scope;
    for (const child of node.children) visit(child);
    if (node.type === "while_expression") facts.scope = outer;
    return UNKNOWN;
  }

  withItems(0, root);
  for (const { 0: lifetime, index } of root.source.matchAll(/(?<=[&<, +]')\w+\b(?!')/g))
    facts.skip({ start: index, end: index + lifetime.length });
}
