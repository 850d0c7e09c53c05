// cgc's own options, set from the start or changed later, give an exact graph or an honest `stale`.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { replaceIn, TINY } from "../../support/edits.ts";
import { liveSession } from "../../support/live.ts";
import { writeFiles } from "../../support/sandbox.ts";
import { expectFresh, indexedOn, onBackends, sandboxOn } from "./setting.ts";

const FILES = {
  ...TINY,
  "shapes.py":
    "class Shape:\n    def area(self):\n        return 0\n\n\nclass Box(Shape):\n    def area(self):\n        return len([])\n",
  "round.py": "from shapes import Shape\n\n\nclass Disc(Shape):\n    def area(self):\n        return 3\n",
  "use.py": "def total(thing):\n    print(thing)\n    return thing.area()\n",
  "extra/more.py": "def more():\n    pass\n",
};

const OPTIONS = {
  INDEX_SOURCE: "false",
  SKIP_EXTERNAL_RESOLUTION: "true",
  ENABLE_INHERIT_RESOLVE: "true",
  IGNORE_DIRS: "EXTRA,node_modules",
};

describe.each(onBackends("falkordb"))("on %s", (backend) => {
  test("options that are set from the start, and dropped later", async () => {
    const { sandbox, root } = await indexedOn(backend, FILES, OPTIONS);
    replaceIn(root, "shapes.py", "class Box", "\nclass Box");
    expect((await sandbox.piCgc(["sync"], root)).code).toBe(0);
    await expectFresh(sandbox, root);

    for (const name of Object.keys(OPTIONS)) delete sandbox.env[name];
    expect(await sandbox.status(root)).toMatchObject({ state: "drift" });
    expect((await sandbox.piCgc(["sync"], root)).code).toBe(0);
    await expectFresh(sandbox, root);
  });

  test("options that change in cgc's own file during a session", async () => {
    const { sandbox, root } = await indexedOn(backend, FILES);
    const session = liveSession(sandbox, root);
    await session.settled();
    let file = "";
    for (const [name, value] of Object.entries(OPTIONS)) {
      file += `${name}=${value}\n`;
      writeFiles(sandbox.home, { ".codegraphcontext/.env": file });
      expect(await session.look()).toMatchObject({ state: "clean" });
      // For the fresh index; the session has its own copy of the environment.
      sandbox.env[name] = value;
      await expectFresh(sandbox, root);
    }
  });
});

test("with SCIP on the graph is stale and no sync writes; a project's own files cannot turn it on", async () => {
  const sandbox = sandboxOn("kuzudb");
  const scip = "SCIP_INDEXER=true\n";
  const mcp = JSON.stringify({ mcpServers: { CodeGraphContext: { env: { SCIP_INDEXER: "true" } } } });
  const root = sandbox.project("app", { ...TINY, ".env": scip, ".codegraphcontext/.env": scip, "mcp.json": mcp });
  writeFiles(sandbox.home, { ".codegraphcontext/config.yaml": "mode: per-repo\n" });
  expect((await sandbox.piCgc(["index"], root)).code).toBe(0);

  writeFiles(sandbox.home, { ".codegraphcontext/.env": scip });
  replaceIn(root, "lib.py", "return name", "return 1");
  const synced = await sandbox.piCgc(["sync"], root);
  expect(synced).toMatchObject({ code: 1, stdout: expect.stringContaining("SCIP") });
  rmSync(join(sandbox.home, ".codegraphcontext/.env"));
  expect(await sandbox.status(root)).toMatchObject({ state: "drift", drift: { modified: 1 } });
});
