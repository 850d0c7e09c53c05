// Whether one use is a use of one definition: surely, possibly, or provably not.
import { type Occurrence, SYNTAX_ERROR } from "../facts/facts.ts";
import type { Binder } from "./binder.ts";
import { implementsTrait, mayDispatch, mayImplement } from "./dispatch.ts";
import { type Entity, holderOf, isCallable, isType, isVariable, keyOf, type SourceFile } from "./project.ts";
import { type Declared, spaceOf, type Unknown, type Value } from "./values.ts";

export const SURE = "sure";
/** A method of an unknown receiver that is named like a plain function which is never passed around. */
export const UNLIKELY = "unlikely";

const BECAUSE = {
  receiver: "unknown receiver",
  import: "import not resolved",
  undeclared: "no import",
  dispatch: "through an interface or base class",
  several: "one of several",
  stored: "through a variable",
  name: "by name",
} as const;

/** `SURE`, `UNLIKELY`, or why it is only possible. Undefined if it goes elsewhere. */
export type Verdict = string | undefined;

export interface BoundUse extends Occurrence {
  file: SourceFile;
  values: Value[];
  /** Uses that have the same get the same verdicts. */
  likeness?: string;
}

function combined(verdicts: Verdict[]): Verdict {
  if (verdicts.length > 0 && verdicts.every((verdict) => verdict === SURE)) return SURE;
  if (verdicts.includes(SURE)) return BECAUSE.several;
  return verdicts.find((verdict) => verdict && verdict !== UNLIKELY) ?? verdicts.find(Boolean);
}

/** Whether a plain function, or its module, is handed around as a value, so that any object may come to have it. */
function escapes(target: Entity, binder: Binder): boolean {
  const { project, hierarchy } = binder;
  const isPassed = (name: string, isIt: (value: Value) => boolean) =>
    project
      .filesWith(name, "uses")
      .some((file) =>
        file.occurrences(name).some((use) => use.role === "reference" && binder.bindUse(use, file).some(isIt)),
      );
  return project.once(`escapes ${keyOf(target)}`, () => {
    const module = /([^/.]+)(?:\/(?:index|__init__))?\.[^/]+$/.exec(target.file.path)?.[1] ?? "";
    return (
      isPassed(target.name, (value) => value.is === "declared" && hierarchy.isSame(value.entity, target)) ||
      isPassed(module, (value) => value.is === "module" && value.id === target.file.path)
    );
  });
}

const isTopLevel = ({ file, scope }: Entity) =>
  scope === 0 || scope === file.outline.exports || file.ownerOf(scope)?.kind === "module";

/** Also by `window.f = f`, or by `window.f = function () {}`. */
function mayBeGlobal(target: Entity, binder: Binder): boolean {
  const holder = holderOf(target);
  if (holder) return holder.kind === "extension" && /^(?:window|globalThis|global|self)$/.test(holder.name);
  return isTopLevel(target) || (target.file.language.name === "typescript" && escapes(target, binder));
}

function takesArguments({ arity }: Entity, { args }: Occurrence): boolean {
  const count = Array.isArray(args) ? args.length : args;
  return !arity || count === undefined || (count >= arity[0] && (arity[1] < 0 || count <= arity[1]));
}

/** Whether a use that is not bound to the target has the form, and the access, to be one of it. */
function mayReach(use: BoundUse, target: Entity): boolean {
  const { language } = use.file;
  if (target.private && use.file !== target.file) return false;
  if (use.role === "call" ? !takesArguments(target, use) : language.fits?.(target, spaceOf(use.role)) === false)
    return false;
  // In `a.b.c`, `b` is hardly a method.
  if (use.role === "qualifier" && isCallable(target) && target.kind !== "property" && use.receiver !== undefined)
    return false;
  return language.mayReach?.(use, use.file, target) ?? true;
}

function weighUnknown(value: Unknown, use: BoundUse, target: Entity, binder: Binder): Verdict {
  const { hierarchy, project } = binder;
  const { language } = target.file;
  if (value.name !== target.name || !mayReach(use, target)) return undefined;
  // The error may have hidden the class around it, or its export.
  if (target.file.unparsed === SYNTAX_ERROR && !value.missingFrom) return BECAUSE[value.because ?? "receiver"];
  const isMember = holderOf(target) !== undefined;
  if (value.because === "undeclared") return mayBeGlobal(target, binder) ? BECAUSE.undeclared : undefined;
  if (value.because === "import") {
    const isImportable = isMember ? use.receiver !== undefined || target.static : isTopLevel(target);
    return isImportable ? BECAUSE.import : undefined;
  }

  const { missingFrom } = value;
  if (missingFrom) {
    if (mayDispatch(missingFrom, undefined, target, binder)) return BECAUSE.dispatch;
    const { type } = missingFrom;
    const inheritsIt = hierarchy.ancestors(type).some(({ is }) => is === "external") && type.kind !== "type parameter";
    const isOpen =
      !isType(type) ||
      hierarchy.hasUnknownBase(type) ||
      (language.dynamic && !inheritsIt && !missingFrom.super) ||
      language.mayHaveMore?.(type, target, binder);
    if (!isOpen) return undefined;
  }
  if (isMember) return BECAUSE.receiver;
  if (!language.dynamic) return undefined;
  if (escapes(target, binder)) return BECAUSE.receiver;
  if (!isTopLevel(target)) return undefined;
  const isMethodName = language.builtinMethods?.has(target.name) || project.declared(target.name).some(holderOf);
  return isMethodName || use.role !== "call" ? UNLIKELY : BECAUSE.receiver;
}

