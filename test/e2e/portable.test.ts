// One real index and sync, with nothing that only Linux has. CI runs this file on macOS and Windows too.
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import { venvBin } from "../../scripts/tools.mjs";
import { repository, venv } from "../support/sandbox.ts";

const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "cgc-")));
const [home, root] = [join(folder, "home"), join(folder, "shop")];
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));

const env = {
  PATH: `${venvBin(venv)}${delimiter}${process.env.PATH}`,
  ...{ HOME: home, USERPROFILE: home, LOCALAPPDATA: home, PYTHONUTF8: "1" },
  // FalkorDB Lite, cgc's first choice, does not exist on Windows.
  DEFAULT_DATABASE: "kuzudb",
};

function run(program: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env, encoding: "utf8", timeout: 120_000 });
  return { status, stdout, stderr };
}

const piCgc = (...args: string[]) => run(process.execPath, join(repository, "dist/cli.js"), ...args);
const state = () => JSON.parse(piCgc("status", "--json").stdout).state;

test("an index, an edit and a sync put a new call into cgc's graph", () => {
  mkdirSync(home);
  cpSync(join(repository, "sample"), root, { recursive: true });
  expect(piCgc("index")).toMatchObject({ status: 0 });
  appendFileSync(join(root, "prices.py"), "\n\ndef rebate():\n    pass\n\n\ndef clearance():\n    rebate()\n");
  expect(state()).toBe("drift");
  expect(piCgc("sync")).toMatchObject({ status: 0 });
  expect(state()).toBe("clean");

  const callers = "MATCH (a:Function)-[:CALLS]->(b:Function {name: 'rebate'}) RETURN a.name";
  expect(run(join(venvBin(venv), "cgc"), "query", callers).stdout).toContain("clearance");
});
