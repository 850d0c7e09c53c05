// Rust: traits, its three kinds of names, and what is known of the standard library.
import type { Binder } from "../../binding/binder.ts";
import { byExternalBase, byInheritance } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isCallable, isType } from "../../binding/entity.ts";
import type { Construction, Dispatch, Language, Members } from "../../binding/language.ts";
import { fitsArity } from "../../binding/ruling.ts";
import { builtin, external, isDeclared, notDeclared, type Value } from "../../binding/values.ts";
import type { Occurrence } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import { escaped, wordSet } from "../shared/words.ts";
import { wrapperTypes } from "../shared/wrappers.ts";
import { rustModules } from "./modules.ts";

const PRELUDE =
  wordSet(`AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut
  FnOnce From FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some
  String Sync ToOwned ToString TryFrom TryInto Unpin Vec drop bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32
  u64 u128 usize`);
/** These have the methods of what they point to. */
const POINTERS = wordSet(
  "Arc Box Cow LazyLock ManuallyDrop MutexGuard Pin Rc Ref RefMut RwLockReadGuard RwLockWriteGuard",
);
const UNWRAP = wordSet("expect unwrap unwrap_or unwrap_or_default unwrap_or_else");
const KEEP_TYPE =
  wordSet(`as_deref as_deref_mut as_mut as_ref as_slice clone cloned copied filter map_err ok ok_or ok_or_else
  or or_else peekable rev skip take to_owned to_vec trim`);
const ITERATE = wordSet("drain into_iter iter iter_mut");
const OPTIONAL_ITEM = wordSet("find first get get_mut last last_mut next peek pop pop_back pop_front");
const MAKE = wordSet("default from new with_capacity");

const { instanceOfExternal, inner } = wrapperTypes(wordSet("Future Option Result"), POINTERS);

const isModule = (value: Value) => value.is === "module" || (value.is === "declared" && value.entity.kind === "module");

function namesTrait([base]: Term[] = [], trait: string): boolean {
  const path = base && base[0] === "typed" ? base[1] : undefined;
  return !!path && (path[0] === "name" ? path[1] : path[2]) === trait;
}

/** The traits that the `impl` around a method implements. */
function traitsOf(method: Entity, binder: Binder): Value[] {
  const holder = holderOf(method);
  return holder?.kind === "extension" ? (holder.bases ?? []).flatMap((base) => binder.evaluate(base, holder.file)) : [];
}

/** `Pump::prime(&pump)` passes the receiver as an argument. */
function passedBesideSelf(target: Entity, count: number, { receiver }: Occurrence): number {
  const isAfterDot = receiver !== undefined && !(receiver && receiver[0] === "path");
  return target.kind === "method" && !target.static && !isAfterDot ? count - 1 : count;
}

const construction: Construction = {
  instanceOfExternal,
  mayTake: (target, count, use) => fitsArity(target, passedBesideSelf(target, count, use)),

  externalResult({ name, standard, receiver, of }, args) {
    if (!standard) return undefined;
    if (!receiver) {
      if (name === "Some" || name === "Ok") return [builtin(name === "Some" ? "Option" : "Result", ...args())];
      if (of && POINTERS.has(of)) return name === "new" || name === "pin" || name === "clone" ? args()[0] : undefined;
      if (of === "RefCell" || of === "Mutex" || of === "RwLock") return [builtin(of, ...args())];
      return of && /^\p{Lu}/u.test(of) && MAKE.has(name) && of !== "Default" && of !== "From"
        ? [builtin(of)]
        : undefined;
    }
    const [first] = receiver.args ?? [];
    const isWrapper = receiver.name === "Option" || receiver.name === "Result";
    const items = isWrapper ? first : receiver.args?.at(-1);
    if (name === "to_string" || name === "as_str") return [builtin("String")];
    if (KEEP_TYPE.has(name) && !/^(?:As|Cell|RefCell|NonNull)/.test(receiver.name)) return [receiver];
    if (!first || !items) return undefined;
    if (isWrapper && UNWRAP.has(name)) return first;
    if (receiver.name === "RefCell") return name.startsWith("borrow") ? first : undefined;
    if (receiver.name === "Mutex" || receiver.name === "RwLock")
      return /^(?:lock|read|write)$/.test(name) ? [builtin("Result", first)] : undefined;
    if (name === "values" || name === "values_mut" || (ITERATE.has(name) && items === first))
      return [builtin("Iterator", items)];
    if (name === "enumerate") return [builtin("Iterator", [builtin("tuple", [builtin("usize")], first)])];
    return OPTIONAL_ITEM.has(name) && !/Cell$/.test(receiver.name) ? [builtin("Option", items)] : undefined;
  },

  // What `#[derive]` writes.
  resultOfMissing: ({ name, missingFrom }) =>
    missingFrom && (name === "clone" || name === "default") && missingFrom.type.kind === "class"
      ? [missingFrom]
      : undefined,
};

