// What the functions of a standard library return and pass to lambdas, from a language's tables of their names.
import type { Binder } from "../../binding/binder.ts";
import { constructorsOf } from "../../binding/calls.ts";
import { substitute } from "../../binding/generics.ts";
import type { Members } from "../../binding/language.ts";
import { distinct, isDeclared, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { filledIn, fromHolder } from "./inference.ts";
import {
  containerOf,
  contentOf,
  FOREIGN,
  ITEMS,
  isForeign,
  isMap,
  itemOf,
  LAMBDA_RECEIVER,
  parametersOf,
  signatureOf,
  typeNamed,
} from "./static-types.ts";

export type Gives =
  /** Its receiver, of whatever type. */
  | "itself"
  /** One of what the receiver holds. Of a map, that is a value. */
  | "content"
  | "contents"
  | "key"
  | "keys"
  /** One of what iterating over the receiver gives. Of a map, that is an entry. */
  | "item"
  | "items"
  /** Some of the items. Of a string or a map, that is a string or a map again. */
  | "some"
  | "list"
  | "array"
  /** What the lambda returns, a collection of that, or the items of that. */
  | "result"
  | "results"
  | "flattened"
  | "type argument"
  | "typed items"
  | "argument"
  /** A collection of its arguments. */
  | "arguments"
  | "map"
  | "pair";

/** What a lambda is called with. */
export type Passes = "item" | "item second" | "receiver" | "receiver as this" | "argument as this" | "nothing";

export interface Library {
  gives: ReadonlyMap<string, Gives>;
  passes: ReadonlyMap<string, Passes>;
  /** The type that a member of this name has, in whatever type of the library. */
  returns: ReadonlyMap<string, string>;
  /** The members of every type, which keep their result in a class that overrides them. */
  ofEveryType: ReadonlySet<string>;
}

/** A use of something that the project does not declare. Its parts are worked out only if they are needed. */
export interface LibraryCall {
  name: string;
  on: Value | undefined;
  isStandard: boolean;
  args(): Value[][];
  typeArguments(): Value[][];
  lambdaResult(): Value[];
}

function given(gives: Gives, call: LibraryCall, binder: Binder): Value[] | undefined {
  const { on = { is: "unknown" } } = call;
  const container = containerOf(on, binder);
  const items = (values: Value[] = UNKNOWN_VALUE, name = ITEMS) => [typeNamed(name, values)];
  const keys = container?.args?.length === 2 ? container.args[0] : undefined;
  switch (gives) {
    case "itself":
      return [on];
    case "content":
      return contentOf(on, binder);
    case "contents":
      return container && items(contentOf(on, binder));
    case "key":
      return keys;
    case "keys":
      return keys && items(keys);
    case "item":
      return itemOf(on, binder);
    case "some":
      return container && (container.name === "String" || isMap(container))
        ? [container]
        : given("items", call, binder);
    case "items":
      return container?.args?.length ? items(itemOf(on, binder)) : undefined;
    case "list":
    case "array":
      return container && items(itemOf(on, binder), gives === "list" ? "List" : gives);
    case "result":
      return call.lambdaResult();
    case "results":
      return container && items(call.lambdaResult());
    case "flattened":
      return container && items(call.lambdaResult().flatMap((each) => itemOf(each, binder)));
    case "type argument":
      return call.typeArguments()[0];
    case "typed items":
      return items(call.typeArguments()[0]);
    case "argument":
      return call.args()[0];
    case "arguments": {
      const all = distinct(call.args().flat());
      return items(call.typeArguments()[0] ?? (all.length === 1 ? all : undefined));
    }
    case "map":
      return [typeNamed("Map", ...[0, 1].map((at) => call.typeArguments()[at] ?? UNKNOWN_VALUE))];
    case "pair":
      return [typeNamed("Pair", ...[...(call.on ? [[on]] : []), ...call.args()])];
  }
}

export function libraryResult(library: Library, call: LibraryCall, binder: Binder): Value[] {
  const { name, on, isStandard } = call;
  const type = library.returns.get(name);
  const isOfLibrary = isStandard || (on !== undefined && containerOf(on, binder) !== undefined);
  if (type && (isOfLibrary || library.ofEveryType.has(name))) return [typeNamed(type)];
  const gives = library.gives.get(name);
  const known = gives && given(gives, call, binder);
  if (known) return known;
  // The library cannot name a type of the project, so it returns one only if it was given one.
  const inputs = [...(on ? [on] : []), ...call.typeArguments().flat(), ...call.args().flat()];
  return isStandard && inputs.every(isForeign) ? [FOREIGN] : UNKNOWN_VALUE;
}

/** One of a lambda's parameters. Empty if it has none there, and undefined if the tables do not say. */
export function libraryPasses(library: Library, call: LibraryCall, parameter: number, binder: Binder) {
  const passes = library.passes.get(call.name);
  const on = call.on ? [call.on] : UNKNOWN_VALUE;
  if (!passes) return undefined;
  if (passes === "receiver as this" || passes === "argument as this") {
    const self = passes === "argument as this" ? (call.args()[0] ?? UNKNOWN_VALUE) : on;
    return parameter === LAMBDA_RECEIVER ? self : [];
  }
  if (passes === "nothing" || parameter === LAMBDA_RECEIVER) return [];
  if (passes === "receiver") return on;
  return parameter === Number(passes === "item second") ? on.flatMap((each) => itemOf(each, binder)) : UNKNOWN_VALUE;
}

/** What reading a property of one of the library's types gives, where no call has to be worked out. */
export function heldByLibrary(library: Library): Members["heldByExternal"] {
  return ({ name, receiver, standard }) => {
    const type = standard ? library.returns.get(name) : undefined;
    return type ? [typeNamed(type)] : receiver && isForeign(receiver) ? [FOREIGN] : undefined;
  };
}

/** An item of a collection, what a subscript gives, one half of a pair, or a parameter of a function type. */
export function partOf(indexer: string): Members["partOf"] {
  return (whole, part, binder) => {
    if (part === "index") {
      const found = whole.is === "instance" ? binder.hierarchy.member(whole, indexer, "call", false) : [];
      const results = found.filter(isDeclared).flatMap((each) => filledIn(binder.held(each.entity), fromHolder(each)));
      return results.length > 0 ? distinct(results) : contentOf(whole, binder);
    }
    if (typeof part !== "number") return itemOf(whole, binder);
    const signature = signatureOf(whole, binder);
    if (signature) return signature.parameters[part + Number(signature.hasReceiver)] ?? [];
    if (whole.is === "instance") {
      const [primary] = constructorsOf(whole.type, binder).filter(isDeclared);
      const type = primary && parametersOf(primary.entity, binder)[part];
      return type ? substitute([type], whole.type, whole.args) : UNKNOWN_VALUE;
    }
    const isTuple = whole.is === "external" && /^(?:tuple|Tuple|Pair|Triple|Entry)$/.test(whole.name);
    return part === LAMBDA_RECEIVER
      ? UNKNOWN_VALUE
      : isTuple
        ? (whole.args?.[part] ?? UNKNOWN_VALUE)
        : itemOf(whole, binder);
  };
}
