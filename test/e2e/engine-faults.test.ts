// The questions when something is wrong with the machine, the cache or the asker.
import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { mcpClient } from "../support/mcp.ts";
import { start } from "../support/run.ts";
import { createSandbox, repository, type Sandbox, writeFiles } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const FILES = {
  ".git/HEAD": "ref: refs/heads/main\n",
  "tide.py": "def rise(): pass\n",
  "a.py": "from tide import rise\nrise()\n",
};
const CLI = join(repository, "dist/cli.js");
let sandbox: Sandbox;
beforeEach(() => {
  sandbox = createSandbox();
});
afterEach(() => sandbox.dispose());

/** Parsing it all takes many seconds. */
function largeProject(): string {
  const body = "def go(x):\n    return [rise(x + n) for n in range(9)]\n".repeat(400);
  const users = Array.from({ length: 1500 }, (_, at) => [
    `u${at}.py`,
    `from tide import rise as rise\n${body}# ${at}\n`,
  ]);
  return sandbox.project("large", { ...FILES, "small.py": "def alone(): pass\n", ...Object.fromEntries(users) });
}

test("the questions need nothing on PATH but Node", async () => {
  writeFiles(sandbox.folder, { "bin/.keep": "" });
  symlinkSync(process.execPath, join(sandbox.folder, "bin/node"));
  const ran = await sandbox.piCgc(["callers", "rise"], sandbox.project("app", FILES), {
    PATH: join(sandbox.folder, "bin"),
  });
  expect(ran).toEqual({ code: 0, stdout: "rise tide.py:1\nsure:\na.py\n  2 rise()\n", stderr: "" });
});

test.each(["SIGINT", "SIGTERM"] as const)("%s stops a question where it is", async (signal) => {
  const { child, output, ended } = start(process.execPath, [CLI, "callers", "rise"], {
    cwd: largeProject(),
    env: sandbox.env,
  });
  await until(() => output.stderr.includes("parsing"));
  child.kill(signal);
  const { stdout, stderr } = await ended;
  expect([stdout, stderr]).toEqual(["", expect.stringContaining("stopped")]);
  expect(
    Number(
      stderr
        .match(/parsing [\d,]+/g)
        .at(-1)
        .replace(/\D/g, ""),
    ),
  ).toBeLessThan(1000);
});

test("a long call reports progress, and after it is cancelled the next does not wait for it", async () => {
  const root = largeProject();
  const client = await mcpClient(sandbox, root, { args: ["--tools", "core"] });
  const cancel = new AbortController();
  const onprogress = ({ message }) => message.startsWith("parsing") && cancel.abort(new Error("enough"));
  const long = client.callTool({ name: "callers", arguments: { symbol: "rise" } }, undefined, {
    signal: cancel.signal,
    onprogress,
  });
  await expect(long).rejects.toThrow("enough");
  expect(await client.text("symbol", { symbol: "alone" })).toContain("small.py");
  await client.close();
  // Had the first gone on, nothing would be left to parse.
  const { output } = start(process.execPath, [CLI, "callers", "rise"], { cwd: root, env: sandbox.env });
  await until(() => output.stderr.includes("parsing"));
});

test("time in which the process stands still does not count against a file's budget", async () => {
  const script = `
    import { spawn } from "node:child_process";
    import { once } from "node:events";
    const [grammars, parser] = await Promise.all(["grammars", "parser"].map((name) => import("${repository}/src/answers/syntax/" + name + ".ts")));
    await grammars.startRuntime();
    const text = "def go(x): return [x + n for n in range(9)]\\n".repeat(3000);
    const parse = (cpuBudgetMs) => parser.parse(text, { grammar: "python", cpuBudgetMs }) !== undefined;
    parse(60000);
    // The process is stopped for longer than the budget, at the first look at the clock inside the parse.
    const now = performance.now.bind(performance);
    let looks = 0;
    performance.now = () => {
      if (++looks === 3) {
        spawn("sh", ["-c", "until grep -q stopped /proc/$0/status; do sleep 0.05; done; sleep 3; kill -CONT $0", process.pid]);
        process.kill(process.pid, "SIGSTOP");
      }
      return now();
    };
    console.log(parse(2500), parse(0));`;
  const { stdout, stderr } = await sandbox.exec(
    process.execPath,
    ["--input-type=module", "--eval", script],
    repository,
  );
  expect([stdout, stderr]).toEqual(["true false\n", expect.any(String)]);
});

test.each([
  ["is full", async (root) => sandbox.restricted(["callers", "rise"], root, { fileBytes: 1000 }), /disk|I\/O/i],
  [
    "may not be written",
    async (root) => {
      writeFiles(sandbox.home, { ".cache/pi-codegraphcontext/facts/.keep": "" });
      chmodSync(join(sandbox.home, ".cache/pi-codegraphcontext/facts"), 0o500);
      return sandbox.restricted(["callers", "rise"], root);
    },
    /EACCES|unable to open/,
  ],
  [
    "has a file in its folder's place",
    async (root) => {
      writeFiles(sandbox.home, { ".cache/pi-codegraphcontext/facts": "" });
      return sandbox.piCgc(["callers", "rise"], root);
    },
    /EEXIST|ENOTDIR/,
  ],
  [
    "needs an SQLite that the host lacks",
    (root) => sandbox.piCgc(["callers", "rise"], root, { NODE_OPTIONS: "--no-experimental-sqlite" }),
    /no node:sqlite/,
  ],
])("a cache that %s is named as the cause, and the question is answered without it", async (_, ask, cause) => {
  const { code, stdout, stderr } = await ask(sandbox.project("app", FILES));
  expect([code, stdout]).toEqual([0, expect.stringContaining("a.py\n  2")]);
  expect(stderr).toMatch(cause);
  expect(stderr).toContain("without a cache");
  expect(stderr).not.toContain("cgc.executable");
});

test("a server whose cache is deleted goes on answering, and makes it again", async () => {
  const root = sandbox.project("app", FILES);
  const client = await mcpClient(sandbox, root, { args: ["--tools", "core"] });
  await client.text("callers", { symbol: "rise" });
  writeFiles(sandbox.home, { ".cache": null });
  writeFiles(root, { "b.py": FILES["a.py"] });
  expect(await client.text("callers", { symbol: "rise" })).toMatch(/a\.py.*b\.py/);
  expect(readdirSync(join(sandbox.home, ".cache/pi-codegraphcontext/facts"))).not.toEqual([]);
});
