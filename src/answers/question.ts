// The questions and their answers. An `Answer` is what `--json` prints and what a tool returns as structured content.

export const QUESTIONS = ["symbol", "callers", "references", "callees", "impact", "path"] as const;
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
  | ({ question: "symbol" } & Subject & Page)
  | ({ question: "callers"; details?: boolean } & Subject & Page)
  | ({ question: "callees"; details?: boolean } & Subject & Page)
  | ({ question: "references"; all?: boolean } & Subject & Page)
  | ({ question: "impact"; depth?: number } & Subject & Page)
  /** `file` and `line` pick the definition of `from`. */
  | ({ question: "path"; from: string; to: string; depth?: number } & Omit<Subject, "symbol">);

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

export interface Answer {
  question: Question["question"];
  /** The name that was asked about, or `FROM -> TO`. */
  symbol: string;
  /** False for a name that the project does not define, or not where `file` and `line` say. The shell exits 1. */
  known: boolean;
  definitions: Definition[];
  /** Sure ones first. For `path`, its steps in order. */
  uses: Use[];
  /** The uses in tests, which `impact` lists apart. */
  tests?: Use[];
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

/** One schema fits all answers. It names only the main fields, since a model pays for it with every request. */
export const ANSWER_SCHEMA = {
  type: "object",
  properties: {
    definitions: { type: "array" },
    uses: { type: "array" },
    total: { type: "integer" },
    notes: { type: "array" },
  },
} as const;
