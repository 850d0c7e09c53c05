// Facts: what one file declares and uses, in the same shape for every language.
// They depend on the file's content alone. What a name means is decided when a question is asked.

/** Part of the store's file name. Raise it with any change to these shapes or to what a language puts into them. */
export const FORMAT = 4;

/** Which part of a container or wrapper: by iteration, by subscript, a map's key, what it wraps, or a tuple's nth. */
export type Part = "item" | "index" | "key" | "inner" | number;

/** The number of a call's arguments, or the arguments themselves where a language has overloads. */
export type Arguments = number | Term[];

/** An expression or a type, reduced to what decides which declaration a name after it means. */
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
  /** A parameter of the function that is passed as one of a call's arguments. */
  | ["parameter", callee: Term, argument: number, parameter: number]
  /** A type, with only the members that it has for one trait. */
  | ["as", type: Term, trait: string]
  | ["either", ...Term[]];

export const UNKNOWN = 0;
/** `None`, `null` and the like, which have no members. */
export const NOTHING: Term = ["either"];

export type Kind =
  | "function"
  | "method"
  | "constructor"
  /** A method that runs when it is read. */
  | "property"
  | "macro"
  | "class"
  | "interface"
  /** An object literal, or a type that is written out where it is used. */
  | "object"
  /** Members that are added to a type from outside it: a Rust `impl`, a Go method, a JavaScript prototype. */
  | "extension"
  | "alias"
  | "type parameter"
  | "module"
  | "variable"
  | "field"
  | "parameter"
  /** Another name for something that is declared elsewhere. One named `*` brings in every name of a module. */
  | "import";

export interface Declaration {
  name: string;
  kind: Kind;
  scope: number;
  /** Of the name. */
  line: number;
  /** Only what a question can be about has a signature and a span. */
  signature?: string;
  span?: [first: number, last: number];
  /** The scope of its members. */
  members?: number;
  /** What it holds, returns, stands for or extends with members. */
  value?: Term;
  bases?: Term[];
  /** The fewest and most arguments. No most is -1. */
  arity?: [fewest: number, most: number];
  /** The types of its parameters, where a language has overloads. */
  parameters?: Term[];
  /** The types of those of its parameters that may be functions. */
  callbacks?: Term[];
  /** Indexes of its type parameters' declarations. */
  generics?: number[];
  static?: true;
  private?: true;
  optional?: true;
  /** A signature of a function whose body follows. */
  overload?: true;
  test?: true;
  /** It gives pytest's tests the parameter of its name. */
  fixture?: true;
}

/** `owner` is the declaration whose code this is. Either is -1 if there is none. */
export type Scope = [parent: number, owner: number];

export interface Outline {
  scopes: Scope[];
  declarations: Declaration[];
  /** The scope that other files see, if that is not the first. */
  exports?: number;
  package?: string;
}

/** "qualifier" is `a` in `a.b`. "mention" is a word in text that was not parsed. */
export type Role = "call" | "reference" | "method reference" | "extend" | "qualifier" | "write" | "type" | "mention";

export interface Occurrence {
  name: string;
  line: number;
  role: Role;
  scope: number;
  /** What stands before the dot. */
  receiver?: Term;
  args?: Arguments;
}

export interface Facts {
  outline: Outline;
  occurrences: Occurrence[];
  /** Why some or all of the file was searched as text. */
  unparsed?: string;
}

export const SYNTAX_ERROR = "syntax error";
export const TOO_DEEP = "nested too deeply";
/** Two reasons for a file to have no facts at all. */
export const TOO_LARGE = "too large";
export const UNREADABLE = "unreadable";

export function either(...terms: Term[]): Term {
  const flat = terms.flatMap((term) => (term && term[0] === "either" ? (term.slice(1) as Term[]) : [term]));
  const distinct = [...new Map(flat.map((term) => [JSON.stringify(term), term])).values()];
  return distinct.length === 1 ? (distinct[0] as Term) : ["either", ...distinct];
}

/** The names that a declaration may be another name for. */
export function aliasedNames({ kind, value }: Declaration, { declarations }: Outline): string[] {
  function namesIn(term: Term | undefined): string[] {
    if (!term) return [];
    if (term[0] === "name") return [term[1]];
    if (term[0] === "member") return [term[2]];
    if (term[0] === "declared" || term[0] === "class") return [declarations[term[1]]?.name ?? ""];
    if (term[0] === "path" || (term[0] === "typed" && kind === "alias")) return namesIn(term[1]);
    // What `require` returns can be called, as the module's default export.
    if (term[0] === "import") return kind === "variable" ? ["default"] : [];
    return term[0] === "either" ? (term.slice(1) as Term[]).flatMap(namesIn) : [];
  }
  return ["import", "alias", "variable", "field", "parameter"].includes(kind) ? namesIn(value) : [];
}
