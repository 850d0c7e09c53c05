// TypeScript's type syntax, as terms for a value of that type.
import type { Builder } from "../facts/builder.ts";
import { either, NOTHING, type Role, type Term, UNKNOWN } from "../facts/facts.ts";
import type { Node } from "../facts/tree.ts";

/** What reading a type needs from the walk of the whole file. */
export interface TypeContext {
  facts: Builder;
  /** What `this` is here. */
  self(): Term;
  expression(node: Node | undefined): Term;
  members(body: Node, holder: number): void;
}

export function typeReader({ facts, self, expression, members }: TypeContext) {
  function path(node: Node | undefined, role: Role): Term {
    if (!node) return UNKNOWN;
    const [qualifier, name] = node.children;
    return qualifier && name ? facts.use(name, role, path(qualifier, "type")) : facts.use(node, role);
  }

  /** `name` is given to a type that is written out, so that its members read as `Name.member`. */
  function type(node: Node | undefined, role: Role = "type", name = ""): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type_annotation":
      case "parenthesized_type":
      case "readonly_type":
      case "optional_type":
      case "constraint":
        return type(node.children[0], role, name);
      case "type_identifier":
      case "nested_type_identifier":
        // The grammar takes this keyword for a name.
        if (node.text === "bigint") return ["builtin", "bigint"];
        return ["typed", path(node, role)];
      case "generic_type":
        return ["typed", path(node.get("name"), role), ...typeArguments(node)];
      case "predefined_type":
        if (/^(?:any|unknown|object)$/.test(node.text)) return UNKNOWN;
        return /^(?:void|never)$/.test(node.text) ? NOTHING : ["builtin", node.text];
      case "literal_type":
        return /^(?:null|undefined)$/.test(node.text) ? NOTHING : ["builtin", "string"];
      case "this_type":
        return self();
      case "array_type":
        return ["builtin", "Array", type(node.children[0])];
      case "tuple_type":
        return [
          "builtin",
          node.first("rest_type") ? "Array[]" : "tuple",
          ...node.children.map((child) => type(child.get("type") ?? child)),
        ];
      case "union_type":
        return either(...node.children.map((child) => type(child, role, name)));
      case "type_query":
        return expression(node.children[0]);
      case "function_type":
        return facts.within(facts.open(), () => {
          typeParameters(node);
          const given = (node.get("parameters")?.children ?? []).flatMap((parameter) => {
            const value = type(parameter.get("type"));
            const pattern = parameter.get("pattern")?.type;
            return pattern === "this" ? [] : [pattern === "rest_pattern" ? UNKNOWN : value];
          });
          return ["builtin", "function", type(node.get("return_type")), ...given];
        });
      case "intersection_type":
      case "object_type": {
        const index = facts.declare({ text: name, line: node.line }, "object");
        if (node.type === "object_type") members(node, index);
        else facts.at(index).bases = node.children.map((child) => type(child, "type", name));
        return ["typed", ["declared", index]];
      }
      default:
        for (const child of node.children) type(child);
        return UNKNOWN;
    }
  }

  const typeArguments = (node: Node) => node.get("type_arguments")?.children.map((child) => type(child)) ?? [];

  /** Declares them in the current scope. */
  function typeParameters(node: Node): number[] | undefined {
    return node.get("type_parameters")?.children.map((parameter) => {
      const index = facts.declare(parameter.get("name") ?? parameter, "type parameter");
      if (parameter.get("constraint")) facts.at(index).bases = [type(parameter.get("constraint"))];
      type(parameter.get("value"));
      return index;
    });
  }

  return { type, typeArguments, typeParameters };
}
