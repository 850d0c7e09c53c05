// Whatever others do to the database, the cache or the project, the state is true afterwards.
import { chmodSync, globSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { commitAll, replaceIn } from "../../support/edits.ts";
import { databaseOf } from "../../support/holders.ts";
import { liveSession } from "../../support/live.ts";
import { start } from "../../support/run.ts";
import { type Sandbox, venv } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";
import { expectFresh, indexedOn, onBackends } from "./setting.ts";

const renameGreet = (root: string, to = "hail") => replaceIn(root, ["lib.py", "app.py"], "greet", to);

/** A graph that another writer has left is right, or is said not to be and gets right by the step on offer. */
async function expectTrueState(sandbox: Sandbox, root: string): Promise<void> {
  const { state } = await sandbox.status(root);
  expect(["clean", "drift", "corrupt"]).toContain(state);
  const step = state === "corrupt" ? ["rebuild", "--yes"] : ["sync"];
  if (state !== "clean") expect(await sandbox.piCgc(step, root)).toMatchObject({ code: 0 });
  await expectFresh(sandbox, root);
}

describe.each(onBackends("falkordb"))("on %s", (backend) => {
  test("cgc update, as its git hooks run it, then cgc delete, which autoCreate does not undo", async () => {
    const { sandbox, root } = await indexedOn(backend);
    commitAll(root);
    expect((await sandbox.cgc(["hook", "install"], root)).code).toBe(0);
    renameGreet(root);
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    expect((await sandbox.exec("git", [...identity, "commit", "-am", "rename"], root)).code).toBe(0);
    await until(() => sandbox.processes().length === 0);
    expect((await sandbox.dump(root)).join()).toContain("hail");
    // The files are now as our baseline knows them, and the graph is not.
    replaceIn(root, ["lib.py", "app.py"], "hail", "greet");
    expect(await sandbox.status(root)).toMatchObject({ state: "drift", reason: "foreign-write" });
    await expectTrueState(sandbox, root);

    expect((await sandbox.cgc(["delete", root, "--yes"], root, { ALLOW_DB_DELETION: "true" })).code).toBe(0);
    const session = liveSession(sandbox, root, { env: { CGC_LIFECYCLE_AUTO_CREATE: "true" } });
    expect(await session.settled()).toMatchObject({ state: "unindexed", reason: "vanished", lastAction: null });
  });

  test("a live cgc watch makes us busy, and what it leaves is judged", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const watch = start(join(venv, "bin/cgc"), ["watch", "."], {
      cwd: root,
      env: { ...sandbox.env, PYTHONUNBUFFERED: "1" },
    });
    await until(() => /Monitoring/.test(watch.output.stdout + watch.output.stderr), {
      explain: () => watch.output.stdout,
    });
    renameGreet(root);
    expect(await sandbox.status(root)).toMatchObject({ state: "busy", holder: { pid: watch.child.pid } });
    watch.child.kill("SIGINT");
    await watch.ended;
    await expectTrueState(sandbox, root);
  });
});

describe.each(onBackends("falkordb", "kuzudb"))("during a session on %s", (backend) => {
  test("a restored database is noticed, and a deleted one is not created again", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const database = databaseOf(sandbox);
    const backup = readFileSync(database);
    const session = liveSession(sandbox, root, { env: { CGC_LIFECYCLE_AUTO_CREATE: "true" } });
    await session.settled();
    renameGreet(root);
    await session.look();

    // Copying over a database that is open is beyond anybody's help, so this waits for the lease.
    const leased = (script: string) => sandbox.exec("flock", [dirname(database), "sh", "-c", script, database], root);
    writeFileSync(`${sandbox.folder}/backup`, backup);
    await leased(`cp ${sandbox.folder}/backup "$0"`);
    await session.command("status");
    expect(await session.settled()).toMatchObject({ state: "clean", lastAction: { id: 2, written: 2 } });
    await expectFresh(sandbox, root);

    await leased('rm "$0"');
    replaceIn(root, "lib.py", "return name", "return 1");
    expect(await session.look()).toMatchObject({ state: "unindexed", reason: "vanished" });
    await session.stop();
    expect(await sandbox.status(root)).toMatchObject({ state: "unindexed", reason: "vanished" });
  });
});

describe.each(onBackends("kuzudb"))("on %s", (backend) => {
  test("a cgc upgrade, a changed backend and a moved project", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const metadata = "Metadata-Version: 2.1\nName: codegraphcontext\nVersion: 0.6.99\n";
    const PYTHONPATH = sandbox.project("upgrade", { "codegraphcontext-0.6.99.dist-info/METADATA": metadata });
    expect(await sandbox.status(root, { PYTHONPATH })).toMatchObject({ state: "clean", cgcVersion: "0.6.99" });

    const another = backend === "kuzudb" ? "ladybugdb" : "kuzudb";
    expect(await sandbox.status(root, { DEFAULT_DATABASE: another })).toMatchObject({
      state: "unindexed",
      backend: another,
    });

    const moved = join(sandbox.folder, "moved");
    renameSync(root, moved);
    expect(await sandbox.status(moved)).toMatchObject({ state: "unindexed", root: moved });
  });

  test("a spoilt or unwritable cache and a clock set back cost time, never truth", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const [baseline] = globSync(join(sandbox.home, ".cache/*/*/baseline.jsonl"));
    const spoilers = [
      (text: string) => text.slice(0, text.length / 2),
      (text: string) => text.slice(0, text.trimEnd().lastIndexOf("\n") + 1),
      (text: string) => text.replace('"format": 1', '"format": 99'),
    ];
    replaceIn(root, "lib.py", "return name", "return 1234");
    const oneStale = { state: "drift", drift: { added: 0, modified: 1, removed: 0 } };
    for (const spoil of spoilers) {
      writeFileSync(baseline, spoil(readFileSync(baseline, "utf8")));
      writeFileSync(join(dirname(baseline), "parses.sqlite"), "junk");
      expect(await sandbox.status(root)).toMatchObject(oneStale);
    }

    const aYearAgo = `--import=data:text/javascript,Date.now=(now=>()=>now()-3e10)(Date.now)`;
    expect((await sandbox.piCgc(["sync"], root, { NODE_OPTIONS: aYearAgo })).code).toBe(0);
    replaceIn(root, "lib.py", "1234", "4321");
    utimesSync(join(root, "lib.py"), 1, 1);
    expect(await sandbox.status(root, { NODE_OPTIONS: aYearAgo })).toMatchObject(oneStale);

    const cache = dirname(dirname(baseline));
    for (const folder of [dirname(baseline), cache]) chmodSync(folder, 0o500);
    const synced = await sandbox.restricted(["sync"], root, { env: { TMPDIR: sandbox.folder } });
    for (const folder of [dirname(baseline), cache]) chmodSync(folder, 0o700);
    expect(synced).toMatchObject({ code: 0, stdout: expect.stringContaining("synced 1 file") });
    rmSync(join(root, "app.py"));
    await expectTrueState(sandbox, root);
  });
});
