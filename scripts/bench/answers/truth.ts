// What each name in a package means, according to its language's own compiler or type checker.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BENCH_CACHE, fetched, output, type Package } from "./packages.ts";
import { pythonTruth } from "./truth/python.ts";
import { typescriptTruth } from "./truth/typescript.ts";

/** A function, method or class. The line is that of its name. */
export interface Target {
  name: string;
  file: string;
  line: number;
}

/** One appearance of a name in code, outside imports and its own declaration. */
export interface Site extends Target {
  isCall: boolean;
  /** The `keyOf` each declaration that it means. Empty for one outside the package, null if the compiler cannot tell. */
  means: string[] | null;
  /** The functions that a called variable is known to hold. */
  holds?: string[];
}

export interface Truth {
  /** Those that the compiler read. */
  files: string[];
  targets: Target[];
  sites: Site[];
}

export const keyOf = ({ name, file, line }: Target) => `${file}:${line}:${name}`;

const program = (name: string) => join(import.meta.dirname, "truth", name);

const COMPILERS: Record<Package["language"], (root: string) => Truth | Promise<Truth>> = {
  python: pythonTruth,
  typescript: typescriptTruth,
  go: (root) => JSON.parse(output("go", ["run", program("truth.go")], root)),
  java: (root) => JSON.parse(output("java", [program("Truth.java")], root)),
};

/** Computes a thing once for all runs. */
export async function kept<Result>(name: string, compute: () => Result | Promise<Result>): Promise<Result> {
  const file = join(BENCH_CACHE, "results", `${name}.json`);
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(await compute()));
  return JSON.parse(readFileSync(file, "utf8"));
}

export const truthOf = (each: Package) => kept(`${each.name}.truth`, () => COMPILERS[each.language](fetched(each)));
