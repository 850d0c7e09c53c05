// Which Python pipx is told to use. test/long/install runs the real installers.
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { installCgc } from "../../src/commands/install.ts";
import { writeFiles } from "../support/sandbox.ts";
import { useFolder } from "../support/scratch-folder.ts";

const at = useFolder();

/** `pythons` are on PATH, with the version that each tells. One with none is a shim that fails. */
async function installWith(usual: string | undefined, pythons: Record<string, string>): Promise<string> {
  const versions = Object.entries({ ...pythons, ...(usual && { usual }) });
  const scripts = {
    cgc: "",
    pipx: `case $1 in install) echo "$@" > ${at("asked")};; environment) ${usual ? `echo ${at("bin/usual")}` : "exit 1"};; esac`,
    ...Object.fromEntries(versions.map(([name, version]) => [name, version ? `echo Python ${version}` : "exit 127"])),
  };
  for (const [name, script] of Object.entries(scripts)) {
    writeFiles(at("bin"), { [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(at("bin", name), 0o755);
  }
  const env = { PATH: at("bin"), HOME: at("home") };
  await installCgc({ name: "pipx", program: at("bin/pipx") }, env, new AbortController().signal);
  return readFileSync(at("asked"), "utf8").replace(`${at("bin")}/`, "");
}

test.each([
  ["3.11.2", { "python3.12": "3.12.1" }, "--python usual "],
  ["3.15.0", { "python3.11": "3.11.2", "python3.12": "", "python3.13": "3.13.1" }, "--python python3.13 "],
  ["3.9.6", { python3: "3.10.4" }, "--python python3 "],
  [undefined, {}, ""],
])("a pipx whose default Python is %s, beside %j, is given %j", async (usual, pythons, flags) => {
  expect(await installWith(usual, pythons)).toBe(`install ${flags}codegraphcontext==0.6.13\n`);
});

test("with no Python that cgc's databases have wheels for, nothing is installed", async () => {
  await expect(installWith("3.15.0", { python3: "3.15.0" })).rejects.toThrow("it needs Python 3.10 to 3.14");
  expect(existsSync(at("asked"))).toBe(false);
});
