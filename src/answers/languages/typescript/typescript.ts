// TypeScript and JavaScript: exports, the two kinds of names, and what is known of the built-ins.
import { byExternalBase } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isTopLevel, isType } from "../../binding/entity.ts";
import type { Construction, Language, Modules } from "../../binding/language.ts";
import { argumentCount, fitsArity, wrongCount } from "../../binding/ruling.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import {
  builtin,
  entitiesIn,
  external,
  instanceOf,
  notDeclared,
  notImported,
  type Value,
} from "../../binding/values.ts";
import type { Space } from "../../facts/facts.ts";
import { dynamicDispatch, dynamicMembers, escapes, isStubOf } from "../shared/dynamic.ts";
import { escaped, isCapitalised, wordSet } from "../shared/words.ts";
import { wrapperTypes } from "../shared/wrappers.ts";
import { componentName, kebabCase } from "./components.ts";
import { FAMILY, mayLeadTo, resolveModule, specifiersIn } from "./modules.ts";
import { typescriptTesting } from "./testing.ts";

const GLOBALS = wordSet(`Array ArrayBuffer BigInt Boolean Buffer DataView Date Error Function Intl JSON Map Math Number
  Object Promise RangeError Reflect RegExp Set String Symbol TextDecoder TextEncoder TypeError URL URLSearchParams
  Uint8Array WeakMap WeakSet AbortController AbortSignal Blob FormData Headers ReadableStream Request Response
  clearInterval clearTimeout console decodeURIComponent document encodeURIComponent isFinite isNaN parseFloat parseInt
  process queueMicrotask require setImmediate setInterval setTimeout structuredClone
  ArrayLike AsyncIterable Iterable Iterator NonNullable Omit Partial Pick PromiseLike Readonly ReadonlyArray ReadonlyMap
  ReadonlySet Record Required`);
const KEEP_TYPE = wordSet(`concat filter reverse slice sort splice toReversed toSorted
  padEnd padStart repeat replace replaceAll substr substring toLowerCase toUpperCase trim trimEnd trimStart`);
const GIVE_ITEM = wordSet("at find findLast pop shift");
const GIVE_STRING = wordSet("String join stringify toString toFixed toISOString");
const GIVE_ARRAY = wordSet("flat flatMap from keys map split");

/** Any object that has the members is one of these. */
const SHAPES = /^(?:\w*Itera\w+|PromiseLike|Record|Object)$/;

const { instanceOfExternal, inner } = wrapperTypes(
  wordSet("Promise PromiseLike"),
  wordSet("NonNullable Omit Partial Pick Readonly Required"),
);
const members = dynamicMembers({
  inner,
  builtinMethods: wordSet(`${[...KEEP_TYPE, ...GIVE_ITEM, ...GIVE_STRING, ...GIVE_ARRAY].join(" ")} add apply bind call
    catch clear delete emit endsWith entries every exec finally findIndex forEach get has includes indexOf match next on
    once push reduce set some startsWith test then unshift values write`),
});

const externalResult: Construction["externalResult"] = ({ name, standard, receiver, of }) => {
  if (!standard) return undefined;
  const [first, second] = receiver?.args ?? [];
  if (receiver && KEEP_TYPE.has(name)) return [receiver];
  if (GIVE_STRING.has(name)) return [builtin("string")];
  if (GIVE_ARRAY.has(name) || (of === "Object" && (name === "values" || name === "entries"))) return [builtin("Array")];
  if (of === "Promise" || receiver?.name === "Promise") return [builtin("Promise")];
  if (name === "get") return second;
  if (name === "values" && first) return [builtin("Array", second ?? first)];
  return GIVE_ITEM.has(name) && !second ? first : undefined;
};

const isTyped = ({ path }: Pick<SourceFile, "path">) => /\.[cm]?tsx?$/.test(path);

const isOnlyEsModule = ({ text, path }: SourceFile) =>
  (/^export\b/m.test(text) || isTyped({ path })) &&
  !/\bexports\b/.test(text) &&
  !/\.(?:d\.[cm]?ts|vue|svelte)$/.test(path);

function fits(entity: Entity, space: Space): boolean {
  const namesakes = entity.file.named(entity.scope, entity.name);
  // A namespace that is merged with a class or function is found through that.
  if (entity.kind === "module")
    return !namesakes.some((other) => other.kind !== "module" && other.kind !== "variable" && fits(other, space));
  if (space === "type") return isType(entity) || !namesakes.some(isType);
  return entity.kind === "class" || !isType(entity);
}

