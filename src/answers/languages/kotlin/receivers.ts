// The receivers that a bare name in Kotlin may be a member of, and the members that each receiver has.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, isType, keyOf, mayAccess } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { type Declared, instanceOf, isDeclared, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { accessorOf, instancesOf, isKotlin } from "../shared/jvm-packages.ts";
import type { Site } from "../shared/meanings.ts";
import { FOREIGN, only } from "../shared/static-types.ts";
import { isCapitalised } from "../shared/words.ts";
import { THIS } from "./walk.ts";

export interface Receiver {
  value: Value;
  /** The scope that gives it. */
  scope: number;
  /** It is a class around a nested one, so only its nested classes and enum entries can be named. */
  isStatic?: boolean;
  isCompanion?: boolean;
}

const isObject = (type: Entity, binder: Binder) =>
  instancesOf(type, binder).some((each) => each.is === "instance" && each.type === type);

/** A class sees its own companion, and those of its ancestors. */
function companionsOf(type: Entity, binder: Binder): Value[] {
  return binder.project.once(`companions ${keyOf(type)}`, () =>
    [type, ...binder.hierarchy.ancestorTypes(type)].flatMap((each) =>
      isObject(each, binder) ? [] : instancesOf(each, binder),
    ),
  );
}

/** Innermost first. `ofTypes` leaves out those of lambdas and extensions, through which no type is named. */
export function* receiversAround(file: SourceFile, from: number, binder: Binder, ofTypes = false): Iterable<Receiver> {
  let isNested = false;
  for (let scope = from; scope > 0; scope = file.parentOf(scope)) {
    const owner = file.ownerOf(scope);
    if (owner?.members === scope) {
      const value = { ...instanceOf(binder.hierarchy.canonical(owner)), self: true };
      yield { value, scope, isStatic: isNested && !isObject(owner, binder) };
      for (const each of companionsOf(owner, binder)) yield { value: each, scope, isCompanion: true };
      isNested ||= owner.static === true;
    }
    for (const variable of ofTypes ? [] : file.named(scope, THIS)) {
      const held = binder.held(variable).flatMap((each) => asValue(each, binder));
      if (held.length > 0) yield { value: only(held) ?? { is: "unknown" }, scope };
    }
  }
}

/** `this`, or `this@label`. */
export function thisOf({ name, file, scope: from }: Site, binder: Binder): Value[] {
  for (const { value, scope, isCompanion } of receiversAround(file, from, binder)) {
    const isLabelled =
      file.named(scope, name).length > 0 ||
      (file.ownerOf(scope)?.members === scope && name === `${THIS}@${file.ownerOf(scope)?.name}`);
    if (isCompanion || (name !== THIS && !isLabelled)) continue;
    // A library's function may as well give its lambda no receiver.
    return value.is === "external" && value.name === FOREIGN.name ? UNKNOWN_VALUE : [value];
  }
  return UNKNOWN_VALUE;
}

/** The name of an object stands for its instance, and that of a class for its companion. */
export function asValue(value: Value, binder: Binder): Value[] {
  if (value.is === "external" && value.name === "null") return [];
  const instances = value.is === "declared" ? instancesOf(value.entity, binder) : [];
  return instances.length > 0 ? instances : [value];
}

/** It is kept only for code that was compiled earlier. */
const isHidden = ({ file, range: [start] = [0, 0], header: [end] = [0, 0] }: Entity) =>
  end > start && file.text.slice(start, end).includes("DeprecationLevel.HIDDEN");

/** Whether this code can name it. Kotlin sees neither another script, nor the methods that Java knows a property by. */
export function isVisible({ entity }: Declared, { file }: Site): boolean {
  if (!mayAccess(file, entity)) return false;
  if (!isKotlin(entity.file)) return true;
  return (
    entity.standsFor === undefined && !isHidden(entity) && (entity.file === file || !entity.file.path.endsWith(".kts"))
  );
}

/** The names of the Java methods that a use of a property may run. */
export function accessorsFor({ name, role, args, space }: Site): string[] {
  if (args || space !== "value" || isCapitalised(name)) return [];
  const accessor = accessorOf(name, role === "write" ? "set" : "get");
  // `url` reads `getURL`.
  return [accessor, accessor.replace(/(?<=^.et)\p{Lu}\p{Ll}*/u, (word) => word.toUpperCase())];
}

/** The members of this name, and what stands for one that is not found. */
export function membersOf(receiver: Value, site: Site, binder: Binder): { found: Declared[]; missing: Value[] } {
  const { name, space, file } = site;
  const named = (each: string, wanted = space) => binder.member(receiver, each, wanted, file);
  const visible = (values: Value[]) => values.filter(isDeclared).filter((each) => isVisible(each, site));
  const all = named(name);
  let found = visible(all);
  if (found.length === 0 && space === "call" && isCapitalised(name)) found = visible(named(name, "type"));
  if (found.length === 0 && receiver.is === "instance") {
    const accessors = [...new Set(accessorsFor(site))].flatMap((each) => visible(named(each, "call")));
    const count = Number(site.role === "write");
    found = accessors.filter(({ entity }) => !isKotlin(entity.file) && entity.parameters?.length === count);
  }
  const missing = all.filter((each) => !isDeclared(each));
  return { found, missing };
}

export const isStaticMember = ({ entity }: Declared) => isType(entity) || entity.static === true;
