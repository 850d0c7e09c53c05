// PHP: methods and properties have names of their own, traits lend their members, and a class may answer to any name.
import type { Binder } from "../../binding/binder.ts";
import { byInheritance } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isCallable, isType } from "../../binding/entity.ts";
import { specialise } from "../../binding/generics.ts";
import { isSameType } from "../../binding/hierarchy.ts";
import type { Dispatch, Language, Lookup, Members } from "../../binding/language.ts";
import { builtin, instanceOf, isDeclared, spaceOf, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { escaped } from "../shared/words.ts";
import { misfit } from "./arguments.ts";
import { PHP, phpModules, sortOf } from "./modules.ts";
import { inNamespace } from "./names.ts";
import { phpTesting } from "./testing.ts";
import { CONSTRUCTOR } from "./walk.ts";

const MAGIC = ["__call", "__callStatic", "__get", "__set"];
/** Outside bases that have members of their own, and hand no call on to another object. */
const PLAIN_BASE = /^(?:TestCase|UnitEnum|DateTime\w*|Array(?:Object|Iterator)|Spl\w+|PDO\w*)$|(?:Exception|Error)$/;
/** Interfaces of the language that extend no other, so that only a receiver of the same name can be one of them. */
const PLAIN_INTERFACE = /^(?:Countable|Stringable|JsonSerializable|Serializable|ArrayAccess|UnitEnum)$/;

const isTrait = (type: Entity | undefined) => type?.finerKind === "trait";
const isInterface = (value: Value) => value.is === "instance" && value.type.kind === "interface";

/** The index of words knows case, so a name of several words is searched for as people commonly miswrite it. */
function miswritten({ name, kind }: Entity): string[] {
  const words = kind === "method" || kind === "function" ? name.split(/(?<=[a-z\d])(?=[A-Z])/) : [];
  if (words.length < 2) return [];
  const spellings = words.flatMap((word, at) => {
    const lower = word.toLowerCase();
    const forms = [lower, lower.replace(/^./, (first) => first.toUpperCase()), ...(at > 0 ? [word.toUpperCase()] : [])];
    return forms.map((form) => words.with(at, form).join(""));
  });
  return [...new Set([...spellings, name.toLowerCase()])].filter((spelling) => spelling !== name);
}

const lookup: Lookup = {
  undeclared(name, space, from, binder) {
    const namespace = from.outline.package?.replaceAll(".", "\\");
    const receiver = inNamespace(space === "type" ? "nearby" : "function or global", namespace);
    return binder.bind(["member", receiver, name], from, space);
  },
  ignoresCase: ({ role, space }) => role === "call" && space !== "type",
  spellings: miswritten,

  // No member is a type, so that space is free for the methods that `use Timer { start as begin; }` names.
  fits: (entity, space) =>
    space === "type" ? isType(entity) || entity.kind === "method" : isCallable(entity) === (space === "call"),

  mayReach(use, _, target) {
    const { receiver } = use;
    const place = receiver && receiver[0] === "import" ? receiver[1] : "";
    if (receiver !== undefined && !place) return holderOf(target) !== undefined;
    const sort = sortOf(target);
    if (place.includes("variable:")) return sort === "variable";
    if (use.role === "import") return sort !== undefined && sort !== "variable";
    return sort === { type: "class", call: "function", value: "const" }[spaceOf(use)];
  },

  definitionPattern: (name) =>
    new RegExp(String.raw`\b(?:function|class|interface|trait|enum)[\s&]+${escaped(name)}(?!\w)`, "i"),
};

function resultOfMethod(receiver: Value, name: string, binder: Binder): Value[] {
  const found = receiver.is === "instance" ? binder.hierarchy.member(receiver, name, "call", false) : [];
  return found.filter(isDeclared).flatMap((method) => specialise(binder.held(method.entity), method, binder.hierarchy));
}

/** A trait has the members of whatever uses it. */
const makesUpMembers = (type: Entity, { hierarchy }: Binder) =>
  isTrait(type) || MAGIC.some((name) => hierarchy.member(instanceOf(type), name, "call", false).some(isDeclared));

const members: Members = {
  // A call on a string or an array fails, so it is no alternative to a call on an object.
  of: (receiver) => (receiver.is === "external" && /^(?:scalar|array)$/.test(receiver.name) ? [] : undefined),

  partOf(whole, part, binder) {
    if (whole.is === "external") {
      if (whole.name === "scalar") return [whole];
      // The library's containers have the type of their values second, or by itself.
      return whole.standard ? (whole.args?.[1] ?? whole.args?.[0] ?? UNKNOWN_VALUE) : UNKNOWN_VALUE;
    }
    if (whole.is !== "instance") return UNKNOWN_VALUE;
    const items =
      part === "index"
        ? resultOfMethod(whole, "offsetGet", binder)
        : resultOfMethod(whole, "getIterator", binder).flatMap((iterator) =>
            iterator.is === "external" ? binder.part(iterator, part, whole.type.file) : UNKNOWN_VALUE,
          );
    return items.length > 0 ? items : UNKNOWN_VALUE;
  },

  // A trait counts where it is first used. A method with a body comes before an interface's.
  linearise(bases, ancestorsOf) {
    const all = bases.flatMap((base) => [base, ...ancestorsOf(base)]);
    const isFirst = (value: Value, at: number) => all.findIndex((other) => isSameType(other, value)) === at;
    const isLast = (value: Value, at: number) => all.findLastIndex((other) => isSameType(other, value)) === at;
    return [
      ...all.filter((value, at) => !isInterface(value) && isFirst(value, at)),
      ...all.filter((value, at) => isInterface(value) && isLast(value, at)),
    ];
  },

  makesUpMembers,

  // A missing member would be an error. So `__call` hands it on, a closure was bound anew, or a doc comment is wrong.
  mayHaveMore({ type }, target, binder) {
    if (target.kind === "constructor") return false;
    const isPlain = binder.hierarchy
      .ancestors(type)
      .some((base) => base.is === "external" && PLAIN_BASE.test(base.name));
    return !isPlain || makesUpMembers(type, binder);
  },
};

const hasBody = ({ range, header }: Entity) => range?.[1] !== header?.[1];

const dispatch: Dispatch = {
  constructsLate: true,

  mayRun(receiver, found, target, binder) {
    const { hierarchy } = binder;
    const [owner, foundIn] = [hierarchy.ownerOf(target), found && hierarchy.ownerOf(found.entity)];
    if (!owner || (found && isCallable(found.entity) !== isCallable(target))) return false;
    // What is private overrides nothing and is not overridden, except between a trait and the class that uses it.
    const isPrivate = target.visibility === "private" || found?.entity.visibility === "private";
    if (isPrivate && ![owner, foundIn, receiver.type].some(isTrait)) return false;
    // A trait's abstract method leaves in place the one that the class inherits.
    const isDemand = found && isTrait(foundIn) && isCallable(target) && !hasBody(found.entity);
    return (isDemand && hierarchy.descendsFrom(receiver.type, owner)) || byInheritance(receiver, found, target, binder);
  },

  // We cannot see what an outside type extends, so any class with an outside base may be of the receiver's type.
  externalMayRun({ receiver }, target, { hierarchy }) {
    const owner = hierarchy.ownerOf(target);
    if (!receiver || receiver.exact || !owner || target.kind === "constructor") return false;
    const mayBeIt = (base: Value) =>
      base.is === "unknown" ||
      (base.is === "external" &&
        (base.name === receiver.name || !base.standard || (receiver.standard && !PLAIN_INTERFACE.test(base.name))));
    const isOne = (type: Entity) => hierarchy.ancestors(type).some(mayBeIt);
    return target.name === "__toString" || isOne(owner) || hierarchy.family(owner).some(isOne);
  },
};

export const php: Language = {
  name: "php",
  family: PHP,
  lookup,
  modules: phpModules,
  members,
  dispatch,
  testing: phpTesting,

  construction: {
    constructorName: CONSTRUCTOR,
    // Arguments beyond the last parameter are ignored.
    mayTake: ({ arity }, count) => !arity || count >= arity[0],
    misfit,
    resultOfMissing({ name, missingFrom }) {
      if (missingFrom?.type.finerKind !== "enum") return undefined;
      return name === "cases"
        ? [builtin("array", [missingFrom])]
        : /^(?:try)?from$/i.test(name ?? "")
          ? [missingFrom]
          : undefined;
    },
  },
};
