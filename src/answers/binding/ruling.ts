// Whether one use is a use of one definition: surely, possibly, or provably not.
import { MERGE_CONFLICT, type Occurrence, SYNTAX_ERROR } from "../facts/facts.ts";
import type { Binder } from "./binder.ts";
import { chosen, constructorsOf, wrappedBy } from "./calls.ts";
import { mayDispatch, mayImplement } from "./dispatch.ts";
import { type Entity, holderOf, isCallable, isTopLevel, isType, isVariable, mayAccess } from "./entity.ts";
import type { SourceFile } from "./source-file.ts";
import { type Declared, isDeclared, spaceOf, type Unknown, type Value } from "./values.ts";

/** Why a use is only possible. */
export type Doubt =
  | NonNullable<Unknown["because"]>
  | NonNullable<Occurrence["doubt"]>
  | "dispatch"
  | "several"
  | "stored"
  | "conflict"
  | "other language"
  /** A method of an unknown receiver that is named like a plain function which is never passed around. */
  | "unlikely";

/** "elsewhere" is a proof that the use is of something else. */
export type Ruling = "sure" | "elsewhere" | Doubt;

export interface BoundUse extends Occurrence {
  file: SourceFile;
  values: Value[];
}

/** Such as `load_config` or `loadConfig`. Two programs do not share such a name by chance, as they do `load`. */
export const isDistinctive = (name: string) => /[a-z\d]_+[a-z\d]|[a-z][A-Z]/i.test(name) && /_|[a-z][A-Z]/.test(name);

function combined(rulings: Ruling[]): Ruling {
  if (rulings.includes("sure")) return rulings.every((ruling) => ruling === "sure") ? "sure" : "several";
  const doubts = rulings.filter((ruling) => ruling !== "elsewhere");
  return doubts.find((doubt) => doubt !== "unlikely") ?? doubts[0] ?? "elsewhere";
}

const when = (holds: unknown, doubt: Doubt): Ruling => (holds ? doubt : "elsewhere");

export const argumentCount = ({ args }: Occurrence) => (Array.isArray(args) ? args.length : args);

export const fitsArity = ({ arity }: Pick<Entity, "arity">, count: number) =>
  !arity || (count >= arity[0] && (arity[1] < 0 || count <= arity[1]));

/** What is wrong with a call that has this many arguments. */
export function wrongCount(count: number, [fewest, most]: [number, number]): string {
  const taken = most < 0 ? `at least ${fewest}` : fewest === most ? `${most}` : `${fewest} to ${most}`;
  return `takes ${taken} argument${/(?:^|least )1$/.test(taken) ? "" : "s"}, and gets ${count}`;
}

function takesArguments(target: Entity, use: Occurrence): boolean {
  const count = argumentCount(use);
  return count === undefined || (target.file.language.construction?.mayTake ?? fitsArity)(target, count, use);
}

/** Whether a use that is not bound to the target has the form, and the access, to be one of it. */
function mayReach(use: BoundUse, target: Entity): boolean {
  const { lookup } = use.file.language;
  if (!mayAccess(use.file, target)) return false;
  if (use.role === "call" && !takesArguments(target, use)) return false;
  if (use.role !== "call" && use.role !== "import" && lookup.fits?.(target, spaceOf(use)) === false) return false;
  return lookup.mayReach?.(use, use.file, target) ?? true;
}

function weighUnknown(value: Unknown, use: BoundUse, target: Entity, binder: Binder): Ruling {
  const { hierarchy } = binder;
  const { lookup, members } = target.file.language;
  const { because = "receiver", missingFrom } = value;
  if (value.name !== target.name) return "elsewhere";
  if (because === "name") return because;
  if (!mayReach(use, target)) return "elsewhere";
  // The error may have hidden the class around it, or its export.
  if (target.file.unparsed === SYNTAX_ERROR && !missingFrom) return because;
  const isMember = holderOf(target) !== undefined;
  if (because === "undeclared") return when(lookup.mayBeGlobal?.(target, binder) ?? isTopLevel(target), because);
  if (because === "import")
    return when(
      isMember ? use.receiver !== undefined || target.static : !target.file.ownerOf(target.scope) || isTopLevel(target),
      because,
    );

  if (missingFrom) {
    if (mayDispatch(missingFrom, undefined, target, binder)) return "dispatch";
    const { type } = missingFrom;
    const isOpen =
      !isType(type) ||
      type.file.unparsed === SYNTAX_ERROR ||
      hierarchy.hasUnknownBase(type) ||
      members?.mayHaveMore?.(missingFrom, target, binder);
    if (!isOpen) return "elsewhere";
  }
  return isMember ? "receiver" : (members?.mayBeAttached?.(target, use, binder) ?? "elsewhere");
}

