// Loads the grammars that the build has put into dist/grammars. grammars.json pins each by package and digest.
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { gunzipSync } from "node:zlib";
import { Language, Parser } from "web-tree-sitter";
import PINS from "./grammars.json" with { type: "json" };

export type GrammarName = keyof typeof PINS;

export interface Grammar {
  language: Language;
  /** Runs work that calls into the grammar's code. */
  run<Result>(work: () => Result): Result;
}

/** V8's optimising compiler needs gigabytes for the lexer of a larger grammar, such as Swift's, and ends the process. */
const LARGEST_OPTIMISED_BYTES = 3_000_000;
const NO_FUNCTION = 2 ** 30;

// Node has it, but only the types of the DOM declare it.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => Parameters<typeof Language.loadSync>[0] };

/** Whether this runs bundled in dist, or from its source. */
function grammarFile(name: string): string {
  const bundled = new URL(`grammars/${name}`, import.meta.url);
  return fileURLToPath(existsSync(bundled) ? bundled : new URL(`../../../dist/grammars/${name}`, import.meta.url));
}

/** Differs whenever a grammar does, or the code that makes facts from its trees. */
export const extractorDigest = (): string => readFileSync(grammarFile("extractor.txt"), "utf8");

let runtime: Promise<void> | undefined;

/** Must have resolved before a grammar is loaded. A second runtime would not know the grammars of the first. */
export function startRuntime(): Promise<void> {
  runtime ??= Parser.init({ wasmBinary: readFileSync(grammarFile("runtime.wasm")) });
  return runtime;
}

/** The flag holds for the whole process, so it is set only while the grammar runs. */
function withoutOptimising<Result>(work: () => Result): Result {
  if (process.versions.bun) return work();
  setFlagsFromString(`--wasm-tier-up-filter=${NO_FUNCTION}`);
  try {
    return work();
  } finally {
    setFlagsFromString("--wasm-tier-up-filter=-1");
  }
}

const loaded = new Map<GrammarName, Grammar>();

export function loadGrammar(name: GrammarName): Grammar {
  let grammar = loaded.get(name);
  if (!grammar) {
    const bytes = gunzipSync(readFileSync(grammarFile(`${name}-${PINS[name].sha256.slice(0, 12)}.wasm.gz`)));
    const run = bytes.length > LARGEST_OPTIMISED_BYTES ? withoutOptimising : <Result>(work: () => Result) => work();
    grammar = { language: Language.loadSync(new WebAssembly.Module(bytes)), run };
    loaded.set(name, grammar);
  }
  return grammar;
}
