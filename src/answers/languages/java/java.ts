// Java: methods, fields and types have names of their own, and what is known of its library.

import { byExternalBase } from "../../binding/dispatch.ts";
import { isCallable, isType } from "../../binding/entity.ts";
import type { Construction, Dispatch, Language, ScopeSearch } from "../../binding/language.ts";
import { isKnown, ownThenFirst } from "../../binding/scopes.ts";
import { builtin, external, moduleValue, notImported, type Value } from "../../binding/values.ts";
import { implicitThis } from "../shared/classes.ts";
import { JVM } from "../shared/jvm-packages.ts";
import { CONSTRUCTOR, OPERATOR } from "../shared/static-types.ts";
import { wordSet, wordTable } from "../shared/words.ts";
import { asKotlinProperty, isPackageName, javaModules, kotlinMembers } from "./modules.ts";
import { choose, overrides, promoted } from "./overloads.ts";
import { javaTesting } from "./testing.ts";

const OBJECT_METHODS = wordSet("toString equals hashCode clone finalize");
const OF_EVERY_OBJECT = wordSet(`${[...OBJECT_METHODS].join(" ")} getClass notify notifyAll wait`);
const GIVE_ITEM = wordSet(
  "get getFirst getLast next orElse orElseThrow peek poll pop take getOrDefault computeIfAbsent getValue",
);
const KEEP_TYPE = wordSet(
  "append concat insert replace replaceAll substring toLowerCase toUpperCase trim strip iterator subList",
);
const RETURNS = wordTable({
  String: "toString getName getSimpleName getMessage",
  int: "size hashCode indexOf lastIndexOf compareTo ordinal intValue",
  boolean: "equals isEmpty contains containsKey startsWith endsWith hasNext",
  char: "charAt",
  Class: "getClass",
});

const KEEP_STREAM = wordSet("distinct dropWhile filter limit parallel peek sequential skip sorted takeWhile");
const FINAL = /^(?:String|StringBuilder|StringBuffer|Class|Integer|Long|Double|Boolean|Character)$/;

const construction: Construction = {
  constructorName: CONSTRUCTOR,

  externalResult({ name, standard, receiver, of }, args) {
    const type = name === OPERATOR ? promoted(args()) : RETURNS.get(name);
    if (type && (standard || OBJECT_METHODS.has(name))) return [builtin(type)];
    if (!standard) return undefined;
    if (name === "requireNonNull") return args()[0];
    if (!receiver) return of === "String" ? [builtin("String")] : undefined;
    const items = receiver.args?.at(-1);
    if (name === "length") return [builtin("int")];
    if (KEEP_TYPE.has(name) && !/Map$/.test(receiver.name))
      return [name === "iterator" ? { ...receiver, name: "Iterator" } : receiver];
    if (KEEP_STREAM.has(name) && /^(?:Stream|Optional)$/.test(receiver.name)) return [receiver];
    if (/^(?:stream|parallelStream)$/.test(name) && items) return [builtin("Stream", items)];
    if (/^find(?:First|Any)$/.test(name) && items) return [builtin("Optional", items)];
    if (name === "values" && items) return [{ ...builtin("Collection", items), exact: false }];
    return GIVE_ITEM.has(name) ? items : undefined;
  },

  resultOfMissing({ name = "", missingFrom }) {
    if (!missingFrom) return undefined;
    const type = name === "getClass" || OBJECT_METHODS.has(name) ? RETURNS.get(name) : undefined;
    return type ? [builtin(type)] : undefined;
  },
};

/** An external interface is implemented through other external types too, as `List` is by a subclass of `AbstractList`. */
const externalMayRun: Dispatch["externalMayRun"] = (member, target, binder) => {
  const { name, exact = false } = member.receiver ?? { name: "", exact: true };
  const owner = binder.hierarchy.ownerOf(target);
  if (exact || !owner || target.static || FINAL.test(name)) return false;
  if (byExternalBase(member, target, binder)) return true;
  if (OBJECT_METHODS.has(target.name)) return name === "Object";
  const isLike = (base: string) =>
    base.endsWith(name) ||
    (/^(?:Collection|Iterable)$/.test(name) && /(?:List|Set|Collection|Queue|Deque)$/.test(base));
  return binder.hierarchy.ancestors(owner).some((base) => base.is === "external" && isLike(base.name));
};

/** The file's own package, which is its first wildcard, hides the others. Those are equals, and overloads choose. */
function ownPackageThenAll(search: ScopeSearch): Value[] {
  const near = ownThenFirst({ ...search, wildcards: search.wildcards.slice(0, 1) });
  if (near.length > 0) return near;
  const imported = search.wildcards.slice(1).flatMap(search.through);
  return isKnown(imported) ? imported.filter(({ is }) => is !== "unknown") : imported;
}

export const java: Language = {
  name: "java",
  family: JVM,
  understands: ["kotlin"],

  lookup: {
    undeclared(name, space, _, { project }) {
      if (space === "call") return [{ ...external("name", name, false), isAssumed: true }];
      if (isPackageName(name, project)) return [moduleValue(`${name} `)];
      // A constant may be a member of a base that we cannot see.
      if (space !== "type" && !/\p{Ll}/u.test(name)) return [notImported(name)];
      return [{ ...external("name", name, true), isAssumed: true }];
    },
    fits: (entity, space) => (space === "type" ? isType(entity) : isCallable(entity) === (space === "call")),
    inClass: implicitThis(OF_EVERY_OBJECT),
    choose: ownPackageThenAll,
    otherNames: asKotlinProperty,
  },

  modules: javaModules,
  members: { of: kotlinMembers },
  testing: javaTesting,
  construction,
  dispatch: { externalMayRun, overloads: { choose, overrides, isOfEveryType: (name) => OF_EVERY_OBJECT.has(name) } },
};
