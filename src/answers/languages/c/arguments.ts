// Whether a call has as many arguments as its function takes. Default arguments stand only on the prototype.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf } from "../../binding/entity.ts";
import type { Misfit } from "../../binding/language.ts";
import { argumentCount, type BoundUse, fitsArity, wrongCount } from "../../binding/ruling.ts";
import { isOfLibraryC, isOfStd } from "../cpp/library.ts";
import { headerOf } from "../cpp/signatures.ts";
import { isPlainC } from "./includes.ts";

export function mayTake(target: Entity, count: number): boolean {
  const { arity: [fewest, most] = [0, -1], kind, file, overload } = target;
  // `NAME()` gives a macro one empty argument.
  if (kind === "macro") return fitsArity(target, count) || (count === 0 && fewest === 1);
  const hasAllDefaults = overload || isPlainC(file) || holderOf(target)?.kind === "class";
  return hasAllDefaults ? fitsArity(target, count) : most < 0 || count <= most;
}

/** An object can be copied with no constructor of its class's own. */
function mayCopy({ args, file }: BoundUse, callee: Entity, binder: Binder): boolean {
  const type = callee.kind === "constructor" ? binder.hierarchy.ownerOf(callee) : undefined;
  if (!type || !Array.isArray(args) || args.length !== 1) return false;
  return binder.evaluate(args[0], file).some((arg) => arg.is !== "external");
}

export function misfit(use: BoundUse, callee: Entity, binder: Binder): Misfit | undefined {
  const count = argumentCount(use);
  if (count === undefined || !callee.arity || mayCopy(use, callee, binder)) return undefined;
  // A function with no prototype has all of its default arguments itself.
  const isOnlyDeclaration = use.values.some((value) => value.is === "declared" && value.entity === callee);
  const takes = callee.kind !== "macro" && isOnlyDeclaration ? fitsArity : mayTake;
  // In C, empty brackets on a prototype say nothing about the parameters.
  const isUnspecified = isPlainC(use.file) && callee.overload && /\(\s*\)$/.test(headerOf(callee));
  if (takes(callee, count) || isUnspecified) return undefined;
  const mayBeOverloaded = !isPlainC(use.file) && !holderOf(callee) && (isOfLibraryC(use.name) || isOfStd(use.name));
  return { problem: wrongCount(count, callee.arity), isSure: !mayBeOverloaded };
}
