// Checks that nothing is left out in silence. It needs no compiler.
// Each line of `git grep -Inw NAME` must be a definition or a row of `references NAME --all`. That is checked again on
// a copy with a merge conflict in each source file, where `callers` must also keep every line that it had before.
import { logMiss } from "../flags.ts";
import { type Server, served, type Use } from "../product.ts";
import { outputOfAnyExit } from "../programs.ts";
import { NoAnswer } from "./client.ts";
import { conflicted } from "./conflicts.ts";
import type { Package } from "./packages.ts";
import { keyOf, type Target } from "./truth.ts";

export interface Tally {
  all: number;
  missing: number;
}

/** A definition, and the rows of `callers` that the clean copy has for it. */
export interface Answered {
  target: Target;
  uses: Use[];
}

const placeOf = ({ file, line }: { file: string; line: number }) => `${file}:${line}`;

function hitsOf(root: string, name: string): string[] {
  const { stdout } = outputOfAnyExit("git", ["grep", "-InwzF", "-e", name], root);
  return [...stdout.matchAll(/(?<=^|\n)([^\0\n]+)\0(\d+)\0/g)].map(([, file, line]) => `${file}:${line}`);
}

/** Undefined for a build with no `references`. */
export async function tallyHits(each: Package, server: Server, root: string, answered: Answered[], verdict: string) {
  if (!server.has("references")) return undefined;
  const tally: Tally = { all: 0, missing: 0 };
  for (const name of new Set(answered.map(({ target }) => target.name))) {
    const { definitions, uses } = await server.askForAll("references", { symbol: name, all: true });
    const listed = new Set([...definitions, ...uses].map(placeOf));
    const hits = hitsOf(root, name);
    const missing = hits.filter((hit) => !listed.has(hit));
    for (const hit of missing) logMiss(each, verdict, name, hit);
    tally.all += hits.length;
    tally.missing += missing.length;
  }
  return tally;
}

export interface InConflict {
  callers?: Tally;
  hits?: Tally;
  /** In place of those: the question that hung. */
  failure?: string;
}

export function inConflict(each: Package, answered: Answered[]): Promise<InConflict> {
  const { root, movedLines } = conflicted(each);
  return served(root, async (server) => {
    const callers: Tally = { all: 0, missing: 0 };
    for (const { target, uses } of answered) {
      const [line] = movedLines(target.file, target.line);
      const now = await server.askForAll("callers", { symbol: target.name, file: target.file, line });
      const listed = new Set(now.uses.map(placeOf));
      const lost = uses.filter(({ file, line }) => !movedLines(file, line).some((at) => listed.has(`${file}:${at}`)));
      for (const use of lost) logMiss(each, "lost in conflict", keyOf(target), placeOf(use), use.reason ?? "sure");
      callers.all += uses.length;
      callers.missing += lost.length;
    }
    return { callers, hits: await tallyHits(each, server, root, answered, "unaccounted in conflict") };
  }).catch((error) => {
    if (!(error instanceof NoAnswer)) throw error;
    return { failure: `${each.name} with conflicts: ${error.message}` };
  });
}
