// What each name in a package means, according to its language's own compiler or type checker.
import { join } from "node:path";
import { kept } from "../kept.ts";
import { output } from "../programs.ts";
import { fetched } from "./fetch.ts";
import type { Language, Package } from "./packages.ts";
import { csharpTruth } from "./truth/csharp.ts";
import { kotlinTruth } from "./truth/kotlin.ts";
import { phpTruth } from "./truth/php.ts";
import { pythonTruth } from "./truth/python.ts";
import { rustTruth } from "./truth/rust.ts";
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
  /** The component that a JSX tag renders through wrappers such as `memo`. */
  renders?: string[];
  /** The overrides that it was seen to run, where the truth is a trace and the receiver's declared type is not known. */
  dispatches?: string[];
}

export interface Truth {
  /** Those that the compiler read. */
  files: string[];
  targets: Target[];
  sites: Site[];
}

export const keyOf = ({ name, file, line }: Target) => `${file}:${line}:${name}`;

const program = (name: string) => join(import.meta.dirname, "truth", name);

const COMPILERS: Record<Language, (root: string, each: Package) => Truth | Promise<Truth>> = {
  python: pythonTruth,
  typescript: typescriptTruth,
  go: (root) => JSON.parse(output("go", ["run", program("truth.go")], root)),
  java: (root) => JSON.parse(output("java", [program("Truth.java")], root)),
  kotlin: kotlinTruth,
  csharp: csharpTruth,
  rust: rustTruth,
  php: phpTruth,
};

export const truthOf = (each: Package) =>
  kept(`answers/${each.name}.truth`, async () => {
    const truth = await COMPILERS[each.language](fetched(each), each);
    const keys = new Set(truth.targets.map(keyOf));
    // Any tool would have a perfect score against it.
    if (!truth.sites.some(({ isCall, means }) => isCall && means?.some((key) => keys.has(key))))
      throw new Error(`The compiler bound no call in ${each.spec}.`);
    return truth;
  });
