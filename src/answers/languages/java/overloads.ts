// Which of a Java method's overloads a call may run, as far as the types of its arguments are known.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, keyOf } from "../../binding/entity.ts";
import type { Declared, Value } from "../../binding/values.ts";

/** How an argument fits a parameter. Java tries all overloads without boxing before it tries any with. */
const Fit = { no: 0, maybe: 1, boxed: 2, yes: 3 } as const;

const WIDER = ["byte", "short", "int", "long", "float", "double"];
const BOXES = new Map(
  Object.entries({
    Byte: "byte",
    Short: "short",
    Integer: "int",
    Long: "long",
    Float: "float",
    Double: "double",
    Character: "char",
    Boolean: "boolean",
  }),
);
const PRIMITIVES = new Set(BOXES.values());
const SUPERTYPES = new Map(
  Object.entries({
    "String StringBuilder StringBuffer": "CharSequence Comparable Serializable Appendable",
    "Byte Short Integer Long Float Double BigDecimal BigInteger": "Number Comparable Serializable",
    "Character Boolean Class array": "Comparable Serializable Type Cloneable AnnotatedElement",
    "ArrayList LinkedList": "List Collection Iterable Serializable",
    "HashSet LinkedHashSet TreeSet": "Set Collection Iterable Serializable SortedSet NavigableSet",
    "List Set Queue": "Collection Iterable",
    Collection: "Iterable",
    "HashMap LinkedHashMap": "Map HashMap Serializable",
    "Map Iterable Iterator Object CharSequence Number Type Reader Writer InputStream OutputStream":
      "Closeable AutoCloseable Appendable",
    "File Path URL URI Charset Locale Date": "Comparable Serializable Iterable",
  }).flatMap(([names, above]) => names.split(" ").map((name) => [name, above.split(" ")] as const)),
);

const isFinal = (name: string) => name === "String" || name === "Class" || name === "array" || BOXES.has(name);
const widens = (from: string, to: string) =>
  from === to || (WIDER.indexOf(to) > WIDER.indexOf(from === "char" ? "short" : from) && from !== "boolean");
const isParameter = (value: Value | undefined) => value?.is === "instance" && value.type.kind === "type parameter";

/** The type of arithmetic on these operands, or of their concatenation. */
export function promoted(operands: Value[][]): string | undefined {
  const names = operands.map(([only, other]) =>
    only?.is === "external" && !other ? (BOXES.get(only.name) ?? only.name) : "",
  );
  if (names.includes("String")) return "String";
  if (!names.every((name) => PRIMITIVES.has(name))) return undefined;
  return ["boolean", "double", "float", "long"].find((name) => names.includes(name)) ?? "int";
}

function fitOfExternal(from: string, to: string): number {
  if (PRIMITIVES.has(to)) {
    const primitive = BOXES.get(from) ?? from;
    return !PRIMITIVES.has(primitive) || !widens(primitive, to) ? Fit.no : primitive === from ? Fit.yes : Fit.boxed;
  }
  if (PRIMITIVES.has(from))
    return BOXES.get(to) === from || to === "Object" || to === "Number" || to === "Comparable" ? Fit.boxed : Fit.no;
  if (from === "lambda") return to === "Object" || isFinal(to) ? Fit.no : Fit.maybe;
  if (from === to || from === "null" || to === "Object") return Fit.yes;
  const above = SUPERTYPES.get(from);
  if (above) return above.includes(to) ? Fit.yes : Fit.no;
  return isFinal(to) ? Fit.no : Fit.maybe;
}