const members: Members = {
  of(receiver, name) {
    const isTuple = receiver.is === "external" && receiver.name === "tuple" && /^\d/.test(name);
    return isTuple ? (receiver.args?.[Number(name)] ?? [{ is: "unknown" }]) : undefined;
  },

  partOf: (whole, part) => (part === "inner" ? inner(whole) : undefined),

  extensionsOf(type, { project, hierarchy }) {
    const implementing = new RegExp(String.raw`\bimpl\b[^{;]*?\b${escaped(type.name)}\b`);
    return hierarchy.extensionsIn(project.codeWith(type.name, "rust", implementing), type);
  },

  prefer(all, { trait, type }, isThroughType) {
    const ofTrait =
      trait && type.kind === "class" ? all.filter(({ entity }) => namesTrait(holderOf(entity)?.bases, trait)) : all;
    // A type's own method hides those of its traits, and a field may share a method's name.
    const inherent = ofTrait.filter(
      ({ entity }) => !(holderOf(entity)?.kind === "extension" && holderOf(entity)?.bases),
    );
    const found = inherent.length > 0 ? inherent : ofTrait;
    const preferred = found.filter(({ entity }) => (entity.kind === "field") !== isThroughType);
    return preferred.length > 0 ? preferred : found;
  },

  mayHaveMore({ type }, target, { hierarchy }) {
    const holder = holderOf(target);
    if (holder?.kind === "interface" || holder?.name === "") return true;
    if (type.kind === "type parameter" || type.kind === "interface") return !!holder?.bases;
    return hierarchy.ancestors(type).some((base) => base.is === "external" && base.name === "Deref");
  },
};

const dispatch: Dispatch = {
  // Only a method that implements a trait is ever called through one, whatever type its `impl` is for.
  mayRun(receiver, found, target, binder) {
    const { hierarchy } = binder;
    const [holder, owner] = [holderOf(target), hierarchy.ownerOf(target)];
    if (found && !holder?.bases) return false;
    if (holder?.kind === "extension" && holder.bases) {
      const trait = found && hierarchy.ownerOf(found.entity);
      const isOpen = receiver.type.kind === "interface" || receiver.type.kind === "type parameter";
      if (isOpen && trait)
        return traitsOf(target, binder).some((base) => base.is === "instance" && base.type === trait);
      if (!found && (!owner || owner.kind === "type parameter")) return true;
    }
    return byInheritance(receiver, found, target, binder);
  },

  // A trait of the project's may be implemented for any type.
  externalMayRun(member, target, binder) {
    if (!member.receiver)
      return traitsOf(target, binder).some((base) => base.is === "external" && base.name === member.of);
    const owner = binder.hierarchy.ownerOf(target);
    return (
      !owner || owner.kind === "interface" || owner.kind === "type parameter" || byExternalBase(member, target, binder)
    );
  },
};

export const rust: Language = {
  name: "rust",
  family: "rust",

  lookup: {
    undeclared: (name) => [PRELUDE.has(name) || name.endsWith("!") ? external("name", name, true) : notDeclared(name)],
    fits(entity, space) {
      if (entity.kind === "module") return space === "type";
      if (space === "type") return isType(entity) || (entity.kind === "function" && !!entity.static);
      return space === "value" || entity.kind !== "field";
    },
    // A name is imported in whichever spaces have it, and a module is in that of types.
    hidesImport: (found, space, asType) => space !== "type" && !found.some(isDeclared) && asType().some(isModule),
    // After a dot stands a field, or a method that is called and takes `self`.
    mayReach({ receiver, role }, _, target) {
      const isAfterDot = receiver !== undefined && !(receiver && receiver[0] === "path");
      if (!isAfterDot) return target.kind !== "field" || !!target.static;
      return !target.static && holderOf(target) !== undefined && isCallable(target) === (role === "call");
    },
    definitionPattern: (name) =>
      new RegExp(String.raw`\b(?:fn|struct|enum|trait|union|macro_rules!)\s+${escaped(name.replace("!", ""))}\b`),
  },

  modules: rustModules,
  members,
  construction,
  dispatch,
  testing: {
    isTestFile: ({ entities }) =>
      entities.some(({ test, kind, registered }) => test && registered && kind === "function"),
    makesByType: true,
    marksOverrides: true,
  },
};
