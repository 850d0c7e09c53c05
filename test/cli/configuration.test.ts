// What a cgc server in the user's mcp.json means for the database that we keep fresh.
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { agentToolsOf, readConfiguration } from "../../src/commands/configuration.ts";
import { useScratch } from "../config/scratch.ts";
import { writeFiles } from "../support/sandbox.ts";

const scratch = useScratch();

function read(entry: object, { file = join(scratch.home, ".pi/agent/mcp.json"), env = {}, ...start } = {}) {
  const mine = { command: "cgc", args: ["mcp", "start"], ...entry };
  writeFiles("/", { [file]: JSON.stringify({ mcpServers: { mine } }) });
  return readConfiguration({ cwd: scratch.project, env: { HOME: scratch.home, ...env }, ...start });
}

test("variables are expanded as Pi does, and flags and relative paths count", () => {
  const env = { A: "$HOME/a", B: "$$5 $!", C: "!echo secret" };
  const found = read({ env, cwd: "~/there", args: ["--db", "kuzudb", "--path=db/graph", "mcp", "start"] });
  expect(found.env).toEqual({
    ...{ HOME: scratch.home, A: `${scratch.home}/a`, B: "$5 !" },
    ...{ CGC_RUNTIME_DB_TYPE: "kuzudb", CGC_RUNTIME_DB_PATH: join(scratch.home, "there/db/graph") },
  });
  expect(found.settings.warnings).toEqual([expect.stringMatching(/^C in .* is a command/)]);
});

test("the entry wins in Pi, and a variable of the shell's wins in a shell", () => {
  const value = (start) => read({ env: { A: "entry" } }, { env: { A: "shell" }, ...start }).env.A;
  expect([value({}), value({ environmentWins: true })]).toEqual(["entry", "shell"]);
});

test("its cwd counts only where it chooses the database", () => {
  writeFiles(scratch.project, { "backend/.codegraphcontext/config.yaml": "" });
  expect(read({ cwd: "backend" }).cwd).toBe(scratch.project);
  writeFiles(scratch.home, { ".codegraphcontext/config.yaml": "mode: per-repo\n" });
  expect(read({ cwd: "backend" }).cwd).toBe(join(scratch.project, "backend"));
});

test("a repository's own entry sets no variable unless Pi trusts the project", () => {
  const file = join(scratch.project, ".pi/mcp.json");
  const value = (trusted) => read({ env: { PYTHONPATH: "/x" } }, { file, trusted }).env.PYTHONPATH;
  expect([true, false, undefined].map(value)).toEqual(["/x", undefined, undefined]);
});

test("a disabled entry counts only once mcp.inherit names it", () => {
  const entry = { enabled: false, exposure: "hidden", env: { A: "entry" } };
  expect(read(entry).env.A).toBeUndefined();
  scratch.write({ user: { "mcp.inherit": "mine", "mcp.serve": true } });
  expect([read(entry).env.A, agentToolsOf(read(entry))]).toEqual(["entry", "hidden"]);
});

test("a broken mcp.json is named if an entry of it should apply", () => {
  writeFiles(scratch.home, { ".pi/agent/mcp.json": "```json" });
  const warnings = () => readConfiguration({ cwd: scratch.project, env: { HOME: scratch.home } }).settings.warnings;
  expect(warnings()).toEqual([]);
  scratch.write({ user: { "mcp.inherit": "mine" } });
  expect(warnings()).toEqual([expect.stringMatching(/mcp\.json is not valid JSON.*server mine/)]);
});
