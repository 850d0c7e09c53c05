// Traces vitest by a call that is put at the start of each function. Vitest forks a process for each test file.
import { readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { resolutionOf } from "../../answers/truth/ts-program.ts";
import { type Declared, type Edit, editEach, insertion } from "../../functions/functions.ts";
import { output } from "../../programs.ts";
import { runOffline } from "../offline.ts";
import type { Job, Run } from "../trace.ts";
import { takeLines } from "./log.ts";

const LONGEST_SUITE_MS = 30 * 60_000;

const SET_UP = `
import { appendFileSync } from "node:fs";
import { expect } from "vitest";
const [log, test, seen] = [process.env.TRACE_LOG, expect.getState().testPath, new Set()];
globalThis.traceRun = (place) => {
  if (!seen.has(place)) appendFileSync(log, test + "\\t" + place + "\\n");
  seen.add(place);
};`;

function tracing({ file, line, body }: Declared, source: string): Edit[] {
  const call = `globalThis.traceRun?.("${file}:${line}")`;
  if (source[body.start] === "{") return [insertion(body.start + 1, `${call};`)];
  return [insertion(body.start, `(${call}, `), insertion(body.end, ")")];
}

/** The package imports its own source, by the same paths as for tsc. */
function configuration(root: string, testFiles: string[]): string {
  const aliases = Object.entries(resolutionOf(root).paths).map(([pattern, [target]]) => ({
    find: `^${pattern.replace("*", "(.*)")}$`,
    replacement: resolve(root, target).replace("*", "$$1"),
  }));
  const test = { include: testFiles, setupFiles: ["./set-up.mjs"], globals: true, pool: "forks", maxWorkers: 1 };
  const alias = `${JSON.stringify(aliases)}.map((each) => ({ ...each, find: new RegExp(each.find) }))`;
  return `export default { test: ${JSON.stringify(test)}, resolve: { alias: ${alias} }, esbuild: { jsx: "automatic" } };`;
}

export function traceTypescript({
  suite: { needs = [], flags = [] },
  root,
  scratch,
  testFiles,
  functions,
}: Job): Run[] {
  const [log, results] = [join(scratch, "log"), join(scratch, "results.json")];
  editEach(root, functions, tracing);
  writeFileSync(join(root, "set-up.mjs"), SET_UP);
  writeFileSync(join(root, "vitest.config.mjs"), configuration(root, testFiles));
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  writeFileSync(join(root, "package.json"), JSON.stringify({ type: "module", dependencies }));
  output("npm", ["install", "--ignore-scripts", "--legacy-peer-deps", ...needs], root);

  const vitest = ["node_modules/.bin/vitest", "run", "--reporter=json", `--outputFile=${results}`, ...flags];
  runOffline(vitest, { cwd: root, env: { TRACE_LOG: log }, timeout: LONGEST_SUITE_MS });
  const logged = Map.groupBy(
    takeLines(log).map((line) => line.split("\t")),
    ([test]) => test,
  );
  return JSON.parse(readFileSync(results, "utf8")).testResults.map(({ name, assertionResults }) => ({
    file: relative(root, name),
    passed: assertionResults.filter(({ status }) => status === "passed").length,
    failed: assertionResults.filter(({ status }) => status === "failed").length,
    places: (logged.get(name) ?? []).map(([, place]) => place),
  }));
}
