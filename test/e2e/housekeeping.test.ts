// list, remove and prune on real databases: what goes is gone, and every other project stays exact.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { commitAll, git, TINY } from "../support/edits.ts";
import { ownServer } from "../support/holders.ts";
import { piTerminal } from "../support/pi.ts";
import { createSandbox, type Sandbox, writeFiles } from "../support/sandbox.ts";

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

const SECRET = { "vault.py": "import os\nimport only_there\n\n\ndef combination_of_safe():\n    return os.sep\n" };
const KEPT = { ...TINY, "paths.py": "import os\n" };

const piCgc = (...args: string[]) => sandbox.piCgc(args, sandbox.home);
const listed = async () => JSON.parse((await piCgc("list", "--json")).stdout).projects;

function cacheHolds(text: string): boolean {
  const found = execFileSync("sh", ["-c", 'grep -rl "$0" .cache || true', text], { cwd: sandbox.home });
  return found.length > 0;
}

test.each(["falkordb", "kuzudb"] as const)(
  "on %s, prune and remove leave the other projects exact",
  async (backend) => {
    sandbox = createSandbox({ backend });
    const app = sandbox.project("app", KEPT);
    commitAll(app);
    const [inner, namesake] = [join(app, ".worktrees/x"), sandbox.project("app2", { ...TINY, ...SECRET })];
    git(app, "worktree", "add", inner);
    for (const root of [app, inner, namesake]) await piCgc("-C", root, "index");
    await piCgc("-C", namesake, "callers", "greet");
    const asked = sandbox.project("asked", SECRET);
    await piCgc("-C", asked, "callers", "greet");
    expect(cacheHolds("combination_of_safe")).toBe(true);

    writeFiles(sandbox.folder, { app2: null, asked: null, "app/new.py": "" });
    const before = await listed();
    expect(before).toMatchObject([
      { root: app, state: "drift", exists: true, files: 3, syncedAt: expect.stringMatching(/Z$/) },
      { root: inner, state: "clean", exists: true, files: 3, symbols: 5 },
      { root: namesake, state: "gone", exists: false, files: 3 },
      { root: asked, state: "gone", exists: false, syncedAt: null },
    ]);
    expect((await piCgc("doctor")).stdout).toMatch(/warn +projects .*2 projects: .*app2.*\n +fix: Run pi-cgc prune/);
    expect(await piCgc("prune")).toMatchObject({ code: 2, stderr: expect.stringMatching(/app2\n.*asked\n.*--yes/s) });
    expect(await listed()).toEqual(before);

    expect(await piCgc("prune", "--yes")).toMatchObject({ code: 0, stdout: "cgc removed 2 projects.\n" });
    expect(cacheHolds("combination_of_safe")).toBe(false);
    expect(await piCgc("remove", "../app", "--yes")).toMatchObject({ code: 0 });
    expect(await listed()).toEqual([before[1]]);
    expect(await sandbox.dump(inner)).toEqual(await sandbox.freshDump(sandbox.project("twin/x", KEPT)));
    expect(await sandbox.status(app)).toMatchObject({ state: "unindexed", reason: "never-built" });
    expect(existsSync(join(app, "app.py"))).toBe(true);
  },
);

test("remove takes a link to a project, and neither a folder inside one nor a locked database", async () => {
  sandbox = createSandbox({ backend: "kuzudb" });
  const root = sandbox.project("app", { ...TINY, "vendor/x.py": "" });
  await piCgc("-C", root, "index");
  expect(await piCgc("remove", "--yes", join(root, "vendor"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no graph or cache for"),
  });

  const server = await ownServer(sandbox, root);
  expect(await piCgc("remove", "--yes", root)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Process \d+ .*holds the lock/),
  });
  await server.stop();

  symlinkSync(root, join(sandbox.home, "link"));
  expect(JSON.parse((await piCgc("remove", "--yes", "--json", "link")).stdout)).toMatchObject({
    projects: [root],
    run: { action: "remove", outcome: "done" },
  });
  expect(await sandbox.dump(root)).toEqual([]);
});

test("Pi follows an index and a removal in another terminal, and lists, prunes and removes after a yes", async () => {
  sandbox = createSandbox();
  const [root, old] = ["app", "old"].map((name) => sandbox.project(name, TINY));
  const pi = piTerminal(sandbox, root, { columns: 160, rows: 60 });
  await pi.waitFor("cgc ◌ unindexed");
  for (const each of [root, old]) await piCgc("-C", each, "index");
  await pi.waitFor("cgc ● ready");
  rmSync(old, { recursive: true });

  await pi.submit("/cgc list");
  await pi.waitFor(/ready +2 +4 .*app\n.*folder gone .*old\n.*\/cgc prune/);
  await pi.submit("/cgc prune");
  await pi.waitFor(/Remove 1 project from cgc\?.*\/old\n.*→ No/s);
  pi.press("Enter");
  await pi.waitFor("nothing was removed");
  await pi.submit("/cgc prune");
  await pi.waitFor("→ No");
  pi.press("Down", "Enter");
  await pi.waitFor(`cgc removed the graph and cache of ${old}`);
  await pi.waitFor("cgc ● ready");

  await pi.submit("/cgc remove");
  await pi.waitFor("→ No");
  pi.press("Down", "Enter");
  await pi.waitFor("cgc ◌ unindexed");
  expect(await listed()).toEqual([]);

  await piCgc("-C", root, "index");
  await pi.waitFor("cgc ● ready");
  await piCgc("remove", "--yes", root);
  await pi.waitFor("cgc ◌ unindexed");
  expect(await listed()).toEqual([]);

  rmSync(root, { recursive: true });
  await pi.submit("/cgc status");
  await pi.waitFor("app no longer exists");
});
