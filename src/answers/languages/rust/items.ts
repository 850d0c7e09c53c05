// The facts of Rust's items: functions, types, traits, modules and imports.
import { described, type Name } from "../../facts/builder.ts";
import type { Declaration, FinerKind, Kind } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { collectTokens } from "./macros.ts";
import { patternLowering } from "./patterns.ts";
import type { Types } from "./types.ts";
import { lastName, type Walk } from "./walk.ts";

const FINER_KINDS = new Map<string, FinerKind>(
  Object.entries({
    struct_item: "struct",
    enum_item: "enum",
    union_item: "union",
    trait_item: "trait",
    const_item: "constant",
    enum_variant: "enum member",
  }),
);
/** Attributes that only the compiler reads. */
const INERT =
  /#\[(?:cfg|allow|warn|deny|expect|inline|must_use|doc|derive|deprecated|track_caller|cold|repr|non_exhaustive|rustfmt)/g;

export function itemLowering(walk: Walk, types: Types) {
  const { facts, modules, visit } = walk;
  const { segment, path, type, typeParameters, bounds } = types;
  const bindPattern = patternLowering(walk, types);

  // Every module starts from the prelude, and not from the module around it.
  const prelude = facts.open(-1, -1);
  facts.outline.scopes[0] = [prelude, -1];
  facts.declare({ text: "*", start: 0 }, "import", { scope: prelude, value: ["import", "prelude"] });

  /** Where items are declared. Unlike a `let`, one is visible in its whole block. */
  let items = 0;
  /** The attributes before the item that is being walked, and where they start. */
  let attributes = "";
  let attributesStart: number | undefined;

  function declareItem(node: Node, kind: Kind, details: Partial<Declaration> = {}, end = node.get("body")): number {
    const isTest = /\btest\b/.test(attributes) && !/\bnot\(test/.test(attributes);
    const around = walk.holder === undefined ? undefined : facts.at(walk.holder);
    // The members of a trait, and of an enum, are as visible as that is.
    const isOpen = around?.bases || around?.kind === "interface" || node.type === "enum_variant";
    return facts.declare(node.get("name") ?? node, kind, {
      scope: items,
      finerKind: FINER_KINDS.get(node.type),
      ...described(node, end),
      range: [(node.type !== "enum_variant" && attributesStart) || node.start, node.end],
      ...(!node.first("visibility_modifier") && !isOpen && { visibility: "private" }),
      ...(kind !== "class" && attributes.replace(INERT, "").includes("#[") && { registered: true }),
      test: isTest || undefined,
      ...details,
    });
  }

  function withItems(scope: number, body: Node | undefined): Term {
    const outer = items;
    items = scope;
    let last: Term = UNKNOWN;
    [attributes, attributesStart] = ["", undefined];
    for (const child of body?.children ?? []) {
      last = visit(child);
      attributesStart = child.type === "attribute_item" ? (attributesStart ?? child.start) : undefined;
      attributes = child.type === "attribute_item" ? attributes + child.text : "";
    }
    items = outer;
    return last;
  }

  function functionItem(node: Node): void {
    const list = node.get("parameters")?.children.filter((child) => child.type !== "attribute_item") ?? [];
    const takesSelf = list[0]?.type === "self_parameter" || list[0]?.get("pattern")?.text === "self";
    const isMember = walk.holder !== undefined && facts.at(walk.holder).members === items;
    const count = list.length - (takesSelf ? 1 : 0);
    const index = declareItem(node, isMember ? "method" : "function", {
      arity: [count, count],
      static: (isMember && !takesSelf) || undefined,
      overrides:
        (isMember && facts.at(walk.holder as number).kind === "extension" && !!facts.at(walk.holder as number).bases) ||
        undefined,
    });
    facts.within(facts.open(index), () => {
      typeParameters(node);
      const values = list.map((parameter) => type(parameter.get("type")));
      const result = type(node.get("return_type"));
      facts.at(index).value = node.first("function_modifiers")?.has("async") ? ["builtin", "Future", result] : result;
      for (const [at, parameter] of list.entries()) {
        if (parameter.type !== "self_parameter")
          bindPattern(parameter.get("pattern"), values[at] ?? UNKNOWN, "parameter");
        else
          facts.declare({ text: "self", start: parameter.start }, "parameter", {
            value: walk.holder === undefined ? UNKNOWN : ["this", walk.holder],
          });
      }
      visit(node.get("body"));
    });
  }

  function fields(body: Node | undefined, scope: number): void {
    for (const child of body?.children ?? []) if (child.type === "attribute_item") visit(child);
    for (const [at, field] of (body?.all("type") ?? []).entries())
      facts.declare({ text: `${at}`, start: field.start }, "field", { scope, value: type(field) });
    for (const field of body?.children.filter((child) => child.type === "field_declaration") ?? []) {
      facts.declare(field.get("name") ?? field, "field", {
        scope,
        value: type(field.get("type")),
        ...described(field),
        ...(!field.first("visibility_modifier") && { visibility: "private" }),
      });
    }
  }

  function typeItem(node: Node): void {
    const index = declareItem(node, "class");
    const outer = walk.holder;
    walk.holder = index;
    facts.within(facts.open(index), () => {
      facts.at(index).generics = typeParameters(node);
      const scope = facts.openMembers(index);
      fields(node.get("body"), scope);
      for (const variant of node.get("body")?.children.filter((child) => child.type === "enum_variant") ?? []) {
        const body = variant.get("body");
        const at = declareItem(
          variant,
          body ? "function" : "field",
          { scope, static: true, value: ["typed", ["declared", index]], test: undefined },
          variant.get("value"),
        );
        if (body) fields(body, facts.openMembers(at));
        visit(variant.get("value"));
      }
    });
    walk.holder = outer;
  }

  function traitOrImpl(node: Node): void {
    const subject = node.get("type");
    const text = lastName(subject);
    const index = subject
      ? facts.declare({ text, start: node.start }, "extension", { test: /\btest\b/.test(attributes) || undefined })
      : declareItem(node, "interface");
    const outer = walk.holder;
    facts.within(facts.open(index), () => {
      const declaration = facts.at(index);
      const generics = typeParameters(node);
      const trait = node.get("trait");
      const bases = trait ? [type(trait, "extend")] : bounds(node.get("bounds"));
      const given = subject?.get("type_arguments")?.children.filter((child) => child.type !== "lifetime");
      declaration.generics = subject
        ? given?.map((arg) => generics?.find((each) => facts.at(each).name === arg.text) ?? -1)
        : generics;
      declaration.value = subject && type(subject);
      if (bases.length > 0) declaration.bases = bases;
      const self: Term =
        declaration.value && declaration.value[0] === "typed"
          ? (declaration.value.slice(0, 2) as Term)
          : ["this", index];
      facts.declare({ text: "Self", start: node.start }, "alias", { value: self });
      walk.holder = index;
      withItems(facts.openMembers(index), node.get("body"));
    });
    walk.holder = outer;
  }

  function moduleItem(node: Node): void {
    const name = node.get("name") ?? node;
    if (!node.get("body")) {
      const file = /\bpath\s*=\s*"([^"]+)"/.exec(attributes)?.[1];
      const inner = [...modules.map((index) => facts.at(index).name), name.text].join("/");
      facts.declare(name, "import", { scope: items, value: ["import", file ? `path ${file}` : `mod ${inner}`] });
      return;
    }
    const index = declareItem(node, "module");
    const scope = facts.openMembers(index, prelude);
    modules.push(index);
    facts.within(scope, () => withItems(scope, node.get("body")));
    modules.pop();
  }

  function useTree(node: Node | undefined, prefix?: Term, last = ""): void {
    if (!node) return;
    const declare = (name: Name, value: Term) => facts.declare(name, "import", { scope: items, value });
    const nameOf = (each: Node): Name =>
      each.text === "self" ? { text: last, start: each.start } : (each.get("name") ?? each);
    const inner = node.get("path") ?? node.children[0];
    const imported = (each: Node | undefined) => path(each, "import", prefix);
    if (node.type === "use_list") for (const child of node.children) useTree(child, prefix, last);
    else if (node.type === "scoped_use_list")
      useTree(node.get("list"), node.get("path") ? imported(inner) : prefix, inner && nameOf(inner).text);
    else if (node.type === "use_wildcard")
      declare({ text: "*", start: node.start }, inner ? imported(inner) : (prefix ?? UNKNOWN));
    else if (node.type === "use_as_clause")
      declare(node.get("alias") ?? { text: "_", start: node.start }, imported(inner));
    else declare(nameOf(node), node.text === "self" && prefix ? ["path", prefix] : imported(node));
  }

  /** Undefined for a node that is no item. */
  function visitItem(node: Node): Term | undefined {
    switch (node.type) {
      case "macro_definition": {
        const name = node.get("name") ?? node;
        const index = facts.declare({ text: `${name.text}!`, start: name.start, end: name.end }, "macro", {
          scope: items,
          ...described(node, node.first("macro_rule")),
        });
        facts.within(facts.open(index), () => {
          for (const rule of node.children) {
            facts.skip(rule.get("left"));
            collectTokens(rule.get("right"), facts, segment);
          }
        });
        return UNKNOWN;
      }
      case "foreign_mod_item":
        return withItems(items, node.get("body"));
      case "function_item":
      case "function_signature_item":
        functionItem(node);
        return UNKNOWN;
      case "struct_item":
      case "enum_item":
      case "union_item":
        typeItem(node);
        return UNKNOWN;
      case "trait_item":
      case "impl_item":
        traitOrImpl(node);
        return UNKNOWN;
      case "type_item": {
        const index = declareItem(node, "alias");
        facts.within(facts.open(), () =>
          Object.assign(facts.at(index), { generics: typeParameters(node), value: type(node.get("type")) }),
        );
        return UNKNOWN;
      }
      case "associated_type":
        facts.declare(node.get("name") ?? node, "type parameter", { scope: items, bases: bounds(node.get("bounds")) });
        return UNKNOWN;
      case "const_item":
      case "static_item": {
        const index = declareItem(node, "variable", { value: type(node.get("type")), static: true }, node.get("value"));
        facts.within(facts.open(index), () => visit(node.get("value")));
        return UNKNOWN;
      }
      case "mod_item":
        moduleItem(node);
        return UNKNOWN;
      case "use_declaration":
        useTree(node.get("argument"));
        return UNKNOWN;
      case "extern_crate_declaration": {
        const name = node.get("name") ?? node;
        facts.skip(name);
        facts.declare(node.get("alias") ?? name, "import", {
          scope: items,
          value: name.text === "self" ? ["import", "crate"] : ["name", name.text, prelude],
        });
        return UNKNOWN;
      }
      default:
        return undefined;
    }
  }

  return { withItems, visitItem };
}
