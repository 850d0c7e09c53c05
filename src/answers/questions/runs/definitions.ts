// The edges for code that runs without being named: a method that its language or a library calls runs wherever its
// class is made, a registered function wherever it is defined, and a file's top level for whoever loads it.
import type { Binder } from "../../binding/binder.ts";
import { isShape, mayDispatch } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isCallable, isTopLevel, isType, isVariable } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { entitiesIn } from "../../binding/values.ts";
import { isTestPath } from "../test-files.ts";
import { ALWAYS, Cost } from "./graph.ts";
import { type Runs, unitsOf } from "./nodes.ts";
import { prefixesOf, prefixKey, REQUEST, reflectionKey } from "./strings.ts";
import { globalKey, memberKey, type Pending, passedKey } from "./uses.ts";

/** Whether a method may be called by code that is not the project's. */
export function isImplicit(definition: Entity, { hierarchy }: Binder): boolean {
  const { kind, registered, fixture, file, test } = definition;
  if (test) return false;
  if (
    kind === "constructor" ||
    registered ||
    fixture === "automatic" ||
    file.language.testing?.isImplicit?.(definition)
  )
    return true;
  const [holder, owner] = [holderOf(definition), hierarchy.ownerOf(definition)];
  if (!holder || !isCallable(definition) || definition.visibility === "package" || definition.confinedTo) return false;
  // Where an override must say so, no other method is one.
  if (file.language.testing?.marksOverrides && !definition.overrides) return false;
  return !owner || hierarchy.hasOutsideBase(owner);
}

/** The functions and classes that a module offers, its wildcard imports included. */
function exportsOf(file: SourceFile, binder: Binder, seen = new Set<SourceFile>()): [name: string, Entity][] {
  if (seen.has(file) || !file.content.isParsed) return [];
  seen.add(file);
  return file.inScope(file.outline.exports ?? 0).flatMap((entity): [string, Entity][] => {
    if (entity.name !== "*") return entitiesIn(binder.scopes.meaningOf(entity, "value")).map((it) => [entity.name, it]);
    const modules = binder.evaluate(entity.value, file).flatMap((value) => (value.is === "module" ? value.id : []));
    return modules.flatMap((id) => binder.project.files.get(id) ?? []).flatMap((each) => exportsOf(each, binder, seen));
  });
}

