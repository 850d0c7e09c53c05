// The facts of Rust's paths and types.
import type { Name, UseDetails } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { lastName, type Walk } from "./walk.ts";

export type Types = ReturnType<typeof typeLowering>;

export function typeLowering(walk: Walk) {
  const { facts, modules, visit } = walk;

  const moduleAt = (depth: number): Term =>
    depth > 0 ? ["declared", modules[depth - 1] as number] : ["import", "self"];

  function keywordPath(word: string, qualifier?: Term): Term | undefined {
    if (word === "crate" || word === "$crate") return ["import", "crate"];
    if (word === "self") return qualifier ?? moduleAt(modules.length);
    if (word !== "super") return undefined;
    const depth = !qualifier ? modules.length : qualifier[0] === "declared" ? modules.indexOf(qualifier[1]) + 1 : 0;
    return depth > 0 ? moduleAt(depth - 1) : ["member", qualifier ?? ["import", "self"], "super"];
  }

  /** One segment of a path. With no role, it is not recorded as a use. */
  function segment(name: Name, qualifier: Term | undefined, role: Role | undefined, details?: UseDetails): Term {
    const receiver: Term | undefined = qualifier === undefined ? undefined : ["path", qualifier];
    const keyword = keywordPath(name.text, qualifier);
    if (keyword) return keyword;
    if (role) return facts.use(name, role, receiver, details);
    return receiver ? ["member", receiver, name.text] : ["name", name.text, facts.scope];
  }

  function path(node: Node | undefined, role: Role, prefix?: Term, details?: UseDetails): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "scoped_identifier":
      case "scoped_type_identifier": {
        const outer = role === "type" || role === "extend" ? "type" : role === "import" ? role : "qualifier";
        const qualifier = node.get("path") ? path(node.get("path"), outer, prefix, { space: "type" }) : prefix;
        return segment(node.get("name") ?? node, qualifier, role, details);
      }
      case "generic_type":
      case "generic_type_with_turbofish":
        typeArguments(node);
        return path(node.get("type"), role, prefix, details);
      case "bracketed_type": {
        const [inner] = node.children;
        if (inner?.type !== "qualified_type") return type(inner);
        type(inner.get("alias"));
        return ["as", type(inner.get("type")), lastName(inner.get("alias"))];
      }
      default:
        return segment(node, prefix, role, details);
    }
  }

  const typeArguments = (node: Node) =>
    (node.get("type_arguments")?.children ?? [])
      .filter((child) => child.type !== "lifetime")
      .map((child) => {
        if (child.type === "type_binding") facts.use(child.get("name") ?? child, "type", UNKNOWN);
        return type(child.type === "type_binding" ? child.get("type") : child);
      });
  const bounds = (node: Node | undefined) =>
    (node?.children ?? []).filter((child) => !/lifetime|removed/.test(child.type)).map((child) => type(child));

  function type(node: Node | undefined, role: Role = "type"): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type_identifier":
      case "scoped_type_identifier":
        if (node.text === "_" || node.text === "Self") facts.skip(node);
        if (node.text === "_") return UNKNOWN;
        return node.text === "Self" && walk.holder !== undefined ? ["this", walk.holder] : ["typed", path(node, role)];
      case "generic_type":
        return ["typed", path(node.get("type"), role), ...typeArguments(node)];
      case "reference_type":
      case "pointer_type":
      case "higher_ranked_trait_bound":
        return type(node.get("type"), role);
      case "dynamic_type":
      case "abstract_type":
        return type(node.get("trait"));
      case "bounded_type":
        return [
          "typed",
          ["declared", facts.declare({ text: "", start: node.start }, "type parameter", { bases: bounds(node) })],
        ];
      case "primitive_type":
        return ["builtin", node.text];
      case "array_type":
        visit(node.get("length"));
        return ["builtin", "slice", type(node.get("element"))];
      case "tuple_type":
        return ["builtin", "tuple", ...node.children.map((child) => type(child))];
      case "function_type":
        type(node.get("trait"));
        for (const child of node.get("parameters")?.children ?? [])
          type(child.get("pattern") ? child.get("type") : child);
        return ["builtin", "function", type(node.get("return_type"))];
      default:
        visit(node);
        return UNKNOWN;
    }
  }

  function typeParameters(node: Node): number[] | undefined {
    const list = node.get("type_parameters")?.children.filter((child) => !/lifetime|const|attribute/.test(child.type));
    const predicates = node.first("where_clause")?.children ?? [];
    const indexes = list?.map((parameter) =>
      facts.declare(parameter.get("name") ?? parameter.get("left") ?? parameter, "type parameter"),
    );
    for (const parameter of list ?? []) type(parameter.get("default_type"));
    for (const predicate of predicates) type(predicate.get("left"));
    const limits = predicates.map((predicate) => ({
      name: predicate.get("left")?.text,
      terms: bounds(predicate.get("bounds")),
    }));
    for (const [at, index] of (indexes ?? []).entries()) {
      const more = limits.filter(({ name }) => name === facts.at(index).name).flatMap(({ terms }) => terms);
      facts.at(index).bases = [...bounds(list?.[at]?.get("bounds")), ...more];
    }
    return indexes;
  }

  return { segment, path, type, typeArguments, typeParameters, bounds };
}
