// A committed project that is then edited, for the questions about a change.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll } from "../support/edits.ts";
import type { useProjects } from "./examples.ts";

/** Replaces a piece of one file, and returns what `changes` then calls broken and which tests it lists. */
export async function afterEdit(
  { root, ask }: ReturnType<ReturnType<typeof useProjects>["project"]>,
  [path, from, to]: string[],
) {
  commitAll(root);
  writeFileSync(join(root, path), readFileSync(join(root, path), "utf8").replace(from, to));
  const { broken, tests } = await ask({ question: "changes" });
  return {
    broken: broken.map(({ file, line, certainty, problem }) => `${file}:${line} ${certainty} ${problem}`),
    tests: tests.map(({ file }) => file).sort(),
  };
}
