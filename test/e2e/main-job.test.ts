// Real Pi, real cgc: the graph is made true at start-up and kept so, and the agent is none the wiser.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { piFollowed, rename } from "../support/agent.ts";
import { commitAll, git, replaceIn, TINY } from "../support/edits.ts";
import { piPrint, piTerminal } from "../support/pi.ts";
import { createSandbox, type Sandbox, writeFiles } from "../support/sandbox.ts";

let sandbox: Sandbox;
let root: string;
beforeEach(() => {
  sandbox = createSandbox();
  root = sandbox.project("app", TINY);
});
afterEach(() => sandbox.dispose());

async function callers(): Promise<string[]> {
  const query = "MATCH (a:Function)-[:CALLS]->(b:Function) RETURN a.name + '>' + b.name AS call";
  const { stdout } = await sandbox.cgc(["query", query], root);
  return JSON.parse(stdout.slice(stdout.indexOf("["))).map(({ call }) => call);
}

test("Pi starts on a stale index from plain cgc, and the chip goes checking, syncing, ready", async () => {
  await sandbox.cgc(["index", "."], root);
  replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
  writeFiles(root, { "more.py": "import os\n" });
  const said = join(sandbox.folder, "said");
  // A screen can be missed between two captures; this sees every text that the footer is given.
  const listener = `import { appendFileSync } from "node:fs";
    export default (pi) => pi.on("session_start", (_, { ui }) => {
      const { setStatus } = ui;
      ui.setStatus = (key, text) => (appendFileSync(${JSON.stringify(said)}, text + "\\n"), setStatus(key, text));
    });`;
  const first = join(sandbox.project("listener", { "index.ts": listener }), "index.ts");
  const ours = join(import.meta.dirname, "../../dist/extension.js");
  const pi = piTerminal(sandbox, root, { extension: first, args: ["-e", ours] });
  await pi.waitFor(/cgc \S* ?ready/);
  expect(await pi.quit()).toBe(0);

  const { stdout } = await sandbox.exec("cat", [said], root);
  expect(stdout).toMatch(/checking.*syncing.*1\/3.*ready/s);
  expect(stdout).not.toMatch(/ready.*syncing/s);
  expect(sandbox.processes()).toEqual([]);
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
});

test("the graph follows the agent, an editor, a ! command and a branch switch", async () => {
  commitAll(root);
  git(root, "checkout", "-b", "renamed");
  await sandbox.piCgc(["index"], root);
  const edit = (path: string, oldText: string, newText: string) => ({
    tool: "edit",
    input: { path, edits: [{ oldText, newText }] },
  });
  const script = [edit("lib.py", "greet", "hail"), rename("greet", "hail"), "done"];
  const pi = piFollowed(sandbox, root, { script });
  await pi.rests("clean");

  await pi.afterSync(() => pi.prompt("rename it"));
  expect(await callers()).toEqual(["main>hail"]);
  expect((await sandbox.cgc(["query", "MATCH (f:Function) RETURN f.name"], root)).stdout).not.toContain("greet");

  await pi.afterSync(() => {
    writeFiles(root, { ".app.swap": "from lib import hail\n\n\ndef start():\n    return hail('you')\n" });
    renameSync(join(root, ".app.swap"), join(root, "app.py"));
  });
  expect(await callers()).toEqual(["start>hail"]);

  await pi.afterSync(() => pi.request({ type: "bash", command: "mkdir -p a/b && mv app.py a/b/" }));
  commitAll(root);
  await pi.afterSync(() => git(root, "checkout", "main"));
  expect(await callers()).toEqual(["main>greet"]);

  expect(pi.records().filter(({ type }) => type === "extension_ui_request")).toEqual([]);
  expect(pi.heard().at(-1)).toEqual({
    state: "clean",
    reason: null,
    activity: null,
    root,
    backend: "falkordb",
    drift: { added: 0, modified: 0, removed: 0 },
  });
  expect((await pi.quit()).code).toBe(0);
  expect(sandbox.processes()).toEqual([]);
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
});

test("the model's requests are the same as without the extension, unless guidance is on", async () => {
  await sandbox.piCgc(["index"], root);
  replaceIn(root, "lib.py", "return name", "return 1");
  const script = [{ tool: "write", input: { path: "new.py", content: "x = 1\n" } }, "done"];
  const requestsOf = (pi: { requests(): unknown[] }) =>
    JSON.stringify(pi.requests(), (key, value) =>
      ["timestamp", "durationMs", "api"].includes(key) ? undefined : value,
    );

  const without = await piPrint(sandbox, root, "go", { script, extension: false });
  const printed = await piPrint(sandbox, root, "go", { script });
  expect(printed).toMatchObject({ code: 0, stdout: without.stdout, stderr: without.stderr });
  expect(printed.requests()).toHaveLength(2);
  expect(requestsOf(printed)).toBe(requestsOf(without));
  expect(sandbox.processes()).toEqual([]);

  const overRpc = async (options: object) => {
    const pi = piFollowed(sandbox, root, { script, ...options });
    await pi.prompt("go");
    await pi.quit();
    return requestsOf(pi);
  };
  expect(await overRpc({})).toBe(await overRpc({ extension: false }));
  expect(await overRpc({ env: { CGC_AGENT_GUIDANCE: "true" } })).toContain("After your edits, ask `changes`");
});
