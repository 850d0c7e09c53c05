// The edges for code that runs without being named: a method that its language or a library calls runs wherever its
// class is made, a registered function wherever it is defined, and a file's top level for whoever loads it.

import type { Binder } from "../../binding/binder.ts";
import { isShape, mayDispatch } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isCallable, isTopLevel, isType, isVariable } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { entitiesIn } from "../../binding/values.ts";
import { isTestPath } from "../test-files.ts";
import { ALWAYS, type RunBuilder } from "./builder.ts";
import { Cost } from "./graph.ts";
import { hasCallingBase, isImplicit, isServed } from "./implicit.ts";
import { prefixesOf, prefixKey, REQUEST, reflectionKey } from "./strings.ts";
import { unitsOf } from "./units.ts";
import { globalKey, memberKey, ownClassKey, type Pending, passedKey } from "./uses.ts";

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

export function linkDefinitions(files: SourceFile[], runs: RunBuilder, pending: Pending, binder: Binder): void {
  const { hierarchy } = binder;
  const members: Entity[] = [];
  const fromJunction = (key: string, entity: Entity, condition: number, cost: Cost = Cost.free) => {
    if (runs.hasJunction(key)) runs.link(runs.junction(key), runs.of(entity), cost, condition);
  };

  /** A name alone does not lead into a file that is not loaded. Where files are not, it leads into no test's. */
  const whereLoaded = ({ file }: Entity) =>
    file.language.testing?.loads || isTestPath(file.path) ? runs.ofFile(file) : ALWAYS;

  /** The condition for a method that is not bound. A class that no code makes is made by a framework, out of sight. */
  function whereMade(member: Entity): number {
    const type = hierarchy.ownerOf(member);
    if (!type?.range || member.static) return whereLoaded(member);
    const isSeen = isShape(type) || (!type.registered && hierarchy.family(type).some((each) => pending.made.has(each)));
    return isSeen ? runs.made(type) : whereLoaded(member);
  }

  function linkMember(member: Entity, definedIn: number): void {
    const owner = hierarchy.ownerOf(member);
    const made = owner?.range ? runs.made(owner) : definedIn;
    const condition = whereMade(member);
    members.push(member);
    fromJunction(memberKey(member.name), member, condition);
    if (member.static) fromJunction(globalKey(member.name), member, condition);
    for (const prefix of prefixesOf(member.name)) fromJunction(prefixKey(prefix), member, condition, Cost.implicit);
    for (const type of owner ? [owner, ...hierarchy.ancestorTypes(owner)] : [])
      fromJunction(reflectionKey(type), member, condition, Cost.load);
    const isNamed = pending.named.has(member.name);
    const isInObject = !owner?.range || !isType(owner) || owner.kind === "object";
    if (isImplicit(member, binder, isNamed) || (isInObject && !isNamed))
      runs.link(made, runs.of(member), Cost.implicit);
  }

  function linkType(type: Entity): void {
    const canonical = hierarchy.canonical(type);
    const made = runs.made(canonical);
    const isCalledFromOutside = hasCallingBase(canonical, binder);
    runs.link(made, runs.of(type), Cost.free);
    // A library makes the classes that extend its own, and a test runner those of a test, without calling them by name.
    if (
      isCalledFromOutside ||
      type.registered ||
      type.finerKind === "enum" ||
      isTestPath(type.file.path) ||
      isImplicit(type, binder)
    )
      runs.link(runs.of(type), made, Cost.free);
    for (const ancestor of hierarchy.ancestorTypes(canonical)) {
      runs.link(runs.of(type), runs.of(ancestor), Cost.sure);
      runs.link(made, runs.made(ancestor), Cost.sure);
      // A runner takes the tests and the set-up that a class inherits. A library calls what a mixin brings.
      const isRunAll = ancestor.test || (isTestPath(ancestor.file.path) && isTestPath(type.file.path));
      const isMixedIn = isCalledFromOutside && !hasCallingBase(ancestor, binder);
      for (const member of isRunAll || isMixedIn ? hierarchy.declaredMembers(ancestor) : [])
        if (isCallable(member)) runs.link(made, runs.of(member), Cost.implicit);
      if (pending.madeByClass.has(ancestor))
        runs.link(runs.junction(ownClassKey(ancestor)), made, Cost.free, runs.of(type));
    }
    if (canonical !== type) runs.link(runs.of(canonical), runs.of(type), Cost.free);
  }

  function linkFile(file: SourceFile): void {
    const loaded = runs.ofFile(file);
    const { around, units } = unitsOf(file);
    const ownName = file.language.testing?.nameOf?.(file);
    const outerOf = new Map(units.map(({ entity, outer }) => [entity, outer]));
    for (const other of file.language.testing?.loads?.(file, binder) ?? [])
      runs.link(loaded, runs.ofFile(other), Cost.load);
    for (const entity of file.entities) {
      if (!entity.range || entity.kind === "extension" || entity.kind === "module") continue;
      const node = runs.of(entity);
      const outer = (outerOf.has(entity) ? outerOf.get(entity) : around(entity.at))?.entity;
      const definedIn = outer ? runs.of(outer) : loaded;
      const canonical = hierarchy.canonical(entity);
      runs.link(node, loaded, Cost.load);
      if (isType(entity)) linkType(entity);
      else if (canonical !== entity) runs.link(runs.of(canonical), node, Cost.free);
      if (entity.finerKind === "component") runs.link(node, loaded, Cost.free);
      if (isServed(entity) && !isTestPath(file.path)) fromJunction(REQUEST, entity, ALWAYS, Cost.load);

      if (holderOf(entity)) linkMember(entity, definedIn);
      else if (isTopLevel(entity)) {
        fromJunction(globalKey(entity.name), entity, isTestPath(file.path) ? loaded : ALWAYS);
        if (isType(entity) && runs.hasJunction(globalKey(entity.name)))
          runs.link(runs.junction(globalKey(entity.name)), runs.made(canonical), Cost.possible, node);
        for (const prefix of prefixesOf(entity.name)) fromJunction(prefixKey(prefix), entity, loaded, Cost.implicit);
        fromJunction(reflectionKey(file), entity, ALWAYS, Cost.load);
        if (isImplicit(entity, binder, pending.named.has(entity.name))) runs.link(loaded, node, Cost.implicit);
        if (ownName) fromJunction(memberKey(ownName), entity, ALWAYS);
      }
      // What a function or a variable's value defines is handed on in ways that we do not follow.
      const isInCode = outer && (isCallable(outer) || isVariable(outer) || holderOf(entity) !== outer);
      if (isInCode || (!outer && !isTopLevel(entity) && !holderOf(entity))) runs.link(definedIn, node, Cost.implicit);
    }
  }

  for (const [from, type, line] of pending.typed)
    if (!pending.made.has(type)) runs.link(from, runs.made(type), Cost.possible, ALWAYS, line);
  for (const file of files) linkFile(file);

  const byName = Map.groupBy(members, ({ name }) => name);
  for (const [key, { receiver, name, found }] of pending.virtual) {
    for (const member of byName.get(name) ?? [])
      if (member !== found?.entity && mayDispatch(receiver, found, member, binder))
        fromJunction(key, member, whereMade(member));
  }
  for (const module of pending.passed.values()) {
    const passed = runs.junction(passedKey(module.path));
    for (const [name, entity] of exportsOf(module, binder)) {
      fromJunction(memberKey(name), entity, passed);
      // Whoever takes a module may call all of it.
      if (entity.file === module) runs.link(passed, runs.of(entity), Cost.guess);
    }
  }
}
