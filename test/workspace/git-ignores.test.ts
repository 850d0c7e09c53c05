// The scan beside real git.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { beforeEach, describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { GitIgnores } from "../../src/workspace/git-ignores.ts";
import { skippedSource } from "../../src/workspace/skipped-source.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { writeFiles } from "../support/sandbox.ts";
import { changesIn, scan, useProject } from "./project.ts";

const { at, layout, write, synced } = useProject();
const RUNS = Number(process.env.RUNS ?? 40);
beforeEach(() => void git("init"));

const gitIn = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
    cwd,
    env: process.env,
    encoding: "utf8",
    stdio: "pipe",
  });
const git = (...args: string[]) => gitIn(at("app"), ...args);
const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, ""]));

async function found(root = at("app")): Promise<string[]> {
  const { present } = await scan(new Workspace({ ...layout(), root }));
  return [...present.keys()].filter((path) => !path.endsWith(".gitignore")).sort();
}

test("random trees, ignore files and tracked files give what git gives", async () => {
  const folder = fc.constantFrom("a", "b", "[id]", "a b", "é");
  const file = fc.constantFrom("a.py", "ab.py", "B.ts", "!bang.py", "#hash.py");
  const path = fc.tuple(fc.array(folder, { maxLength: 3 }), file).map((parts) => parts.flat().join("/"));
  const piece = fc.oneof(
    folder,
    file,
    fc.constantFrom("*", "**", "*.py", "a*", "?.ts", "b.ts", "\\[id\\]", "\\#hash.py"),
  );
  const line = fc
    .tuple(
      fc.constantFrom("", "", "", "!", "!", "/", "!/", "#"),
      fc.array(piece, { minLength: 1, maxLength: 2 }),
      fc.constantFrom("", "", "/", " ", "\r"),
    )
    .map(([before, pieces, after]) => before + pieces.join("/") + after);
  const lines = fc.array(line, { maxLength: 4 }).map((all) => `${all.join("\n")}\n`);
  const names = [".git/info/exclude", ...["", "a/", "a/b/", "[id]/", "a b/"].map((each) => `${each}.gitignore`)];
  const tree = fc.record({
    paths: fc.uniqueArray(path, { minLength: 20, maxLength: 30 }),
    ignores: fc.record(Object.fromEntries(names.map((name) => [name, lines]))),
    indexVersion: fc.constantFrom("2", "4"),
    hash: fc.constantFrom("sha1", "sha256"),
  });

  const sizes = new Set();
  for (const [index, sample] of (await fc.sample(tree, { numRuns: RUNS, seed: 7 })).entries()) {
    const { paths, ignores, indexVersion, hash } = sample;
    const root = at(`tree${index}`);
    writeFiles(root, empty(...paths));
    gitIn(root, "init", `--object-format=${hash}`);
    writeFiles(root, ignores);
    gitIn(root, "update-index", "--add", `--index-version=${indexVersion}`, "--", ...paths.slice(0, 4));
    const listed = gitIn(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
    const ours = new GitIgnores(root);
    const kept = paths.filter((each) => !ours.ignores(each));
    expect({ ignores, kept }).toEqual({ ignores, kept: paths.filter((each) => listed.includes(each)) });
    sizes.add(kept.length);
  }
  expect(sizes.size).toBeGreaterThan(8);
});

describe("the scan leaves out what git ignores", () => {
  test("by a nested .gitignore, info/exclude or the user's global file", async () => {
    write({ "web/.gitignore": "\ufeffgen/\r\n", ".git/info/exclude": "scratch.py\n" });
    writeFiles(at("home"), { ".gitconfig": '[core]\n\texcludesfile = "~/my ignores"\n', "my ignores": "*.local.py" });
    write(empty("a.py", "a.local.py", "scratch.py", "gen/a.py", "web/a.ts", "web/gen/a.ts"));
    expect(await found()).toEqual(["a.py", "gen/a.py", "web/a.ts"]);
  });

  test("but not a file that git tracks all the same", async () => {
    write({ "web/.gitignore": "lib/\n", ...empty("web/lib/tracked.ts", "web/lib/other.ts") });
    git("add", "--force", "web/lib/tracked.ts");
    expect(await found()).toEqual(["web/lib/tracked.ts"]);
  });

  test("from above a root that is a subfolder, unless git ignores that root itself", async () => {
    write({ ".gitignore": "/pkg/gen.py\n/vendor/\n", "pkg/.gitignore": "", "vendor/.gitignore": "b.py" });
    write(empty("pkg/a.py", "pkg/gen.py", "vendor/a.py", "vendor/b.py"));
    expect([await found(at("app/pkg")), await found(at("app/vendor"))]).toEqual([["a.py"], ["a.py"]]);
  });

  test("from the next scan on, and an edit to such an ignore file matters to the watcher", async () => {
    write({ "web/.gitignore": "", "web/a.ts": "" });
    const workspace = await synced(new Workspace(layout()));
    write({ "web/.gitignore": "a.ts" });
    expect(workspace.concerns(at("app/web/.gitignore"))).toBe("web/.gitignore");
    expect(changesIn(await scan(workspace))).toEqual(["removed web/a.ts"]);
  });
});

/** What git itself would add, less its ignore files. */
const byGit = (root = at("app")) =>
  gitIn(root, "ls-files", "--cached", "--others", "--exclude-standard")
    .split("\n")
    .filter((path) => path.endsWith(".py"))
    .sort();

test("a .gitignore that is a link does not count, as in git, while a linked info/exclude does", async () => {
  write({ rules: "a.py\n", excluded: "b.py\n", ".git/info/exclude": null, ...empty("a.py", "b.py", "web/a.py") });
  fs.symlinkSync("rules", at("app/.gitignore"));
  fs.symlinkSync("../rules", at("app/web/.gitignore"));
  fs.symlinkSync("../../excluded", at("app/.git/info/exclude"));
  expect([await found(), byGit()]).toEqual(Array(2).fill(["a.py", "web/a.py"]));
});

describe("git's settings are read as git reads them", () => {
  const configure = (text: string) => fs.appendFileSync(at("app/.git/config"), text);
  beforeEach(() => {
    git("config", "core.ignorecase", "false");
    write({ ".git/info/exclude": "A.PY\n", ...empty("a.py", "b.py") });
  });

  test.each([
    ...["true", "yes", "On", "TRUE", "1", "-2", "1k", "0x10", '"yes"', "yes ; why", 'y"e"s', "ye\\\ns"].map(
      (value) => [`[core]\n\tignorecase = ${value}\n`, ["b.py"]] as const,
    ),
    ...["false", "no", "OFF", "0", "00", "0k", "", '""'].map(
      (value) => [`[core]\n\tignorecase = true\n\tignorecase = ${value}\n`, ["a.py", "b.py"]] as const,
    ),
    ["[core]\n\tignorecase\n", ["b.py"]],
    ["[Core] IgnoreCase=on\r\n", ["b.py"]],
    ['[core "other"]\n\tignorecase = true\n', ["a.py", "b.py"]],
    ["[core]\n\t# ignorecase = true\n[alias]\n\tx = a \\\n[core] ignorecase\n", ["a.py", "b.py"]],
  ])("%j leaves %j", async (text, wanted) => {
    configure(text);
    expect([await found(), byGit()]).toEqual([wanted, wanted]);
  });

  test("a change applies at the next scan", async () => {
    const workspace = await synced(new Workspace(layout()));
    configure("[core]\n\tignorecase = true\n");
    expect(changesIn(await scan(workspace))).toEqual(["removed a.py"]);
  });

  test("config.worktree counts for its own checkout, while the repository has it turned on", async () => {
    git("commit", "--allow-empty", "-m", "first");
    git("worktree", "add", at("second"));
    writeFiles(at(), { ...empty("second/a.py", "second/b.py"), 'my "list" #1': "b.py\n" });
    git("config", "extensions.worktreeConfig", "yes");
    git("config", "--worktree", "core.ignorecase", "true");
    gitIn(at("second"), "config", "--worktree", "core.excludesFile", at('my "list" #1'));
    const both = async (root: string) => [await found(at(root)), byGit(at(root))];
    expect([await both("app"), await both("second")]).toEqual([Array(2).fill(["b.py"]), Array(2).fill(["a.py"])]);

    git("config", "extensions.worktreeConfig", "no");
    expect([...(await both("app")), ...(await both("second"))]).toEqual(Array(4).fill(["a.py", "b.py"]));
  });
});

test.each([
  ["!web/local.ts", ["web/local.ts"]],
  ["!local.*", ["web/local.ts"]],
  ["!web/gen/", ["web/gen/a.ts", "web/gen/b.ts"]],
  ["!web/gen/a.ts", ["web/gen/a.ts"]],
  ["\ufeff!/made/a.py\r\n", ["made/a.py"]],
  ["!src/build/\nsrc/build/b.py", ["src/build/a.py"]],
  ["!src/", []],
])("%j in .cgcignore brings back %j", async (cgcignore, wanted) => {
  write({ ".gitignore": "made/", "web/.gitignore": "gen/\nlocal.ts", ".cgcignore": cgcignore });
  writeFiles(at("cgc"), { ".cgcignore": "build/" });
  write(empty("web/local.ts", "web/gen/a.ts", "web/gen/b.ts", "made/a.py", "made/b.py", "build/a.py"));
  write(empty("src/build/a.py", "src/build/b.py", "src/build/node_modules/a.js"));
  expect(await found()).toEqual(wanted);
});

describe("a worktree inside the project", () => {
  beforeEach(() => {
    write(empty("a.py", "pom.xml", "lib/b.py"));
    git("add", ".");
    git("commit", "-m", "first");
    git("worktree", "add", ".worktrees/x");
  });
  const FILES = ["a.py", "lib/b.py", "pom.xml"];

  test("is never part of it, ignored or not, while an inner clone is", async () => {
    write({ ".cgcignore": "!.worktrees/x/\n!*.py", "inner/c.py": "" });
    git("init", "inner");
    expect(await found()).toEqual([...FILES, "inner/c.py"].sort());
  });

  test("is still none of it once the project has been moved", async () => {
    fs.renameSync(at("app"), at("moved"));
    expect(await found(at("moved"))).toEqual(FILES);
  });

  test("is a project of its own, under the repository's info/exclude", async () => {
    write({ ".git/info/exclude": ".worktrees/\nscratch.py", ".worktrees/x/scratch.py": "" });
    expect(await found(at("app/.worktrees/x"))).toEqual(FILES);
  });
});

test("a scan that follows another finds what a first one does, whatever has changed in between", async () => {
  write({
    "a/.gitignore": "*.gen.py\n",
    ...empty("a/one.py", "a/two.gen.py", "a/b/three.py", "a/name.py", "c/four.py"),
  });
  const workspace = new Workspace(layout());
  const paths = async (of: Workspace) => [...(await scan(of)).present.keys()].sort();
  const changes = [
    () => git("add", "--force", "a/two.gen.py"),
    () => git("rm", "--cached", "a/two.gen.py"),
    () => write({ ".git/info/exclude": "three.py\n" }),
    () => write({ ".cgcignore": "one.py\n" }),
    () => write({ "a/.gitignore": "!three.py\n" }),
    () => write({ "a/.gitignore": "" }),
    () => gitIn(at("app/a/b"), "init"),
    () => write({ "c/.git": "gitdir: /gone/worktrees/c\n" }),
    () => write({ "c/.git": "gitdir: /gone/modules/c\n" }),
    () => {
      fs.rmSync(at("app/a/name.py"));
      write(empty("a/name.py/inner.py"));
    },
  ];
  for (const change of changes) {
    const before = await paths(workspace);
    change();
    const fresh = await paths(new Workspace(layout()));
    expect(fresh).not.toEqual(before);
    expect([`${change}`, await paths(workspace)]).toEqual([`${change}`, fresh]);
  }
});

test("folders of source that are skipped for their name are found, and no others", async () => {
  write({ ".gitignore": "/dist/", ".cgcignore": "vendor/\n!/tools/out/" });
  write(empty("src/build/deep/a.py", "env/a.go", "dist/a.js", "vendor/a.py", "tools/out/a.py", "target/notes.txt"));
  write(empty("venv/pyvenv.cfg", "venv/bin/a.py", "node_modules/x/a.js"));
  expect(await skippedSource(at("app"), layout().rules, new AbortController().signal)).toEqual(["env", "src/build"]);
});

test("a folder whose name is not UTF-8 is listed as unparsed", async () => {
  const folder = Buffer.concat([Buffer.from(at("app/caf")), Buffer.from([0xe9])]);
  fs.mkdirSync(folder);
  const { summary } = await scan(new Workspace(layout()));
  fs.rmdirSync(folder);
  expect(summary).toEqual({
    unparsed: [{ path: "caf\ufffd/", problem: "the folder's name is not UTF-8" }],
    unparsedCount: 1,
    skippedLinks: [],
    skippedLinkCount: 0,
  });
});
