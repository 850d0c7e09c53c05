// Parses a text in the calling thread, within a budget of CPU time.
import { type Tree as ParsedTree, Parser, Query } from "web-tree-sitter";
import { type Grammar, type GrammarName, loadGrammar } from "./grammars.ts";
import { copyTree, type Tag, type Tree } from "./tree.ts";

export interface ParseOptions {
  grammar: GrammarName;
  /** A tree-sitter query whose matches become the tree's `tags`. */
  tags?: string;
  cpuBudgetMs: number;
}

let parser: Parser | undefined;
const queries = new Map<string, Query>();

/** Unlike a clock, this stands still while the machine sleeps or the process is stopped. Bun counts all threads. */
function cpuTimeMs(): number {
  const { user, system } = process.threadCpuUsage?.() ?? process.cpuUsage();
  return (user + system) / 1000;
}

function tagsOf(tree: ParsedTree, { language }: Grammar, source: string): Tag[] {
  const key = `${language.name} ${source}`;
  const query = queries.get(key) ?? new Query(language, source);
  queries.set(key, query);
  return query
    .matches(tree.rootNode)
    .map(({ captures }) => new Map(captures.map(({ name, node }) => [name, [node.startIndex, node.endIndex]])));
}

/** Undefined if the budget ran out. */
export function parse(text: string, options: ParseOptions): Tree | undefined {
  const grammar = loadGrammar(options.grammar);
  // This also drops what an unfinished parse has left.
  const ready = (parser ?? new Parser()).setLanguage(grammar.language);
  // One whose grammar has trapped is not used again.
  parser = undefined;
  const [startedAt, deadline] = [performance.now(), cpuTimeMs() + options.cpuBudgetMs];
  // The clock is asked first, because it is cheaper and never behind.
  const progressCallback = () => performance.now() - startedAt > options.cpuBudgetMs && cpuTimeMs() > deadline;
  const tree = grammar.run(() => ready.parse(text, null, { progressCallback }));
  parser = ready;
  if (!tree) return undefined;
  try {
    return { ...copyTree(tree, text), tags: options.tags ? tagsOf(tree, grammar, options.tags) : [] };
  } finally {
    tree.delete();
  }
}
