// A running session follows cgc's own settings, and ours.
import { afterEach, expect, test } from "@jest/globals";
import { commitAll, TINY } from "../support/edits.ts";
import { piTerminal } from "../support/pi.ts";
import { createSandbox, type Sandbox, writeFiles } from "../support/sandbox.ts";

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

test("config.yaml and a parent's .env apply at once, and so do autoCreate and autoSync", async () => {
  sandbox = createSandbox({ backend: "kuzudb", env: { CGC_HUD_PRESET: "full" } });
  const root = sandbox.project("team/app", { ...TINY, "extra/more.py": "" });
  commitAll(root);
  const setMode = (mode: string) => writeFiles(sandbox.home, { ".codegraphcontext/config.yaml": `mode: ${mode}\n` });
  setMode("per-repo");
  writeFiles(sandbox.agentDir, { "cgc.json": '{"freshness.autoSync": false}' });
  const pi = piTerminal(sandbox, root, { columns: 160 });

  async function turnOn(key: string, ...keys: string[]) {
    await pi.submit("/cgc config");
    await pi.waitFor("choose one to change");
    pi.press(...keys, "Enter");
    await pi.waitFor("→ true");
    pi.press("Enter");
    await pi.waitFor(`Save ${key} where?`);
    pi.press("Enter");
  }

  await pi.waitFor("cgc ◌ unindexed");
  await turnOn("lifecycle.autoCreate");
  await pi.waitFor(/ready.*│.* 4 files/);

  writeFiles(sandbox.folder, { "team/.env": "IGNORE_DIRS=extra\n" });
  await pi.waitFor(/cgc ○ stale.*auto-sync off/);
  await turnOn("freshness.autoSync", "Down");
  await pi.waitFor(/ready.*│.* 3 files/);

  writeFiles(sandbox.agentDir, { "cgc.json": "{}" });
  await pi.submit("/reload");
  await pi.waitFor(/Reloaded[\s\S]*cgc ● ready/);
  setMode("global");
  await pi.waitFor("cgc ◌ unindexed");
  setMode("per-repo");
  expect(await pi.waitFor("cgc ● ready")).toMatch(/ 3 files/);
});
