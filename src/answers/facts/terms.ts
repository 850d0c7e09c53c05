// Terms: expressions and types, reduced to what decides which declaration a name after them means.

/** Which part of a container or wrapper: by iteration, by subscript, a map's key, what it wraps, or a tuple's nth. */
export type Part = "item" | "index" | "key" | "inner" | number;

/** The number of a call's arguments, or the arguments themselves where a language has overloads. */
export type Arguments = number | Term[];

export type Term =
  /** Unknown. */
  | 0
  | ["name", name: string, scope: number]
  | ["member", of: Term, name: string]
  /** Evaluated among types and modules, in languages that keep those apart from values. */
  | ["path", Term]
  | ["import", specifier: string]
  | ["declared", declaration: number]
  /** The class of the running object, which may be a subclass: Python's `cls`. */
  | ["class", declaration: number]
  | ["this", declaration: number]
  | ["super", declaration: number]
  | ["call", callee: Term, args?: Arguments]
  /** A value of this type or of a subtype. Here and below, type arguments follow. */
  | ["typed", type: Term, ...Term[]]
  /** A value of exactly this type. */
  | ["new", type: Term, ...Term[]]
  | ["builtin", name: string, ...Term[]]
  | ["part", of: Term, part: Part]
  /** A value of the type that a function declares for one of its arguments. */
  | ["argument", callee: Term, argument: number]
  /** A parameter of the function that is passed as one of a call's arguments. */
  | ["parameter", callee: Term, argument: number, parameter: number]
  /** Its members are what a call can set by keyword: the callee's parameters, or the fields of what it constructs. */
  | ["keywords", callee: Term]
  /** A call's result, which may stand for one of the functions or classes that the call was given: `memo(Card)`. */
  | ["wrapper", result: Term, ...Term[]]
  /** A type, with only the members that it has for one trait. */
  | ["as", type: Term, trait: string]
  /**
   * What the language's `Resolution` works out for the use of a name at an offset: its result, the type that it expects
   * of an argument, or what it passes to the function that is that argument.
   */
  | ["resolved", name: string, at: number, argument?: number, parameter?: number]
  | ["either", ...Term[]];

export const UNKNOWN = 0;
/** `None`, `null` and the like, which have no members. */
export const NOTHING: Term = ["either"];

/** Each link of a chain repeats the links before it, so a larger term counts as unknown. */
const LARGEST_TERM = 150;

function sizeOf(term: unknown, most: number): number {
  let size = 1;
  if (Array.isArray(term))
    for (const part of term) if (size <= most && Array.isArray(part)) size += sizeOf(part, most - size);
  return size;
}

export const bounded = (term: Term, most = LARGEST_TERM): Term => (sizeOf(term, most) > most ? UNKNOWN : term);

export function either(...terms: Term[]): Term {
  const flat = terms.flatMap((term) => (term && term[0] === "either" ? (term.slice(1) as Term[]) : [term]));
  const distinct = [...new Map(flat.map((term) => [JSON.stringify(term), term])).values()];
  return distinct.length === 1 ? (distinct[0] as Term) : ["either", ...distinct];
}

/** The result of a call, together with those of its arguments that name something. */
export function wrapping(result: Term, args: Term[]): Term {
  const named = args.flatMap((arg): Term[] => {
    if (!arg) return [];
    if (arg[0] === "wrapper") return arg.slice(2) as Term[];
    return arg[0] === "name" || arg[0] === "member" || arg[0] === "declared" ? [bounded(arg, 8)] : [];
  });
  return named.some(Boolean) ? ["wrapper", result, ...named.filter(Boolean)] : result;
}
