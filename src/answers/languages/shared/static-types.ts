// Types as values, for the languages whose compilers choose among overloads: Java, Kotlin and C#.
// Their lowerings agree on these names of built-in types, and on `Object`, `String`, `array`, `lambda` and `null`.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, keyOf } from "../../binding/entity.ts";
import { substitute } from "../../binding/generics.ts";
import { builtin, type External, external, type Instance, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import type { Term } from "../../facts/terms.ts";

export const CONSTRUCTOR = "<init>";
/** Arithmetic and concatenation are calls of this built-in method. */
export const OPERATOR = "<operator>";
/** The size past which the term of an argument is kept as unknown. */
export const LARGEST_ARGUMENT = 30;
/** An `int` that may also be passed as any other whole number. */
export const INT_LITERAL = "int literal";
/** Its type arguments are its result, and then its parameters. */
export const FUNCTION = "function";
/** The same, where the first parameter is the function's `this`. */
export const FUNCTION_ON = "function on";
/** A collection, of which only the items are known. */
export const ITEMS = "items";
/** A value of some type that the project does not declare, and that has none of the project's as a type argument. */
export const FOREIGN: External = external("instance", "", true);

/** The first of the `formals` of an extension, whose receiver is its first parameter. */
export const RECEIVER = "this";
/** The keyword of a lambda that follows a call's parentheses. */
export const LAST_PARAMETER = "<last>";
/** In a `resolved` term, the parameter that is a lambda's `this`. */
export const LAMBDA_RECEIVER = -1;

/** A variable that is passed by reference, or a parameter that takes one. Its one type argument is its type. */
export const BY_REFERENCE = "ref";

export const isByReference = (value: Value | undefined): value is External & { name: typeof BY_REFERENCE } =>
  value?.is === "external" && value.name === BY_REFERENCE;
export const isExtension = ({ formals }: Entity) => formals?.[0] === RECEIVER;
export const isTypeParameter = (value: Value | undefined) =>
  value?.is === "instance" && value.type.kind === "type parameter";
export const typeNamed = (name: string, ...args: Value[][]): External => ({ ...builtin(name, ...args), exact: false });
export const only = (values: Value[] | undefined) => (values?.length === 1 ? values[0] : undefined);

export const isA = <Form extends string>(
  term: Term | undefined,
  form: Form,
): term is Extract<Term, [Form, ...unknown[]]> => Array.isArray(term) && term[0] === form;

/** An argument that is passed by keyword. */
export const keyworded = (keyword: string, value: Term): Term => ["builtin", `=${keyword}`, value];

export const keywordIn = (arg: Term) => (isA(arg, "builtin") && arg[1][0] === "=" ? arg[1].slice(1) : undefined);

export function withoutKeyword(arg: Value[]): { keyword?: string; values: Value[] } {
  const value = only(arg);
  if (value?.is !== "external" || !value.name.startsWith("=")) return { values: arg };
  return { keyword: value.name.slice(1), values: value.args?.[0] ?? UNKNOWN_VALUE };
}

export function parametersOf(method: Entity, binder: Binder): (Value | undefined)[] {
  return binder.project.once(`parameters ${keyOf(method)}`, () =>
    (method.parameters ?? []).map((term) => binder.evaluate(term, method.file)[0]),
  );
}

export const ancestorsOf = ({ type, args }: Instance, { hierarchy }: Binder) =>
  substitute(hierarchy.ancestors(type), type, args);

/** The instance as one of its own type or of an ancestor, with the type arguments that it has as that. */
export function viewAs(value: Instance, type: Entity, binder: Binder): Instance | undefined {
  const isWanted = (each: Value): each is Instance => each.is === "instance" && each.type === type;
  return value.type === type ? value : ancestorsOf(value, binder).find(isWanted);
}

/** The generic type of the standard library that a value is, or that its class extends. */
export function containerOf(value: Value, binder: Binder): External | undefined {
  const isStandard = (each: Value): each is External => each.is === "external" && each.standard;
  if (value.is !== "instance") return isStandard(value) ? value : undefined;
  const bases = ancestorsOf(value, binder).filter(isStandard);
  return bases.find(({ name, args }) => args?.length && !/^I?(?:Compar|Equa)/.test(name));
}

export const isMap = ({ args, name }: External) => args?.length === 2 && /Map|Dictionary|SortedList/.test(name);

/** What iterating over a value gives. */
export function itemOf(whole: Value, binder: Binder): Value[] {
  const container = containerOf(whole, binder);
  if (!container) return UNKNOWN_VALUE;
  const { name, args = [] } = container;
  if (isMap(container)) return [typeNamed("Entry", ...args)];
  return name === "String" ? [typeNamed("char")] : (args.at(-1) ?? UNKNOWN_VALUE);
}

/** What a container holds. Of a map or a pair, that is the second of its two types. */
export function contentOf(whole: Value, binder: Binder): Value[] {
  const args = containerOf(whole, binder)?.args ?? [];
  return args.length === 2 ? (args[1] as Value[]) : itemOf(whole, binder);
}

/** Whether neither the type nor any of its arguments is the project's, or unknown. */
export const isForeign = (value: Value): boolean =>
  value.is === "external" && value.standard && value.name !== "lambda" && (value.args ?? []).flat().every(isForeign);

export interface Signature {
  result: Value[];
  /** With the receiver first, if it has one. */
  parameters: Value[][];
  hasReceiver: boolean;
}

/** How a value of a function type, a delegate, or an interface with one method is called. */
export function signatureOf(type: Value | undefined, binder: Binder): Signature | undefined {
  if (type?.is === "external" && (type.name === FUNCTION || type.name === FUNCTION_ON)) {
    const [result = UNKNOWN_VALUE, ...parameters] = type.args ?? [];
    return { result, parameters, hasReceiver: type.name === FUNCTION_ON };
  }
  if (type?.is !== "instance" || type.type.kind === "type parameter") return undefined;
  const methods = binder.hierarchy.declaredMembers(type.type).filter(({ kind }) => kind === "method");
  const isDelegate = (each: Entity) => each.at === type.type.at;
  const candidates = methods.filter((each) => (type.type.kind === "interface" ? !each.static : isDelegate(each)));
  const [method, other] = candidates;
  if (!method || other) return undefined;
  const seen = (values: Value[]) => substitute(values, type.type, type.args);
  return {
    result: seen(binder.held(method)),
    parameters: parametersOf(method, binder).map((each) => seen(each ? [each] : UNKNOWN_VALUE)),
    hasReceiver: isExtension(method),
  };
}
