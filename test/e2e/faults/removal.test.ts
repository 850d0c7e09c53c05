// Another process removes the project, or deletes the cache, under a session that is running.
import { globSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { replaceIn } from "../../support/edits.ts";
import { liveSession } from "../../support/live.ts";
import { mcpClient } from "../../support/mcp.ts";
import { start } from "../../support/run.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";
import { expectFresh, indexedOn, onBackends } from "./setting.ts";

const cacheOf = (sandbox: Sandbox) => join(sandbox.home, ".cache/pi-codegraphcontext");
const cached = (sandbox: Sandbox, name: string) => globSync(join(cacheOf(sandbox), "*", name));

/** Holds the project's lease, as another process's run does, until the returned function is called. */
async function holdLease(sandbox: Sandbox): Promise<() => Promise<unknown>> {
  const folder = dirname(cached(sandbox, "baseline.jsonl")[0]);
  const holder = start("flock", [folder, "-c", "echo held; cat"], { cwd: sandbox.folder, env: sandbox.env });
  await until(() => holder.output.stdout);
  return () => holder.child.stdin.end() && holder.ended;
}

describe.each(onBackends("falkordb"))("on %s", (backend) => {
  test("a served project that another process removes is unindexed, also after an edit", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const client = await mcpClient(sandbox, root);
    const files = () => client.rows("MATCH (f:File) RETURN count(f) AS files");
    expect(await files()).toEqual([{ files: 2 }]);

    expect(await sandbox.piCgc(["remove", "--yes"], root)).toMatchObject({ code: 0 });
    replaceIn(root, "lib.py", "greet", "hail");
    await expect(files()).rejects.toThrow(/^This project has no graph yet\. Run pi-cgc index/);
    expect(cached(sandbox, "parses.sqlite")).toEqual([]);

    expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
    expect(await files()).toEqual([{ files: 2 }]);
  });
});

describe.each(onBackends("kuzudb"))("on %s", (backend) => {
  test("a session that does not sync by itself notices the removal too", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const session = liveSession(sandbox, root, { watch: true, env: { CGC_FRESHNESS_AUTO_SYNC: "false" } });
    await session.settled();
    await sandbox.piCgc(["remove", "--yes"], root);
    expect(await session.settled(({ state }) => state !== "clean")).toMatchObject({ state: "unindexed" });
  });

  test("a session that learns of the removal from a scan parses nothing, and stores nothing", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const session = liveSession(sandbox, root);
    await session.settled();
    await sandbox.piCgc(["remove", "--yes"], root);
    const phases = new Set();
    session.subscribe(({ progress }) => phases.add(progress?.phase));
    expect(await session.look()).toMatchObject({ state: "unindexed", lastAction: { outcome: "skipped" } });
    expect([phases.has("parsing"), cached(sandbox, "parses.sqlite")]).toEqual([false, []]);
  });

  test("a sync whose cache is deleted while it waits starts over", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const session = liveSession(sandbox, root);
    await session.settled();
    const release = await holdLease(sandbox);
    replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
    const synced = session.command("sync");
    await session.until(({ progress }) => progress?.waitingFor !== undefined);
    rmSync(cacheOf(sandbox), { recursive: true });
    expect(await synced).toMatchObject({ state: "clean", lastAction: { by: "command", outcome: "done" } });
    await release();
    await expectFresh(sandbox, root);
  });
});
