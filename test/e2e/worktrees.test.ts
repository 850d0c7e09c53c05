// Real git: ignored files, worktrees, the manual's hook, and what is left when a project goes.
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { commitAll, git, TINY } from "../support/edits.ts";
import { createSandbox, repository, type Sandbox, writeFiles } from "../support/sandbox.ts";

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

const caller = (name: string) => `from lib import greet\n\n\ndef ${name}():\n    return greet('x')\n`;
const json = async (args: string[], cwd: string) => JSON.parse((await sandbox.piCgc([...args, "--json"], cwd)).stdout);

function repositoryOf(files: Record<string, string>): string {
  sandbox = createSandbox();
  const root = sandbox.project("app", files);
  commitAll(root);
  return root;
}

test("a graph that cgc made with a worktree and ignored files in it loses them in one sync", async () => {
  const kept = { ...TINY, "web/.gitignore": "gen/\n", "web/page.py": caller("page") };
  const root = repositoryOf(kept);
  git(root, "worktree", "add", ".worktrees/x");
  writeFiles(root, {
    ".git/info/exclude": ".worktrees/\nnotes.py\n",
    "notes.py": caller("a"),
    "web/gen/b.py": caller("b"),
  });
  await sandbox.cgc(["index", "."], root);
  rmSync(join(root, ".cgcignore"));
  expect((await sandbox.dump(root)).join()).toMatch(/\.worktrees\/x\/app\.py/);

  expect(await json(["sync"], root)).toMatchObject({ state: "clean", files: 4, run: { action: "sync" } });
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(sandbox.project("twin/app", kept)));
  const { uses } = await json(["callers", "greet"], root);
  expect(uses.map(({ file }) => file)).toEqual(["app.py", "web/page.py"]);
});

test("doctor names skipped source, its fix brings that in, and unreadable folders are listed", async () => {
  const root = repositoryOf({ ...TINY, "src/build/step.py": caller("step"), "a/x.py": "", "b/x.py": "" });
  await sandbox.piCgc(["index"], root);
  const folders = async () => (await json(["doctor"], root)).checks.find(({ name }) => name === "folders");
  const { evidence, fix } = await folders();
  expect(evidence).toContain("src/build");
  writeFiles(root, { ".cgcignore": /!\S+/.exec(fix)[0] });

  chmodSync(join(root, "a"), 0o000);
  chmodSync(join(root, "b"), 0o444);
  const synced = await sandbox.restricted(["sync", "--json"], root);
  for (const name of ["a", "b"]) chmodSync(join(root, name), 0o755);
  expect(JSON.parse(synced.stdout).unparsedFiles).toEqual(
    ["a/", "b/"].map((path) => ({ path, problem: "the folder cannot be read (EACCES)" })),
  );
  expect((await sandbox.dump(root)).join("\n")).toMatch(/CALLS.*step.*greet/);
  expect(await folders()).toMatchObject({ verdict: "ok" });
});

test("the manual's hook syncs an indexed project, and never fails git in a worktree that has no graph", async () => {
  const root = repositoryOf(TINY);
  const bin = join(sandbox.folder, "bin");
  mkdirSync(bin);
  symlinkSync(join(repository, "dist/cli.js"), join(bin, "pi-cgc"));
  const manual = readFileSync(join(repository, "docs/projects.md"), "utf8");
  const script = /## A git hook[\s\S]*?```sh\n([\s\S]*?)```/.exec(manual)[1];
  const shell = (line: string) => sandbox.exec("sh", ["-ec", line], root, { PATH: bin + delimiter + sandbox.env.PATH });
  git(root, "checkout", "-b", "more");
  writeFiles(root, { "more.py": caller("more") });
  commitAll(root);
  await sandbox.piCgc(["index"], root);

  expect(await shell(script)).toMatchObject({ code: 0 });
  expect(await shell("git checkout -q main")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await sandbox.status(root)).toMatchObject({ state: "clean", files: 2 });
  expect(await shell("git worktree add -q ../side more")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await shell("pi-cgc -C ../side sync --if-indexed")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await sandbox.status(join(root, "../side"))).toMatchObject({ state: "unindexed" });
});

test("a shell that is left in a removed project folder is told so, and can prune it", async () => {
  const root = repositoryOf(TINY);
  const cli = `${process.execPath} ${join(repository, "dist/cli.js")}`;
  const script = `${cli} index; rm -r ${root}; ${cli} status; ${cli} callers x; ${cli} prune --yes`;
  const { stdout, stderr } = await sandbox.exec("sh", ["-c", script], root);
  expect((stdout + stderr).match(/app no longer exists/g)).toHaveLength(2);
  expect(stdout).toContain(`cgc removed the graph and cache of ${root}`);
});
