// pi-cgc doctor against real cgc.
import { readdirSync, truncateSync } from "node:fs";
import { afterAll, expect, test } from "@jest/globals";
import { createSandbox, writeFiles } from "../support/sandbox.ts";

const sandbox = createSandbox({ backend: "kuzudb", env: { CGC_LIFECYCLE_AUTO_CREATE: "true" } });
const root = sandbox.project("shop", { "cart.py": "def total(items):\n    return sum(items)\n" });
afterAll(() => sandbox.dispose());

async function doctor(env = {}) {
  const { code, stdout } = await sandbox.piCgc(["doctor", "--json"], root, env);
  const { checks, ...status } = JSON.parse(stdout);
  return { code, status, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

test("with no cgc, it blames the executable and guesses nothing else", async () => {
  expect(await doctor({ CGC_EXECUTABLE: "/nowhere/cgc" })).toMatchObject({
    code: 1,
    executable: {
      verdict: "fail",
      evidence: expect.stringContaining("/nowhere/cgc"),
      fix: expect.stringContaining("Install"),
    },
    backend: { verdict: "unknown" },
    lock: { verdict: "unknown" },
  });
});

test("it follows a graph from none to broken, and changes nothing on the way", async () => {
  expect(await doctor()).toMatchObject({
    code: 1,
    graph: { verdict: "warn", fix: expect.stringMatching(/^Run pi-cgc index\./) },
  });
  expect(readdirSync(root)).toEqual(["cart.py"]);

  expect((await sandbox.piCgc(["index"], root)).stdout).toMatch(/^cgc indexed 1 file, 1 function in/);
  writeFiles(sandbox.agentDir, { "cgc.json": '{"worktree": {"mode": "off"}}' });
  const healthy = await doctor();
  expect(healthy).toMatchObject({
    code: 0,
    executable: { verdict: "ok", evidence: expect.stringMatching(/cgc, version \d+\.\d+/) },
    bridge: { verdict: "ok", evidence: expect.stringContaining("python") },
    grammars: { verdict: "ok" },
    backend: { verdict: "ok", evidence: "cgc is set to kuzudb, and uses it." },
    database: { verdict: "ok", evidence: expect.stringContaining(sandbox.home) },
    lock: { verdict: "ok" },
    graph: { verdict: "ok" },
    settings: { verdict: "ok", evidence: expect.stringContaining("Unused: worktree.mode") },
  });

  writeFiles(root, { "new.py": "x = 1\n" });
  expect(await doctor()).toMatchObject({ code: 1, graph: { verdict: "warn", fix: "Run pi-cgc sync." } });
  expect(await sandbox.status(root)).toMatchObject({ state: "drift", drift: { added: 1 } });

  truncateSync(healthy.status.database, 5000);
  expect(await doctor()).toMatchObject({
    database: { verdict: "fail", fix: expect.stringContaining("pi-cgc rebuild") },
  });
});
