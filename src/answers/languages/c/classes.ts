// Lowers structs, unions, classes and enums, and the templates that some of them are.
import { described, type Name } from "../../facts/builder.ts";
import type { FinerKind } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import { statement } from "./lowering.ts";
import { bare, declared, isNamedType, type Path, pathOf, templateArguments, typeOf, usePath } from "./types.ts";
import { GLOBAL, type Walk } from "./walk.ts";

const FINER_KINDS = new Map<string, FinerKind>([
  ["struct_specifier", "struct"],
  ["union_specifier", "union"],
  ["enum_specifier", "enum"],
]);

/** Declares the parameters of the templates around a declaration, in the present scope. */
export function templateParameters(templates: Node[], walk: Walk): number[] | undefined {
  const { facts } = walk;
  const lists = templates.map((template) =>
    (template.get("parameters")?.children ?? []).map((node) => {
      const isType = /type_parameter|template_template/.test(node.type);
      const own = node.type.startsWith("template_template") ? (node.children.at(-1) ?? node) : node;
      const type = isType ? UNKNOWN : typeOf(node.get("type"), walk);
      const name = isType
        ? own.children.find(({ field }) => field !== "default_type")
        : declared(node.get("declarator"), type, walk).name;
      if (own !== node) facts.skip(node.get("parameters"));
      expression(own.get("default_type") ?? node.get("default_value"), walk);
      // A parameter whose type has a name may be a type that is constrained by a concept.
      const kind = isType || (type && type[0] === "typed") ? "type parameter" : "parameter";
      return facts.declare(name ? walk.name(name) : { text: "", start: node.start }, kind, {
        value: isType ? 0 : type,
      });
    }),
  );
  for (const template of templates) expression(template.first("requires_clause"), walk);
  return lists.at(-1);
}

/**
 * Opens the scope of the class or namespace that qualifies a declared name, as `Oven` does in `void Oven::bake() {}`.
 * Returns the extension that stands for it, or -1.
 */
export function enterQualifiers({ isGlobal, qualifiers }: Path, walk: Walk): number {
  const { facts } = walk;
  const outside = facts.scope;
  let named: Term | undefined = isGlobal ? ["import", GLOBAL] : undefined;
  let extension = -1;
  for (const part of qualifiers) {
    const name = walk.name(bare(part));
    named = ["path", facts.within(outside, () => facts.use(name, "repeat", named, { space: "type" }))];
    extension = facts.declare(name, "extension", { value: named });
    facts.scope = facts.openMembers(extension);
  }
  return extension;
}

function enumerators(node: Node, index: number, walk: Walk): void {
  const { facts, position } = walk;
  const isScoped = node.has("class") || node.has("struct");
  const outer = position.level === "class" && !walk.isCpp ? 0 : facts.scope;
  const body = node.get("body");
  walk.inside(facts.openMembers(index), node.end, {}, () => {
    for (const each of body?.children ?? []) {
      const name = each.get("name");
      if (!name) continue;
      const member = facts.declare(walk.name(name), "field", {
        finerKind: "enum member",
        static: true,
        value: ["new", ["declared", index]],
        ...described(each),
      });
      const alias = { text: walk.name(name).text, start: body?.start ?? 0 };
      if (!isScoped) facts.declare(alias, "import", { scope: outer, value: ["declared", member] });
      expression(each.get("value"), walk);
    }
  });
}

/** Walks the members of a class, in the present scope. */
export function members(node: Node, holder: number, walk: Walk): void {
  const visibility = node.type === "class_specifier" ? "private" : undefined;
  walk.inside(walk.facts.scope, node.end, { holder, level: "class", visibility }, () => {
    for (const child of node.get("body")?.children ?? []) {
      const label = child.type === "access_specifier" ? child.text : undefined;
      if (label) walk.position.visibility = label === "private" || label === "protected" ? label : undefined;
      else statement(child, walk);
    }
  });
}

export interface SpecifierOptions {
  /** The name that a typedef gives to a type that has none of its own. */
  name?: Name;
  templates?: Node[];
  /** The typedef around it. */
  whole?: Node;
}

/** `struct name`, which may have a body. Returns a value of that type. */
export function typeSpecifier(node: Node, walk: Walk, { name, templates = [], whole }: SpecifierOptions = {}): Term {
  const { facts, position } = walk;
  const [given, body] = [node.get("name"), node.get("body")];
  if (!body) {
    facts.within(templates.length > 0 ? facts.open() : facts.scope, () => templateParameters(templates, walk));
    typeOf(node.get("base"), walk);
    return given ? ["typed", ...usePath(given, walk, "type")] : UNKNOWN;
  }
  const path = given && pathOf(given);
  // C has no nested types.
  const home = position.level === "class" && !walk.isCpp && path ? 0 : facts.scope;
  return facts.within(home, () => {
    if (path) enterQualifiers(path, walk);
    const own = path ? walk.name(bare(path.last)) : name;
    const outer = templates[0] ?? whole ?? node;
    const index = facts.declare(own ?? { text: "", start: node.start }, "class", {
      finerKind: FINER_KINDS.get(node.type),
      ...(own && { range: [outer.start, outer.end], header: [outer.start, body.start] }),
      ...(position.level === "class" && { visibility: position.visibility }),
      ...(position.isAnonymous && { static: true }),
    });
    if (node.type === "enum_specifier") {
      typeOf(node.get("base"), walk);
      enumerators(node, index, walk);
      return ["typed", ["declared", index]];
    }
    facts.scope = facts.open(index);
    const generics = templateParameters(templates, walk);
    // The parameters of a specialisation are not those that its users give arguments for.
    if (!path || templateArguments(path.last, walk).length === 0) facts.at(index).generics = generics;
    const bases = node
      .first("base_class_clause")
      ?.children.filter((each) => isNamedType(each) || each.type === "decltype");
    if (bases) facts.at(index).bases = bases.map((base) => typeOf(base, walk, "extend"));
    facts.scope = facts.openMembers(index);
    members(node, index, walk);
    return ["typed", ["declared", index]];
  });
}
