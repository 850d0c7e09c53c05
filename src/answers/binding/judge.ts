// Weighs each use against many definitions at once. A name like `save` has dozens, and thousands of uses, so weighing
// every pair would take quadratic time. Uses that are alike share their rulings, and a use whose receiver is known is
// weighed only against the definitions in related types.
import type { Binder } from "./binder.ts";
import { isShape } from "./dispatch.ts";
import { type Entity, holderOf, isCallable, isType, keyOf } from "./entity.ts";
import { folderOf } from "./paths.ts";
import { argumentCount, type BoundUse, type Doubt, rulingOn } from "./ruling.ts";
import type { Declared, Instance, Value } from "./values.ts";

/** The definitions that a use may be of: each that it possibly is, or with no doubt those of which it surely is one. */
export interface Match {
  targets: Entity[];
  doubt?: Doubt;
}

/** Undefined if the use is provably of none. */
export type Judge = (use: BoundUse) => Match | undefined;

/** With more definitions than this, it pays to search the receiver's family. */
const FEW_TARGETS = 64;

function keyOfValue(value: Value): string | undefined {
  const typeOf = (of?: Instance) => (of ? `${keyOf(of.type)} ${of.exact} ${of.super} ${of.trait}` : "");
  if (value.is === "unknown") return `? ${value.name} ${value.because} ${typeOf(value.missingFrom)}`;
  if (value.is === "external") {
    const { receiver } = value;
    return `! ${value.name} ${value.of} ${value.standard} ${receiver?.name} ${receiver?.of} ${receiver?.exact}`;
  }
  const isPlain = value.is === "declared" && (isCallable(value.entity) || value.entity.kind === "class");
  return isPlain
    ? `${keyOf(value.entity)} ${typeOf(value.receiver)} ${value.holder && keyOf(value.holder.type)}`
    : undefined;
}

/** Uses with one key get the same rulings. Undefined if this one must be weighed by itself. */
function rulingCacheKey(use: BoundUse, targets: Entity[], confinement: Set<Entity["confinedTo"]>): string | undefined {
  const { file, name, role, space, doubt, receiver, values } = use;
  const keys = values.map(keyOfValue);
  // The types of the arguments choose among constructors.
  if (keys.includes(undefined) || (Array.isArray(use.args) && targets[0]?.kind === "constructor")) return undefined;
  const place = confinement.has("file")
    ? file.path
    : confinement.has("folder") || receiver === undefined
      ? folderOf(file.path)
      : "";
  const form =
    receiver === undefined ? "" : receiver && receiver[0] === "import" ? receiver : receiver && receiver[0] === "path";
  return [file.language.name, file.unparsed, place, name, role, space, doubt, argumentCount(use), form, ...keys].join();
}

/** The names of the classes whose constructors a use may run, unless it names a constructor itself. */
function constructedBy({ name, role, values, file }: BoundUse, binder: Binder): Set<string | undefined> {
  const names = values
    .flatMap((value) => (role === "call" ? binder.callable(value, file) : []))
    .flatMap((value) => {
      if (value.is === "unknown") return value.name;
      if (value.is !== "declared" || !isType(value.entity)) return [];
      const bases = binder.hierarchy.ancestorTypes(binder.hierarchy.canonical(value.entity));
      return [value.entity.name, ...bases.map((base) => base.name)];
    });
  return new Set([name, ...values.map((value) => (value.is === "unknown" ? value.name : undefined)), ...names]);
}

/** Narrows many targets to those that a use can possibly be of. */
function candidateFinder(targets: Entity[], binder: Binder): (use: BoundUse) => Entity[] {
  const { hierarchy } = binder;
  const [first] = targets;
  if (targets.length > 1 && targets.every(({ kind }) => kind === "constructor")) {
    const byClass = Map.groupBy(targets, (target) => holderOf(target)?.name);
    return (use) =>
      use.name === first?.name ? targets : [...constructedBy(use, binder)].flatMap((name) => byClass.get(name) ?? []);
  }
  if (targets.length <= FEW_TARGETS) return () => targets;

  const byOwner = Map.groupBy(targets, (target) => hierarchy.ownerOf(target)?.name);
  const order = new Map(targets.map((target, at) => [target, at]));
  function related({ entity, receiver }: Declared): Entity[] {
    const owner = hierarchy.ownerOf(entity);
    if (!isCallable(entity) || (owner && isShape(owner)) || (receiver && receiver.type.kind !== "class"))
      return targets;
    const heirs = !receiver ? [] : receiver.exact ? [receiver.type] : hierarchy.family(receiver.type);
    const types = [owner, ...heirs, ...heirs.flatMap((heir) => hierarchy.ancestorTypes(heir))];
    return [...new Set([undefined, ...types.map((type) => type?.name)])].flatMap((name) => byOwner.get(name) ?? []);
  }
  return ({ values: [only, other], file }) => {
    const some = only?.is === "declared" && !other && !file.unparsed ? related(only) : targets;
    return some === targets ? some : some.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  };
}

export function judgeFor(targets: Entity[], binder: Binder): Judge {
  const known = new Map<string, Match | undefined>();
  const confinement = new Set(targets.map(({ confinedTo }) => confinedTo));
  const candidatesFor = candidateFinder(targets, binder);

  function match(use: BoundUse): Match | undefined {
    const possible: Match = { targets: [] };
    const unlikely: Match = { targets: [], doubt: "unlikely" };
    for (const target of candidatesFor(use)) {
      const ruling = rulingOn(use, target, binder);
      if (ruling === "sure") return { targets: [target] };
      if (ruling === "unlikely") unlikely.targets.push(target);
      else if (ruling !== "elsewhere") {
        possible.targets.push(target);
        possible.doubt ??= ruling;
      }
    }
    // A function that each platform defines for itself is surely called, if all of those were asked about.
    const isAsked = (value: Value) =>
      value.is === "declared" && possible.targets.some((target) => binder.hierarchy.isSame(value.entity, target));
    const areAlternatives = () => possible.targets.every((target) => !holderOf(target)) && use.values.every(isAsked);
    if (possible.doubt === "several" && !use.doubt && areAlternatives()) return { targets: possible.targets };
    return [possible, unlikely].find((each) => each.targets.length > 0);
  }

  return (use) => {
    const key = rulingCacheKey(use, targets, confinement);
    if (key === undefined) return match(use);
    if (!known.has(key)) known.set(key, match(use));
    return known.get(key);
  };
}
