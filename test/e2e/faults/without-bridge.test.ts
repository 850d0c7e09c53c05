// Where no bridge can run, the CLI probes, creates and rebuilds, and drift stays stale.
import { chmodSync, cpSync, existsSync, globSync, readFileSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { replaceIn, TINY } from "../../support/edits.ts";
import { databaseOf, listing } from "../../support/holders.ts";
import { venv } from "../../support/sandbox.ts";
import { expectFresh, indexedOn, onBackends, sandboxOn } from "./setting.ts";

const OFF = { CGC_BRIDGE: "off" };

describe.each(onBackends("falkordb"))("with cgc.bridge off on %s", (backend) => {
  test("an index is checked, an edit stays stale with the way out, and a rebuild is exact", async () => {
    const sandbox = sandboxOn(backend, OFF);
    const root = sandbox.project("app [id]", TINY);
    // On FalkorDB this is enough to spoil every later write of cgc's.
    await sandbox.cgc(["list"], root);
    expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });

    replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
    const synced = await sandbox.piCgc(["sync"], root);
    expect(synced).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/stale.*2 files.*pi-cgc rebuild.*no bridge/s),
    });
    expect(await sandbox.piCgc(["rebuild", "--yes"], root)).toMatchObject({ code: 0 });
    expect(sandbox.processes()).toEqual([]);
    expect(existsSync(join(root, ".cgcignore"))).toBe(false);
    await expectFresh(sandbox, root);
  });

  test("a graph that we did not build is not called ready, and a damaged database is moved aside", async () => {
    const { sandbox, root } = await indexedOn(backend);
    const status = await sandbox.piCgc(["status"], root, OFF);
    expect(status).toMatchObject({ code: 1, stdout: expect.stringMatching(/not been compared.*cgc\.bridge is off/s) });

    truncateSync(databaseOf(sandbox), statSync(databaseOf(sandbox)).size >> 2);
    const rebuilt = await sandbox.piCgc(["rebuild", "--yes"], root, OFF);
    expect(rebuilt).toMatchObject({ code: 0, stdout: expect.stringContaining("moved aside") });
    expect(globSync(join(dirname(databaseOf(sandbox)), "damaged-*", backend))).toHaveLength(1);
  });
});

test("a frozen binary, which reads no PYTHONPATH and runs no launcher, is used through its CLI", async () => {
  const sandbox = sandboxOn("kuzudb");
  const script = `#!/bin/sh\nexec ${venv}/bin/python -I -c 'from codegraphcontext.cli.main import app; app()' "$@"\n`;
  const CGC_EXECUTABLE = join(sandbox.project("bin", { cgc: script }), "cgc");
  chmodSync(CGC_EXECUTABLE, 0o755);
  const { stdout } = await sandbox.piCgc(["status"], sandbox.project("app", TINY), { CGC_EXECUTABLE });
  expect(stdout).toMatch(/unindexed.*no Python was found/s);
});

test.each([
  ["a new step", "tools/indexing/pipeline.py", "writer.write_embeds_links(", "writer.write_embedding_links("],
  ["another signature", "tools/indexing/persistence/writer.py", "repo_path_str", "repository"],
])("internals that have changed by %s are found out before anything is written", async (_, file, from, to) => {
  const { sandbox, root } = await indexedOn("kuzudb");
  const [installed] = globSync(join(venv, "lib/*/site-packages/codegraphcontext"));
  const metadata = "Metadata-Version: 2.1\nName: codegraphcontext\nVersion: 0.7.0\n";
  const PYTHONPATH = sandbox.project("next", { "codegraphcontext-0.7.0.dist-info/METADATA": metadata });
  cpSync(installed, join(PYTHONPATH, "codegraphcontext"), { recursive: true, preserveTimestamps: true });
  expect(readFileSync(join(installed, file), "utf8")).toContain(from);
  replaceIn(join(PYTHONPATH, "codegraphcontext"), file, from, to);

  replaceIn(root, "lib.py", "return name", "return 1");
  const baselines = () => listing(join(sandbox.home, ".cache")).filter((line) => line.includes("baseline.jsonl"));
  const before = baselines();
  const synced = await sandbox.piCgc(["status"], root, { PYTHONPATH });
  expect(synced).toMatchObject({ code: 1, stdout: expect.stringMatching(/no bridge.*cgc 0\.7\.0/s) });
  expect(baselines()).toEqual(before);
});
