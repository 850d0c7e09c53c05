// Facts: what one file declares and uses, in the same shape for every language.
// They depend on the file's content alone. What a name means is decided when a question is asked.
// They hold offsets into the text, from which lines, columns, signatures and doc comments are cut when needed.
import type { Range } from "../syntax/tree.ts";
import type { Arguments, Term } from "./terms.ts";

/** What a declaration is to the binder. */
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

/** What a declaration is to a reader, where that is finer than its kind. */
export type FinerKind =
  "struct" | "union" | "record" | "enum" | "enum member" | "trait" | "module" | "constant" | "component";

export interface Declaration {
  name: string;
  kind: Kind;
  finerKind?: FinerKind;
  scope: number;
  /** The offset of its name. */
  at: number;
  /** All of it, with its decorators. Only a definition, which a question can be about, has one. */
  range?: Range;
  /** The part of a definition that is its signature. */
  header?: Range;
  /** Its doc comment, if that is not the comment above it. */
  doc?: Range;
  /** As declared. It is shown, and decides nothing: see `confinedTo`. */
  visibility?: "private" | "protected" | "package";
  /** No code outside can name it. */
  confinedTo?: "file" | "folder";
  /** The scope of its members. */
  members?: number;
  /** What a variable holds, a function returns, an alias or import stands for, or an extension gives members to. */
  value?: Term;
  bases?: Term[];
  /** The fewest and most arguments. No most is -1. */
  arity?: [fewest: number, most: number];
  /** Its parameters as a call sees them, where they can be passed by keyword: `a`, `b=`, `/`, `*`, `*rest`, `**rest`. */
  formals?: string[];
  /** The types of its parameters, where a language has overloads. */
  parameters?: Term[];
  /** The types that it expects of its arguments, where they may be functions or objects. */
  expects?: Term[];
  /** Indexes of its type parameters' declarations. */
  generics?: number[];
  /** The declaration whose uses include this one's, such as the field behind a generated getter. */
  standsFor?: number;
  static?: true;
  /** A member that may be absent, or an import that may not run. */
  optional?: true;
  /** A signature of a function whose body is elsewhere. */
  overload?: true;
  /** It says that it overrides a member of a base. */
  overrides?: true;
  /** A decorator, annotation or attribute may hand it to a framework, which then calls it without naming it. */
  registered?: true;
  test?: true;
  /** A test runner calls it for the tests that name it, or for all within its reach. */
  fixture?: "requested" | "automatic";
}

/** `owner` is the declaration whose code this is. Either is -1 if there is none. */
export type Scope = [parent: number, owner: number];

export interface Outline {
  scopes: Scope[];
  declarations: Declaration[];
  /** The scope that other files see, if that is not the first. */
  exports?: number;
  /** The only names that a wildcard import of this file brings in, if it lists them. */
  wildcardExports?: string[];
  package?: string;
}

/** What a name is wanted as. Some languages let a type, a function and a field share one. */
export type Space = "value" | "call" | "type";

export type Role =
  | "call"
  | "reference"
  | "extend"
  /** `a` in `a.b`. */
  | "qualifier"
  /** An assignment to it, or a key or keyword that sets it. */
  | "write"
  | "type"
  /** An import or an export, which gives a name another name. */
  | "import"
  /** It repeats a name that was just used or declared: a closing tag, or a class's name on its constructor. */
  | "repeat";

export interface Occurrence {
  name: string;
  /** The offset of the word that stands for the name. That is `super` for the constructor that `super()` runs. */
  at: number;
  role: Role;
  scope: number;
  /** What stands before the dot. */
  receiver?: Term;
  args?: Arguments;
  /** The names of those of its arguments that are passed by keyword. */
  keywords?: string[];
  typeArguments?: Term[];
  /** Where to look the name up, if that does not follow from the role: `new Oven()` calls, but names a type. */
  space?: Space;
  /** Why it may be no use of what it names, as in a string that looks like a name. */
  doubt?: "string" | "template" | "wrapper";
}

/** What a piece of text is, where its words are no occurrences. */
export const REGION_KINDS = [
  "comment",
  "string",
  "template",
  "macro",
  "config",
  /** Around a syntax error. */
  "broken",
  /** A name that the language's lowering passed over. */
  "unexplained",
  /** Code that was not parsed. */
  "unparsed",
] as const;
export type RegionKind = (typeof REGION_KINDS)[number];

export interface Region {
  kind: RegionKind;
  start: number;
  end: number;
}

/**
 * Every word of a file is an occurrence, the name of a declaration, or in a region.
 * Only what provably names no definition is none of these: a keyword, a label, a read of a local variable.
 */
export interface FileFacts {
  outline: Outline;
  occurrences: Occurrence[];
  /** In the order of the source, and without overlaps. */
  regions: Region[];
  /** Why some or all of the file's code was not parsed. */
  unparsed?: string;
}

export const SYNTAX_ERROR = "syntax error";
export const MERGE_CONFLICT = "merge conflict";

/** The names that a declaration may be another name for. */
export function aliasedNames({ kind, value }: Declaration, { declarations }: Outline): string[] {
  function namesIn(term: Term | undefined): string[] {
    if (!term) return [];
    if (term[0] === "name") return [term[1]];
    if (term[0] === "member") return [term[2]];
    if (term[0] === "declared" || term[0] === "class") return [declarations[term[1]]?.name ?? ""];
    if (term[0] === "path" || (term[0] === "typed" && kind === "alias")) return namesIn(term[1]);
    // A module that is a value can be called, as its default export.
    if (term[0] === "import") return kind === "variable" ? ["default"] : [];
    if (term[0] === "wrapper") return (term.slice(2) as Term[]).flatMap(namesIn);
    return term[0] === "either" ? (term.slice(1) as Term[]).flatMap(namesIn) : [];
  }
  return ["import", "alias", "variable", "field", "parameter"].includes(kind) ? namesIn(value) : [];
}
