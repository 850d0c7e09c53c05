// The questions and their answers. An `Answer` is what `--json` prints and what a tool returns as structured content.

export const QUESTIONS = [
  "search",
  "outline",
  "show",
  "symbol",
  "callers",
  "references",
  "callees",
  "impact",
  "path",
  "changes",
  "tests",
] as const;
export const DEFAULT_LIMIT = 100;
export const DEFAULT_DEPTH = 3;

/** `symbol` is a name such as `bake`, `Oven.bake` or `pkg.Func`. `file` and `line` pick one of its definitions. */
export interface Subject {
  symbol: string;
  /** Absolute, or relative to the root. A folder, or the end of a path, will do. */
  file?: string;
  line?: number;
}

export interface Page {
  limit?: number;
  offset?: number;
}

export type Question =
  | ({ question: "search"; words: string; file?: string } & Page)
  /** `symbol` is a file, a folder or a class. With none, the whole project is meant. */
  | ({ question: "outline" } & Partial<Subject> & Page)
  /** `symbol` is one or more names or `FILE:LINE`, unless `operands` has them apart. `limit` and `offset` count lines. */
  | ({ question: "show"; operands?: string[] } & Subject & Page)
  | ({ question: "changes"; since?: string } & Page)
  /** `symbol` may be a path too. With none, the change against `since` is meant. */
  | ({ question: "tests"; since?: string } & Partial<Subject> & Page)
  | ({ question: "symbol" } & Subject & Page)
  | ({ question: "callers"; details?: boolean } & Subject & Page)
  | ({ question: "callees"; details?: boolean; depth?: number } & Subject & Page)
  | ({ question: "references"; all?: boolean } & Subject & Page)
  | ({ question: "impact"; depth?: number } & Subject & Page)
  /** `file` and `line` pick the definition of `from`. */
  | ({ question: "path"; from: string; to: string; depth?: number; details?: boolean } & Omit<Subject, "symbol">);

export type About<Name extends Question["question"]> = Extract<Question, { question: Name }>;

export type Certainty = "sure" | "possible";

export interface Location {
  /** With the classes and functions around it, such as `Oven.bake`. */
  name: string;
  /** Relative to the root, with forward slashes. */
  file: string;
  line: number;
}

export interface Definition extends Location {
  kind: string;
  signature: string;
  endLine: number;
  visibility?: "private" | "protected" | "package";
  /** Only in `symbol` and `show`: the methods that override a method, and the types that implement an interface. */
  overrides?: Location[];
  implementations?: Location[];
  /** Only in `show`: its text from `sourceLine` on, with its doc comment, and how many lines call it. */
  source?: string;
  sourceLine?: number;
  callers?: { sure: number; possible: number; first: Location[] };
  /** Only in `show`: the `offset` that gives the rest of a long function, and the outline of a long class. */
  nextOffset?: number;
  members?: Definition[];
  memberCount?: number;
  /** Only in `outline` and `search`: the first line of its doc comment. */
  doc?: string;
}

export interface Use {
  file: string;
  /** Of the name, not of the start of a chain. */
  line: number;
  /** From 1, in UTF-16 code units. */
  column: number;
  /** The enclosing function. */
  in: string | null;
  /** Only `references` has the kinds after "mention", and only with `all` the last two. */
  kind:
    | "call"
    | "reference"
    | "mention"
    | "import"
    | "type"
    | "write"
    | "override"
    | "declaration"
    | "comment"
    | "elsewhere";
  certainty: Certainty;
  /** An index into `definitions`. Null if the name has none. */
  definition: number | null;
  /** Every index that it may be, if there are several. */
  candidates?: number[];
  /** Why it is only possible. */
  reason?: string;
  /** Its line, trimmed. Only in a short list. */
  source?: string;
  /** What is used here. Only in `callees`, `impact` and `path`. */
  target?: Location;
  /** Only with `details`: the line of the enclosing function, the expression that ends in the name, and its arguments. */
  inLine?: number | null;
  text?: string;
  args?: string[];
  /** 1 for a direct use. Only in `impact`. */
  depth?: number;
}

export interface TestRow {
  file: string;
  /** Of the step. 1 if no line of the file makes it. */
  line: number;
  /** Sure if a chain of sure calls leads there. A run may still not take it. */
  certainty: Certainty;
  /** The first step on the way there, or why the list was widened to this file. */
  via: string;
  /** How many steps lie outside the test file. Missing if the list was widened to it. */
  depth?: number;
}

export type Change = "added" | "removed" | "moved" | "signature" | "body";

/** Where a definition is now, or was before it was removed. */
export interface ChangedRow extends Location {
  change: Change;
  /** The file that it has moved from. */
  from?: string;
}

export interface BrokenRow extends Pick<Use, "file" | "line" | "column" | "in" | "certainty"> {
  /** `name` and `problem` make a sentence: "with_tax is gone". */
  name: string;
  problem: string;
}

/** A use that an agent's edit surely broke. It is found again by its word and the source of its line. */
export interface BrokenUse extends Pick<BrokenRow, "file" | "line" | "name" | "problem"> {
  word: string;
  source: string;
  wasOutside?: boolean;
}

/** With its bare name. Its decorators start at `firstLine`. */
export interface UsedFunction extends Location {
  firstLine: number;
}

export interface EditReview {
  /** Since the previous review: the files that were edited, and what that broke. */
  edited: string[];
  found: BrokenUse[];
  /** All that is still broken, and how many those are. */
  all: BrokenUse[];
  broken: number;
}

export interface Answer {
  question: Question["question"];
  /** The name that was asked about, or `FROM -> TO`. */
  symbol: string;
  /** False for a name that the project does not define, or not where `file` and `line` say. The shell exits 1. */
  known: boolean;
  definitions: Definition[];
  /** Sure ones first. For `path`, its steps in order. */
  uses: Use[];
  /** The uses in tests, which `impact` lists apart. For `tests` and `changes`, the test files, nearest first. */
  tests?: Use[] | TestRow[];
  /** Only in `changes`, whose `uses` are the untouched callers of changed signatures. Each list is paged by itself. */
  changed?: ChangedRow[];
  broken?: BrokenRow[];
  totals?: Record<"files" | "changed" | "broken" | "surelyBroken" | "uses" | "tests", number>;
  /** Of a whole `path`: that of its weakest step. */
  certainty?: Certainty;
  /** How many rows there are before `limit` and `offset`: definitions for `symbol`, otherwise uses and tests. */
  total: number;
  /** The `offset` that gives the next rows, if the list was cut. */
  nextOffset?: number;
  /** Only in `references`: how many lines with the name are left out, as prose or as bound to something else. */
  omitted?: { comments: number; elsewhere: number };
  notes: string[];
}

/** An answer without what every one says about its question. */
export type Body = Omit<Answer, "question" | "symbol" | "known" | "definitions"> & Partial<Pick<Answer, "definitions">>;

const DEFINITIONS = ["definitions"];
const MAIN_LISTS: Record<string, string[]> = {
  search: DEFINITIONS,
  outline: DEFINITIONS,
  show: DEFINITIONS,
  changes: ["changed", "broken", "tests"],
  tests: ["tests"],
};

/** It names only an answer's main fields, since a model pays for it with every request. */
export function answerSchema(question: string) {
  const own = MAIN_LISTS[question];
  const lists = (own ?? ["definitions", "uses", "notes"]).map((list) => [list, { type: "array" }]);
  return { type: "object", properties: { ...Object.fromEntries(lists), ...(!own && { total: { type: "integer" } }) } };
}
