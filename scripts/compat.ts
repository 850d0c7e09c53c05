// Each cgc version must pass the exactness tests, or be refused with the version to install:  compat.ts [VERSION...]
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { TINY } from "../test/support/edits.ts";
import { listing } from "../test/support/holders.ts";
import { createSandbox, type Sandbox, writeFiles } from "../test/support/sandbox.ts";
import { ensureCgc, PINNED_CGC } from "./tools.mjs";

const VERSIONS = ["0.4.18", "0.5.8", "0.6.0", PINNED_CGC];
const WRITING_COMMANDS = [["index"], ["sync"], ["rebuild", "--yes"]];
const JEST = ["--experimental-vm-modules", "--disable-warning=ExperimentalWarning", "node_modules/jest/bin/jest.js"];

async function assertRefused(sandbox: Sandbox, root: string, version: string, CGC_BRIDGE: string): Promise<void> {
  const before = listing(sandbox.folder);
  const { state, reason } = await sandbox.status(root, { CGC_BRIDGE });
  assert.deepEqual({ state, reason }, { state: "unavailable", reason: "unsupported-version" });
  for (const command of WRITING_COMMANDS) {
    const { code, stdout, stderr } = await sandbox.piCgc(command, root, { CGC_BRIDGE });
    const said = stdout + stderr;
    assert.equal(code, 1, said);
    assert.ok(said.includes(`cgc ${version} `) && said.includes(`codegraphcontext==${PINNED_CGC}`), said);
  }
  assert.deepEqual(listing(sandbox.folder), before, `something was written, with cgc.bridge ${CGC_BRIDGE}`);
  assert.deepEqual(sandbox.processes(), []);
}

async function inSandbox<T>(venv: string, use: (sandbox: Sandbox, root: string) => Promise<T>): Promise<T> {
  // With FalkorDB, cgc 0.4.18 leaves a redis running after its own commands.
  const sandbox = createSandbox({ backend: "kuzudb" });
  sandbox.env.PATH = `${join(venv, "bin")}${delimiter}${sandbox.env.PATH}`;
  // Every run makes our cache folder, which has to stay empty.
  mkdirSync(join(sandbox.home, ".cache/pi-codegraphcontext"), { recursive: true });
  return use(sandbox, sandbox.project("app", TINY)).finally(sandbox.dispose);
}

async function verdictOn(version: string): Promise<string> {
  const venv = ensureCgc(version);
  const { reason } = await inSandbox(venv, (sandbox, root) => sandbox.status(root));
  if (reason === "unsupported-version") {
    await inSandbox(venv, async (sandbox, root) => {
      const cgc = async (...args: string[]) => assert.equal((await sandbox.exec("cgc", args, root)).code, 0);
      await assertRefused(sandbox, root, version, "auto");
      // Without the bridge cgc is asked for its version, and its first run of any kind makes its configuration.
      await cgc("--version");
      await assertRefused(sandbox, root, version, "off");
      // Again where that cgc has a graph of its own, which is stale.
      await cgc("index", ".");
      writeFiles(root, { "more.py": "x = 1\n" });
      for (const bridge of ["auto", "off"]) await assertRefused(sandbox, root, version, bridge);
    });
    return `refused, naming ${PINNED_CGC}`;
  }
  const env = { ...process.env, PI_CGC_VENV: venv };
  const { status } = spawnSync(process.execPath, [...JEST, "--runInBand", "e2e/exact-"], { env, stdio: "inherit" });
  assert.equal(status, 0, "the exactness tests failed");
  return "exact on FalkorDB, Kuzu and Ladybug";
}

const rows = ["| cgc | Result |", "|---|---|"];
for (const version of process.argv.length > 2 ? process.argv.slice(2) : VERSIONS) {
  const verdict = await verdictOn(version).catch((error: unknown) => {
    console.error(`cgc ${version}:`, error);
    process.exitCode = 1;
    return "FAILED";
  });
  rows.push(`| ${version} | ${verdict} |`);
}
console.log(rows.join("\n"));
