// How often `search` has the wanted function near the top, beside `codegraph query` and `git grep`.
import { fetched } from "../answers/fetch.ts";
import type { Package } from "../answers/packages.ts";
import { keyOf } from "../answers/truth.ts";
import { ALONE, logMiss, most } from "../flags.ts";
import type { Scoring } from "../groups.ts";
import { keptFor } from "../kept.ts";
import { percent, total } from "../measure.ts";
import { lacking, served } from "../product.ts";
import { partQueries, type Query, sentenceQueries, withoutDocs } from "./queries.ts";
import { codegraphPlaces, grepPlaces, type Place } from "./rivals.ts";

const QUERIES = most(100);

interface Trial {
  name: string;
  queriesOf(each: Package, count: number): Promise<Query[]>;
  rootOf(each: Package): string | Promise<string>;
  /** How many places from the top count. */
  first: number;
  /** Whether a definition of the same name in another file will do. */
  takesNamesakes: boolean;
}

/** Of each tool, how many queries it got right. Ours is absent from a build with no `search`. */
interface Result {
  queries: number;
  right: Record<string, number>;
}

const ourPlaces = (root: string, queries: Query[]) =>
  served(root, async (server) => {
    if (!server.has("search")) return undefined;
    const lists: Place[][] = [];
    for (const { words } of queries) lists.push((await server.ask("search", { words })).definitions);
    return lists;
  });

function scoring({ name: trial, queriesOf, rootOf, first, takesNamesakes }: Trial): Scoring<Package, Result> {
  /** A line of grep's is right anywhere in the function. */
  function isRight({ file, line, name }: Place, { wanted }: Query): boolean {
    if (name === undefined) return file === wanted.file && wanted.lines[0] <= line && line <= wanted.lines[1];
    return name.split(/\.|::/).at(-1) === wanted.name && (takesNamesakes || file === wanted.file);
  }
  const isNearTop = (places: Place[], query: Query) => places.slice(0, first).some((place) => isRight(place, query));

  async function measure(each: Package): Promise<Result> {
    const [queries, root] = [await queriesOf(each, QUERIES), await rootOf(each)];
    const ours = await ourPlaces(root, queries);
    const lists: Record<string, Place[][]> = ours ? { ours } : {};
    const asked = queries.map(({ words }) => words);
    for (const [tool, ask] of Object.entries({ ...(!ALONE && { codegraph: codegraphPlaces }), grep: grepPlaces }))
      lists[tool] = await keptFor(`search/${each.name}.${tool}`, asked, () => ask(root, queries));
    for (const [at, query] of queries.entries()) {
      if (!ours || isNearTop(ours[at], query)) continue;
      const instead = ours[at].slice(0, first).map(({ name }) => name);
      logMiss(each, `missed by ${trial}`, keyOf(query.wanted), query.words, instead.join(" "));
    }
    const count = (places: Place[][]) => queries.filter((query, at) => isNearTop(places[at], query)).length;
    const right = Object.fromEntries(Object.entries(lists).map(([tool, places]) => [tool, count(places)]));
    return { queries: queries.length, right };
  }

  function describe(results: Result[]): string {
    const queries = total(results, (result) => result.queries);
    const tools = Object.keys(results[0].right);
    const shares = tools.map(
      (tool) =>
        `${tool} ${percent(
          total(results, ({ right }) => right[tool]),
          queries,
        )}`,
    );
    const remarks = tools.includes("ours") ? [] : [lacking("search")];
    return [`${queries} queries`, `in the first ${first}: ${shares.join(", ")}`, ...remarks].join("; ");
  }
  return { title: `search by ${trial}`, measure, describe };
}

export const BY_SENTENCE = scoring({
  name: "a sentence",
  queriesOf: sentenceQueries,
  rootOf: withoutDocs,
  first: 5,
  takesNamesakes: false,
});

export const BY_PARTS = scoring({
  name: "shuffled parts",
  queriesOf: partQueries,
  rootOf: fetched,
  first: 3,
  takesNamesakes: true,
});
