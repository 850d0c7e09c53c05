// Classes, interfaces, traits and enums, with their properties and constants.
import { described } from "../../facts/builder.ts";
import type { Declaration, FinerKind } from "../../facts/facts.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { constructUnnamed } from "./calls.ts";
import type { DocTag } from "./docblocks.ts";
import { methodDeclaration, propertyHooks } from "./functions.ts";
import { headerOf, modifiersOf } from "./modifiers.ts";
import { bestType, declaredType, documentedType, documentedTypes, localTypesOf, useOtherTags } from "./types.ts";
import { Variables } from "./variables.ts";
import { type Holder, isName, type Walk, withState, wordIn } from "./walk.ts";

const FINER_KINDS = new Map<string, FinerKind>([
  ["enum_declaration", "enum"],
  ["trait_declaration", "trait"],
]);

/** Of several names in one statement, each has the whole statement as its range. */
export function constants(node: Node, walk: Walk): void {
  const { facts, holder } = walk;
  walk.visit(node.get("attributes"));
  declaredType(node.get("type"), walk);
  const isMember = holder && facts.scope === facts.at(holder.index).members;
  for (const element of node.children.filter(({ type }) => type === "const_element")) {
    const [name = element, given] = element.children;
    const index = facts.declare(name, isMember ? "field" : "variable", {
      finerKind: "constant",
      ...headerOf(node, undefined),
      ...(isMember ? { ...modifiersOf(node, holder), static: true } : { scope: walk.names.scopeOfDefinitions() }),
    });
    facts.at(index).value = facts.within(facts.open(index), () => walk.visit(given));
  }
}

/** Returns those that say too little about their type, so that it is taken from what is assigned to them. */
function properties(node: Node, walk: Walk): Declaration[] {
  const { facts, holder } = walk;
  const tags = walk.docblocks.take(node);
  walk.visit(node.get("attributes"));
  useOtherTags(tags, walk);
  const documented = documentedTypes(tags, "var", walk);
  const declared = declaredType(node.get("type"), walk);
  return node.children
    .filter(({ type }) => type === "property_element")
    .flatMap((element) => {
      const [name, given] = [element.get("name") ?? element, element.get("default_value")];
      const type = bestType(declared, documented.get(name.text) ?? documented.get(""));
      const details = { ...headerOf(node, given ?? node.first("property_hook_list")), ...modifiersOf(node, holder) };
      const index = facts.declare(wordIn(name), "field", details);
      const initial = facts.within(facts.open(index), () => {
        propertyHooks(node, type, walk);
        return given ? walk.visit(given) : NOTHING;
      });
      // Only for a private property are all assignments in sight.
      const isInferred = details.confinedTo && (!type || (type[1] === "array" && !type[2]));
      facts.at(index).value = isInferred ? initial : type;
      return isInferred ? facts.at(index) : [];
    });
}

/** `Timer::start insteadof Clock` chooses between traits, and `start as begin` gives a method one more name. */
function adaptations(node: Node, own: Set<string>, holder: Holder, walk: Walk): void {
  const { facts, names } = walk;
  for (const clause of node.first("use_list")?.children ?? []) {
    const [given = clause, ...others] = clause.children.filter(({ type }) => type !== "visibility_modifier");
    const [trait, method = given] = given.children;
    const receiver: Term = trait ? ["new", names.use(trait, "class", "type")] : ["super", holder.index];
    const value: Term = ["path", facts.use(method, "import", receiver)];
    const isChoice = clause.type === "use_instead_of_clause";
    for (const other of isChoice ? others : []) names.use(other, "class", "type");
    const name = isChoice ? method : others[0];
    if (name && !own.has(name.text)) facts.declare(name, "import", { value });
  }
}

/** Gives properties what the class's code assigns to them. */
function applyWrites(holder: Holder, inferred: Declaration[], from: number, { facts }: Walk): void {
  const { members } = facts.at(holder.index);
  const writes = Map.groupBy(holder.writes, ({ name }) => name.text);
  for (const field of inferred)
    field.value = either(field.value ?? UNKNOWN, ...(writes.get(field.name) ?? []).map(({ value }) => value));
  // Where no base can have declared it, an assignment creates the property.
  if (holder.isTrait || holder.usesTraits || holder.parent) return;
  const fields = facts.outline.declarations
    .slice(from)
    .filter(({ kind, scope }) => kind === "field" && scope === members);
  for (const { name } of fields) writes.delete(name);
  for (const all of writes.values()) {
    const name = all.find(({ isOfThis }) => isOfThis)?.name;
    if (name) facts.declare(name, "field", { scope: members, ...described(name) });
  }
}

