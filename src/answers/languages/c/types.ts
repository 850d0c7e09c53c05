// Lowers names with their qualifiers, types, and the declarators that wrap a type around a name.
import type { UseDetails } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { typeSpecifier } from "./classes.ts";
import { expression } from "./expressions.ts";
import { parametersOf } from "./functions.ts";
import { GLOBAL, pointerTo, qualified, type Walk } from "./walk.ts";

/** A name such as `a::Box<int>::open<char>`, taken apart. Each part may have template arguments. */
export interface Path {
  isGlobal: boolean;
  qualifiers: Node[];
  last: Node;
}

export function pathOf(node: Node): Path {
  const path: Path = {
    isGlobal: node.type === "qualified_identifier" && !node.get("scope"),
    qualifiers: [],
    last: node,
  };
  while (/^(?:qualified_identifier|dependent_name|dependent_type)$/.test(path.last.type)) {
    const [scope, inner] = [path.last.get("scope"), path.last.children.at(-1)];
    if (!inner || inner === scope) break;
    if (scope) path.qualifiers.push(scope.type === "dependent_name" ? (scope.children[0] ?? scope) : scope);
    path.last = inner;
  }
  return path;
}

/** The name in one part of a path. */
export const bare = (part: Node) => (part.type.startsWith("template_") && part.get("name")) || part;

export function templateArguments(part: Node, walk: Walk): Term[] {
  const given = part.type.startsWith("template_") ? part.get("arguments")?.children : undefined;
  return given?.map((each) => expression(each, walk)) ?? [];
}

/** What the qualifiers of a path stand for. Undefined if it has none. */
export function qualifierOf({ isGlobal, qualifiers }: Path, walk: Walk, role: Role): Term | undefined {
  return qualifiers.reduce<Term | undefined>(
    (outer, part) => {
      if (part.type === "decltype") return expression(part.children[0], walk);
      templateArguments(part, walk);
      return ["path", walk.facts.use(walk.name(bare(part)), role, outer, { space: "type" })];
    },
    isGlobal ? ["import", GLOBAL] : undefined,
  );
}

/** Records the use of a name that may have qualifiers, and returns it with its template arguments. */
export function usePath(node: Node, walk: Walk, role: Role, details?: UseDetails): [name: Term, ...args: Term[]] {
  const path = pathOf(node);
  const isType = role === "type" || role === "extend" || role === "import" || details?.space === "type";
  const receiver = qualifierOf(path, walk, isType ? "type" : "qualifier");
  const args = templateArguments(path.last, walk);
  const name = bare(path.last);
  if (name.children.length === 0) return [walk.facts.use(walk.name(name), role, receiver, details), ...args];
  for (const child of name.children) expression(child, walk, "repeat");
  return [UNKNOWN];
}

const NAMED_TYPE = /^(?:type_identifier|qualified_identifier|template_type|dependent_type)$/;
export const isNamedType = ({ type }: Node) => NAMED_TYPE.test(type);

/** `unsigned int` and `unsigned` are one type. */
function primitive(text: string): string {
  const words = text.split(/\s+/).filter((word) => !/^(?:const|volatile|signed)$/.test(word));
  return (words.length > 1 ? words.filter((word) => word !== "int") : words).sort().reverse().join(" ") || "int";
}

