// The edges that come from names in code: what a function calls, reads or passes on may run when it does.
import type { Binder } from "../../binding/binder.ts";
import { chosen, constructorsOf } from "../../binding/calls.ts";
import { type Entity, isCallable, isTopLevel, isType, isVariable, keyOf } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { type Declared, entitiesIn, type Instance, type Module, type Value } from "../../binding/values.ts";
import type { Occurrence } from "../../facts/facts.ts";
import { linker, type RunBuilder } from "./builder.ts";
import { Cost } from "./graph.ts";
import { type Unit, unitsOf } from "./units.ts";

/** What can be linked only when every file has been read. */
export interface Pending {
  /** Calls that a subtype may take, by the key of their junction. */
  virtual: Map<string, { receiver: Instance; name: string; found?: Declared }>;
  /** Every name that some code uses. */
  named: Set<string>;
  /** The classes that are named as a value, and so may be made there. */
  made: Set<Entity>;
  /** Those that make a value of whichever subclass they are called through, as `cls()` does. */
  madeByClass: Set<Entity>;
  /** Where a class is named as a type. */
  typed: [node: number, type: Entity, line: number][];
  /** The modules that are passed around as values. */
  passed: Map<string, SourceFile>;
}

/** The junctions for a member of an unknown receiver, and for a name whose import is not resolved. */
export const memberKey = (name: string) => `member ${name}`;
export const globalKey = (name: string) => `global ${name}`;
export const passedKey = (path: string) => `passed ${path}`;
export const ownClassKey = (type: Entity) => `own class ${keyOf(type)}`;

const MAKES_AFTER_DOT = /^(?:\.|::)(?:prototype|__new__|class|new)\b/;
/** What stands before a class that is only compared with. */
const TESTS_TYPE =
  /(?:\bis(?:instance|subclass)\([^()]*(?:\([^()]*\)[^()]*)?,\s*\(?[\w., ]*|\b(?:instanceof|except|catch)\b[\w.,( ]*)$/;

/** Whether code that stands in a unit also runs where the unit is defined: a decorator, or a variable's value. */
function runsAtDefinition({ entity }: Unit, { at, scope, role }: Occurrence): boolean {
  const { file, header } = entity;
  if (isVariable(entity)) return role === "call" && (scope === entity.scope || isOwnScope(entity, scope));
  if (header && at < header[0]) return true;
  return !!file.language.testing?.runsClassBodies && scope === entity.members && role === "call";
}

const isOwnScope = (variable: Entity, scope: number) =>
  variable.file.ownerOf(scope) === variable && variable.file.parentOf(scope) === variable.scope;

export function linkUses(file: SourceFile, runs: RunBuilder, pending: Pending, binder: Binder): void {
  const { hierarchy, project } = binder;
  const { around } = unitsOf(file);
  const link = linker(runs);

  function toSubtypes(from: number, receiver: Instance, name: string, found: Declared | undefined, line: number): void {
    const key = `virtual ${keyOf(receiver.type)} ${receiver.super} ${found ? keyOf(found.entity) : name}`;
    if (!pending.virtual.has(key)) pending.virtual.set(key, { receiver, name, found });
    link(from, runs.junction(key), Cost.possible, line);
  }

  function toType(from: number, { entity, virtual }: Declared, use: Occurrence, cost: Cost, line: number): void {
    const type = hierarchy.canonical(entity);
    const textAt = (from: number, to: number) => file.text.slice(Math.max(0, use.at + from), use.at + to);
    const isOnlyNamed =
      use.role === "qualifier"
        ? !MAKES_AFTER_DOT.test(textAt(use.name.length, use.name.length + 20))
        : use.role === "extend" || TESTS_TYPE.test(textAt(-100, 0));
    if (isOnlyNamed && !file.language.testing?.makesByType) return;
    if (use.role !== "type") pending.made.add(type);
    link(from, runs.made(type), use.role === "call" ? cost : Cost.possible, line);
    if (virtual) {
      pending.madeByClass.add(type);
      link(from, runs.junction(ownClassKey(type)), Cost.possible, line);
    }
    const run = use.role === "call" ? chosen(constructorsOf(entity, binder), use.args, file, binder) : [];
    for (const each of entitiesIn(run)) link(from, runs.of(each), cost, line);
  }

  function toDeclared(from: number, value: Declared, use: Occurrence, cost: Cost, line: number): void {
    const { entity, receiver, virtual } = value;
    if (isType(entity) && use.role === "type" && !file.language.testing?.makesByType)
      return void pending.typed.push([from, hierarchy.canonical(entity), line]);
    const isRun = use.role === "call" || !isCallable(entity) || entity.kind === "property";
    const standsFor = entity.standsFor === undefined ? undefined : entity.file.entities[entity.standsFor];
    const sure = isRun || entity.fixture || standsFor ? cost : Cost.possible;
    if (entity.range || standsFor) link(from, runs.of(standsFor ?? entity), sure, line);
    if (isType(entity)) toType(from, value, use, cost, line);
    // Whoever has a value of a type got it somewhere, if only from code that we do not follow.
    if (
      receiver &&
      !receiver.self &&
      !receiver.exact &&
      !entity.static &&
      receiver.type.kind === "class" &&
      use.role === "call"
    )
      link(from, runs.made(receiver.type), Cost.load, line);
    if (receiver && (receiver.super || ((virtual || entity.overload) && entity.kind !== "constructor")))
      toSubtypes(from, receiver, entity.name, value, line);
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
    else if (
      value.is === "unknown" &&
      value.name &&
      value.missingFrom &&
      (value.missingFrom.super || value.missingFrom.self)
    )
      toSubtypes(from, value.missingFrom, value.name, undefined, line);
    else if (value.is === "unknown" && value.name) {
      if (use.receiver !== undefined || value.because !== "import") byName(memberKey(value.name));
      if (value.because !== "receiver") byName(globalKey(value.name));
    }
  }

  for (const use of file.allOccurrences()) {
    if (use.role === "import" || use.role === "repeat") continue;
    const values = binder.bindUse(use, file);
    if (!(use.receiver && use.receiver[0] === "super")) pending.named.add(use.name);
    const cost = values.length === 1 && !use.doubt ? Cost.sure : Cost.possible;
    const line = file.lineAt(use.at);
    for (let unit = around(use.at); ; unit = unit.outer) {
      const from = unit ? runs.of(unit.entity) : runs.ofFile(file);
      for (const value of values) to(from, value, use, cost, line);
      if (!unit || !runsAtDefinition(unit, use) || !(isTopLevel(unit.entity) || unit.outer)) break;
    }
  }
}