function fitOf(arg: Value | undefined, parameter: Value | undefined, binder: Binder): number {
  if (!arg || !parameter || arg.is === "unknown" || parameter.is === "unknown") return Fit.maybe;
  const { hierarchy } = binder;
  if (parameter.is === "instance" && isParameter(parameter)) {
    const [bound = { is: "external", form: "instance", name: "Object", standard: true }] = hierarchy.ancestors(
      parameter.type,
    );
    const fit = fitOf(arg, bound, binder);
    // A class's type parameter may stand for something narrower than its bound.
    return parameter.type.file.ownerOf(parameter.type.scope)?.parameters ? fit : Math.min(fit, Fit.maybe);
  }
  if (arg.is === "external" && arg.form === "instance" && parameter.is === "external") {
    if (arg.name !== "array" || parameter.name !== "array") return fitOfExternal(arg.name, parameter.name);
    const [from, to] = [arg.args?.[0]?.[0], parameter.args?.[0]?.[0]];
    const names = [from, to].map((item) => (item?.is === "external" ? item.name : ""));
    if (from?.is !== "unknown" && names.some((name) => PRIMITIVES.has(name)))
      return names[0] === names[1] ? Fit.yes : Fit.no;
    return fitOf(from, to, binder);
  }
  if (arg.is === "external" && arg.form === "instance" && parameter.is === "instance") {
    return arg.name === "null"
      ? Fit.yes
      : arg.name === "lambda" && parameter.type.kind === "interface"
        ? Fit.maybe
        : Fit.no;
  }
  if (arg.is !== "instance") return Fit.maybe;
  const ancestors = hierarchy.ancestors(arg.type);
  if (parameter.is === "instance")
    return hierarchy.descendsFrom(arg.type, parameter.type)
      ? Fit.yes
      : hierarchy.hasUnknownBase(arg.type)
        ? Fit.maybe
        : Fit.no;
  if (parameter.is !== "external") return Fit.maybe;
  if (parameter.name === "Object") return Fit.yes;
  const fits = ancestors.map((base) => (base.is === "instance" ? Fit.no : fitOf(base, parameter, binder)));
  return Math.max(Fit.no, ...fits);
}

function parametersOf(method: Entity, binder: Binder): (Value | undefined)[] {
  return binder.project.once(`parameters ${keyOf(method)}`, () =>
    (method.parameters ?? []).map((term) => binder.evaluate(term, method.file)[0]),
  );
}

interface Attempt {
  candidate: Declared;
  parameters: (Value | undefined)[];
  isCertain: boolean;
  /** 1 without boxing, 2 with, 3 with a variable number of arguments. */
  phase: number;
}

function attempts(candidate: Declared, args: Value[][], binder: Binder): Attempt[] {
  const declared = parametersOf(candidate.entity, binder);
  const last = declared.at(-1);
  const forms = declared.length === args.length ? [{ parameters: declared, phase: 1 }] : [];
  if (candidate.entity.arity?.[1] === -1 && args.length >= declared.length - 1) {
    const item = last?.is === "external" ? last.args?.[0]?.[0] : undefined;
    const length = Math.max(args.length, declared.length);
    forms.push({
      parameters: Array.from({ length }, (_, at) => (at < declared.length - 1 ? declared[at] : item)),
      phase: 3,
    });
  }
  return forms.flatMap(({ parameters, phase }) => {
    const fits = args.map((values, at) => (values.length === 1 ? fitOf(values[0], parameters[at], binder) : Fit.maybe));
    if (fits.includes(Fit.no)) return [];
    return {
      candidate,
      parameters,
      isCertain: !fits.includes(Fit.maybe),
      phase: Math.max(phase, fits.includes(Fit.boxed) ? 2 : 1),
    };
  });
}

export function choose(candidates: Declared[], args: Value[][], binder: Binder): Declared[] {
  const all = candidates.flatMap((candidate) => attempts(candidate, args, binder));
  const isNarrower = (a: Attempt, b: Attempt) =>
    a.parameters.every((parameter, at) => fitOf(parameter, b.parameters[at], binder) === Fit.yes);
  const beats = (a: Attempt, b: Attempt) =>
    a.isCertain && (a.phase < b.phase || (a.phase === b.phase && b.isCertain && isNarrower(a, b) && !isNarrower(b, a)));
  const best = [
    ...new Set(all.filter((attempt) => !all.some((other) => beats(other, attempt))).map(({ candidate }) => candidate)),
  ];
  if (best.length > 0) return best;
  // Our tables of the library's types are not complete, so the number of arguments has the last word.
  return candidates.filter(
    ({ entity: { arity = [0, -1] } }) => args.length >= arity[0] && (arity[1] < 0 || args.length <= arity[1]),
  );
}

export function overrides(method: Entity, inherited: Entity, binder: Binder): boolean {
  const [own, theirs] = [parametersOf(method, binder), parametersOf(inherited, binder)];
  const isSame = (a: Value | undefined, b: Value | undefined): boolean => {
    if (a?.is === "external" && b?.is === "external")
      return a.name === b.name && (a.name !== "array" || isSame(a.args?.[0]?.[0], b.args?.[0]?.[0]));
    if (isParameter(b)) return !(a?.is === "external" && PRIMITIVES.has(a.name));
    return a?.is === "instance" && b?.is === "instance"
      ? a.type === b.type
      : a?.is === "unknown" || b?.is === "unknown";
  };
  return own.length === theirs.length && own.every((parameter, at) => isSame(parameter, theirs[at]));
}
