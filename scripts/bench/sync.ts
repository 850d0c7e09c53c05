// First index and one-file sync, against cgc's own commands and codegraph, with the graph checked as it goes.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { BRIDGE_IDLE } from "../../machines/limits.ts";
import { liveSession } from "../../test/support/live.ts";
import { run } from "../../test/support/run.ts";
import { type Backend, createSandbox, type Sandbox } from "../../test/support/sandbox.ts";
import { cacheFolder } from "../tools.mjs";
import { type Corpus, crowdedSandbox, RICH, RICH_HUB, succeeding, typescript } from "./corpus.ts";
import { type Row, ratio, repeated, spread, timed } from "./measure.ts";
import { benchServing } from "./serving.ts";

const ROUNDS = 7;
/** cgc's own commands take up to minutes. One that takes longer than this is run once. */
const SLOW_MS = 20_000;
const CODEGRAPH = "@colbymchenry/codegraph@1.6.1";
const SOURCE_ORDER = { PYTHONPATH: join(import.meta.dirname, "source-order") };
/** For tuning: leaves out what we are compared with. */
const ALONE = process.argv.includes("--alone");

async function fewTimes(once: (round: number) => Promise<number>): Promise<number[]> {
  const first = await once(0);
  return first > SLOW_MS ? [first] : [first, ...(await repeated(2, once))];
}

/** From the start of the scan to `clean`. The first sync warms the caches, and is not counted. */
async function resident(sandbox: Sandbox, root: string, corpora: Corpus[]): Promise<number[][]> {
  const session = liveSession(sandbox, root);
  await session.settled();
  const once = async (corpus: Corpus, round: number) => {
    // As between two edits of an agent's: long enough for the bridge to let go of the database.
    await pause(2 * BRIDGE_IDLE.release);
    corpus.edit(root, round);
    return timed(async () => {
      session.send({ type: "QUERY" });
      const status = await session.until(({ settled }) => settled);
      if (status.state !== "clean" || status.lastAction?.written !== 1) throw new Error(JSON.stringify(status));
    });
  };
  const samples = [];
  for (const corpus of corpora) samples.push((await repeated(ROUNDS + 1, (round) => once(corpus, round))).slice(1));
  await session.stop();
  return samples;
}

async function codegraphSync(sandbox: Sandbox): Promise<number[]> {
  const folder = join(cacheFolder, "codegraph");
  const program = join(folder, "node_modules/.bin/codegraph");
  if (!existsSync(program)) {
    mkdirSync(folder, { recursive: true });
    await succeeding(run("npm", ["install", "--prefix", folder, CODEGRAPH], { cwd: folder, env: process.env }));
  }
  const root = join(sandbox.folder, "for-codegraph");
  RICH.copyTo(root);
  const codegraph = (command: string) => succeeding(sandbox.exec(program, [command], root, { DO_NOT_TRACK: "1" }));
  await codegraph("init");
  return repeated(ROUNDS, (round) => {
    RICH.edit(root, round);
    return timed(() => codegraph("sync"));
  });
}

function compared(ours: string[], fresh: string[]): string {
  if (isDeepStrictEqual(ours, fresh)) return `equal to \`cgc index\` in all ${ours.length} nodes and edges`;
  const onlyIn = (lines: string[], others: string[]) => [...new Set(lines).difference(new Set(others))];
  console.error({ onlyOurs: onlyIn(ours, fresh), onlyFresh: onlyIn(fresh, ours) });
  process.exitCode = 1;
  return "DIFFERENT from `cgc index`";
}

/** On Ladybug plain cgc cuts line numbers to eight bits, so there the reference is its index on Kuzu. */
async function reference(sandbox: Sandbox, root: string): Promise<string[]> {
  if (sandbox.backend !== "ladybugdb") return sandbox.dump(root, { onlyRoot: true });
  const kuzu = createSandbox({ backend: "kuzudb", env: SOURCE_ORDER });
  return kuzu.freshDump(root, { onlyRoot: true }).finally(kuzu.dispose);
}

async function benchProject(
  sandbox: Sandbox,
  corpus: Corpus,
  report: (row: Row) => void,
  more?: (root: string) => Promise<void>,
) {
  const say = (what: string, result: string) =>
    report({ measure: `${corpus.name}, ${sandbox.backend}: ${what}`, result });
  const root = join(sandbox.folder, corpus.name.replace(/\W+/g, "-"));
  corpus.copyTo(root);
  const restore = sandbox.snapshot();
  const index = (program: "piCgc" | "cgc") => {
    restore();
    return timed(() => succeeding(sandbox[program](["index"], root, program === "cgc" ? SOURCE_ORDER : {})));
  };

  const first = await fewTimes(() => index("piCgc"));
  say("first index", spread(first));
  const oneShot = await repeated(3, (round) => {
    corpus.edit(root, round);
    return timed(() => succeeding(sandbox.piCgc(["sync"], root)));
  });
  say("one-file `pi-cgc sync`, warm cache", spread(oneShot));
  const [warm = [], hub] = await resident(sandbox, root, corpus === RICH ? [RICH, RICH_HUB] : [corpus]);
  say("one-file sync, resident", spread(warm));
  if (hub) say("the same for its largest file", spread(hub));
  await more?.(root);

  if (!ALONE) {
    const ours = await sandbox.dump(root, { onlyRoot: true });
    const theirs = await fewTimes(() => index("cgc"));
    say("`cgc index`", `${spread(theirs)}: ours is ${ratio(theirs, first)} times as fast`);
    const fresh = await reference(sandbox, root);
    say("after all those syncs", compared(ours, fresh));
    const began = performance.now();
    const { state } = await sandbox.status(root);
    say("judging that index, with no baseline of it", `${spread([performance.now() - began])}: ${state}`);
    const update = await fewTimes((round) => {
      corpus.edit(root, round);
      return timed(() => succeeding(sandbox.cgc(["update"], root)));
    });
    const ratios = `\`pi-cgc sync\` is ${ratio(update, oneShot)} and a resident sync ${ratio(update, warm)} times as fast`;
    say("`cgc update`", `${spread(update)}: ${ratios}`);
  }
  restore();
  return warm;
}

export async function benchRich(backend: Backend, report: (row: Row) => void): Promise<void> {
  const sandbox = await crowdedSandbox(backend);
  try {
    const warm = await benchProject(sandbox, RICH, report);
    if (ALONE) return;
    const theirs = await codegraphSync(sandbox);
    const result = `${spread(theirs)}: a resident sync takes ${ratio(warm, theirs)} times as long`;
    report({ measure: `rich, ${backend}: \`codegraph sync\``, result });
  } finally {
    await sandbox.dispose();
  }
}

export async function benchTypescript(report: (row: Row) => void): Promise<void> {
  const sandbox = await crowdedSandbox("falkordb");
  try {
    const small = await benchProject(sandbox, typescript(100), report);
    const large = await benchProject(sandbox, typescript(1000), report, (root) => benchServing(sandbox, root, report));
    report({
      measure: "an edit inside a body, at ten times the files",
      result: `${ratio(large, small)} times the time`,
    });
  } finally {
    await sandbox.dispose();
  }
}
