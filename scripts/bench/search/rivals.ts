// Where other tools lead somebody who types a few words.
import { withCodegraph } from "../codegraph.ts";
import { outputOfAnyExit } from "../programs.ts";
import type { Query } from "./queries.ts";

/** A line of a file, or a definition. */
export interface Place {
  file: string;
  line: number;
  name?: string;
}

/** As many as `codegraph query` prints by default. */
const LISTED = 10;

/** Through its library, which is what `codegraph query` prints. */
export const codegraphPlaces = (root: string, queries: Query[]) =>
  withCodegraph(root, async ({ open }): Promise<Place[][]> => {
    const graph = await open();
    const lists = queries.map(({ words }) => graph.searchNodes(words, { limit: LISTED + 1 }).slice(0, LISTED));
    graph.close();
    return lists.map((list) =>
      list.map(({ node }) => ({ file: node.filePath, line: node.startLine, name: node.name })),
    );
  });

/** grep does not rank, so it is helped: the lines of files of the wanted type, those with the rarest words first. */
function grepRanked(root: string, { words, wanted }: Query): Place[] {
  const weights = new Map<string, number>();
  for (const word of new Set(words.toLowerCase().match(/[a-z]{3,}/g))) {
    const { stdout } = outputOfAnyExit(
      "git",
      ["grep", "-IinF", word, "--", `*.${wanted.file.split(".").at(-1)}`],
      root,
    );
    const hits = stdout.match(/^[^:\n]+:\d+(?=:)/gm) ?? [];
    for (const hit of hits) weights.set(hit, (weights.get(hit) ?? 0) + 1 / Math.log(2 + hits.length));
  }
  const best = [...weights].sort(([, a], [, b]) => b - a).slice(0, LISTED);
  return best.map(([hit]) => hit.split(":")).map(([file, line]) => ({ file, line: Number(line) }));
}

export const grepPlaces = async (root: string, queries: Query[]) => queries.map((query) => grepRanked(root, query));
