// TypeScript and JavaScript: exports, the two kinds of names, and what is known of the built-ins.
import { folderOf, isType } from "../binding/project.ts";
import { builtin, external, notDeclared, notImported, type Value } from "../binding/values.ts";
import { type Language, wordSet } from "./language.ts";
import { collectTypeScript } from "./typescript-facts.ts";
import { resolveModule } from "./typescript-modules.ts";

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

export const typescript: Language = {
  name: "typescript",
  family: "javascript",
  collect: collectTypeScript,
  simplified: (text) =>
    text
      // Variance, as in `<in out T>`.
      .replace(/(?<=[<,]\s{0,40})(?:in |out ){1,2}(?=[A-Z])/g, "")
      // A generic call signature after a member with no semicolon.
      .replace(/(?<=[\w>\])}])((?:\s*\n\s*(?:\/\/.*|\/?\*.*))*\s*\n\s*<[A-Z]\w*\b.*>\()/g, ";$1")
      .replace(/\bexport type \*/g, "export *")
      .replace(/\btypeof import\([^)\n]*\)/g, "any"),
  dynamic: true,
  structural: true,
  extensions: true,
  constructorName: "constructor",
  transparent: wordSet("NonNullable Omit Partial Pick Readonly Required"),
  builtinMethods: wordSet(`${[...KEEP_TYPE, ...GIVE_ITEM, ...GIVE_STRING, ...GIVE_ARRAY].join(" ")} add apply bind call
    catch clear delete emit endsWith entries every exec finally findIndex forEach get has includes indexOf match next on
    once push reduce set some startsWith test then unshift values write`),

  module: (specifier, from, { project }) => resolveModule(specifier, folderOf(from.path), project),

  moduleMember(module, name, space, binder): Value[] {
    const file = binder.project.files.get(module.id);
    const scope = file?.outline.exports;
    if (!file || scope === undefined) return [notImported(name)];
    const whole = binder.own(file, scope, "default", space);
    // A CommonJS module is its own default export, and what it assigns to `module.exports` has its other exports.
    if (name === "default") return whole.length > 0 ? whole : [module];
    const found = binder.inScope(file, scope, name, space);
    if (found.length > 0 || !file.named(scope, "default")[0]?.static) return found;
    return whole
      .flatMap((value) => binder.contents(value, file))
      .flatMap((value) =>
        value.is === "module" && value.id === module.id ? [] : binder.member(value, name, space, file),
      );
  },

  undeclared: (name) => (GLOBALS.has(name) ? external("name", name, true) : notDeclared(name)),

  fits(entity, space) {
    const namesakes = entity.file.named(entity.scope, entity.name);
    // A namespace that is merged with a class or function is found through that.
    if (entity.kind === "module")
      return !namesakes.some(
        (other) => other.kind !== "module" && other.kind !== "variable" && typescript.fits?.(other, space),
      );
    if (space === "type") return isType(entity) || !namesakes.some(isType);
    return entity.kind === "class" || !isType(entity);
  },

  externalResult({ name, standard, receiver, of }) {
    if (!standard) return undefined;
    const [first, second] = receiver?.args ?? [];
    if (receiver && KEEP_TYPE.has(name)) return [receiver];
    if (GIVE_STRING.has(name)) return [builtin("string")];
    if (GIVE_ARRAY.has(name) || (of === "Object" && (name === "values" || name === "entries")))
      return [builtin("Array")];
    if (of === "Promise" || receiver?.name === "Promise") return [builtin("Promise")];
    if (name === "get") return second;
    if (name === "values" && first) return [builtin("Array", second ?? first)];
    return GIVE_ITEM.has(name) && !second ? first : undefined;
  },

  mayStandFor: ({ name, standard, exact }) =>
    standard && !exact && /^(?:\w*Itera\w+|PromiseLike|Record|Object)$/.test(name),
};
