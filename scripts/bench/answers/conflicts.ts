// A copy of a package in the middle of a merge, with one conflict in each source file.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest, keptFolder } from "../kept.ts";
import { copyTree, trackedFiles } from "../programs.ts";
import { fetched } from "./fetch.ts";
import type { Package } from "./packages.ts";

const SOURCE = /\.(py|[cm]?[jt]sx?|go|java|rs|php)$/;
const HUNK_LINES = 3;

const linesOf = (root: string, file: string) => readFileSync(join(root, file), "latin1").split("\n");

/** How many lines come before the conflict. It follows from the file's name, so that nobody chooses the place. */
function linesBefore(file: string, lines: string[]): number | undefined {
  if (!SOURCE.test(file) || lines.length <= HUNK_LINES) return undefined;
  return Number.parseInt(digest(file).slice(0, 8), 16) % (lines.length - HUNK_LINES);
}

/** Their side is ours with a blank line more, so that the file is valid whichever side is taken. */
function withConflict(lines: string[], before: number): string[] {
  const hunk = lines.slice(before, before + HUNK_LINES);
  return lines.toSpliced(before, HUNK_LINES, "<<<<<<< HEAD", ...hunk, "=======", ...hunk, "", ">>>>>>> other");
}

export function conflicted(each: Package) {
  const clean = fetched(each);
  const places = new Map(
    trackedFiles(clean)
      .filter((file) => SOURCE.test(file))
      .map((file) => [file, linesBefore(file, linesOf(clean, file))]),
  );
  const root = keptFolder(`conflicted/${each.name}`, (copy) => {
    copyTree(clean, copy);
    for (const [file, before] of places)
      if (before !== undefined)
        writeFileSync(join(copy, file), withConflict(linesOf(clean, file), before).join("\n"), "latin1");
  });

  /** Where a line of the clean file now stands: twice, if it is in the conflict. */
  function movedLines(file: string, line: number): number[] {
    const before = places.get(file);
    if (before === undefined || line <= before) return [line];
    return line <= before + HUNK_LINES ? [line + 1, line + HUNK_LINES + 2] : [line + HUNK_LINES + 4];
  }
  return { root, movedLines };
}