export function linkDefinitions(files: SourceFile[], runs: Runs, pending: Pending, binder: Binder): void {
  const { graph } = runs;
  const { hierarchy } = binder;
  const members: Entity[] = [];
  const fromJunction = (key: string, entity: Entity, condition: number, cost: Cost = Cost.free) => {
    if (runs.hasJunction(key)) graph.link(runs.junction(key), runs.of(entity), cost, condition);
  };

  /** A class that no code makes is made by a framework, at a place that we cannot see. */
  function whereMade(type: Entity | undefined): number {
    const isSeen = type?.range && !isShape(type) && !type.registered && pending.made.has(type);
    return type && isSeen ? runs.of(type) : ALWAYS;
  }

  function linkMember(member: Entity, definedIn: number): void {
    const owner = hierarchy.ownerOf(member);
    const made = owner?.range ? runs.of(owner) : definedIn;
    const condition = member.static ? ALWAYS : whereMade(owner);
    members.push(member);
    fromJunction(memberKey(member.name), member, condition);
    if (member.static) fromJunction(globalKey(member.name), member, ALWAYS);
    for (const prefix of prefixesOf(member.name)) fromJunction(prefixKey(prefix), member, condition, Cost.implicit);
    for (const type of owner ? [owner, ...hierarchy.ancestorTypes(owner)] : [])
      fromJunction(reflectionKey(type), member, condition, Cost.load);
    const isNamed = graph.hasEdgeTo(runs.of(member));
    const isInObject = !owner?.range || !isType(owner) || owner.kind === "object";
    if (isImplicit(member, binder) || (isInObject && !isNamed)) graph.link(made, runs.of(member), Cost.implicit);
  }

  function linkType(type: Entity): void {
    const canonical = hierarchy.canonical(type);
    for (const ancestor of hierarchy.ancestorTypes(canonical)) {
      graph.link(runs.of(type), runs.of(ancestor), Cost.sure);
      // A runner takes the tests and the set-up that a class inherits. A library calls what a mixin brings.
      const isRunAll = isTestPath(ancestor.file.path) && isTestPath(type.file.path);
      const isMixedIn = hierarchy.hasOutsideBase(canonical) && !hierarchy.hasOutsideBase(ancestor);
      for (const member of isRunAll || isMixedIn ? hierarchy.declaredMembers(ancestor) : [])
        if (isCallable(member)) graph.link(runs.of(type), runs.of(member), Cost.implicit);
    }
    if (canonical !== type) graph.link(runs.of(canonical), runs.of(type), Cost.free);
  }

  function linkFile(file: SourceFile): void {
    const loaded = runs.ofFile(file);
    const { around, units } = unitsOf(file);
    const ownName = file.language.testing?.nameOf?.(file);
    const outerOf = new Map(units.map(({ entity, outer }) => [entity, outer]));
    for (const other of file.language.testing?.loads?.(file, binder) ?? [])
      graph.link(loaded, runs.ofFile(other), Cost.load);
    for (const entity of file.entities) {
      if (!entity.range || entity.kind === "extension" || entity.kind === "module") continue;
      const node = runs.of(entity);
      const outer = (outerOf.has(entity) ? outerOf.get(entity) : around(entity.at))?.entity;
      const definedIn = outer ? runs.of(outer) : loaded;
      const canonical = hierarchy.canonical(entity);
      graph.link(node, loaded, Cost.load);
      if (isType(entity)) linkType(entity);
      else if (canonical !== entity) graph.link(runs.of(canonical), node, Cost.free);
      if (entity.finerKind === "component") graph.link(node, loaded, Cost.free);
      const isServed = entity.registered || file.language.testing?.isServed?.(entity);
      if (isServed && !isTestPath(file.path)) fromJunction(REQUEST, entity, ALWAYS, Cost.load);

      if (holderOf(entity)) linkMember(entity, definedIn);
      else if (isTopLevel(entity)) {
        fromJunction(globalKey(entity.name), entity, ALWAYS);
        for (const prefix of prefixesOf(entity.name)) fromJunction(prefixKey(prefix), entity, loaded, Cost.implicit);
        fromJunction(reflectionKey(file), entity, ALWAYS, Cost.load);
        if (isImplicit(entity, binder)) graph.link(loaded, node, Cost.implicit);
        if (ownName) fromJunction(memberKey(ownName), entity, ALWAYS);
      }
      // What a function or a variable's value defines is handed on in ways that we do not follow.
      const isInCode = outer && (isCallable(outer) || isVariable(outer) || holderOf(entity) !== outer);
      if (isInCode || (!outer && !isTopLevel(entity) && !holderOf(entity))) graph.link(definedIn, node, Cost.implicit);
    }
  }

  for (const [from, type, line] of pending.typed)
    if (!pending.made.has(type)) graph.link(from, runs.of(type), Cost.possible, ALWAYS, line);
  for (const file of files) linkFile(file);

  const byName = Map.groupBy(members, ({ name }) => name);
  for (const [key, found] of pending.virtual) {
    for (const member of byName.get(found.entity.name) ?? []) {
      const isOverride =
        found.receiver && member !== found.entity && mayDispatch(found.receiver, found, member, binder);
      if (isOverride) fromJunction(key, member, whereMade(hierarchy.ownerOf(member)));
    }
  }
  for (const module of pending.passed.values()) {
    const passed = runs.junction(passedKey(module.path));
    for (const [name, entity] of exportsOf(module, binder)) {
      fromJunction(memberKey(name), entity, passed);
      // Whoever takes a module may call all of it.
      if (entity.file === module) graph.link(passed, runs.of(entity), Cost.guess);
    }
  }
}
