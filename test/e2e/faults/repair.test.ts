// A database that will not open gets the smallest repair, after a yes. Nothing else is called corrupt.
import { chmodSync, existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { piFollowed } from "../../support/agent.ts";
import { replaceIn, TINY } from "../../support/edits.ts";
import { databaseOf, listing, ownServer } from "../../support/holders.ts";
import { BACKENDS, type Sandbox, writeFiles } from "../../support/sandbox.ts";
import { expectFresh, indexedOn, onBackends } from "./setting.ts";

const movesIn = (notice: string) =>
  [...notice.matchAll(/^ {2}(\S+) -> (\S+)$/gm)].map(([, kept, was]) => ({ kept, was }));
const stored = (sandbox: Sandbox) => listing(dirname(databaseOf(sandbox)));

describe.each(BACKENDS)("on %s", (backend) => {
  test("a damaged database is moved aside whole, after a yes that was told who else loses", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const other = sandbox.project("other", TINY);
    await sandbox.piCgc(["index"], other);
    const database = databaseOf(sandbox);
    const whole = readFileSync(database);

    writeFileSync(database, Buffer.concat([Buffer.from("junk junk junk"), whole.subarray(14)]));
    expect(await sandbox.status(root)).toMatchObject({ state: "corrupt", reason: "will-not-open" });
    const cut = whole.subarray(0, whole.length / 3);
    writeFileSync(database, cut);
    const before = stored(sandbox);
    const unasked = await sandbox.piCgc(["rebuild"], root);
    expect(unasked.code).toBe(2);
    for (const told of [database, other, "Nothing is deleted"]) expect(unasked.stdout + unasked.stderr).toContain(told);
    expect(stored(sandbox)).toEqual(before);

    const rebuilt = await sandbox.piCgc(["rebuild", "--yes"], root);
    expect(rebuilt.code).toBe(0);
    const [move] = movesIn(rebuilt.stdout + rebuilt.stderr);
    expect(move.was).toBe(database);
    expect(readFileSync(move.kept).equals(cut)).toBe(true);
    await expectFresh(sandbox, root);
    expect(await sandbox.status(other)).toMatchObject({ state: "unindexed", reason: "vanished" });
    expect(sandbox.processes()).toEqual([]);
  });
});

describe.each(onBackends("falkordb", "ladybugdb"))("on %s", (backend) => {
  test("a denied permission and a full disk are not corrupt, and lose nothing", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const database = databaseOf(sandbox);
    chmodSync(database, 0);
    const denied = JSON.parse((await sandbox.restricted(["status", "--json"], root)).stdout);
    expect(denied).toMatchObject({ state: "unavailable", reason: "denied" });
    chmodSync(database, 0o600);

    const functions = Array.from({ length: 150 }, (_, at) => `def f${at}():\n    return "${Math.sin(at)}"\n`);
    writeFiles(root, { "many.py": functions.join("\n\n") });
    const full = await sandbox.restricted(["sync"], root, { fileBytes: 12_000 });
    expect(full).toMatchObject({ code: 1, stdout: expect.stringContaining("disk is full") });
    expect(sandbox.processes()).toEqual([]);

    // Ladybug cannot read a log that it could write only half of.
    const { state } = await sandbox.status(root);
    expect(backend === "ladybugdb" ? ["drift", "corrupt"] : ["drift"]).toContain(state);
    expect((await sandbox.piCgc(state === "drift" ? ["sync"] : ["rebuild", "--yes"], root)).code).toBe(0);
    await expectFresh(sandbox, root);
  });
});

test("a lack of memory is not corrupt", async () => {
  const { sandbox, root } = await indexedOn("kuzudb");
  const status = await sandbox.status(root, { CGC_EMBEDDED_BUFFER_POOL_MB: "1" });
  expect(status).toMatchObject({ state: "unavailable", reason: "out-of-memory" });
});

/** Leaves writes in the log, as a process that dies before its checkpoint does. */
async function leaveLog(sandbox: Sandbox, engine: string): Promise<string> {
  const script = `import os, sys, ${engine} as engine
connection = engine.Connection(engine.Database(sys.argv[1]))
for n in range(20):
    connection.execute(f"CREATE (:Module {{name: 'm{n}'}})")
os._exit(0)`;
  await sandbox.exec("python", ["-c", script, databaseOf(sandbox)], sandbox.home);
  return `${databaseOf(sandbox)}.wal`;
}

test("on Ladybug a bad log alone is moved aside, and the other projects come back", async () => {
  const { sandbox, root } = await indexedOn("ladybugdb");
  const other = sandbox.project("other", TINY);
  await sandbox.piCgc(["index"], other);
  const log = await leaveLog(sandbox, "ladybug");
  const bytes = readFileSync(log);
  writeFileSync(log, bytes.fill(0x41, bytes.length >> 1, (bytes.length >> 1) + 16));

  expect(await sandbox.status(root)).toMatchObject({ state: "corrupt", reason: "will-not-open" });
  const rebuilt = await sandbox.piCgc(["rebuild", "--yes"], root);
  expect(movesIn(rebuilt.stdout + rebuilt.stderr).map(({ was }) => was)).toEqual([log]);
  expect(rebuilt.code).toBe(0);
  expect(await sandbox.status(other)).toMatchObject({ state: "clean" });
});

test("a log without its database is corrupt, and a look creates no database", async () => {
  const { sandbox, root } = await indexedOn("kuzudb");
  await leaveLog(sandbox, "kuzu");
  rmSync(databaseOf(sandbox));
  expect(await sandbox.status(root)).toMatchObject({ state: "corrupt", reason: "will-not-open" });
  expect(existsSync(databaseOf(sandbox))).toBe(false);
  expect((await sandbox.piCgc(["rebuild", "--yes"], root)).code).toBe(0);
});

test("a database that was mended and taken between the question and the yes is left alone", async () => {
  const { sandbox, root } = await indexedOn("kuzudb");
  const restore = sandbox.snapshot(".codegraphcontext");
  truncateSync(databaseOf(sandbox), statSync(databaseOf(sandbox)).size >> 2);
  const pi = piFollowed(sandbox, root);
  await pi.rests("corrupt");
  await pi.prompt("/cgc rebuild");
  const { id } = await pi.waitFor(({ method }) => method === "confirm");

  restore();
  const server = await ownServer(sandbox, root);
  pi.send({ type: "extension_ui_response", id, confirmed: true });
  await pi.rests("busy");
  expect(stored(sandbox).filter((line) => line.includes("damaged"))).toEqual([]);
  expect(await server.callersOf("greet")).toContain("main");
});

test("FalkorDB that does not start is found out before anything goes to Kuzu", async () => {
  const { sandbox, root } = await indexedOn("falkordb");
  replaceIn(root, "lib.py", "return name", "return 1");
  const before = stored(sandbox);
  const synced = await sandbox.piCgc(["sync"], root, { FALKORDB_PORT: "99999" });
  expect(synced).toMatchObject({ code: 1, stdout: expect.stringContaining("silently use") });
  expect(stored(sandbox)).toEqual(before);
  expect(existsSync(join(dirname(databaseOf(sandbox)), "kuzudb"))).toBe(false);
});