/** A value of the type that a node names. `role` and `details` are those of the type's own name. */
export function typeOf(node: Node | undefined, walk: Walk, role: Role = "type", details?: UseDetails): Term {
  if (!node) return UNKNOWN;
  if (walk.isStandIn(node) && node.children.length === 0) {
    walk.facts.skip(node);
    return UNKNOWN;
  }
  if (isNamedType(node)) {
    const { qualifiers, last } = pathOf(node);
    const container = qualifiers.at(-1);
    if (!container || !/^(?:const_)?(?:reverse_)?iterator$/.test(last.text))
      return ["typed", ...usePath(node, walk, role, details)];
    // A container's iterator is what its `begin` gives, which keeps the type of its items.
    const outer = qualifierOf({ ...pathOf(node), qualifiers: qualifiers.slice(0, -1) }, walk, "type");
    const named = walk.facts.use(walk.name(bare(container)), "type", outer);
    walk.facts.use(walk.name(last), role, ["path", named], details);
    return ["call", ["member", ["typed", named, ...templateArguments(container, walk)], "begin"], []];
  }
  switch (node.type) {
    case "type_descriptor": {
      const base = typeOf(node.get("type"), walk, role, details);
      return declared(node.get("declarator"), node.get("declarator") ? withConstness(base, node, walk) : base, walk)
        .type;
    }
    case "struct_specifier":
    case "union_specifier":
    case "class_specifier":
    case "enum_specifier":
      return typeSpecifier(node, walk);
    case "decltype":
      return expression(node.children[0], walk);
    case "primitive_type":
    case "sized_type_specifier":
      walk.facts.skip(node.type === "primitive_type" ? node : undefined);
      if (node.first("type_identifier")) return typeOf(node.first("type_identifier"), walk);
      if (node.type !== "primitive_type") walk.facts.skip(node);
      return ["builtin", primitive(node.text)];
    case "placeholder_type_specifier":
      typeOf(node.get("constraint"), walk);
      walk.facts.skip(node.children.at(-1));
      return UNKNOWN;
    default:
      for (const child of node.children) expression(child, walk);
      return UNKNOWN;
  }
}

export const hasSpecifier = (node: Node, word: string) =>
  node.has(word) || node.children.some(({ type, text }) => /_(?:specifier|qualifier)$/.test(type) && text === word);

/** Marks the type that stands before a declarator as constant or not, since a method may have an overload for each. */
export function withConstness(type: Term, holder: Node, walk: Walk): Term {
  const given = holder.get("type");
  // A typedef may hold the `const`, and then its name tends to say so.
  if (!walk.isCpp || !given || !isNamedType(given) || /const|reference$|_ref$/i.test(given.text)) return type;
  return qualified(type, hasSpecifier(holder, "const") || hasSpecifier(holder, "constexpr"));
}

export interface Declarator {
  name?: Node;
  /** What it holds, or for a function what that returns. */
  type: Term;
  /** The node with the parameters, if it declares a function. */
  signature?: Node;
  /** `&`, `&&`, or empty. */
  reference: string;
  /** It is an object of the type itself, and no pointer, array or reference. */
  isPlain: boolean;
}

const innerOf = (node: Node) =>
  node.get("declarator") ??
  (/^(?:abstract_)?(?:parenthesized|reference|attributed|variadic)_declarator$/.test(node.type)
    ? node.children.find(({ type }) => !type.startsWith("ms_") && !type.startsWith("attribute_"))
    : undefined);

function isName(node: Node | undefined): boolean {
  if (!node) return false;
  return node.type === "parenthesized_declarator" ? isName(innerOf(node)) : !node.type.endsWith("_declarator");
}

/** The name that a declarator has, and the parameters if it is a function's, without lowering anything. */
export function peek(outer: Node | undefined): Pick<Declarator, "name" | "signature"> {
  let [node, signature] = [outer, undefined as Node | undefined];
  for (; node?.type.endsWith("_declarator") && node.type !== "structured_binding_declarator"; node = innerOf(node))
    if (node.type === "function_declarator" && isName(innerOf(node))) signature = node;
  // A conversion has its parameters inside its name.
  const conversion = node && pathOf(node).last;
  for (let part = conversion?.type === "operator_cast" ? conversion : undefined; part; part = innerOf(part))
    if (part.type === "abstract_function_declarator") signature = part;
  return { name: node, signature };
}

/** Applies a declarator to the type that stands before it. */
export function declared(outer: Node | undefined, base: Term, walk: Walk): Declarator {
  const { name, signature } = peek(outer);
  const result: Declarator = { name, signature, type: base, reference: "", isPlain: true };
  for (let node = outer; node && node !== name && node !== signature; node = innerOf(node)) {
    const isFunction = result.type && result.type[0] === "builtin" && result.type[1] === "function";
    if (/(?:pointer|array)_declarator$/.test(node.type)) {
      expression(node.get("size"), walk);
      // A pointer to a function is called as the function is.
      if (!isFunction || node.type.includes("array")) result.type = pointerTo(result.type);
    } else if (node.type.endsWith("function_declarator")) {
      walk.facts.within(walk.facts.open(), () => parametersOf(node, walk));
      result.type = ["builtin", "function", result.type];
    } else if (node.type.endsWith("reference_declarator")) result.reference = node.has("&&") ? "&&" : "&";
    else continue;
    result.isPlain = false;
  }
  return result;
}
