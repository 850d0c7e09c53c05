// What a change broke between a method and those that override it.

import type { Binder } from "../../binding/binder.ts";
import { isShape, overrides } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isCallable, qualifiedName } from "../../binding/entity.ts";
import { fitsArity } from "../../binding/ruling.ts";
import { entitiesIn, instanceOf } from "../../binding/values.ts";
import type { Occurrence } from "../../facts/facts.ts";
import { UNKNOWN } from "../../facts/terms.ts";
import { isCaller, references } from "../references.ts";
import { firstShifted } from "./calls.ts";
import type { Breakage, Review } from "./review.ts";

const namesakesOf = (method: Entity, { project }: Binder) =>
  project
    .definitions(method.name)
    .filter((other) => other !== method && holderOf(other) && other.kind !== "constructor");

const basesOf = (method: Entity, binder: Binder) =>
  namesakesOf(method, binder).filter((base) => overrides(method, base, binder));

function inherits(method: Entity, base: Entity, { hierarchy }: Binder): boolean {
  const [own, theirs] = [hierarchy.ownerOf(method), hierarchy.ownerOf(base)];
  return !!own && !!theirs && hierarchy.descendsFrom(own, theirs);
}

/** Whether every call that the base takes has a number of arguments that the method takes too. */
function takesAllOf(method: Entity, { arity = [0, 0] }: Entity): boolean {
  const { mayTake = fitsArity } = method.file.language.construction ?? {};
  const call: Occurrence = { name: method.name, at: method.at, role: "call", scope: method.scope, receiver: UNKNOWN };
  return [arity[0], Math.max(...arity)].every((count) => mayTake(method, count, call));
}

export function brokenOverrides({ changed, before, after }: Review): Breakage[] {
  const successors = new Map(changed.map((each) => [each.before, each.after]));
  function now(entity: Entity): Entity | undefined {
    if (successors.has(entity)) return successors.get(entity);
    const namesakes = (file = entity.file) =>
      file.entitiesNamed(entity.name).filter((each) => each.range && qualifiedName(each) === qualifiedName(entity));
    const file = after.project.files.get(entity.file.path);
    return file && namesakes(file)[namesakes().indexOf(entity)];
  }
  const at = ({ file, at, scope }: Entity, name: Entity, problem: string, isSure = false): Breakage[] => [
    { file, at, scope, name: qualifiedName(name), problem, isSure },
  ];

  /** Where types are compared by their members, whatever hands a value of this one on may no longer compile. */
  function whereMade(type: Entity, base: Entity, problem: string): Breakage[] {
    if (!type.file.language.dispatch?.comparesByShape) return [];
    const made = references([type], after).links.filter(
      (link) => !link.reason && (isCaller(link) || link.role === "type"),
    );
    const where = [...Map.groupBy(made, ({ file }) => file).values()].flatMap((links) => links.slice(0, 1));
    return where.map(({ file, at, scope }) => ({ file, at, scope, name: qualifiedName(base), problem, isSure: false }));
  }

  function ofPair(oldMethod: Entity, oldBase: Entity): Breakage[] {
    const [method, base] = [now(oldMethod), now(oldBase)];
    const oldType = before.hierarchy.ownerOf(oldMethod);
    const type = oldType && now(oldType);
    const isDeclaredHeir = inherits(oldMethod, oldBase, before);
    const lacking = `is no longer implemented by ${type?.name}`;
    if (!method) {
      const owner = base && after.hierarchy.ownerOf(base);
      const isAbstract =
        base &&
        owner &&
        !base.optional &&
        (base.header?.[1] === base.range?.[1] || (isShape(owner) && !base.parameters));
      const others = type && entitiesIn(after.hierarchy.member(instanceOf(type), oldMethod.name, "call", false));
      if (!type || !isAbstract || others?.some((other) => other !== base && overrides(other, base, after))) return [];
      return [...at(type, base, lacking), ...whereMade(type, base, lacking)];
    }
    if (base && overrides(method, base, after)) {
      const isShifted = (was: Entity, is: Entity) => firstShifted({ change: "signature", before: was, after: is }) >= 0;
      const isMisfit =
        (takesAllOf(oldMethod, oldBase) && !takesAllOf(method, base)) ||
        isShifted(oldMethod, method) !== isShifted(oldBase, base);
      const problem = `no longer fits its override in ${type?.name}`;
      return isMisfit ? [...at(method, base, problem), ...(type ? whereMade(type, base, problem) : [])] : [];
    }
    if (basesOf(method, after).some((other) => inherits(method, other, after)) || (!base && !isDeclaredHeir)) return [];
    if (base && type && !isDeclaredHeir) return [...at(method, base, lacking), ...whereMade(type, base, lacking)];
    const isSure =
      !!method.overrides &&
      !!type &&
      !after.hierarchy.hasOutsideBase(type) &&
      !method.file.language.dispatch?.overloads?.isOfEveryType?.(method.name) &&
      !after.project.files.get(oldBase.file.path)?.unparsed;
    return at(
      method,
      oldBase,
      `${base ? "has changed" : "is gone"}, so ${qualifiedName(method)} overrides nothing`,
      isSure,
    );
  }

  /** A method that said that it overrides, and whose base is outside the project, where we cannot compare the two. */
  function ofOutsideBase(was: Entity): Breakage[] {
    const [method, oldType] = [now(was), before.hierarchy.ownerOf(was)];
    const type = oldType && now(oldType);
    if (!type || (method && String(method.arity) === String(was.arity))) return [];
    const problem = "may no longer fit a base from outside the project";
    if (method) return at(method, was, problem);
    const renamed = changed.find(
      ({ change, after: is }) =>
        change === "added" && is?.overrides && after.hierarchy.ownerOf(is) === type && basesOf(is, after).length === 0,
    )?.after;
    return renamed || after.hierarchy.hasOutsideBase(type) ? at(renamed ?? type, was, problem) : [];
  }

  return changed.flatMap(({ change, before: was }) => {
    if (!was || change === "body" || !holderOf(was) || !isCallable(was) || was.kind === "constructor") return [];
    const heirs = namesakesOf(was, before).filter((other) => overrides(other, was, before));
    const bases = basesOf(was, before);
    return [
      ...heirs.flatMap((heir) => ofPair(heir, was)),
      ...bases.flatMap((base) => ofPair(was, base)),
      ...(was.overrides && bases.length === 0 ? ofOutsideBase(was) : []),
    ];
  });
}