function nameIn(type: Term): string | undefined {
  if (type && type[0] === "path") return nameIn(type[1]);
  return type && type[0] === "name" ? type[1] : type && type[0] === "member" ? type[2] : undefined;
}

/** Its traits, then the class that it extends, then its interfaces. `@extends Box<Loaf>` adds type arguments. */
function basesOf(node: Node, uses: Node[], tags: DocTag[], holder: Holder, walk: Walk): Term[] {
  const generic = tags
    .filter(({ name }) => /^(?:template-)?(?:extends|implements)$/.test(name))
    .map((tag) => documentedType(tag, walk).term);

  const named = (clause: Node | undefined) =>
    (clause?.children ?? []).filter(isName).map((name) => walk.names.use(name, "class", "extend"));
  const extended = named(node.first("base_clause"));
  if (node.type !== "interface_declaration") holder.parent = extended[0];
  return [...uses.flatMap(named), ...extended, ...named(node.first("class_interface_clause"))].map((base): Term => {
    const given = generic.find(
      (each) => each && each[0] === "typed" && nameIn(base) && nameIn(each[1]) === nameIn(base),
    );
    return ["typed", base, ...((given || []).slice(2) as Term[])];
  });
}

function enumCase(node: Node, holder: Holder, walk: Walk): void {
  walk.facts.declare(node.get("name") ?? node, "field", {
    finerKind: "enum member",
    static: true,
    value: ["new", ["declared", holder.index]],
    ...headerOf(node, undefined),
  });
  walk.visit(node.get("attributes"));
  walk.visit(node.get("value"));
}

function classBody(node: Node, index: number, walk: Walk): void {
  const { facts } = walk;
  const members = node.get("body")?.children ?? [];
  const uses = members.filter(({ type }) => type === "use_declaration");
  const tags = walk.docblocks.take(node);
  const holder: Holder = {
    index,
    isTrait: node.type === "trait_declaration",
    isFinal: !!node.first("final_modifier") || node.type === "enum_declaration" || node.type === "anonymous_class",
    usesTraits: uses.length > 0,
    writes: [],
  };
  const [declaration, outside] = [facts.at(index), facts.open(index)];
  const localTypes = localTypesOf(tags, walk, (text) => {
    const parameter = facts.declare({ text, start: node.start }, "type parameter", { scope: facts.open(index) });
    declaration.generics = [...(declaration.generics ?? []), parameter];
    return ["typed", ["declared", parameter]];
  });

  withState(walk, { holder, localTypes, variables: new Variables(facts) }, () => {
    const bases = facts.within(outside, () => {
      walk.visit(node.get("attributes"));
      useOtherTags(tags, walk);
      return basesOf(node, uses, tags, holder, walk);
    });
    if (node.type === "enum_declaration") bases.push(["builtin", "UnitEnum"]);
    if (bases.length > 0) declaration.bases = bases;
    const methods = new Set(members.flatMap((member) => member.get("name")?.text ?? []));
    const inferred: Declaration[] = [];
    facts.within(facts.openMembers(index), () => {
      for (const member of members) {
        if (member.type === "method_declaration") methodDeclaration(member, outside, walk);
        else if (member.type === "property_declaration") inferred.push(...properties(member, walk));
        else if (member.type === "use_declaration") adaptations(member, methods, holder, walk);
        else if (member.type === "enum_case") enumCase(member, holder, walk);
        else walk.visit(member);
      }
    });
    applyWrites(holder, inferred, index, walk);
  });
}

/** Wherever it is written, a named class belongs to its namespace. */
export function classDeclaration(node: Node, walk: Walk): void {
  const index = walk.facts.declare(
    node.get("name") ?? node,
    node.type === "interface_declaration" ? "interface" : "class",
    {
      finerKind: FINER_KINDS.get(node.type),
      scope: walk.names.scopeOfDefinitions(),
      ...headerOf(node, node.get("body")),
    },
  );
  classBody(node, index, walk);
}

export function anonymousClass(node: Node, walk: Walk): Term {
  const index = walk.facts.declare({ text: "", start: node.start }, "object", { value: NOTHING });
  const object = constructUnnamed(node, ["new", ["declared", index]], node.first("arguments"), walk);
  classBody(node, index, walk);
  return object;
}
