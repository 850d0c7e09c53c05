// The edges that come from names in code: what a function calls, reads or passes on may run when it does.
import type { Binder } from "../../binding/binder.ts";
import { chosen, constructorsOf } from "../../binding/calls.ts";
import { type Entity, isCallable, isTopLevel, isType, isVariable, keyOf } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { type Declared, entitiesIn, type Module, type Value } from "../../binding/values.ts";
import type { Occurrence } from "../../facts/facts.ts";
import { Cost } from "./graph.ts";
import { linker, type Runs, type Unit, unitsOf } from "./nodes.ts";

/** What can be linked only when every file has been read. */
export interface Pending {
  /** Calls that a subtype may take, by the key of their junction. */
  virtual: Map<string, Declared>;
  /** The classes that are named as a value, and so may be made there. */
  made: Set<Entity>;
  /** Where a class is named as a type. */
  typed: [node: number, type: Entity, line: number][];
  /** The modules that are passed around as values. */
  passed: Map<string, SourceFile>;
}

/** The junctions for a member of an unknown receiver, and for a name whose import is not resolved. */
export const memberKey = (name: string) => `member ${name}`;
export const globalKey = (name: string) => `global ${name}`;
export const passedKey = (path: string) => `passed ${path}`;

/** Whether code that stands in a unit also runs where the unit is defined: a decorator, or a variable's value. */
function runsAtDefinition({ entity }: Unit, { at, scope, role }: Occurrence): boolean {
  const { file, header } = entity;
  if (isVariable(entity)) return role === "call" && (scope === entity.scope || isOwnScope(entity, scope));
  if (header && at < header[0]) return true;
  return !!file.language.testing?.runsClassBodies && scope === entity.members && role === "call";
}

const isOwnScope = (variable: Entity, scope: number) =>
  variable.file.ownerOf(scope) === variable && variable.file.parentOf(scope) === variable.scope;

export function linkUses(file: SourceFile, runs: Runs, pending: Pending, binder: Binder): void {
  const { hierarchy, project } = binder;
  const { around } = unitsOf(file);
  const link = linker(runs);

  function toDeclared(from: number, value: Declared, use: Occurrence, cost: Cost, line: number): void {
    const { entity, receiver, virtual } = value;
    if (isType(entity) && use.role === "type" && !file.language.testing?.makesByType)
      return void pending.typed.push([from, hierarchy.canonical(entity), line]);
    const isRun = use.role === "call" || !isCallable(entity) || entity.kind === "property";
    const standsFor = entity.standsFor === undefined ? undefined : entity.file.entities[entity.standsFor];
    const sure = isRun || entity.fixture || standsFor ? cost : Cost.possible;
    if (entity.range || standsFor) link(from, runs.of(standsFor ?? entity), sure, line);
    if (isType(entity)) pending.made.add(hierarchy.canonical(entity));
    if (isType(entity) && use.role === "call") {
      for (const each of entitiesIn(chosen(constructorsOf(entity, binder), use.args, file, binder)))
        link(from, runs.of(each), cost, line);
    }
    if (receiver && (virtual || entity.overload) && entity.kind !== "constructor") {
      const key = `virtual ${keyOf(receiver.type)} ${keyOf(entity)}`;
      if (!pending.virtual.has(key)) pending.virtual.set(key, value);
      link(from, runs.junction(key), Cost.possible, line);
    }
    // `super()` may go on to a class that only a subclass brings in.
    if (receiver?.super && receiver.type.file.language.testing?.runsClassBodies)
      link(from, runs.junction(memberKey(entity.name)), Cost.guess, line);
    if (use.role === "call" && (isVariable(entity) || entity.kind === "alias")) {
      for (const held of binder.callable(value, file))
        if (held.is !== "declared" || !isVariable(held.entity)) to(from, held, use, Cost.possible, line);
    }
  }

  function toModule(from: number, module: Module, use: Occurrence, line: number): void {
    const loaded = project.files.get(module.id);
    if (loaded && use.role === "reference") {
      pending.passed.set(loaded.path, loaded);
      link(from, runs.junction(passedKey(loaded.path)), Cost.possible, line);
    }
    if (use.role === "qualifier") return;
    for (const value of binder.moduleAsValue(module, file))
      if (value.is === "declared") toDeclared(from, value, use, Cost.sure, line);
  }

  function to(from: number, value: Value, use: Occurrence, cost: Cost, line: number): void {
    const byName = (key: string) => link(from, runs.junction(key), Cost.possible, line);
    if (value.is === "declared") toDeclared(from, value, use, cost, line);
    else if (value.is === "module") toModule(from, value, use, line);
    else if (value.is === "external" && value.receiver && !value.receiver.exact) byName(memberKey(value.name));
    else if (value.is === "unknown" && value.name) {
      if (use.receiver !== undefined || value.because !== "import") byName(memberKey(value.name));
      if (value.because !== "receiver") byName(globalKey(value.name));
    }
  }

  for (const use of file.allOccurrences()) {
    if (use.role === "import" || use.role === "repeat") continue;
    const values = binder.bindUse(use, file);
    const cost = values.length === 1 && !use.doubt ? Cost.sure : Cost.possible;
    const line = file.lineAt(use.at);
    for (let unit = around(use.at); ; unit = unit.outer) {
      const from = unit ? runs.of(unit.entity) : runs.ofFile(file);
      for (const value of values) to(from, value, use, cost, line);
      if (!unit || !runsAtDefinition(unit, use) || !(isTopLevel(unit.entity) || unit.outer)) break;
    }
  }
}
