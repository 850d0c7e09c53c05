// What Python and JavaScript have in common: objects gain members at run time, and modules are objects.
import type { Binder } from "../../binding/binder.ts";
import { byInheritance, byShape } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isTopLevel, isVariable, keyOf, qualifiedName } from "../../binding/entity.ts";
import type { Dispatch, Members } from "../../binding/language.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { external, isDeclared, ofUnknownReceiver, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { escaped, isCapitalised } from "./words.ts";

/** A search that would parse more files than this is given up, and what it was for stays unknown. */
const MOST_SEARCHED_FILES = 60;

/** Whether a plain function, or its module, is handed around as a value, so that any object may come to have it. */
export function escapes(target: Entity, binder: Binder): boolean {
  const { project, hierarchy } = binder;
  const { path, language } = target.file;
  const isPassed = (files: SourceFile[], name: string, isIt: (value: Value) => boolean) =>
    files.some((file) =>
      file.occurrences(name).some((use) => use.role === "reference" && binder.bindUse(use, file).some(isIt)),
    );
  return project.once(`escapes ${keyOf(target)}`, () => {
    const isTarget = (value: Value) => value.is === "declared" && hierarchy.isSame(value.entity, target);
    if (isPassed(project.codeWith(target.name, language.family), target.name, isTarget)) return true;
    const module = /([^/.]+)(?:\/(?:index|__init__))?\.[^/]+$/.exec(path)?.[1] ?? "";
    // As a value, its name comes after `(`, `,`, `=` or the like, and before no dot.
    const asValue = new RegExp(
      String.raw`^(?!\s*(?:import|from|#|//))[^\n]*(?:[(\[{,=:]|return)\s*(?:\w+\.)*${escaped(module)}\s*(?:[,;)\]}]|$)`,
      "m",
    );
    const files = project.codeWith(module, language.family, asValue);
    return (
      files.length > MOST_SEARCHED_FILES ||
      isPassed(files, module, (value) => value.is === "module" && value.id === path)
    );
  });
}

/** The project's own objects that subclasses keep in a field, where its class has only a list or a string. */
function heldInSubclasses(field: Entity, binder: Binder): Value[] {
  const { project, hierarchy } = binder;
  const owner = hierarchy.ownerOf(field);
  if (owner?.kind !== "class") return [];
  return project.once(`held below ${keyOf(field)}`, () => {
    const [byField, byClass] = [project.candidates(field.name).length, hierarchy.breadthOf(owner)];
    if (Math.min(byField, byClass) > MOST_SEARCHED_FILES) return UNKNOWN_VALUE;
    const isInSubclass = (other: Entity) => hierarchy.descendsFrom(hierarchy.ownerOf(other) ?? other, owner);
    const namesakes =
      byField <= MOST_SEARCHED_FILES
        ? project
            .codeWith(field.name, field.file.language.family)
            .flatMap((file) => file.entitiesNamed(field.name).filter(isInSubclass))
        : hierarchy.family(owner).flatMap(({ file, members }) => file.named(members ?? -1, field.name));
    return namesakes.filter(isVariable).flatMap((other) => binder.held(other).filter(({ is }) => is === "instance"));
  });
}

/** A `.d.ts` or `.pyi` file declares what the file beside it defines. */
export function isStubOf(a: Entity, b: Entity): boolean {
  const isStub = ({ file }: Entity) => /\.(?:d\.[cm]?ts|pyi)$/.test(file.path);
  const baseOf = ({ file }: Entity) => file.path.replace(/(?:\.d)?\.\w+$/, "");
  return isStub(a) !== isStub(b) && baseOf(a) === baseOf(b) && qualifiedName(a) === qualifiedName(b);
}

interface Library {
  /** The methods of the built-in types. */
  builtinMethods: ReadonlySet<string>;
  /** What an awaited value holds, if it is one of the library's promises. */
  inner(whole: Value): Value[] | undefined;
}

export function dynamicMembers({ builtinMethods, inner }: Library) {
  return {
    of(receiver, name, space) {
      if (receiver.is === "unknown") return receiver.because === "undeclared" ? [ofUnknownReceiver(name)] : undefined;
      // What a dependency exports may be a proxy for one of the project's objects, as Flask's `current_app` is.
      const mayBeProxy =
        receiver.is === "external" && receiver.form === "name" && !receiver.standard && space !== "type";
      return mayBeProxy && !isCapitalised(receiver.name) ? [ofUnknownReceiver(name)] : undefined;
    },

    // Awaiting what is no promise gives the thing itself.
    partOf(whole, part, { hierarchy }) {
      if (part !== "inner") return undefined;
      if (whole.is === "instance")
        return hierarchy.member(whole, "then", "call", false).some(isDeclared) ? UNKNOWN_VALUE : [whole];
      return (
        inner(whole) ?? (whole.is === "external" && whole.form === "instance" && whole.standard ? [whole] : undefined)
      );
    },

    alsoHeld: (field, held, binder) =>
      held.every(({ is }) => is === "external") ? heldInSubclasses(field, binder) : [],

    prefer(found, _, isThroughType) {
      const preferred = found.filter(({ entity }) => !!entity.static === isThroughType);
      return preferred.length > 0 ? preferred : found;
    },

    fromUnseenBase: (name) => external("name", name, false),

    // Unless an external base explains it, the member may have been put there by any code.
    mayHaveMore: ({ type, super: isSuper }, _, { hierarchy }) =>
      !isSuper && (type.kind === "type parameter" || !hierarchy.ancestors(type).some(({ is }) => is === "external")),

    mayBeAttached(target, { role }, binder) {
      if (escapes(target, binder)) return "receiver";
      if (!isTopLevel(target)) return "elsewhere";
      const isMethodName = builtinMethods.has(target.name) || binder.project.definitions(target.name).some(holderOf);
      return isMethodName || role !== "call" ? "unlikely" : "receiver";
    },
  } satisfies Members;
}

export const dynamicDispatch = {
  mayRun(receiver, found, target, binder) {
    if (!binder.hierarchy.ownerOf(target)) return !found;
    return (
      (receiver.type.kind !== "class" && byShape(receiver, found, target, binder)) ||
      byInheritance(receiver, found, target, binder)
    );
  },
  seesAllValues: () => true,
  mayHoldNamesake: (target, binder) => holderOf(target) !== undefined || escapes(target, binder),
} satisfies Dispatch;
