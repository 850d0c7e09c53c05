// One project meets trouble after trouble while a second one in the same database is queried throughout.
// `npm run soak` plays it.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import * as fc from "fast-check";
import { BRIDGE_TIMES, QUERY_WAIT } from "../../machines/limits.ts";
import { TINY } from "./edits.ts";
import { graphLines } from "./graph.ts";
import { databaseOf } from "./holders.ts";
import { mcpClient } from "./mcp.ts";
import { ENDLESS_QUERY, modules, namesIn, tangle } from "./neighbours.ts";
import { type Backend, createSandbox, writeFiles } from "./sandbox.ts";
import { until } from "./until.ts";

const MODULES = 30;
const QUERY_LIMIT_MS = 1_500;
/** A call waits for a sync and then for the database, and a second time if the graph turns out to be another. */
export const LONGEST_CALL_MS = 3 * QUERY_WAIT + 2 * QUERY_LIMIT_MS;

export const TROUBLES = [
  ...(["edit of every file", "rebuild", "endless query", "cancelled query", "killed keeper and bridge"] as const),
  ...(["minified bundle", "huge file", "cgc delete", "restored database", "unknown repo_path"] as const),
];
export type Trouble = (typeof TROUBLES)[number];

/** Every ten in a row are the ten troubles, in a seeded order. */
export async function troubles(seed: number, count: number): Promise<Trouble[]> {
  const all = fc.shuffledSubarray([...TROUBLES], { minLength: TROUBLES.length });
  return (await fc.sample(all, { seed, numRuns: Math.ceil(count / TROUBLES.length) })).flat().slice(0, count);
}

export async function crowd(backend: Backend) {
  const sandbox = createSandbox({ backend, env: { CGC_MCP_QUERY_TIMEOUT_MS: `${QUERY_LIMIT_MS}` } });
  const other = sandbox.project("other", TINY);
  const root = sandbox.project("app", { ...tangle, ...modules(MODULES, "v0_") });
  for (const project of [other, root]) assert.equal((await sandbox.piCgc(["index"], project)).code, 0);
  await until(() => sandbox.processes().length === 0);
  const [database, older] = [databaseOf(sandbox), join(sandbox.folder, "older")];
  cpSync(database, older);
  const [app, neighbour] = [await mcpClient(sandbox, root), await mcpClient(sandbox, other)];

  const tally = { right: 0, labelled: 0, refused: 0, wrong: [] as string[], waits: [] as number[] };
  const lastSaid = new Map<string, string>();
  /** Resolves with whether the answer was right and needed no note. */
  async function judge(client: typeof app, project: string, isRight: (names: string[]) => boolean): Promise<boolean> {
    const began = performance.now();
    const answer = await namesIn(client, project).catch((error) => void lastSaid.set(project, `${error}`));
    if (answer) lastSaid.set(project, JSON.stringify(answer.notes));
    tally.waits.push(performance.now() - began);
    const doubted = answer?.notes.some((note) => /may not match|not in the code graph yet/.test(note));
    if (!answer) tally.refused++;
    else if (doubted) tally.labelled++;
    else if (isRight(answer.names)) return ++tally.right > 0;
    else tally.wrong.push(`${project}: ${answer.names}`);
    return false;
  }

  let querying = true;
  let gapMs = 100;
  const queried = (async () => {
    while (querying) {
      await judge(neighbour, other, (names) => names.join() === "greet,main");
      await pause(gapMs);
    }
  })();

  const bundle = `${Array.from({ length: 40_000 }, (_, at) => `function b${at}(e){return b${at + 1}(e)}`).join(";")}\n`;
  let version = 0;
  const endless = (signal?: AbortSignal) => app.parts("execute_cypher_query", { cypher_query: ENDLESS_QUERY }, signal);
  /** Runs a program while none of ours has the database open. It cannot queue, so the neighbour leaves it a gap. */
  async function underLease(argv: string[], env = {}): Promise<void> {
    gapMs = 2 * BRIDGE_TIMES.release;
    const ran = await sandbox.exec("flock", [dirname(database), ...argv], root, env);
    gapMs = 100;
    assert.equal(ran.code, 0, ran.stdout + ran.stderr);
  }
  const PLAYS: Record<Trouble, () => unknown> = {
    "edit of every file": () => undefined,
    rebuild: () => sandbox.piCgc(["rebuild", "--yes"], root),
    "endless query": () => assert.rejects(endless(), /stopped after/),
    "cancelled query": () => assert.rejects(endless(AbortSignal.timeout(400))),
    "killed keeper and bridge": () => {
      const ours = sandbox.processes().filter(({ command }) => /redis_keeper|app\.server/.test(command));
      for (const { pid } of ours) process.kill(pid, "SIGKILL");
    },
    "minified bundle": () => writeFiles(root, { "vendor.js": bundle }),
    "huge file": () => writeFiles(root, { "huge.py": `x = 1\n`.repeat(9_000_000) }),
    "cgc delete": () => underLease(["cgc", "delete", root, "--yes"], { ALLOW_DB_DELETION: "true" }),
    "restored database": () => underLease(["sh", "-c", 'rm -f "$1" "$1.wal" && cp "$0" "$1"', older, database]),
    "unknown repo_path": () => assert.rejects(app.text("find_code", { query: "f0", repo_path: sandbox.agentDir })),
  };

  /** Plays the trouble, renames every function, and asks until the graph is right again. */
  async function survive(trouble: Trouble): Promise<void> {
    await PLAYS[trouble]();
    const stem = `v${++version}_`;
    writeFiles(root, modules(MODULES, stem));
    assert.match(await app.text("callers", { symbol: `${stem}1` }), new RegExp(`sure: m0.py 5 ${stem}0`));
    const isRight = (names: string[]) =>
      names.length === MODULES + 12 && names.every((name) => name.startsWith(stem) || /^f\d+$/.test(name));
    const isMended = async () => {
      if (await judge(app, root, isRight)) return true;
      // A graph that has vanished is never made again unasked.
      if (trouble === "cgc delete") await sandbox.piCgc(["index"], root);
      // The kill can fail a sync, and a session retries only one. After that, it is the next edit that syncs.
      if (trouble === "killed keeper and bridge") appendFileSync(join(root, "m0.py"), "\n");
    };
    await until(isMended, { explain: () => lastSaid.get(root) });
    for (const name of ["vendor.js", "huge.py"]) rmSync(join(root, name), { force: true });
    assert.deepEqual(tally.wrong.splice(0), []);
  }

  /** Throws unless both graphs end exact, no call took too long, and no process is left. */
  async function finish() {
    await until(() => judge(app, root, () => true));
    querying = false;
    await queried;
    await Promise.all([app.close(), neighbour.close()]);
    await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });
    const graph = await sandbox.readGraph(root);
    for (const project of [root, other]) {
      assert.deepEqual(
        graphLines(graph, project, { onlyRoot: true }),
        await sandbox.freshDump(project, { onlyRoot: true }),
      );
    }
    assert.deepEqual(tally.wrong, []);
    return tally;
  }

  sandbox.onDispose(() => {
    querying = false;
  });
  return { survive, finish, dispose: sandbox.dispose };
}
