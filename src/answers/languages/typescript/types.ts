// TypeScript's type syntax, as terms for a value of that type.
import type { Role } from "../../facts/facts.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { members } from "./classes.ts";
import type { Walk } from "./walk.ts";

/** A dotted name, such as `geo.Point`. */
export function dottedPath(walk: Walk, node: Node | undefined, role: Role): Term {
  if (!node) return UNKNOWN;
  const [qualifier, name] = node.children;
  if (!qualifier || !name) return walk.facts.use(node, role);
  return walk.facts.use(name, role, dottedPath(walk, qualifier, role === "import" ? role : "type"));
}

function functionType(walk: Walk, node: Node): Term {
  return walk.facts.within(walk.facts.open(), () => {
    typeParameters(walk, node);
    const given = (node.get("parameters")?.children ?? []).flatMap((parameter) => {
      const value = type(walk, parameter.get("type"));
      const pattern = parameter.get("pattern");
      walk.facts.skip(pattern);
      return pattern?.type === "this" ? [] : [pattern?.type === "rest_pattern" ? UNKNOWN : value];
    });
    return ["builtin", "function", type(walk, node.get("return_type") ?? node.get("type")), ...given];
  });
}

/** `name` is given to a type that is written out, so that its members read as `Name.member`. */
export function type(walk: Walk, node: Node | undefined, role: Role = "type", name = ""): Term {
  const { facts } = walk;
  if (!node) return UNKNOWN;
  const each = (nodes: Node[]) => nodes.map((child) => type(walk, child, role, name));
  switch (node.type) {
    case "type_annotation":
    case "parenthesized_type":
    case "readonly_type":
    case "optional_type":
    case "constraint":
      return type(walk, node.children[0], role, name);
    case "type_identifier":
    case "nested_type_identifier":
      if (node.text !== "bigint") return ["typed", dottedPath(walk, node, role)];
      // The grammar takes this keyword for a name.
      facts.skip(node);
      return ["builtin", "bigint"];
    case "generic_type":
      return ["typed", dottedPath(walk, node.get("name"), role), ...typeArguments(walk, node)];
    case "predefined_type":
      facts.skip(node);
      if (/^(?:any|unknown|object)$/.test(node.text)) return UNKNOWN;
      return /^(?:void|never)$/.test(node.text) ? NOTHING : ["builtin", node.text];
    case "literal_type":
      // A type that is a word describes data, and looks nothing up.
      if (node.first("string") && /^.\p{Ll}+.$/u.test(node.text)) facts.mark([node.start, node.end], "comment");
      return /^(?:null|undefined)$/.test(node.text) ? NOTHING : ["builtin", "string"];
    case "this_type":
      return walk.frame.self;
    case "array_type":
      return ["builtin", "Array", type(walk, node.children[0])];
    case "tuple_type":
      facts.skip(...node.children.map((child) => (child.get("type") ? child.get("name") : undefined)));
      return [
        "builtin",
        node.first("rest_type") ? "Array[]" : "tuple",
        ...node.children.map((child) => type(walk, child.get("type") ?? child)),
      ];
    case "union_type":
      return either(...each(node.children));
    case "type_query":
      return walk.visit(node.children[0], { role: "type" });
    case "member_expression":
    case "call_expression":
    case "computed_property_name":
      walk.visit(node, { role: "type" });
      return UNKNOWN;
    case "function_type":
      return functionType(walk, node);
    case "constructor_type":
    case "call_signature":
    case "construct_signature":
      functionType(walk, node);
      return UNKNOWN;
    case "intersection_type":
    case "object_type": {
      const index = facts.declare({ text: name, start: node.start }, "object");
      if (node.type === "object_type") members(walk, node, index);
      else facts.at(index).bases = node.children.map((child) => type(walk, child, "type", name));
      return ["typed", ["declared", index]];
    }
    // The name of a parameter, in an index signature or in `x is T`.
    case "identifier":
      facts.skip(node);
      return UNKNOWN;
    default:
      for (const child of node.children) type(walk, child);
      return UNKNOWN;
  }
}

export const typeArguments = (walk: Walk, node: Node) =>
  node.get("type_arguments")?.children.map((child) => type(walk, child)) ?? [];

/** Declares them in the current scope. */
export function typeParameters(walk: Walk, node: Node): number[] | undefined {
  return node.get("type_parameters")?.children.map((parameter) => {
    const index = walk.facts.declare(parameter.get("name") ?? parameter, "type parameter");
    if (parameter.get("constraint")) walk.facts.at(index).bases = [type(walk, parameter.get("constraint"))];
    type(walk, parameter.get("value"));
    return index;
  });
}
