// From the nodes that were asked about to a list of test files. Where the set cannot be bounded, it is widened.

import type { Binder } from "../../binding/binder.ts";
import { stemOf } from "../../binding/paths.ts";
import type { TestRow } from "../../question.ts";
import { counted } from "../../wording.ts";
import { notesOf } from "../notes.ts";
import { partsIn } from "../ranking/terms.ts";
import { isTestFile, isTestPath } from "../test-files.ts";
import { Cost, type Route } from "./graph.ts";
import type { Runs } from "./nodes.ts";
import { PROCESS, REQUEST, WIDENING } from "./strings.ts";

/** What tests are wanted for. */
export interface Wanted {
  nodes: number[];
  /** The files that the nodes are in. A test that is named after one comes first among equals. */
  paths: string[];
  /** The names of the definitions, whose parts a test may mention. */
  names?: string[];
  /** Why every test must be listed, if so. */
  unbounded: string[];
}

export interface Choice {
  tests: TestRow[];
  notes: string[];
}

const MOST_NAMES = 10;
const TOO_LARGE = "the project is too large to follow every call";

function rowOf({ edges, test }: Route, { graph: { labels, tests } }: Runs): TestRow {
  const file = labels[tests[test] as number]?.file as string;
  const isOutside = ({ to }: Route["edges"][number]) => labels[to]?.name && labels[to].file !== file;
  const steps = edges.filter(isOutside);
  const inside = steps[0] ? edges.slice(0, edges.indexOf(steps[0]) + 1) : edges;
  const leaving = inside.findLast(({ from }) => labels[from]?.file === file);
  const [from, first] = [labels[leaving?.from ?? -1], labels[inside.at(-1)?.to ?? -1]];
  const user = from?.name && from.name !== file ? from.name : null;
  const isLoad = first?.name === first?.file;
  const step = first?.file === undefined ? first?.name : `${isLoad ? "loads" : "->"} ${first.name}`;
  return {
    file,
    line: leaving?.line || 1,
    certainty: edges.every(({ cost }) => cost <= Cost.sure) ? "sure" : "possible",
    via: [user, step].filter(Boolean).join(" "),
    depth: steps.length,
  };
}

/** What speaks for a test besides the length of its route: its name, its words, and how many of its functions lead there. */
function likelihoodFor({ paths, names = [] }: Wanted, runs: Runs | undefined, { project }: Binder) {
  const all = new Set(runs?.graph.tests.map((node) => runs.graph.labels[node]?.file));
  const stems = paths.map((path) => stemOf(path).replace(/^_+/, "").toLowerCase());
  const words = [
    ...new Set(
      names.slice(0, MOST_NAMES).flatMap((name) => [name, ...partsIn(name).filter((part) => part.length > 2)]),
    ),
  ];
  const having = words.map(
    (word) => new Set(project.candidates(word).flatMap(({ path }) => (all.has(path) ? path : []))),
  );
  return ({ file, certainty }: TestRow, { ties }: Route) => {
    const rarest = Math.max(
      0,
      ...having.map((files) => (files.has(file) ? 1 - Math.log(files.size) / Math.log(all.size + 1) : 0)),
    );
    const isNamesake = stems.some((stem) => stemOf(file).toLowerCase().includes(stem));
    const size = Math.log2(1 + (project.files.get(file)?.content.size ?? 0));
    const evidence = 5 * Number(isNamesake) + 10 * rarest + (Math.log2(ties) + size) / 2;
    // Among sure routes it only breaks ties, so that the nearest comes first.
    return certainty === "sure" ? 15 + evidence / 20 : evidence;
  };
}

const widened = (file: string, via: string): TestRow => ({ file, line: 1, certainty: "possible", via });

/** `runs` may be of an earlier state of the project than `binder`, whose test files are the ones that can be run. */
export function chooseTests(wanted: Wanted, runs: Runs | undefined, binder: Binder, first: TestRow[] = []): Choice {
  const { files, sources } = binder.project;
  const likelihood = likelihoodFor(wanted, runs, binder);
  const ranked = (runs?.graph.routesTo(wanted.nodes) ?? [])
    .map((route) => ({ route, row: rowOf(route, runs as Runs) }))
    .map((each) => ({ ...each, distance: each.route.cost - likelihood(each.row, each.route) }))
    .sort((a, b) => a.distance - b.distance);
  const rows = new Map(first.map((row) => [row.file, row]));
  function add(more: TestRow[]): number {
    const before = rows.size;
    for (const row of more) if (!rows.has(row.file) && files.has(row.file)) rows.set(row.file, row);
    return rows.size - before;
  }
  add(ranked.map(({ row }) => row));

  const isInSource = wanted.nodes.length > 0 && !wanted.paths.every(isTestPath);
  const process = runs?.hasJunction(PROCESS) && isInSource ? [runs.junction(PROCESS)] : [];
  const starting = add(
    runs?.graph.routesTo(process).map((route) => widened(rowOf(route, runs).file, WIDENING[PROCESS])) ?? [],
  );
  const isRequested = ({ to }: { to: number }) => runs?.graph.labels[to]?.name === WIDENING[REQUEST];
  const requesting = ranked.filter(({ route }) => route.edges.some(isRequested)).length;

  const [why] = runs ? wanted.unbounded : [TOO_LARGE];
  const pathsOfAll = () =>
    runs
      ? runs.graph.tests.map((node) => runs.graph.labels[node]?.file as string)
      : sources.files
          .filter((file) => file.content.isParsed && isTestPath(file.path) && isTestFile(file, binder))
          .map(({ path }) => path);
  if (why) add(pathsOfAll().map((path) => widened(path, "may be affected")));
  return {
    tests: [...rows.values()],
    notes: notesOf(
      why && `Every test file is listed, because ${why}${wanted.unbounded.length > 1 ? ", among other reasons" : ""}.`,
      !why && requesting > 0 && `Listed because any request may lead there: ${counted(requesting, "test file")}.`,
      !why && starting > 0 && `Listed because a process may run any code: ${counted(starting, "test file")}.`,
    ),
  };
}
