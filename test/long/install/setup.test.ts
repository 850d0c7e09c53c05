// pi-cgc setup on a machine that has no cgc, with the real installers and the real package index.
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { ensurePython, ensurePythonTool } from "../../../scripts/tools.mjs";
import { TINY } from "../../support/edits.ts";
import { createSandbox, repository, type Sandbox, venv } from "../../support/sandbox.ts";
import { install } from "./installer.ts";

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

test.each([
  ["uv", "0.13.8"],
  ["pipx", "1.18.4"],
])("with %s it installs a cgc that indexes offline", async (name, version) => {
  sandbox = createSandbox();
  const root = sandbox.project("app", TINY);
  const bin = join(sandbox.folder, "bin");
  mkdirSync(bin);
  symlinkSync(ensurePythonTool(name, version), join(bin, name));
  // uv does not read pip's cache, and would compile this one again.
  await install(sandbox, [join(venv, "bin/pip"), "wheel", "--no-deps", "falkordblite==0.9.0"]);
  sandbox.env.PATH = [bin, dirname(ensurePython()), "/usr/bin", "/bin"].join(delimiter);

  const setup = [process.execPath, join(repository, "dist/cli.js"), "setup", "--yes"];
  expect(await install(sandbox, setup, root, { UV_FIND_LINKS: sandbox.folder })).toMatch(
    /^cgc indexed 2 files, 2 functions/,
  );
  expect(await sandbox.status(root)).toMatchObject({ state: "clean", cgcVersion: "0.6.13", agentTools: "served" });
});
