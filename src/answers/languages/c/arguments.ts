// Whether a call has as many arguments as its function takes. Default arguments stand only on the prototype.
import type { Binder } from "../../binding/binder.ts";
import { constructorsOf } from "../../binding/calls.ts";
import { type Entity, holderOf } from "../../binding/entity.ts";
import type { Misfit } from "../../binding/language.ts";
import { argumentCount, type BoundUse, fitsArity } from "../../binding/ruling.ts";
import { entitiesIn } from "../../binding/values.ts";
import { counted } from "../../wording.ts";
import { isPlainC } from "./includes.ts";

export function mayTake(target: Entity, count: number): boolean {
  const { arity: [, most] = [0, -1], file } = target;
  if (target.kind === "macro") return count === 0 || fitsArity(target, count);
  const hasAllDefaults = isPlainC(file) || holderOf(target)?.kind === "class";
  return hasAllDefaults ? fitsArity(target, count) : most < 0 || count <= most;
}

/** In C, empty brackets say nothing about the parameters. */
const isUnspecified = ({ file, header: [start, end] = [0, 0] }: Entity, from: BoundUse) =>
  isPlainC(from.file) && /\(\s*\)\s*;?\s*$/.test(file.text.slice(start, end));

export function misfit(use: BoundUse, callee: Entity, binder: Binder): Misfit | undefined {
  const count = argumentCount(use);
  const owner = callee.kind === "constructor" ? binder.hierarchy.ownerOf(callee) : undefined;
  const meant = entitiesIn(owner ? constructorsOf(owner, binder) : use.values);
  const all = [callee, ...meant.filter(({ name }) => name === callee.name)];
  // A class can be copied with no constructor of its own, and `NAME()` gives a macro one empty argument.
  const isImplied = owner
    ? count === 1 &&
      binder
        .evaluate(Array.isArray(use.args) ? use.args[0] : 0, use.file)
        .some(
          (arg) => arg.is === "unknown" || (arg.is === "instance" && binder.hierarchy.descendsFrom(arg.type, owner)),
        )
    : callee.kind === "macro" && count === 0 && callee.arity?.[0] === 1;
  if (count === undefined || isImplied) return undefined;
  const isTaken = (each: Entity) => fitsArity(each, count) || isUnspecified(each, use);
  // A prototype that has not been changed with its definition hides nothing, unless it has default arguments.
  const hasDefaults = ({ arity }: Entity) => arity?.[0] !== arity?.[1];
  const isSameAsCallee = (each: Entity) => each !== callee && binder.hierarchy.isSame(each, callee);
  if (all.some((each) => isTaken(each) && (!isSameAsCallee(each) || (hasDefaults(each) && mayTake(callee, count)))))
    return undefined;
  const fewest = Math.min(
    ...all
      .filter((each) => each === callee || (isSameAsCallee(each) && hasDefaults(each)))
      .map(({ arity }) => arity?.[0] ?? 0),
  );
  const most = callee.arity?.[1] ?? -1;
  const takes = most < 0 ? `at least ${fewest}` : fewest === most ? `${most}` : `${fewest} to ${most}`;
  return { problem: `passes ${counted(count, "argument")}, but it takes ${takes}`, isSure: true };
}
