// Random edits, renames, moves and deletions, synced in random batches by one resident bridge, always give a fresh index.
// `npm run test:random` is the long form.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { liveSession } from "../support/live.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";

const LONG = process.env.RUNS !== undefined;
const SEED = Number(process.env.SEED ?? 11);
const CHECKS = Number(process.env.RUNS ?? 3);
const SOURCE = /\.(py|ts|go|java|cpp|h|rb|cs|dart|kt|js|rs|php)$/;
const NAMES = ["helper", "normalise", "Greet", "Shape", "Greeting", "OrderService", "Counter", "describe", "Invoice"];

const pick = <T>(items: T[], at: number) => items[at % items.length];
const filesOf = (root: string) =>
  readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((path) => join(root, path))
    .filter((file) => statSync(file).isFile())
    .sort();
const rewrite = (file: string, change: (text: string) => string) =>
  writeFileSync(file, change(readFileSync(file, "utf8")));
const inLines = (change: (lines: string[]) => unknown) => (text: string) => {
  const lines = text.split("\n");
  change(lines);
  return lines.join("\n");
};

type Change = (root: string, a: number, b: number) => void;
const source = (root: string, at: number, pattern = SOURCE) =>
  pick(
    filesOf(root).filter((file) => pattern.test(file)),
    at,
  );

/** These change no definition, so other files at most have the lines of their callees corrected. */
const BODY_CHANGES: Record<string, Change> = {
  shiftLines: (root, a, b) =>
    rewrite(
      source(root, a),
      inLines((lines) => lines.splice(b % lines.length, 0, "")),
    ),
  callOther: (root, a, b) =>
    rewrite(source(root, a, /\.py$/), (text) => text.replace(/return \w+\(/, `return ${pick(NAMES, b)}(`)),
  passCallback: (root, a, b) => rewrite(source(root, a, /\.py$/), (text) => `${text}\napply(${pick(NAMES, b)}, [])\n`),
};

const CHANGES: Record<string, Change> = {
  ...BODY_CHANGES,
  dropLine: (root, a, b) =>
    rewrite(
      source(root, a),
      inLines((lines) => lines.splice(b % lines.length, 1)),
    ),
  renameEverywhere(root, a, b) {
    for (const file of filesOf(root))
      rewrite(file, (text) => text.replaceAll(pick(NAMES, a), `${pick(NAMES, a)}${b % 10}`));
  },
  renameInOneFile: (root, a, b) => rewrite(source(root, a), (text) => text.replaceAll(pick(NAMES, b), pick(NAMES, a))),
  copy: (root, a, b) => writeFileSync(join(root, `copy${b}${extname(source(root, a))}`), readFileSync(source(root, a))),
  move(root, a, b) {
    const folder = join(root, pick(["py", "lib", "lib/deep", "z"], b));
    const file = pick(filesOf(root), a);
    mkdirSync(folder, { recursive: true });
    renameSync(file, join(folder, basename(file)));
  },
  remove(root, a) {
    const file = pick(filesOf(root), a);
    if (basename(file) !== "main.py") rmSync(file);
  },
};

const batchOf = (changes: object) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(changes)), fc.noBias(fc.nat(999)), fc.noBias(fc.nat(999))), {
    minLength: 1,
    maxLength: 4,
  });
// Resolving a file again would hide a fault in correcting its lines, so each check comes after a run of those.
const stretch = fc
  .tuple(
    fc.array(batchOf(CHANGES), { minLength: 1, maxLength: 3 }),
    fc.array(batchOf(BODY_CHANGES), { minLength: 2, maxLength: 4 }),
  )
  .map((batches) => batches.flat());

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

test("a change to every file never leaves the graph empty", async () => {
  sandbox = createSandbox();
  // Enough nodes for several parts.
  const text = (count: number) => Array.from({ length: count }, (_, at) => `def f${at}(a, b, c, d):\n    pass\n`);
  const files = (count: number) =>
    Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`m${at}.py`, text(count).join("")]));
  const root = sandbox.project("app", files(100));
  const session = liveSession(sandbox, root);
  await session.command("index");
  const count = {
    name: "execute_cypher_query",
    arguments: { cypher_query: "MATCH (f:Function) RETURN count(f) AS n" },
  };
  const ask = async () => JSON.stringify(await session.work.callTool(count, new AbortController().signal));
  const functions = async () => Number(/"n\W+(\d+)/.exec(await ask())?.[1]);
  const before = await functions();

  sandbox.project("app", files(101));
  const synced = session.command("sync");
  const counts = [];
  // Queries are answered between the steps of a run.
  while (session.status().commandPending) counts.push(await functions());
  expect(await synced).toMatchObject({ state: "clean", lastAction: { written: 60 } });
  expect(counts.filter((count) => count > before && count < before + 60)).not.toEqual([]);
  expect(Math.min(...counts)).toBeGreaterThan(before / 2);
});

test.each(["falkordb", "kuzudb", "ladybugdb"] as const)(
  "on %s",
  async (backend) => {
    sandbox = createSandbox({ backend });
    const root = sandbox.project("app", "polyglot");
    sandbox.project("app", "scripts-rust-php");
    const session = liveSession(sandbox, root, { env: { CGC_LIFECYCLE_AUTO_CREATE: "true" } });
    expect(await session.settled()).toMatchObject({ state: "clean" });

    const checks = LONG || backend === "falkordb" ? CHECKS : 1;
    for (const batches of await fc.sample(stretch, { seed: SEED + backend.length, numRuns: checks })) {
      for (const batch of batches) {
        for (const [name, a, b] of batch) CHANGES[name](root, a, b);
        expect({ batch, status: await session.command("sync") }).toMatchObject({ batch, status: { state: "clean" } });
      }
      expect({ batches, graph: await sandbox.dump(root) }).toEqual({ batches, graph: await sandbox.freshDump(root) });
    }
  },
  CHECKS * 120_000,
);
