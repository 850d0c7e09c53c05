// Lowers expressions to terms, and records the names in them.

import type { Role } from "../../facts/facts.ts";
import { type Arguments, bounded, either, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { LARGEST_ARGUMENT, OPERATOR } from "../shared/static-types.ts";
import { isUpperCase } from "../shared/words.ts";
import { lambda } from "./functions.ts";
import { statement } from "./lowering.ts";
import { bare, isNamedType, pathOf, qualifierOf, templateArguments, typeOf, usePath } from "./types.ts";
import { pointee, pointerTo, qualified, type Walk } from "./walk.ts";

const COMPARISON = /^(?:[<>]=?|[=!]=|&&|\|\||!|and|or|not)$/;
const CAST = /^(?:static|dynamic|reinterpret|const)_cast$/;
/** Macros whose last argument is a member of some struct. */
const TAKES_MEMBER = /^(?:offsetof|offsetofend|container_of\w*|sizeof_field|\w*(?:list|rb)_(?:\w+_)?entry(?:_\w+)?)$/;
/** Macros of GoogleMock, whose second argument calls a method of the first. */
const EXPECTS_CALL = /^(?:EXPECT|ON)_CALL$/;

function literalType({ type, text }: Node): Term | undefined {
  if (type === "true" || type === "false") return ["builtin", "bool"];
  if (type === "null" || type === "nullptr") return ["builtin", "nullptr"];
  if (type === "char_literal") return text.startsWith("'") ? ["builtin", "char"] : UNKNOWN;
  if (/^(?:(?:raw_)?string_literal|concatenated_string)$/.test(type))
    return /^R?"/.test(text) ? pointerTo(["builtin", "char"]) : UNKNOWN;
  if (type !== "number_literal") return undefined;
  if (/^-?(?:0x[\da-f]{1,7}|\d{1,9})$/i.test(text)) return ["builtin", text === "0" ? "zero" : "int"];
  if (/^\d{1,9}u$/i.test(text)) return ["builtin", "unsigned"];
  return [
    "builtin",
    /^-?[\d.]+(?:e[-+]?\d+)?f?$/i.test(text) && /[.e]/i.test(text) ? (/f$/i.test(text) ? "float" : "double") : "number",
  ];
}

/** Undefined if their number is not known. C has no overloads, so there only the number counts. */
export function argumentsOf(list: Node | undefined, walk: Walk): Arguments | undefined {
  const nodes = list?.children ?? [];
  const args = nodes.map((node) => bounded(expression(node, walk), LARGEST_ARGUMENT));
  if (nodes.some(({ type }) => type === "parameter_pack_expansion" || type === "ERROR")) return undefined;
  // Both branches of an `#if` were parsed, and a macro's empty argument was not.
  if (list && /\n\s*#|[(,]\s*,|,\s*\)/.test(walk.name(list).text.replace(/"[^"\n]*"|'.'/g, "0"))) return undefined;
  return walk.isCpp ? args : args.length;
}

/** Notes that a field is given what may be a function, so that a call of that field may run it. */
function store(field: Node, of: Term, value: Term, walk: Walk): void {
  const { facts } = walk;
  const named = value && value[0] === "builtin" ? value[2] : value;
  if (!of || !named || named[0] !== "name" || walk.locals.has(named[1]) || isUpperCase(named[1])) return;
  const extension = facts.declare({ text: "", start: field.start }, "extension", { value: bounded(of) });
  facts.declare(walk.name(field), "field", { scope: facts.openMembers(extension), value: named });
}

/** The value that a variable of this type starts with. */
export function initializer(node: Node | undefined, type: Term, walk: Walk): Term {
  if (node?.type !== "initializer_list") return expression(node, walk);
  const isArray = type && type[0] === "builtin";
  for (const item of node.children) {
    if (item.type !== "initializer_pair") {
      initializer(item, isArray ? pointee(type) : UNKNOWN, walk);
      continue;
    }
    let [holder, part, field] = [type, type, undefined as Node | undefined];
    for (const designator of item.all("designator")) {
      field = designator.type === "field_identifier" ? designator : designator.first("field_identifier");
      if (!field) for (const child of designator.children) expression(child, walk);
      [holder, part] = [part, field ? walk.facts.use(walk.name(field), "write", part) : pointee(part)];
    }
    const value = item.get("value");
    const given = initializer(value, part, walk);
    if (field) store(field, holder, given, walk);
  }
  return UNKNOWN;
}

function member(node: Node, walk: Walk, role: Role, args?: Arguments, given?: Term): Term {
  const object = expression(node.get("argument"), walk, "qualifier");
  const receiver = node.has("->") ? pointee(object) : object;
  const field = node.get("field");
  if (!field) return UNKNOWN;
  const { qualifiers, last } = pathOf(field);
  if (qualifiers.length > 0 || bare(last).children.length > 0) return usePath(field, walk, role, { args })[0];
  templateArguments(last, walk);
  if (given) store(bare(last), receiver, given, walk);
  return walk.facts.use(walk.name(bare(last)), role, receiver, { args });
}

/** The arguments of a macro that takes the name of a member. */
function withMember(nodes: Node[], macro: string, walk: Walk): number {
  const [first, second] = nodes;
  const isMock = EXPECTS_CALL.test(macro);
  const name = isMock ? (second?.get("function") ?? second) : nodes.at(-1);
  if (name?.type !== "identifier") for (const node of nodes) expression(node, walk);
  else if (isMock) {
    const mock = expression(first, walk);
    const given = second?.get("arguments");
    for (const matcher of given?.children ?? []) expression(matcher, walk);
    walk.facts.use(walk.name(name), "call", mock, { args: given?.children.map(() => UNKNOWN) });
  } else {
    for (const node of nodes.slice(0, -1)) expression(node, walk);
    walk.facts.use(walk.name(name), "reference", UNKNOWN);
  }
  return nodes.length;
}

function call(node: Node, walk: Walk): Term {
  const list = node.get("arguments");
  let callee = node.get("function");
  // `(*handler)(1)` calls `handler`.
  while (callee?.type === "parenthesized_expression" || (callee?.type === "pointer_expression" && !walk.isCpp))
    callee = callee.children[0];
  if (!callee) return UNKNOWN;
  const { last } = pathOf(callee);
  const word = bare(last).children.length === 0 ? walk.name(bare(last)).text : "";
  const [type] = last.type === "template_function" ? (last.get("arguments")?.children ?? []) : [];
  const takesMember = EXPECTS_CALL.test(word) || (TAKES_MEMBER.test(word) && (list?.children.length ?? 0) > 1);
  const args = takesMember ? withMember(list?.children ?? [], word, walk) : argumentsOf(list, walk);
  if (callee.type === "field_expression") return ["call", member(callee, walk, "call", args), args];
  if (callee.type === "primitive_type") return typeOf(callee, walk);
  if (!word) return ["call", expression(callee, walk), args];
  if (CAST.test(word)) {
    walk.facts.skip(bare(last));
    return typeOf(type, walk);
  }
  if (
    type &&
    /^(?:make_(?:unique|shared)|Make(?:Unique|Shared))$/.test(word) &&
    isNamedType(type.get("type") ?? type)
  ) {
    walk.facts.use(walk.name(bare(last)), "call", qualifierOf(pathOf(callee), walk, "qualifier"), { args });
    return ["builtin", "unique_ptr", typeOf(type, walk, "call", { args, space: "type" })];
  }
  const [name, ...generics] = usePath(callee, walk, "call", { args });
  return /_pointer_cast$/.test(word) ? ["builtin", "shared_ptr", generics[0] ?? UNKNOWN] : ["call", name, args];
}

function construct(type: Node | undefined, list: Node | undefined, walk: Walk): Term {
  if (!walk.isCpp || !type || !isNamedType(type) || list?.first("initializer_pair")) {
    const made = typeOf(type, walk);
    initializer(list, made, walk);
    return made;
  }
  return typeOf(type, walk, "call", { args: argumentsOf(list, walk), space: "type" });
}

function operation(node: Node, walk: Walk): Term {
  // A long chain of `<<` or `+` leans to the left, and would be too deep to walk by recursion.
  const chain = [node];
  for (let left = node.get("left"); left?.type === "binary_expression"; left = left.get("left")) chain.push(left);
  return chain.reduceRight<Term>(
    (left, link) => {
      const right = expression(link.get("right"), walk);
      if (COMPARISON.test(link.tokens[0] ?? "")) return ["builtin", "bool"];
      return left
        ? bounded(["call", ["member", ["builtin", OPERATOR], link.tokens[0] ?? ""], [left, right]], 20)
        : left;
    },
    expression(chain.at(-1)?.get("left"), walk),
  );
}

export function expression(node: Node | undefined, walk: Walk, role: Role = "reference"): Term {
  if (!node) return UNKNOWN;
  switch (node.type) {
    case "identifier":
    case "qualified_identifier":
    case "template_function":
      return usePath(node, walk, role)[0];
    case "this": {
      const { holder, isConst } = walk.position;
      const self: Term = holder < 0 ? UNKNOWN : ["this", holder];
      return pointerTo(isConst === undefined ? self : qualified(self, isConst));
    }
    case "field_expression":
      return member(node, walk, role);
    case "call_expression":
      return call(node, walk);
    case "pointer_expression": {
      const operand = expression(node.children[0], walk);
      return node.has("&") ? pointerTo(operand) : pointee(operand);
    }
    case "subscript_expression":
      for (const index of node.children.slice(1)) expression(index, walk);
      return ["part", expression(node.children[0], walk, "qualifier"), "index"];
    case "parenthesized_expression":
      return expression(node.children[0], walk, role);
    case "assignment_expression": {
      const [left, value] = [node.get("left"), expression(node.get("right"), walk)];
      return left?.type === "field_expression"
        ? member(left, walk, "write", undefined, value)
        : expression(left, walk, "write");
    }
    case "update_expression":
      return expression(node.children[0], walk, "write");
    case "conditional_expression":
      expression(node.get("condition"), walk);
      return either(expression(node.get("consequence"), walk), expression(node.get("alternative"), walk));
    case "cast_expression": {
      expression(node.get("value"), walk);
      return expression(node.get("type"), walk);
    }
    // Where a type may stand in an expression, the grammar cannot tell it from a variable.
    case "type_descriptor":
      return typeOf(node, walk, "type", node.get("declarator")?.has("*") ? undefined : { space: "value" });
    case "type_identifier":
    case "template_type":
    case "dependent_type":
    case "primitive_type":
    case "sized_type_specifier":
    case "struct_specifier":
      return typeOf(node, walk);
    case "compound_literal_expression":
      return construct(node.get("type"), node.get("value"), walk);
    case "new_expression":
      expression(node.get("placement"), walk);
      expression(node.get("declarator"), walk);
      // The star of `new Node*[n]` was hidden.
      if (!/^\s*\*/.test(walk.text.slice(node.get("type")?.end, node.end)))
        return pointerTo(construct(node.get("type"), node.get("arguments"), walk));
      return pointerTo(pointerTo(typeOf(node.get("type"), walk)));
    case "initializer_list":
      return initializer(node, UNKNOWN, walk);
    case "lambda_expression":
      return lambda(node, walk);
    case "binary_expression":
      return operation(node, walk);
    case "unary_expression": {
      const operand = expression(node.children[0], walk);
      return COMPARISON.test(node.tokens[0] ?? "") ? ["builtin", "bool"] : operand;
    }
    case "sizeof_expression":
      expression(node.children[0], walk);
      return ["builtin", "size_t"];
    case "number_literal":
      if (walk.isStandIn(node)) return UNKNOWN;
  }
  if (node.type === "compound_statement") statement(node, walk);
  else for (const child of node.children) expression(child, walk);
  return literalType(node) ?? UNKNOWN;
}