function weighDeclared(value: Declared, use: BoundUse, target: Entity, binder: Binder): Verdict {
  const { hierarchy } = binder;
  const { entity, receiver } = value;
  if (hierarchy.isSame(entity, target)) return SURE;

  const runsIt = use.role === "call" || use.role === "extend";
  if (target.kind === "constructor" && use.role === "call" && isType(entity) && entity.kind !== "alias") {
    const constructors = hierarchy.member(
      { is: "instance", type: hierarchy.canonical(entity), args: [], exact: true },
      target.name,
      "call",
      false,
    );
    const chosen = binder.chosen(constructors, use.args, use.file);
    return combined(
      chosen.map((each) => (each.is === "declared" && hierarchy.isSame(each.entity, target) ? SURE : undefined)),
    );
  }
  if (runsIt && (isVariable(entity) || entity.kind === "alias")) {
    const held = binder.callable(value, use.file);
    const verdict = combined(
      held.map((each) =>
        each.is === "declared" && each.entity === entity ? undefined : weigh(each, use, target, binder),
      ),
    );
    // Later assignments are followed only in the dynamic languages, and there only for what is no field.
    const mayChange = value.virtual || (isVariable(entity) && !use.file.language.dynamic);
    if (verdict) return verdict === SURE && mayChange ? BECAUSE.stored : verdict;
    // A field that is filled out of sight most likely holds the function that it is named after.
    const isFilledElsewhere = entity.kind === "field" && held.every(({ is }) => is === "unknown");
    if (
      isFilledElsewhere &&
      use.file.language.dynamic &&
      entity.name === target.name &&
      (holderOf(target) || escapes(target, binder)) &&
      mayReach(use, target)
    )
      return BECAUSE.stored;
  }
  const mayBeOverridden = receiver && entity.name === target.name && !entity.private && mayReach(use, target);
  return mayBeOverridden && mayDispatch(receiver, value, target, binder) ? BECAUSE.dispatch : undefined;
}

function weigh(value: Value, use: BoundUse, target: Entity, binder: Binder): Verdict {
  switch (value.is) {
    case "declared":
      return weighDeclared(value, use, target, binder);
    case "unknown": {
      const owner =
        target.kind === "constructor" &&
        value.name !== target.name &&
        use.role === "call" &&
        binder.hierarchy.ownerOf(target);
      if (owner && !takesArguments(target, use)) return undefined;
      return weighUnknown(value, use, owner || target, binder);
    }
    case "external": {
      if (value.name !== target.name || !mayReach(use, target)) return undefined;
      const { receiver, of } = value;
      const mayBeIt = receiver ? mayImplement(receiver, target, binder) : implementsTrait(target, of, binder);
      return mayBeIt ? BECAUSE.dispatch : undefined;
    }
    case "module":
      if (use.role !== "call" && use.role !== "extend") return undefined;
      return combined(
        binder
          .callable(value, use.file)
          .map((each) => (each.is === "declared" ? weighDeclared(each, use, target, binder) : undefined)),
      );
    default:
      return undefined;
  }
}

/** `x = None` in the other branch of an import is no second meaning of `x`. */
function isPlaceholder(value: Value, binder: Binder): boolean {
  return value.is === "declared" && isVariable(value.entity) && binder.held(value.entity).length === 0;
}

export function verdictOn(use: BoundUse, target: Entity, binder: Binder): Verdict {
  const { language, unparsed } = use.file;
  const theirs = target.file.language;
  const owner = target.kind === "constructor" ? holderOf(target) : undefined;
  const isNamed = use.name === target.name || use.name === owner?.name;
  if (language.family !== theirs.family && language.family !== "any") return undefined;
  if (use.role === "mention") return `not parsed: ${unparsed}`;
  if (language.byName) return isNamed ? BECAUSE.name : undefined;
  if (language !== theirs)
    return isNamed && !use.values.every(({ is }) => is === "declared") ? BECAUSE.name : undefined;

  const meant = use.values.length > 1 ? use.values.filter((value) => !isPlaceholder(value, binder)) : use.values;
  return combined((meant.length > 0 ? meant : use.values).map((value) => weigh(value, use, target, binder)));
}
