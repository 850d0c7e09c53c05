// Calls that a changed signature no longer takes, or takes in another sense.

import type { Binder } from "../../binding/binder.ts";
import { chosen, constructorsOf } from "../../binding/calls.ts";
import { type Entity, isType, qualifiedName } from "../../binding/entity.ts";
import { judgeFor } from "../../binding/judge.ts";
import { argumentCount, type BoundUse } from "../../binding/ruling.ts";
import { entitiesIn } from "../../binding/values.ts";
import type { Changed } from "./changed.ts";
import { type Fault, faultOf, misfitAmong } from "./faults.ts";
import { earlierUse, type Finding, type Review } from "./review.ts";

/** For a use that is bound and has a fault, unless it had that before. */
export function ofFault(use: BoundUse, fault: Fault, review: Review): Finding | undefined {
  const { was, isSame } = earlierUse(use, review);
  if (was && isSame && faultOf(was, review.before)?.kind === fault.kind) return undefined;
  const named = entitiesIn(use.values);
  const [callee] = fault.callees ?? named;
  const entity = callee?.kind === "constructor" ? (named.find(isType) ?? callee) : callee;
  return { name: entity ? qualifiedName(entity) : use.name, problem: fault.problem, isSure: fault.isSure };
}

/** A call that is not bound may be of a function that no longer takes it. */
export function ofUnboundCall(use: BoundUse, reshaped: Entity[], review: Review): Finding | undefined {
  const { before, after, changed } = review;
  const match = reshaped.length > 0 ? judgeFor(reshaped, after)({ ...use, args: undefined }) : undefined;
  const fault = match && match.doubt !== "unlikely" ? misfitAmong(use, match.targets, after) : undefined;
  if (!fault) return undefined;
  const { was } = earlierUse(use, review);
  const earlier = changed.flatMap((each) => (each.after && match?.targets.includes(each.after) && each.before) || []);
  if (was && misfitAmong(was, earlier, before)) return undefined;
  return { name: qualifiedName(match?.targets[0] as Entity), problem: fault.problem, isSure: false };
}

const parameterNames = (callee: Entity) =>
  callee.file.entities
    .filter(
      ({ kind, scope, at }) =>
        kind === "parameter" && at < (callee.header?.[1] ?? 0) && callee.file.ownerOf(scope) === callee,
    )
    .map(({ name }) => name)
    .filter((name) => name !== "self" && name !== "cls");

/** The position of the first parameter that has moved to another place, or -1. */
export function firstShifted({ before, after }: Changed): number {
  if (!before || !after) return -1;
  const now = parameterNames(after);
  return parameterNames(before).findIndex((name, at) => now.includes(name) && now[at] !== name);
}

function calleesOf({ values, args, file }: BoundUse, binder: Binder): Entity[] {
  return entitiesIn(values).flatMap((entity) =>
    entity.kind === "class" ? entitiesIn(chosen(constructorsOf(entity, binder), args, file, binder)) : entity,
  );
}

/** For an untouched call whose arguments still fit in number, but now go to other parameters or another overload. */
export function ofRedirected(use: BoundUse, review: Review): Finding | undefined {
  const { was } = use.role === "call" && !review.isNew(use) ? earlierUse(use, review) : { was: undefined };
  const meant = was ? calleesOf(was, review.before) : [];
  const change = review.changed.find(({ before, change }) => before && change !== "body" && meant.includes(before));
  if (!change?.before) return undefined;
  const name = qualifiedName(change.before);
  const now = calleesOf(use, review.after);
  const hasLostOverload =
    change.before.parameters && meant.length === 1 && !now.some((callee) => callee === change.after);
  if (hasLostOverload && now.every((callee) => qualifiedName(callee) === name))
    return { name, problem: "has lost the overload that this call ran", isSure: false };
  const shifted = firstShifted(change);
  const positional = (argumentCount(use) ?? Number.POSITIVE_INFINITY) - (use.keywords?.length ?? 0);
  return shifted >= 0 && shifted < positional
    ? { name, problem: "takes its arguments in another order", isSure: false }
    : undefined;
}