/** A call of a variable is a use of what it holds, or of what that wraps. */
function weighContents(value: Declared, use: BoundUse, target: Entity, binder: Binder): Ruling {
  const { entity } = value;
  const { dispatch } = use.file.language;
  const held = binder.callable(value, use.file);
  const ruling = combined(
    held.map((each) =>
      each.is === "declared" && each.entity === entity ? "elsewhere" : weigh(each, use, target, binder),
    ),
  );
  const mayChange = value.virtual || (isVariable(entity) && !dispatch?.seesAllValues?.(entity));
  if (ruling !== "elsewhere") return ruling === "sure" && mayChange ? "stored" : ruling;
  const isFilledElsewhere = entity.kind === "field" && held.every(({ is }) => is === "unknown");
  const isNamesake = isFilledElsewhere && entity.name === target.name && mayReach(use, target);
  return when(isNamesake && dispatch?.mayHoldNamesake?.(target, binder), "stored");
}

function wraps({ entity }: Declared, target: Entity, binder: Binder): boolean {
  if (!isCallable(target) && target.kind !== "class") return false;
  return wrappedBy(entity, binder).some((each) =>
    each.is === "declared"
      ? binder.hierarchy.isSame(each.entity, target)
      : each.is === "unknown" && each.because === "import" && each.name === target.name,
  );
}

function weighDeclared(value: Declared, use: BoundUse, target: Entity, binder: Binder): Ruling {
  const { hierarchy } = binder;
  const { entity, receiver } = value;
  if (hierarchy.isSame(entity, target)) return "sure";

  if (target.kind === "constructor" && use.role === "call" && isType(entity) && entity.kind !== "alias") {
    const run = chosen(constructorsOf(entity, binder), use.args, use.file, binder);
    return combined(
      run.map((each) => (each.is === "declared" && hierarchy.isSame(each.entity, target) ? "sure" : "elsewhere")),
    );
  }
  const runsIt = use.role === "call" || use.role === "extend";
  if (runsIt && (isVariable(entity) || entity.kind === "alias")) {
    const ruling = weighContents(value, use, target, binder);
    if (ruling !== "elsewhere") return ruling;
  }
  // What a call returns is mostly data. A component, which is rendered by being passed on, is named with a capital.
  const isPassedOn =
    (use.role === "reference" || use.role === "import") && /^(?:\p{Lu}.*\p{Ll}|default$)/u.test(entity.name);
  if ((runsIt || isPassedOn) && wraps(value, target, binder)) return "wrapper";
  const mayBeOverridden =
    receiver && entity.name === target.name && entity.confinedTo !== "file" && mayReach(use, target);
  return when(mayBeOverridden && mayDispatch(receiver, value, target, binder), "dispatch");
}

function weigh(value: Value, use: BoundUse, target: Entity, binder: Binder): Ruling {
  switch (value.is) {
    case "declared":
      return weighDeclared(value, use, target, binder);
    case "unknown": {
      const mayConstruct = target.kind === "constructor" && value.name !== target.name && use.role === "call";
      const owner = mayConstruct && binder.hierarchy.ownerOf(target);
      if (owner && !takesArguments(target, use)) return "elsewhere";
      return weighUnknown(value, use, owner || target, binder);
    }
    case "external":
      return when(
        value.name === target.name && mayReach(use, target) && mayImplement(value, target, binder),
        "dispatch",
      );
    case "module": {
      if (use.role !== "call" && use.role !== "extend") return "elsewhere";
      const values = binder.moduleAsValue(value, use.file);
      return combined(
        values.map((each) => (each.is === "declared" ? weighDeclared(each, use, target, binder) : "elsewhere")),
      );
    }
    default:
      return "elsewhere";
  }
}

/** `x = None` in the other branch of an import is no second meaning of `x`. */
function isPlaceholder(value: Value, binder: Binder): boolean {
  return value.is === "declared" && isVariable(value.entity) && binder.held(value.entity).length === 0;
}

/** A foreign function interface binds by name, out of our sight. */
function acrossLanguages(use: BoundUse, target: Entity): Ruling {
  const isUnbound = use.values.every((value) => value.is === "unknown" || (value.is === "external" && !value.standard));
  const isExposed = isCallable(target) && !target.confinedTo && (isTopLevel(target) || holderOf(target));
  return when(isUnbound && isExposed && use.name === target.name && isDistinctive(use.name), "other language");
}

export function rulingOn(use: BoundUse, target: Entity, binder: Binder): Ruling {
  const [own, theirs] = [use.file.language, target.file.language];
  if (own.family !== theirs.family) return acrossLanguages(use, target);
  const meant = use.values.length > 1 ? use.values.filter((value) => !isPlaceholder(value, binder)) : [];
  const ruling = combined((meant.length > 0 ? meant : use.values).map((value) => weigh(value, use, target, binder)));
  if (ruling === "sure") return use.doubt ?? ruling;
  if (ruling !== "elsewhere") return ruling;
  const isNamed = use.name === target.name || (target.kind === "constructor" && use.name === holderOf(target)?.name);
  if (!isNamed) return ruling;
  // Each side of a conflict may mean something else by the name.
  if (use.file.unparsed === MERGE_CONFLICT) return "conflict";
  // A language cannot be relied on to find what another of its family declares.
  const isBlind = own !== theirs && !own.understands?.includes(theirs.name);
  return when(isBlind && !use.values.every(isDeclared), "name");
}