const modules: Modules = {
  resolve: (specifier, from, { project }) => resolveModule(specifier, from, project),

  member(module, name, space, binder): Value[] {
    const file = binder.project.files.get(module.id);
    const scope = file?.outline.exports;
    if (!file || scope === undefined) return [notImported(name)];
    const whole = binder.scopes.own(file, scope, "default", space);
    // A CommonJS module is its own default export, and what it assigns to `module.exports` has its other exports.
    if (name === "default") return whole.length > 0 || isOnlyEsModule(file) ? whole : [module];
    const found = binder.scopes.inScope(file, scope, name, space);
    if (found.length > 0 || !file.named(scope, "default")[0]?.static) return found;
    return whole
      .flatMap((value) => binder.contents(value, file))
      .flatMap((value) =>
        value.is === "module" && value.id === module.id ? [] : binder.member(value, name, space, file),
      );
  },

  asValue: (module, binder) => modules.member(module, "default", "value", binder),

  // Each importer gives a default export a name of its own.
  importersOf({ name, file: exporter, scope }, binder) {
    if (name !== "default" || scope !== exporter.outline.exports) return undefined;
    const { project } = binder;
    const leadsThere = (specifier: string, from: Entity["file"]) =>
      mayLeadTo(specifier, exporter.path) &&
      binder
        .bind(["import", specifier], from, "value")
        .some((value) => value.is === "module" && value.id === exporter.path);
    return project.once(`importers ${exporter.id}`, () =>
      project.sources.files.filter(
        (file) =>
          file.language.family === FAMILY &&
          file.content.isParsed &&
          specifiersIn(file, project).some((each) => leadsThere(each, file)),
      ),
    );
  },

  declareSame: isStubOf,
  componentName,
};

export const typescript: Language = {
  name: "typescript",
  family: FAMILY,

  lookup: {
    undeclared: (name) => [GLOBALS.has(name) ? external("name", name, true) : notDeclared(name)],
    fits,
    // Also by `window.f = f`, or by `window.f = function () {}`.
    mayBeGlobal(target, binder) {
      const holder = holderOf(target);
      if (holder) return holder.kind === "extension" && /^(?:window|globalThis|global|self)$/.test(holder.name);
      return isTopLevel(target) || target.finerKind === "component" || escapes(target, binder);
    },
    spellings: ({ name }) => (isCapitalised(name) && kebabCase(name).includes("-") ? [kebabCase(name)] : []),
  },

  modules,
  testing: typescriptTesting,

  members: {
    ...members,
    of(receiver, name, space) {
      const isPrototype = receiver.is === "declared" && name === "prototype" && receiver.entity.kind !== "module";
      return isPrototype
        ? [{ ...instanceOf(receiver.entity), exact: !receiver.virtual }]
        : members.of(receiver, name, space);
    },
    extensionsOf(type, { project, hierarchy }) {
      const assigned = new RegExp(String.raw`${escaped(type.name)}\s*\.\s*(?:prototype\s*\.\s*)?[\w$]+\s*=(?!=)`);
      return hierarchy.extensionsIn(project.codeWith(type.name, FAMILY, assigned), type);
    },
    // A function that is assigned to one instance of a class is no method of the class.
    extendedBy: (named) =>
      named.is === "declared"
        ? named.entity
        : named.is === "instance" && named.type.kind === "object"
          ? named.type
          : undefined,
  },

  construction: {
    constructorName: "constructor",
    space: "value",
    instanceOfExternal,
    externalResult,
    // A function takes more arguments than it declares, and in JavaScript fewer too.
    mayTake: ({ arity, file }, count) => !arity || count >= arity[0] || !isTyped(file),
    misfit(use, { arity, file, expects }, binder) {
      const count = argumentCount(use);
      if (count === undefined || !arity || fitsArity({ arity }, count)) return undefined;
      // A parameter of type `void` may be left out, and an alias or a type parameter may stand for that.
      const expected = expects?.[count];
      const named = expected && expected[0] === "typed" ? entitiesIn(binder.bind(expected[1], file, "type")) : [];
      const mayBeVoid = named.some(({ kind }) => kind === "type parameter" || kind === "alias");
      return { problem: wrongCount(count, arity), isSure: isTyped(file) && isTyped(use.file) && !mayBeVoid };
    },
  },

  dispatch: {
    ...dynamicDispatch,
    comparesByShape: true,
    externalMayRun(member, target, binder) {
      const { receiver } = member;
      return (
        (receiver?.standard && !receiver.exact && SHAPES.test(receiver.name)) || byExternalBase(member, target, binder)
      );
    },
  },
};
