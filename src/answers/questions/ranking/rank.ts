// Ranks definitions for some words, by BM25 over weighted fields, and by how much of a name the words cover.

import { type Entity, isVariable, qualifiedName } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { escaped } from "../../languages/shared/words.ts";
import { fitting } from "../rows.ts";
import { isInTest } from "../test-files.ts";
import { type Described, type FileTerms, hasTerms, termsOfFile } from "./file-terms.ts";
import { isFiller, partsIn, termsIn } from "./terms.ts";

export interface Ranked {
  entity: Entity;
  score: number;
  /** Whether its name has one of the words. */
  isInName: boolean;
}

const VENDORED =
  /(?:^|\/)(?:_?vendor(?:ed)?|third[_-]?party|externals?|node_modules|static\/(?:.*\/)?libs?)\/|[.-]min\.\w+$/;
const MOST_TERMS = 40;
const SATURATION = 3;
/** The weight of a name's part that a word starts, as `auth` does `authenticate`, or that starts the word. */
const PARTLY = 3;
const BYTES_PER_DEFINITION = 600;
/** The most source that is parsed of a project that is over the budget. */
const LARGEST_SELECTION = 10_000_000;

export const isVendored = (path: string) => VENDORED.test(path);

/** What a text must have for the term to be in it. A stem's last letters may be none of its word's. */
const patternFor = (term: string) => new RegExp(escaped(term.slice(0, Math.max(3, term.length - 2))), "i");

const passedOver = new WeakSet<SourceFile>();

/**
 * The files to rank. Within the budget these are all that may have a term. Reading a file is quicker than taking its
 * terms, so a first search passes over the others; a second shows that more will follow, and takes theirs too.
 */
export function filesFor(words: string, files: SourceFile[], budget: number): { files: SourceFile[]; isCut: boolean } {
  const patterns = [...new Set(termsIn(words))].slice(0, MOST_TERMS).map(patternFor);
  if (files.reduce((sum, { content }) => sum + content.size, 0) <= budget) {
    const mayHave = (file: SourceFile) => patterns.some((each) => each.test(file.path) || each.test(file.text));
    const isWanted = (file: SourceFile) =>
      hasTerms(file) || passedOver.has(file) || mayHave(file) || !passedOver.add(file);
    return { files: files.filter(isWanted), isCut: false };
  }
  const together = new RegExp(partsIn(words).slice(0, MOST_TERMS).map(escaped).join("_?"), "i");
  const found = files.map((file) => {
    const text = file.isInMemory ? file.text : file.content.read();
    const has = patterns.map((each) => each.test(text));
    return { file, has: [...has, has.every(Boolean) && together.test(text)] };
  });
  const rarity = [...patterns, together].map(
    (_, at) => Math.log(files.length / (1 + found.filter(({ has }) => has[at]).length)) + 1,
  );
  const best = found
    .map(({ file, has }) => ({ file, score: has.reduce((sum, is, at) => sum + (is ? (rarity[at] as number) : 0), 0) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const kept = fitting(best, Math.min(budget, LARGEST_SELECTION), ({ file }) => file.content.size);
  return { files: kept.map(({ file }) => file), isCut: kept.length < best.length };
}

/** The weight of each term in each definition of a file that has one. */
function weightsIn({ postings, inNames }: FileTerms, terms: string[]): Map<number, number[]> {
  const weights = new Map<number, number[]>();
  function add(definition: number, term: number, weight: number): void {
    const row = weights.get(definition) ?? terms.map(() => 0);
    row[term] = (row[term] as number) + weight;
    weights.set(definition, row);
  }
  for (const [at, term] of terms.entries()) {
    const pairs = postings.get(term) ?? [];
    for (let pair = 0; pair < pairs.length; pair += 2) add(pairs[pair] as number, at, pairs[pair + 1] as number);
    for (const [part, definitions] of term.length > 2 && !isFiller(term) ? inNames : [])
      if (part.length > term.length && part.startsWith(term)) for (const each of definitions) add(each, at, PARTLY);
  }
  for (const [at, term] of weights.size > 0 ? terms.entries() : []) {
    for (let length = 3; length < term.length; length++)
      for (const each of inNames.get(term.slice(0, length)) ?? []) if (weights.has(each)) add(each, at, PARTLY);
  }
  return weights;
}

function standing(entity: Entity): number {
  const kind = isVariable(entity) ? 0.7 : entity.kind === "module" || entity.kind === "alias" ? 0.8 : 1;
  return kind * (isVendored(entity.file.path) ? 0.1 : isInTest(entity) || entity.test ? 0.4 : 1);
}

/** Best first. `bytes` is the size of all source, which stands in for the number of definitions. */
export function rank(words: string, files: SourceFile[], bytes: number): Ranked[] {
  const terms = [...new Set(termsIn(words))].slice(0, MOST_TERMS);
  const sorted = partsIn(words).sort().join();
  const found = files.map(termsOfFile).flatMap((file) =>
    Array.from(weightsIn(file, terms), ([index, weights]) => ({
      ...(file.definitions[index] as Described),
      weights,
    })),
  );
  const all = Math.max(found.length, bytes / BYTES_PER_DEFINITION);
  const rarity = terms.map((term, at) => {
    const having = found.reduce((sum, { weights }) => sum + Number((weights[at] as number) > 0), 0);
    return Math.log(1 + (all - having + 0.5) / (having + 0.5)) * (isFiller(term) ? 0.2 : 1);
  });
  const most = rarity.reduce((sum, each) => sum + each, 0);

  return found
    .map(({ entity, nameTerms, weights }) => {
      const text =
        weights.reduce((sum, weight, at) => sum + ((rarity[at] as number) * weight) / (weight + SATURATION), 0) / most;
      const covered = nameTerms.filter((part) =>
        terms.some((term) => term === part || (part.length > 2 && term.startsWith(part))),
      );
      const share = covered.length / Math.max(1, nameTerms.length);
      const isInName = (term: string) => nameTerms.includes(term);
      const hasAll =
        weights.every(Boolean) &&
        terms.some(isInName) &&
        terms.every((term) => isInName(term) || termsIn(qualifiedName(entity)).includes(term));
      const isExact = hasAll && share === 1 && partsIn(entity.name).sort().join() === sorted;
      const isAsTyped = (isExact || share === 1) && `.${qualifiedName(entity)}`.endsWith(`.${words.trim()}`);
      const score = text * (1 + share / 2) + Number(hasAll) / 2 + Number(isExact) * 4 + Number(isAsTyped) * 4;
      return {
        entity,
        score: score * standing(entity),
        isInName: covered.length > 0 || nameTerms.some((part) => terms.some((term) => part.startsWith(term))),
      };
    })
    .sort((a, b) => b.score - a.score);
}
