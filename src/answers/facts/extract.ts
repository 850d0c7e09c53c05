// From a file's text to its facts. What cannot be parsed becomes a region, so that no word is lost in silence.
import type { GrammarName } from "../syntax/grammars.ts";
import { parse } from "../syntax/parser.ts";
import type { Range, Tree } from "../syntax/tree.ts";
import { Builder } from "./builder.ts";
import { conflictsIn } from "./conflicts.ts";
import { type FileFacts, MERGE_CONFLICT, type Region, SYNTAX_ERROR } from "./facts.ts";
import { regionsOf, whole } from "./regions.ts";

/** How one type of source file is parsed. A function from text to text must keep every offset where it was. */
export interface Reader {
  /** Tells it from every other reader, in the key of cached facts. */
  id: string;
  grammar: GrammarName;
  tags?: string;
  /** The part of the text that is code for the grammar. */
  code?(text: string): string;
  /** The code without what is valid and yet fails in the grammar. It is parsed if the code itself has errors. */
  simplified?(code: string): string;
  /** Why this text is not worth parsing, if so. */
  declines?(text: string): string | undefined;
  /** Walks the syntax tree, and tells the builder what it declares and uses. */
  lower(tree: Tree, facts: Builder, text: string): void;
}

export interface Extracted {
  facts: FileFacts;
  /** False if the content is not to blame for what went wrong, so that the facts must not be cached. */
  lasting: boolean;
}

/** How the reason begins when a lowering has thrown, or a grammar has trapped or cannot be loaded. */
export const OWN_FAULT = "a fault of pi-cgc";

export function textFacts(regions: Region[], unparsed?: string): FileFacts {
  return { outline: new Builder().outline, occurrences: [], regions, unparsed };
}

const damageOf = ({ errors }: Tree) => errors.reduce((sum, [start, end]) => sum + 1 + end - start, 0);

/** The tree of the first text that parses with no error, or else the one with the least. */
function bestTree(texts: (() => string | undefined)[], reader: Reader, cpuBudgetMs: number) {
  let best: { tree: Tree; at: number } | undefined;
  for (const [at, make] of texts.entries()) {
    const text = make();
    if (text === undefined || text === best?.tree.root.source) continue;
    const tree = parse(text, { grammar: reader.grammar, tags: reader.tags, cpuBudgetMs });
    if (!tree) return best;
    if (!best || damageOf(tree) < damageOf(best.tree)) best = { tree, at };
    if (tree.errors.length === 0) break;
  }
  return best;
}

function factsOf(tree: Tree, text: string, reader: Reader, unread: Range[]): FileFacts {
  const builder = new Builder();
  reader.lower(tree, builder, text);
  // Within an error of several lines the scopes are lost, so no name there can be bound.
  const lost = tree.errors.filter(([start, end]) => text.slice(start, end).trim().includes("\n"));
  const occurrences = builder.finish().filter(({ at }) => !lost.some(([start, end]) => start <= at && at < end));
  const regions = regionsOf(tree, builder, [...lost, ...unread]);
  return {
    outline: builder.outline,
    occurrences,
    regions,
    unparsed: tree.errors.length > 0 ? SYNTAX_ERROR : undefined,
  };
}

export function extract(given: string, reader: Reader, cpuBudgetMs: number): Extracted {
  const asText = (why: string, lasting = true) => ({ facts: textFacts(whole(given, "unparsed"), why), lasting });
  const declined = reader.declines?.(given);
  if (declined) return asText(declined);

  // A carriage return by itself ends a line for compilers, but not for most grammars.
  const text = given.replace(/\r(?!\n)/g, "\n");
  const conflicted = conflictsIn(text);
  const sides = conflicted ? [conflicted.bothSides, conflicted.ourSide] : [text];
  try {
    const texts = sides.flatMap((side) => {
      const code = reader.code?.(side) ?? side;
      return [() => code, () => reader.simplified?.(code)];
    });
    const best = bestTree(texts, reader, cpuBudgetMs);
    if (!best) return asText("too slow to parse");
    const unread = conflicted ? [...conflicted.markers, ...(best.at >= 2 ? conflicted.otherSides : [])] : [];
    const facts = factsOf(best.tree, text, reader, unread);
    return { facts: conflicted ? { ...facts, unparsed: MERGE_CONFLICT } : facts, lasting: true };
  } catch (error) {
    if (error instanceof RangeError && /stack/i.test(error.message)) return asText("nested too deeply");
    return asText(`${OWN_FAULT}: ${(error as Error).message}`, false);
  }
}
