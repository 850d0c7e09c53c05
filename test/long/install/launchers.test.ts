// However cgc was installed, the bridge finds its interpreter, and works on the database that `cgc` itself would.
import { chmodSync, existsSync, globSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import { ensurePython, ensurePythonTool, GRAMMARS, PINNED_CGC } from "../../../scripts/tools.mjs";
import { databaseOf } from "../../support/holders.ts";
import type { Env } from "../../support/run.ts";
import { createSandbox, type Sandbox, venv, writeFiles } from "../../support/sandbox.ts";
import { install } from "./installer.ts";
import { expectMainJob } from "./main-job.ts";

const CGC = `codegraphcontext==${PINNED_CGC}`;
const GRAMMAR_PINS = Object.entries(GRAMMARS).map(([name, version]) => `${name}==${version}`);

let sandbox: Sandbox;
beforeEach(() => {
  sandbox = createSandbox();
});
afterEach(() => sandbox.dispose());

/** With no other cgc on PATH to fall back on. */
function expectFoundIn(folder: string, env?: Env): Promise<void> {
  const rest = sandbox.env.PATH?.split(delimiter).filter((entry) => !existsSync(join(entry, "cgc"))) ?? [];
  return expectMainJob(sandbox, { env: { PATH: [folder, ...rest].join(delimiter), ...env } });
}

/** Writes a program named cgc, and returns its folder. */
function script(text: string): string {
  const folder = sandbox.project("my bin", { cgc: text });
  chmodSync(join(folder, "cgc"), 0o755);
  return folder;
}

async function expectWrapperChoosesKuzu(text: string): Promise<void> {
  await sandbox.dispose();
  sandbox = createSandbox({ backend: "kuzudb" });
  await expectFoundIn(script(text), { DEFAULT_DATABASE: undefined });
  expect(existsSync(join(dirname(databaseOf(sandbox)), "falkordb"))).toBe(false);
}

/** Each installs cgc below `folder`, and resolves with the folder that goes on PATH. */
const INSTALLERS: Record<string, (owner: Sandbox, folder: string) => Promise<string>> = {
  async pip(owner, folder) {
    await install(owner, [ensurePython(), "-m", "venv", folder]);
    for (const pins of [[CGC], GRAMMAR_PINS]) {
      await install(owner, [join(folder, "bin/python"), "-m", "pip", "install", "--no-compile", ...pins]);
    }
    return join(folder, "bin");
  },

  async pipx(owner, folder) {
    const pipx = ensurePythonTool("pipx", "1.18.4");
    const env = { PIPX_HOME: folder, PIPX_BIN_DIR: join(folder, "bin") };
    await install(owner, [pipx, "install", "--python", ensurePython(), "--pip-args=--no-compile", CGC], undefined, env);
    await install(owner, [pipx, "runpip", "codegraphcontext", "install", ...GRAMMAR_PINS], undefined, env);
    return env.PIPX_BIN_DIR;
  },

  async "uv tool"(owner, folder) {
    // uv does not read pip's cache, and would compile this one again.
    await install(owner, [join(venv, "bin/pip"), "wheel", "--no-deps", "falkordblite==0.9.0"]);
    const [wheel = ""] = globSync(join(owner.folder, "falkordblite-*.whl"));
    writeFiles(owner.folder, { "overrides.txt": GRAMMAR_PINS.join("\n") });
    const env = { UV_TOOL_DIR: folder, UV_TOOL_BIN_DIR: join(owner.folder, "bin") };
    const options = ["--python", ensurePython(), "--with", wheel, "--overrides", "overrides.txt"];
    await install(owner, [ensurePythonTool("uv", "0.13.8"), "tool", "install", ...options, CGC], undefined, env);
    return env.UV_TOOL_BIN_DIR;
  },
};

describe.each([
  ["pip", "my venv"],
  ["pipx", "pipx"],
  ["uv tool", "tools"],
  ["uv tool", "my tools"],
])('cgc installed by %s in "%s"', (installer, name) => {
  const owner = createSandbox();
  let bin = "";
  beforeAll(async () => {
    bin = (await INSTALLERS[installer]?.(owner, join(owner.folder, name))) ?? "";
  });
  afterAll(owner.dispose);

  test("is found on PATH", () => expectFoundIn(bin));

  test("is found behind a wrapper, whose environment holds", () =>
    expectWrapperChoosesKuzu(`#!/bin/sh\nexport DEFAULT_DATABASE=kuzudb\nexec "${bin}/cgc" "$@"\n`));
});

test("a version manager's shim is seen through", () =>
  expectFoundIn(script(`#!/usr/bin/env bash\nset -e\nPATH="${venv}/bin:$PATH" exec "\${0##*/}" "$@"\n`)));

test("a wrapper's --database holds", () =>
  expectWrapperChoosesKuzu(`#!/bin/sh\n"${venv}/bin/cgc" --database kuzudb "$@"\n`));

test("a wrapper that sets PYTHONPATH is seen through", () =>
  expectWrapperChoosesKuzu(`#!/bin/sh\nPYTHONPATH=/nowhere DEFAULT_DATABASE=kuzudb exec "${venv}/bin/cgc" "$@"\n`));

test("a wrapper written in another Python is seen through", () => {
  const call = `subprocess.call(["${venv}/bin/cgc", *sys.argv[1:]], env={**os.environ, "DEFAULT_DATABASE": "kuzudb"})`;
  return expectWrapperChoosesKuzu(`#!${ensurePython()}\nimport os, subprocess, sys\nsys.exit(${call})\n`);
});
