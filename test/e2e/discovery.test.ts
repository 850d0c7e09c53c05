// Our scan and cgc's own discovery choose the same files, over random trees and ignore files.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { FILE_RULES, IGNORED_FOLDERS } from "../../src/cgc/cli-rules.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { createSandbox, repository, writeFiles } from "../support/sandbox.ts";

const TREES = Number(process.env.RUNS ?? 400);
const sandbox = createSandbox();
afterAll(sandbox.dispose);

const folder = fc.constantFrom(
  "src",
  "a",
  "b",
  "docs",
  "Build",
  "dist",
  "obj",
  "out",
  "a b",
  "[id]",
  "é",
  ".hidden",
  "x.py",
);
const file = fc.constantFrom(
  ...["a.py", "ab.py", "b.ts", "c.d.ts", "A.PY", "notes.md", "Makefile", ".env", ".py", "a.py.bak", "x.png", "docs.go"],
  ...["[id].ts", "😀.js", "!bang.py", "#hash.py", "a b.rb", "new\nline.py", "back\\slash.py", "-.c", "].c", "^.c"],
);
const path = fc.tuple(fc.array(folder, { maxLength: 3 }), file).map(([folders, name]) => [...folders, name].join("/"));
const piece = fc.oneof(
  folder,
  file,
  fc.constantFrom(
    "*",
    "**",
    "*.py",
    "a*",
    "?.py",
    "?.js",
    "*.[tj]s",
    "[!a]*",
    "[^a].c",
    "[]].c",
    "[z-a]",
    "[a",
    "[!]",
    "a**b",
    "***",
  ),
  fc.constantFrom("\\[id\\]", "\\!bang.py", "\\#hash.py", "\\", "[a-c].*", "[-].c", "(a|b)", ""),
);
const line = fc
  .tuple(
    fc.constantFrom("", "", "", "!", "!", "/", "!/", " ", "#", "\ufeff"),
    fc.array(piece, { minLength: 1, maxLength: 3 }),
    fc.constantFrom("", "", "/", " ", "\r", "//"),
  )
  .map(([before, pieces, after]) => before + pieces.join("/") + after);
const ignoreFile = fc.option(
  fc.array(line, { maxLength: 5 }).map((lines) => lines.join("\n")),
  { freq: 3 },
);
const tree = fc.record({
  paths: fc.array(path, { minLength: 15, maxLength: 30 }),
  git: fc.boolean(),
  ignores: fc.record({
    ".gitignore": ignoreFile,
    ".cgcignore": ignoreFile,
    "w/.gitignore": ignoreFile,
    "w/.cgcignore": ignoreFile,
    "w/src/.gitignore": ignoreFile,
    context: ignoreFile,
  }),
});

const DISCOVER = `
import json, sys
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from bridge.cgc.parsing import file_rules
from codegraphcontext.cli.config_manager import DEFAULT_CONFIG
from codegraphcontext.tools.indexing.discovery import discover_files_to_index
rules = file_rules()
found = [
    [f.relative_to(root).as_posix() for f in discover_files_to_index(root, str(root.parent / "context"), set(rules["parsed"]))[0]]
    for root in map(Path, sys.argv[2:])
]
print(json.dumps({"rules": rules, "folders": DEFAULT_CONFIG["IGNORE_DIRS"], "found": found}))
`;

test("the scan agrees with cgc's discovery, and the CLI indexer's rules with cgc's", async () => {
  const trees = await fc.sample(tree, { numRuns: TREES, seed: Number(process.env.SEED ?? 5) });
  const roots = trees.map(({ paths, git, ignores }, at) => {
    const top = join(sandbox.folder, `t${at}`);
    const root = join(top, "w");
    writeFiles(root, Object.fromEntries(paths.map((name) => [name, ""])));
    writeFiles(top, ignores);
    if (git) mkdirSync(join(top, ".git"));
    writeFileSync(join(top, "outside.py"), "");
    for (const [name, target] of [
      ["out.py", "../outside.py"],
      ["dangling.py", "gone"],
      ["loop.py", "loop.py"],
      ["up.py", ".."],
    ]) {
      symlinkSync(target, join(root, name));
    }
    return root;
  });

  // Ours first: cgc's discovery creates a .cgcignore.
  const ours = [];
  for (const root of roots) {
    const rules = {
      ...FILE_RULES,
      ignoredFolders: IGNORED_FOLDERS.split(","),
      contextIgnoreFile: join(root, "../context"),
      contextPatterns: [],
      settingsFiles: [],
      plainCgc: true,
      followLinks: true,
    };
    const scan = await new Workspace({ root, rules, baselineFile: join(root, "none") }).scan(
      new AbortController().signal,
    );
    ours.push([...scan.present.keys()].sort());
  }
  const { stdout } = await sandbox.exec("python", ["-c", DISCOVER, join(repository, "src"), ...roots], sandbox.home);
  const theirs = JSON.parse(stdout);

  expect(FILE_RULES).toMatchObject(theirs.rules);
  expect(IGNORED_FOLDERS).toBe(theirs.folders);
  expect(new Set(ours.map(({ length }) => length)).size).toBeGreaterThan(10);
  for (const [at, files] of ours.entries()) {
    expect({ ...trees[at], files }).toEqual({ ...trees[at], files: theirs.found[at].sort() });
  }
});
