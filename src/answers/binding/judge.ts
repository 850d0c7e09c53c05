// Weighs each use against many definitions at once. A name like `save` has dozens, and thousands of uses.
import type { Occurrence } from "../facts/facts.ts";
import type { Binder } from "./binder.ts";
import { type Entity, holderOf, isCallable, isType, keyOf, type SourceFile } from "./project.ts";
import type { Instance, Value } from "./values.ts";
import { type BoundUse, verdictOn } from "./verdict.ts";

/** Gives the targets that a use may be of. */
export type Judge = (use: BoundUse) => { target: Entity; verdict: string }[];

function likenessOf(value: Value): string | undefined {
  const typeOf = (of?: Instance) => (of ? `${keyOf(of.type)} ${of.exact} ${of.super}` : "");
  if (value.is === "unknown") return `? ${value.name} ${value.because} ${typeOf(value.missingFrom)}`;
  if (value.is === "declared" && (isCallable(value.entity) || value.entity.kind === "class"))
    return `${keyOf(value.entity)} ${typeOf(value.receiver)}`;
  return undefined;
}

function likenessKey(
  { name, role, args, receiver }: Occurrence,
  file: SourceFile,
  values: Value[],
): string | undefined {
  // In the other languages, a verdict also depends on the types of arguments, or on the package.
  const parts = file.language.dynamic && values.length > 0 ? values.map(likenessOf) : [undefined];
  if (parts.includes(undefined)) return undefined;
  return [file.language.name, name, role, args, receiver === undefined, ...parts].join();
}

export function bindUse(use: Occurrence, file: SourceFile, binder: Binder): BoundUse {
  const isBound = use.role !== "mention" && !file.language.byName;
  const values = isBound ? binder.bindUse(use, file) : [];
  return { ...use, file, values, likeness: likenessKey(use, file, values) };
}

/** The names of the classes whose constructors a use may run, unless it names a constructor itself. */
function constructedBy({ name, role, values, file }: BoundUse, binder: Binder): Set<string | undefined> {
  const names = values
    .flatMap((value) => (role === "call" ? binder.callable(value, file) : []))
    .flatMap((value) => {
      if (value.is === "unknown") return value.name;
      if (value.is !== "declared" || !isType(value.entity)) return [];
      const bases = binder.hierarchy.ancestors(binder.hierarchy.canonical(value.entity));
      return [value.entity.name, ...bases.map((base) => (base.is === "instance" ? base.type.name : undefined))];
    });
  return new Set([name, ...values.map((value) => (value.is === "unknown" ? value.name : undefined)), ...names]);
}

export function judgeFor(targets: Entity[], binder: Binder): Judge {
  const known = new Map<string | undefined, ReturnType<Judge>>();
  const canShare = targets.every((target) => !target.private);
  const [first] = targets;
  const areConstructors = targets.length > 1 && targets.every(({ kind }) => kind === "constructor");
  const byClass = areConstructors ? Map.groupBy(targets, (target) => holderOf(target)?.name) : undefined;

  function candidatesFor(use: BoundUse): Entity[] {
    if (!byClass || use.name === first?.name || use.values.length === 0) return targets;
    return [...constructedBy(use, binder)].flatMap((name) => byClass.get(name) ?? []);
  }

  return (use) => {
    const key = canShare ? use.likeness : undefined;
    let judged = known.get(key);
    if (judged) return judged;
    judged = [];
    for (const target of candidatesFor(use)) {
      const verdict = verdictOn(use, target, binder);
      if (verdict) judged.push({ target, verdict });
    }
    if (key) known.set(key, judged);
    return judged;
  };
}
