// Python: how its names are looked up, and what is known of its built-ins.
import type { Binder } from "../../binding/binder.ts";
import { byExternalBase } from "../../binding/dispatch.ts";
import type { Entity } from "../../binding/entity.ts";
import type { Construction, Language, ScopeSearch } from "../../binding/language.ts";
import { isKnown } from "../../binding/scopes.ts";
import { builtin, external, instanceOf, isDeclared, notDeclared, type Value } from "../../binding/values.ts";
import { dynamicDispatch, dynamicMembers } from "../shared/dynamic.ts";
import { escaped, isCapitalised, wordSet } from "../shared/words.ts";
import { wrapperTypes } from "../shared/wrappers.ts";
import { misfit } from "./arguments.ts";
import { pythonModules } from "./modules.ts";
import { pythonTesting } from "./testing.ts";

const BUILTINS = wordSet(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
  compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
  print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
  BaseException Exception KeyboardInterrupt NotImplemented StopIteration SystemExit`);
const STRING_METHODS = wordSet(`capitalize casefold center decode encode expandtabs format join ljust lower lstrip
  removeprefix removesuffix replace rjust rstrip strip title translate upper zfill`);
const RETURNS = new Map(
  Object.entries({
    str: "str repr chr format dumps abspath dirname basename",
    int: "int len",
    bytes: "bytes bytearray",
    list: "list sorted",
    set: "set frozenset",
    "tuple[]": "tuple",
    dict: "dict defaultdict vars",
    deque: "deque",
    TextIO: "open",
    Pattern: "compile",
    Match: "match search fullmatch",
    Logger: "getLogger",
  }).flatMap(([type, names]) => names.split(" ").map((name) => [name, type] as const)),
);
/** Classes whose instances take on any members, or those of another object. */
const PROXIES = /Proxy|Lazy|Mock|Namespace|Local|TypeVar|NewType/;

/** Any class that has the methods fulfils one of these. */
const PROTOCOLS = /^(?:object|Supports\w+|\w*IO|\w*Mapping|\w*Sequence|Itera\w+|\w*ContextManager)$/;

const { instanceOfExternal, inner } = wrapperTypes(wordSet("Awaitable Future"));
const members = dynamicMembers({
  inner,
  builtinMethods: wordSet(`${[...STRING_METHODS].join(" ")} add append clear close copy count discard endswith extend
    find flush get group index insert items keys match open pop read remove reverse search setdefault sort split
    splitlines startswith sub update values write`),
});

const externalResult: Construction["externalResult"] = ({ name, receiver, standard }) => {
  if (!receiver) {
    const type = standard ? RETURNS.get(name) : undefined;
    if (type) return [builtin(type)];
    return isCapitalised(name) && !PROXIES.test(name) ? [{ ...builtin(name), standard }] : undefined;
  }
  if (!standard) return undefined;
  const [first, second] = receiver.args ?? [];
  if (receiver.name === "contextmanager") return first;
  if (name === "__enter__" && /IO$/.test(receiver.name)) return [receiver];
  if (receiver.name === "str" || receiver.name === "bytes") {
    if (STRING_METHODS.has(name)) return [builtin("str")];
    return /split/.test(name) ? [builtin("list", [builtin("str")])] : undefined;
  }
  if (name === "copy") return [receiver];
  if (!first || !second || !/dict|Mapping/i.test(receiver.name)) return name === "pop" && !second ? first : undefined;
  if (name === "values") return [builtin("list", second)];
  if (name === "items") return [builtin("list", [builtin("tuple", first, second)])];
  return name === "get" || name === "pop" || name === "setdefault" ? second : undefined;
};

/** What comes later in a module replaces what came before, unless it may not run. */
function latest({ entities, own, wildcards, through }: ScopeSearch): Value[] {
  const ownAt = entities.at(-1)?.at ?? -1;
  const found: Value[] = [];
  let unseen: Value[] = [];
  for (const wildcard of wildcards.toReversed()) {
    if (wildcard.at < ownAt && own.length > 0 && !entities.every(({ optional }) => optional)) break;
    const values = through(wildcard);
    if (!isKnown(values)) unseen = values.length > 0 ? values : unseen;
    else if (wildcard.optional || wildcard.at < ownAt) found.push(...values);
    else return [...found, ...values];
  }
  return found.length + own.length > 0 ? [...found, ...own] : unseen;
}

/** With several bases, `super()` goes on to whatever follows in the running object's class. */
function followsInSubclass(type: Entity, target: Entity, { hierarchy }: Binder): boolean {
  const owner = hierarchy.ownerOf(target);
  if (!owner || hierarchy.descendsFrom(owner, type)) return false;
  return hierarchy.commonHeirs(type, owner).some((heir) => {
    const order = hierarchy.ancestorTypes(heir);
    const next = order
      .slice(order.indexOf(type) + 1)
      .find(({ file, members }) => file.named(members ?? -1, target.name).length > 0);
    return heir !== type && next === owner;
  });
}

const makesUpMembers = (type: Entity, { hierarchy }: Binder) =>
  hierarchy.member(instanceOf(type), "__getattr__", "call", false).some(isDeclared);

export const python: Language = {
  name: "python",
  family: "python",

  lookup: {
    undeclared: (name) => [
      BUILTINS.has(name) || /(?:Error|Warning)$/.test(name) ? external("name", name, true) : notDeclared(name),
    ],
    choose: latest,
    mayReach: ({ receiver }, _, target) =>
      !!target.fixture || !(receiver && receiver[0] === "import" && receiver[1].includes(" ")),
    definitionPattern: (name) => new RegExp(String.raw`\b(?:def|class)[\s\\]+${escaped(name)}\b`),
  },

  modules: pythonModules,

  members: {
    ...members,
    mayHaveMore: (receiver, target, binder) =>
      members.mayHaveMore(receiver, target, binder) || makesUpMembers(receiver.type, binder),
    makesUpMembers,
  },

  construction: { constructorName: "__init__", space: "value", instanceOfExternal, externalResult, misfit },
  testing: pythonTesting,

  dispatch: {
    ...dynamicDispatch,
    mayRun: (receiver, found, target, binder) =>
      receiver.super
        ? followsInSubclass(receiver.type, target, binder)
        : dynamicDispatch.mayRun(receiver, found, target, binder),
    externalMayRun(member, target, binder) {
      const { receiver } = member;
      return (
        (receiver?.standard && !receiver.exact && PROTOCOLS.test(receiver.name)) ||
        byExternalBase(member, target, binder)
      );
    },
  },
};
