// Scores a tool's callers against the truth. A row is one calling file of one definition.
import { keyOf, type Site, type Target, type Truth } from "./truth.ts";

export interface Row {
  file: string;
  isSure?: boolean;
}

export interface Case {
  target: Target;
  /** The files that call it. */
  callers: Set<string>;
  /** Those of them that only reach it through a wrapper or as an override. No compiler binds that, so it need not be sure. */
  wrapped: Set<string>;
  /** Whether the compiler sees the name in this file's code. */
  isNamedIn(file: string): boolean;
  /** True only if the compiler read the file, and neither binds a name in it to the target nor is unsure of one of its names. */
  isWrong(file: string): boolean;
}

const NO_SCORE = {
  truths: 0,
  found: 0,
  foundSure: 0,
  wrapped: 0,
  foundWrapped: 0,
  wrong: 0,
  sureRows: 0,
  sureWrong: 0,
};
export type Score = typeof NO_SCORE;

/** One for each definition that is called. */
export function casesOf({ files, targets, sites }: Truth): Case[] {
  const read = new Set(files);
  const byName = Map.groupBy(sites, ({ name }) => name);
  const unsure = Map.groupBy(
    sites.filter(({ means }) => !means),
    ({ name }) => name,
  );
  const meaning = new Map<string, Site[]>();
  for (const site of sites) {
    for (const key of [
      ...(site.means ?? []),
      ...(site.holds ?? []),
      ...(site.renders ?? []),
      ...(site.dispatches ?? []),
    ]) {
      if (!meaning.has(key)) meaning.set(key, []);
      meaning.get(key).push(site);
    }
  }
  const filesOf = (some: Site[]) => new Set(some.map(({ file }) => file));
  // pyright binds `Oven()` to the class alone, so it cannot judge the callers of `__init__`.
  return targets
    .filter(({ name }) => name !== "__init__")
    .map((target): Case => {
      const uses = meaning.get(keyOf(target)) ?? [];
      const named = byName.get(target.name) ?? [];
      const aliases = new Set([target.name, ...uses.map(({ name }) => name)]);
      const allowed = filesOf([...uses, ...[...aliases].flatMap((name) => unsure.get(name) ?? [])]);
      const direct = filesOf(uses.filter(({ isCall, means }) => isCall && means?.includes(keyOf(target))));
      const rendering = filesOf(
        uses.filter(({ renders, dispatches }) => (renders ?? dispatches)?.includes(keyOf(target))),
      );
      return {
        target,
        callers: direct.union(rendering),
        wrapped: rendering.difference(direct),
        isNamedIn: (file) => named.some((site) => site.file === file),
        isWrong: (file) => read.has(file) && !allowed.has(file),
      };
    })
    .filter(({ callers }) => callers.size > 0);
}

export function scoreOf({ callers, wrapped, isWrong }: Case, rows: Row[]): Score {
  const all = new Set(rows.map(({ file }) => file));
  const sure = new Set(rows.filter(({ isSure }) => isSure).map(({ file }) => file));
  return {
    truths: callers.size,
    found: callers.intersection(all).size,
    foundSure: callers.difference(wrapped).intersection(sure).size,
    wrapped: wrapped.size,
    foundWrapped: wrapped.intersection(all).size,
    wrong: [...all].filter(isWrong).length,
    sureRows: sure.size,
    sureWrong: [...sure].filter(isWrong).length,
  };
}

export function sum(scores: Score[]): Score {
  const total = { ...NO_SCORE };
  for (const score of scores) for (const key of Object.keys(total)) total[key] += score[key];
  return total;
}
