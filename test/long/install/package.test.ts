// Each way that docs/install.md gives to install the package.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import PINS from "../../../src/answers/syntax/grammars.json" with { type: "json" };
import { commitAll, git } from "../../support/edits.ts";
import { PI } from "../../support/pi.ts";
import { createSandbox, repository, type Sandbox, writeFiles } from "../../support/sandbox.ts";
import { install } from "./installer.ts";
import { expectExact, expectMainJob, staleProject } from "./main-job.ts";
import { freshClone, gitUrl, tarball } from "./release.ts";

let sandbox: Sandbox;
beforeEach(() => {
  sandbox = createSandbox();
});
afterEach(() => sandbox.dispose());

async function expectPiInstalls(source: string): Promise<void> {
  await install(sandbox, [process.execPath, PI, "install", source]);
  await expectMainJob(sandbox, { extension: false });
}

async function expectReviewWithoutPython(command: string): Promise<void> {
  const bin = join(sandbox.folder, "only-node-and-git");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), join(bin, "git"));
  const root = sandbox.project("shop", { "price.py": "def net(): pass\n", "cart.py": "import price\nprice.net()\n" });
  commitAll(root);
  writeFiles(root, { "price.py": "def gross(): pass\n" });
  expect(await sandbox.exec("env", [`PATH=${bin}`, command, "changes", "--check"], root)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/broken, sure:\ncart.py\n {2}2.* net is gone/),
  });
}

async function expectCommandWorks(command: string): Promise<void> {
  await expectReviewWithoutPython(command);
  const root = await staleProject(sandbox);
  const { version } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));
  expect((await sandbox.exec(command, ["--version"], root)).stdout).toContain(version);
  expect((await sandbox.exec(command, ["callers", "hail"], root)).stdout).toBe(
    "hail lib.py:1\nsure:\napp.py\n  5 main: return hail('you')\n",
  );
  expect(await sandbox.exec(command, ["sync"], root)).toMatchObject({ code: 0 });
  await expectExact(sandbox, root);
}

test("the tarball holds the bundles, the grammars, the whole bridge and the schema, and nothing else", async () => {
  const bridge = git(repository, "ls-files", "src/bridge").trim().split("\n");
  const bundles = ["dist/answers-thread.js", "dist/cli.js", "dist/extension.js", "dist/relay.js"];
  const grammars = Object.entries(PINS)
    .flatMap(([name, { sha256 }]) => [`${name}-${sha256.slice(0, 12)}.wasm.gz`, `${name}.LICENSE`])
    .concat("extractor.txt", "runtime.wasm")
    .map((name) => `dist/grammars/${name}`);
  // npm adds these by itself.
  const always = git(repository, "ls-files", "LICENSE", "README.md", "package.json").trim().split("\n");
  expect((await tarball(sandbox)).paths).toEqual(
    [...always, "cgc.schema.json", ...bundles, ...grammars, ...bridge].sort(),
  );
});

test("pi install of the tarball", async () => {
  await expectPiInstalls(`npm:pi-codegraphcontext@file:${(await tarball(sandbox)).file}`);
});

test("pi install of a git URL, which builds without the dev tools", async () => {
  await expectPiInstalls(await gitUrl(sandbox));
  const installed = join(sandbox.agentDir, "git/127.0.0.1/me/pi-codegraphcontext");
  expect(existsSync(join(installed, "dist/extension.js"))).toBe(true);
  expect(existsSync(join(installed, "node_modules/typescript"))).toBe(false);
});

test("pi install of a local folder, with a space in its path", async () => {
  const clone = freshClone(sandbox, "my clone");
  await install(sandbox, ["npm", "ci", "--omit=dev"], clone);
  await expectPiInstalls(clone);
});

test("npm install --global of the tarball", async () => {
  const prefix = join(sandbox.folder, "global");
  await install(sandbox, ["npm", "install", "--global", "--prefix", prefix, (await tarball(sandbox)).file]);
  await expectCommandWorks(join(prefix, "bin/pi-cgc"));
  expect(Number.parseInt(execFileSync("du", ["-sm", prefix], { encoding: "utf8" }), 10)).toBeLessThan(80);
});

test("npm install of a git URL into a project", async () => {
  const clone = freshClone(sandbox);
  const user = sandbox.project("user", { "package.json": "{}" });
  await install(sandbox, ["npm", "install", "--save-dev", `git+file://${clone}`], user);
  rmSync(clone, { recursive: true });
  await expectCommandWorks(join(user, "node_modules/.bin/pi-cgc"));
});
