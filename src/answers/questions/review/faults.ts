// What is wrong with one use as the project stands: it names nothing, may not see what it names, or does not fit it.
import type { Binder } from "../../binding/binder.ts";
import { chosen, constructorsOf } from "../../binding/calls.ts";
import { mayDispatch } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isCallable, isType, mayAccess } from "../../binding/entity.ts";
import type { Misfit } from "../../binding/language.ts";
import { argumentCount, type BoundUse, fitsArity, wrongCount } from "../../binding/ruling.ts";
import { entitiesIn, type Instance, isDeclared, type Value } from "../../binding/values.ts";

export interface Fault extends Misfit {
  /** An unbound use is a fault only if it was bound before: most are merely beyond the binder. */
  kind: "unbound" | "hidden" | "misfit";
  /** What it was looked for in is known, and lacks it. */
  isMissing?: boolean;
  callees?: Entity[];
}

const isUnbound = (value: Value) => value.is === "unknown" || (value.is === "external" && !!value.isAssumed);

/** Whether an object of this type provably has no member of the name. */
function lacksMember(receiver: Instance, { name, role, file }: BoundUse, binder: Binder): boolean {
  const { hierarchy, project } = binder;
  const { type } = receiver;
  const { members, testing, dispatch } = type.file.language;
  const types = [type, ...hierarchy.ancestorTypes(type)];
  if (!isType(type) || type.kind === "type parameter" || hierarchy.hasOutsideBase(type)) return false;
  if (types.some((each) => each.file.unparsed || each.registered) || members?.makesUpMembers?.(type, binder))
    return false;
  if (!dispatch?.seesAllValues) return !dispatch?.overloads?.isOfEveryType?.(name);
  // Every object has the members that its language calls.
  if (testing?.isImplicit?.({ ...type, name, scope: type.members ?? -1 })) return false;
  // Where objects gain members at run time, a subclass or any assignment may supply it.
  const isAssignedIn = (each: typeof file) =>
    each
      .occurrences(name)
      .some(
        (use) =>
          use.role === "write" &&
          !binder.bindUse(use, each).some(isDeclared) &&
          use.receiver?.[0 as never] !== "keywords",
      );
  return (
    role !== "write" &&
    !project.definitions(name).some((other) => holderOf(other) && mayDispatch(receiver, undefined, other, binder)) &&
    !project.codeWith(name, file.language.family).some(isAssignedIn)
  );
}

function unbound(use: BoundUse, binder: Binder): Fault {
  const { values, receiver, file } = use;
  const isProven = (value: Value) =>
    value.is !== "unknown" ||
    (value.missingFrom
      ? lacksMember(value.missingFrom, use, binder)
      : (value.because !== "receiver" || use.role === "import") && value.because !== "name");
  const sources = receiver === undefined ? [] : binder.evaluate(receiver, file);
  const modules = sources.flatMap((value) => (value.is === "module" && binder.project.files.get(value.id)) || []);
  const isOpen = modules.some((module) => module.unparsed || module.language.modules.mayHaveMore?.(module));
  return {
    kind: "unbound",
    problem: "is gone",
    isSure: !isOpen && values.every(isProven),
    isMissing:
      sources.length > 0 && sources.every(({ is }) => is === "module" || is === "instance" || is === "declared"),
  };
}

function misfitOf(use: BoundUse, callee: Entity, binder: Binder): Misfit | undefined {
  const { misfit, mayTake = fitsArity } = callee.file.language.construction ?? {};
  if (misfit) return misfit(use, callee, binder);
  const count = argumentCount(use);
  if (count === undefined || !callee.arity || mayTake(callee, count, use)) return undefined;
  return { problem: wrongCount(count, callee.arity), isSure: true };
}

/** The functions that a call is bound to, and whether it can be of no other. */
function calleesOf(use: BoundUse, binder: Binder): { callees: Entity[]; areAll: boolean } {
  const meant = use.values
    .flatMap((value) =>
      value.is === "declared" && isCallable(value.entity) ? [value] : binder.callable(value, use.file),
    )
    .flatMap((value) =>
      value.is === "declared" && value.entity.kind === "class"
        ? chosen(constructorsOf(value.entity, binder), use.args, use.file, binder)
        : [value],
    );
  const all = entitiesIn(meant).filter(isCallable);
  // A call goes by the signatures, where a function has them apart from its body.
  const signatures = all.filter(({ overload }) => overload);
  // When no overload fits, the binder adds an unknown one, which only an unseen base can supply.
  const isNoOther = (value: Value) =>
    isDeclared(value) ||
    (value.is === "unknown" &&
      all.every(({ parameters }) => parameters) &&
      (all[0]?.kind === "constructor" ||
        !value.missingFrom ||
        !binder.hierarchy.hasOutsideBase(value.missingFrom.type)));
  return {
    callees: signatures.length > 0 ? signatures : all,
    areAll: meant.every(isNoOther) && all.length === entitiesIn(meant).length,
  };
}

/** If none of the callees takes the call's arguments, what is wrong for the first. */
export function misfitAmong(use: BoundUse, callees: Entity[], binder: Binder): Fault | undefined {
  const misfits = use.role === "call" ? callees.map((callee) => misfitOf(use, callee, binder)) : [];
  const [first] = misfits;
  if (!first || misfits.includes(undefined)) return undefined;
  return { kind: "misfit", problem: first.problem, isSure: misfits.every((each) => each?.isSure), callees };
}

export function faultOf(use: BoundUse, binder: Binder): Fault | undefined {
  if (use.values.every(isUnbound)) return unbound(use, binder);
  const named = entitiesIn(use.values);
  if (named.length > 0 && !named.some((entity) => mayAccess(use.file, entity)))
    return { kind: "hidden", problem: "is no longer visible here", isSure: named.length === use.values.length };
  if (use.role !== "call") return undefined;
  const { callees, areAll } = calleesOf(use, binder);
  const fault = misfitAmong(use, callees, binder);
  return fault && { ...fault, isSure: fault.isSure && areAll };
}
