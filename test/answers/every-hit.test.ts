// With `all`, every line that `git grep -Inw NAME` prints is in the answer of `references`, whatever the files are like.

import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { git } from "../support/edits.ts";
import { repository } from "../support/sandbox.ts";
import { useProjects } from "./examples.ts";

const { project } = useProjects();

/** Real code: the samples in many languages, and some of this project's own. */
const FILES = ["test/samples", "src/bridge/core", "src/config"]
  .flatMap((folder) => readdirSync(join(repository, folder), { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && !entry.name.startsWith(".") && !entry.name.endsWith(".pyc"))
  .map((entry) => join(entry.parentPath, entry.name))
  .sort()
  .map((path) => ({ path: relative(repository, path), lines: readFileSync(path, "utf8").split("\n") }));

const DAMAGE = {
  none: (lines) => lines,
  conflict: (lines, at) =>
    lines.toSpliced(at, 2, "<<<<<<< HEAD", lines[at], "=======", ...lines.slice(at, at + 2), ">>>>>>> b"),
  "lost line": (lines, at) => lines.toSpliced(at, 1),
  "cut short": (lines, at) => lines.slice(0, at + 1),
  "open string": (lines, at) => lines.toSpliced(at, 0, 'x = "(('),
  "open comment": (lines, at) => lines.toSpliced(at, 0, '/* """'),
  CRLF: (lines) => lines.map((line) => `${line}\r`),
};

test("every hit is a definition or a row", async () => {
  const damaged = fc.record({ how: fc.constantFrom(...Object.values(DAMAGE)), at: fc.nat() });
  const property = fc.asyncProperty(
    fc.array(damaged, { minLength: FILES.length, maxLength: FILES.length }),
    fc.array(fc.nat(), { minLength: 25, maxLength: 25 }),
    async (damage, picks) => {
      const texts = FILES.map(({ path, lines }, at) => [
        path,
        damage[at].how(lines, damage[at].at % lines.length).join("\n"),
      ]);
      const { root, ask, close } = project(Object.fromEntries(texts));
      git(root, "init", "--quiet");
      git(root, "add", "--all");
      const words = [...new Set(texts.flatMap(([, text]) => text.match(/\b[A-Za-z_]\w*/g) ?? []))];
      for (const symbol of picks.map((pick) => words[pick % words.length])) {
        const { definitions, uses } = await ask({ question: "references", symbol, all: true, limit: 1e9 });
        const answered = new Set([...definitions, ...uses].map(({ file, line }) => `${file}:${line}`));
        const hits = git(root, "-c", "core.quotePath=off", "grep", "-Inw", symbol).match(/^[^:\n]+:\d+/gm);
        expect({ symbol, lost: hits.filter((hit) => !answered.has(hit)) }).toEqual({ symbol, lost: [] });
      }
      await close();
    },
  );
  await fc.assert(property, { seed: 23, numRuns: 6, endOnFailure: true });
});
