// Lowers declarations of variables and fields, typedefs, and the prototypes that share their syntax.
import { described, type UseDetails } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import { either, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { enterQualifiers, members, templateParameters, typeSpecifier } from "./classes.ts";
import { argumentsOf, expression, initializer } from "./expressions.ts";
import { declareFunction, parametersOf } from "./functions.ts";
import {
  bare,
  type Declarator,
  declared,
  hasSpecifier,
  isNamedType,
  pathOf,
  peek,
  typeOf,
  usePath,
  withConstness,
} from "./types.ts";
import { pointee, pointerTo, qualified, type Walk } from "./walk.ts";

const initialValueOf = (declarator: Node, node: Node) =>
  declarator.type === "init_declarator" ? declarator.get("value") : (node.get("default_value") ?? node.get("value"));

/** In a function of C++, the grammar takes `Lock guard(mutex);` for a prototype. These are its arguments. */
function mistakenArguments(declarator: Node, node: Node, walk: Walk): Node[] | undefined {
  const given = peek(declarator).signature?.get("parameters")?.children;
  if (!walk.isCpp || walk.position.level !== "function" || !given?.length || hasSpecifier(node, "extern")) return;
  const isArgument = (each: Node) => {
    const type = each.get("type");
    return type && isNamedType(type) && !hasSpecifier(each, "const") && !/^\w+\s+\w+$/.test(each.text);
  };
  return given.every(isArgument) ? given : undefined;
}

/** An expression that the grammar has read as a parameter: a name, with calls and subscripts after it. */
function mistaken(parameter: Node, walk: Walk): Term {
  const [type, declarator] = [parameter.get("type"), parameter.get("declarator")];
  if (!type) return UNKNOWN;
  const calls: Node[] = [];
  let isSimple = true;
  for (let node = declarator; node; node = node.get("declarator") ?? node.children[0]) {
    isSimple &&= node === declarator && node.type.endsWith("function_declarator") && !node.get("declarator");
    if (node.type === "parameter_list") calls.push(node);
    else if (node.get("parameters") && node.get("declarator")) calls.push(node.get("parameters") as Node);
    else if (node.children.length === 0) expression(node, walk);
    if (node.get("size")) expression(node.get("size"), walk);
    if (node.type === "parameter_list" || (node.get("size") && !node.get("declarator"))) break;
  }
  const isCall = declarator !== undefined && walk.text.slice(type.end, parameter.end).trimStart().startsWith("(");
  const args = calls.map((list) => list.children.map((each) => mistaken(each, walk))).at(-1);
  if (isCall) return ["call", usePath(type, walk, "call", { args })[0], args];
  const [name] = usePath(type, walk, "reference");
  return isSimple ? name : UNKNOWN;
}

/** The arguments with which a declaration constructs its variable. Undefined if it may construct nothing. */
function construction(declarator: Node, node: Node, walk: Walk): UseDetails | undefined {
  const inner = declarator.type === "init_declarator" ? declarator.get("declarator") : declarator;
  const value = initialValueOf(declarator, node);
  const mistakes = mistakenArguments(declarator, node, walk);
  if (mistakes) return { args: mistakes.map((each) => mistaken(each, walk)) };
  const isObject = inner && /^(?:array_declarator|(?:field_|qualified_)?identifier)$/.test(inner.type);
  if (!walk.isCpp || !isObject || hasSpecifier(node, "extern") || node.type === "for_range_loop") return undefined;
  if (inner.type === "array_declarator" && (value || inner.first("pointer_declarator"))) return undefined;
  // The constructors of its class say how a field is made.
  if (!value) return node.type === "field_declaration" ? { doubt: "implied" } : { args: [] };
  if (value.type === "argument_list" || (value.type === "initializer_list" && !value.first("initializer_pair")))
    return { args: argumentsOf(value, walk) };
  // What a call returns is made in its place, by the callee.
  const isMadeInPlace =
    /^(?:call|compound_literal|conditional|lambda)_expression$/.test(value.type) || value.type === "initializer_list";
  return isMadeInPlace && !/^(?:std::)?move\(/.test(value.text) ? undefined : { args: [expression(value, walk)] };
}

function detailsOf(node: Node, declarator: Node, walk: Walk): Partial<Declaration> {
  const { level, visibility, isAnonymous } = walk.position;
  if (level === "function") return {};
  const value = initialValueOf(declarator, node);
  const isDefinedElsewhere =
    !value && hasSpecifier(node, level === "class" ? "static" : "extern") && !hasSpecifier(node, "inline");
  const isConstant =
    hasSpecifier(node, "constexpr") || (hasSpecifier(node, "const") && !/\*/.test(node.text.slice(0, 80)));
  return {
    ...described(node, value ?? node.get("type")?.get("body")),
    ...((hasSpecifier(node, "static") || (isAnonymous && level === "namespace")) && { static: true }),
    ...(isDefinedElsewhere && { overload: true }),
    ...(isConstant && value && { finerKind: "constant" }),
    ...(level === "class" && visibility && { visibility }),
  };
}

/** What `auto` makes of a value. A copy does not keep the `const` of its original, but a reference or a pointer does. */
function asInferred(
  value: Term,
  isConst: boolean,
  { isPlain, reference }: Pick<Declarator, "isPlain" | "reference">,
): Term {
  if (!isPlain && !isConst) return value;
  return isPlain || reference ? qualified(value, isConst) : pointerTo(qualified(pointee(value), true));
}

/** `isMade` if its arguments have been walked as those of a constructor. */
function variable(node: Node, declarator: Node, base: Term, isMade: boolean, walk: Walk): void {
  const { facts, position } = walk;
  const isArrayField = position.level === "class" && declarator.type === "array_declarator";
  const {
    name,
    type: wrapped,
    isPlain,
    reference,
  } = declared(declarator, isArrayField ? base : withConstness(base, node, walk), walk);
  const type = isPlain ? base : wrapped;
  const given = initialValueOf(declarator, node);
  const isInferred = node.get("type")?.type === "placeholder_type_specifier";
  const walkValue = () => (isMade ? UNKNOWN : initializer(given, type, walk));
  if (!name || walk.isStandIn(name)) {
    facts.skip(name);
    walkValue();
    return;
  }
  if (name.type === "qualified_identifier") {
    // It defines what a class or a namespace has declared.
    const path = pathOf(name);
    facts.within(facts.scope, () => {
      enterQualifiers(path, walk);
      const index = facts.declare(walk.name(bare(path.last)), "field", {
        ...described(node, given),
        static: true,
        value: type,
      });
      facts.within(facts.open(index), walkValue);
    });
    return;
  }
  const range = node.type === "for_range_loop" ? expression(node.get("right"), walk) : undefined;
  const isLocal = position.level === "function";
  const early = isLocal ? walkValue() : UNKNOWN;
  // A local hides an outer name only after its declaration.
  if (isLocal && !hasSpecifier(node, "extern")) facts.scope = facts.open();
  if (name.type === "structured_binding_declarator") {
    const whole: Term = range === undefined ? early : ["part", range, "item"];
    for (const [at, part] of name.children.entries())
      facts.declare(walk.name(part), "variable", { value: ["part", whole, at] });
    return;
  }
  if (isLocal && hasSpecifier(node, "extern")) {
    facts.use(walk.name(name), "repeat");
    return;
  }
  if (isLocal) walk.locals.add(name.text);
  const index = facts.declare(
    walk.name(name),
    position.level === "class" ? "field" : "variable",
    detailsOf(node, declarator, walk),
  );
  const value = isLocal || !given ? early : facts.within(facts.open(index), walkValue);
  const isFunction = type && type[0] === "builtin" && type[1] === "function";
  const exact: Term = isPlain && type && type[0] === "typed" ? ["new", type[1], ...(type.slice(2) as Term[])] : type;
  const inferred: Term = range === undefined ? value : ["part", range, "item"];
  if (isInferred) facts.at(index).value = asInferred(inferred, hasSpecifier(node, "const"), { isPlain, reference });
  else if (isFunction && value && value[0] === "name") facts.at(index).value = either(type, value);
  // A field is as constant as the object that has it.
  else facts.at(index).value = isPlain && position.level !== "class" ? withConstness(exact, node, walk) : exact;
}

export function declaration(node: Node, walk: Walk, templates: Node[] = []): void {
  const { facts, position } = walk;
  const [given, declarators] = [node.get("type"), node.all("declarator")];
  const isNameless = declarators.length === 0 && given?.get("body") && !given.get("name");
  // The members of a struct or union with no name belong to the class around it.
  if (given && isNameless && given.type !== "enum_specifier" && position.level === "class") {
    members(given, position.holder, walk);
    return;
  }
  let base: Term | undefined;
  const lowerType = () => {
    base ??= typeOf(given, walk);
    return base;
  };
  if (declarators.length === 0 || given?.get("body")) lowerType();
  for (const declarator of declarators) {
    if (peek(declarator).signature && !mistakenArguments(declarator, node, walk)) {
      declareFunction(node, declarator, lowerType, templates, walk);
      continue;
    }
    const isNamed = given && isNamedType(given);
    const inTemplate = templates.length > 0 ? facts.open() : facts.scope;
    const made = facts.within(inTemplate, () => {
      templateParameters(templates, walk);
      const details = isNamed || peek(declarator).signature ? construction(declarator, node, walk) : undefined;
      if (details?.doubt) lowerType();
      if (details) base = typeOf(given, walk, "call", { ...details, space: "type" });
      lowerType();
      return details;
    });
    variable(node, declarator, lowerType(), made !== undefined, walk);
  }
  expression(node.first("bitfield_clause"), walk);
}

export function typedef(node: Node, walk: Walk): void {
  const { facts, position } = walk;
  const [given, declarators] = [node.get("type"), node.all("declarator")];
  const tag = given?.type.endsWith("_specifier") ? given.get("name") : undefined;
  const plain = declarators.find(({ type }) => type === "type_identifier");
  const name = given?.get("body") && !tag && plain ? walk.name(plain) : undefined;
  const base = given?.get("body") ? typeSpecifier(given, walk, { name, whole: node }) : typeOf(given, walk);
  for (const declarator of declarators.filter((each) => !name || each !== plain)) {
    const { name: alias, type, signature } = declared(declarator, base, walk);
    if (signature) facts.within(facts.open(), () => parametersOf(signature, walk));
    if (!alias) continue;
    // `typedef struct list list` makes no second type.
    if (declarator === alias && alias.text === tag?.text)
      facts.use(walk.name(alias), "repeat", undefined, { space: "type" });
    else
      facts.declare(walk.name(alias), "alias", {
        value: signature ? ["builtin", "function", type] : type,
        ...described(node, given?.get("body")),
        ...(position.level === "class" && { visibility: position.visibility }),
      });
  }
}
