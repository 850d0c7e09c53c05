// A committed project that is then edited, for the questions about a change.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { useProjects } from "./examples.ts";

/** Replaces a piece of one file, and returns what `changes` then calls broken and which tests it lists. */
export async function afterEdit(
  { root, ask }: ReturnType<ReturnType<typeof useProjects>["project"]>,
  [path, from, to]: string[],
) {
  const author = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    [...author, "commit", "-qm", "Start"],
  ])
    execFileSync("git", args, { cwd: root });
  writeFileSync(join(root, path), readFileSync(join(root, path), "utf8").replace(from, to));
  const { broken, tests } = await ask({ question: "changes" });
  return {
    broken: broken.map(({ file, line, certainty, problem }) => `${file}:${line} ${certainty} ${problem}`),
    tests: tests.map(({ file }) => file).sort(),
  };
}
