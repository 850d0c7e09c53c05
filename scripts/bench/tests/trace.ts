// Which test files execute each function, from a run of the suite in which each test file has a process of its own.
import { globSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fetched } from "../answers/fetch.ts";
import { keyOf } from "../answers/truth.ts";
import { type Declared, functionsOf } from "../functions/functions.ts";
import { kept } from "../kept.ts";
import { copyTree, inScratch } from "../programs.ts";
import type { Suite } from "./suites.ts";
import { traceGo } from "./tracers/go.ts";
import { traceJava } from "./tracers/java.ts";
import { tracePython } from "./tracers/python.ts";
import { traceTypescript } from "./tracers/typescript.ts";

export interface Job {
  suite: Suite;
  /** A copy of the project, which may be edited. */
  root: string;
  /** An empty folder outside it. */
  scratch: string;
  testFiles: string[];
  functions: Declared[];
}

export interface Run {
  file: string;
  passed: number;
  failed: number;
  /** A `file:line` in each function that ran. */
  places: string[];
}

export interface Trace {
  /** The `keyOf` each function that a test file executes. A file in which no test passed is not part of the suite. */
  executed: Record<string, string[]>;
  leftOut: string[];
  passed: number;
  failed: number;
}

const TRACERS = { python: tracePython, typescript: traceTypescript, go: traceGo, java: traceJava };

function summed(runs: Run[], functions: Declared[]): Trace {
  const byFile = Map.groupBy(functions, ({ file }) => file);
  function functionAt(place: string): string[] {
    const [file, line] = place.split(":");
    const found = byFile.get(file)?.find(({ lines: [first, last] }) => first <= Number(line) && Number(line) <= last);
    return found ? [keyOf(found)] : [];
  }
  const trace: Trace = { executed: {}, leftOut: [], passed: 0, failed: 0 };
  for (const { file, passed, failed, places } of runs) {
    if (passed === 0) trace.leftOut.push(file);
    else trace.executed[file] = [...new Set(places.flatMap(functionAt))];
    trace.passed += passed;
    trace.failed += failed;
  }
  return trace;
}

export const traceOf = (suite: Suite) =>
  kept(`tests/${suite.name}.trace`, async () => {
    const functions = await functionsOf(suite);
    const runs: Run[] = inScratch((folder) => {
      const [root, scratch] = [join(folder, "project"), join(folder, "scratch")];
      copyTree(fetched(suite), root);
      mkdirSync(scratch);
      for (const file of globSync(suite.outdated ?? [], { cwd: root })) rmSync(join(root, file));
      const testFiles = globSync(suite.tests, { cwd: root }).sort();
      return TRACERS[suite.language]({ suite, root, scratch, testFiles, functions });
    });
    const trace = summed(runs, functions);
    if (Object.values(trace.executed).flat().length === 0) throw new Error(`No test of ${suite.spec} ran a function.`);
    return trace;
  });
