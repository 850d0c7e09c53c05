// A package's functions and methods, as its language's own parser sees them. Nested functions are left out.
// The parts `tests`, `changes` and `search` choose their questions from these, and edit copies by these offsets.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fetched } from "../answers/fetch.ts";
import type { Package } from "../answers/packages.ts";
import type { Target } from "../answers/truth.ts";
import { kept } from "../kept.ts";
import { output } from "../programs.ts";
import { typescriptFunctions } from "./typescript.ts";

/** Offsets into the text of a file, as a JavaScript string counts them. */
export interface Range {
  start: number;
  end: number;
}

export interface Declared extends Target {
  /** With its decorators and modifiers. */
  whole: Range;
  /** The first and last line of that. */
  lines: [number, number];
  nameAt: number;
  /** After the last required parameter, or else after the opening parenthesis. Absent if no parameter fits there. */
  parameterAt?: number;
  /** Only in the languages that are traced by editing. */
  body?: Range;
  doc?: Range;
  /** It has further signatures that would have to be edited along with it. */
  isOverloaded?: boolean;
}

export interface Edit extends Range {
  text: string;
}

const program = (name: string) => join(import.meta.dirname, name);

const PARSERS = {
  python: (root: string) => JSON.parse(output("python", ["-P", program("functions.py")], root)),
  typescript: typescriptFunctions,
  go: (root: string) => JSON.parse(output("go", ["run", program("functions.go")], root)),
  java: (root: string) => JSON.parse(output("java", [program("Functions.java")], root)),
};

const NOT_PRODUCTION =
  /(^|\/)(tests?|__tests__|examples?|docs|benchmarks?)\/|_test\.go$|\.(test|test-d|spec|stories)\.\w+$/;

/** Those of its production code. */
export async function functionsOf(each: Package): Promise<Declared[]> {
  const all: Declared[] = await kept(`functions/${each.name}`, () => PARSERS[each.language](fetched(each)));
  return all.filter(({ file }) => !NOT_PRODUCTION.test(file));
}

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** The edits must not overlap. */
export function editFile(path: string, edits: Edit[]): void {
  const lastFirst = edits.toSorted((a, b) => b.start - a.start);
  const apply = (source: string, { start, end, text }: Edit) => source.slice(0, start) + text + source.slice(end);
  writeFileSync(path, lastFirst.reduce(apply, readFileSync(path, "utf8")));
}

export function editEach(root: string, functions: Declared[], editsOf: (each: Declared, source: string) => Edit[]) {
  for (const [file, inFile] of Map.groupBy(functions, ({ file }) => file)) {
    const source = readFileSync(join(root, file), "utf8");
    editFile(
      join(root, file),
      inFile.flatMap((each) => editsOf(each, source)),
    );
  }
}
