// From the nodes that were asked about to a list of test files. Where the set cannot be bounded, it is widened.

import type { Binder } from "../../binding/binder.ts";
import { stemOf } from "../../binding/paths.ts";
import type { TestRow } from "../../question.ts";
import { counted } from "../../wording.ts";
import { notesOf } from "../notes.ts";
import { partsIn } from "../ranking/terms.ts";
import { isTestFile, isTestPath } from "../test-files.ts";
import { Cost, type Edge, pathOf, type Route, type RunGraph, routesTo, testsReaching } from "./graph.ts";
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

const testPaths = (runs: RunGraph) => runs.tests.map((node) => pathOf(runs, node) as string);

function rowOf({ edges, file }: Route, runs: RunGraph): TestRow {
  const steps = edges.filter(({ to }) => runs.names[to] && pathOf(runs, to) !== file);
  const inside = steps[0] ? edges.slice(0, edges.indexOf(steps[0]) + 1) : edges;
  const leaving = inside.findLast(({ from }) => pathOf(runs, from) === file);
  const first = inside.at(-1)?.to ?? -1;
  const [user, name, path] = [runs.names[leaving?.from ?? -1], runs.names[first], pathOf(runs, first)];
  const step = path === undefined ? name : `${name === path ? "loads" : "->"} ${name}`;
  return {
    file,
    line: leaving?.line || 1,
    certainty: edges.every(({ cost }) => cost <= Cost.sure) ? "sure" : "possible",
    via: [user !== file && user, step].filter(Boolean).join(" "),
    depth: steps.length,
  };
}

/** What speaks for a test besides the length of its route: its name, its words, and how many of its functions lead there. */
function likelihoodFor({ paths, names = [] }: Wanted, runs: RunGraph, { project }: Binder) {
  const all = new Set(testPaths(runs));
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

/** The rows of the tests that reach what is wanted, nearest first, and how many get there by a request. */
function reaching(wanted: Wanted, runs: RunGraph, binder: Binder): { rows: TestRow[]; requesting: number } {
  const likelihood = likelihoodFor(wanted, runs, binder);
  const routes = routesTo(runs, wanted.nodes);
  const isRequest = ({ to }: Edge) => runs.names[to] === WIDENING[REQUEST];
  const ranked = routes.map((route) => {
    const row = rowOf(route, runs);
    return { row, distance: route.cost - likelihood(row, route) };
  });
  return {
    rows: ranked.sort((a, b) => a.distance - b.distance).map(({ row }) => row),
    requesting: routes.filter(({ edges }) => edges.some(isRequest)).length,
  };
}

/** `runs` may be of an earlier state of the project than `binder`, whose test files are the ones that can be run. */
export function chooseTests(wanted: Wanted, runs: RunGraph | undefined, binder: Binder, first: TestRow[] = []): Choice {
  const { files, sources } = binder.project;
  const rows = new Map(first.map((row) => [row.file, row]));
  function add(more: TestRow[]): number {
    const before = rows.size;
    for (const row of more) if (!rows.has(row.file) && files.has(row.file)) rows.set(row.file, row);
    return rows.size - before;
  }
  function everyTest(paths: string[], why: string): Choice {
    add(paths.map((path) => widened(path, "may be affected")));
    return { tests: [...rows.values()], notes: [`Every test file is listed, because ${why}.`] };
  }
  if (!runs) {
    const all = sources.files.filter(
      (file) => file.content.isParsed && isTestPath(file.path) && isTestFile(file, binder),
    );
    return everyTest(
      all.map(({ path }) => path),
      TOO_LARGE,
    );
  }

  const { rows: found, requesting } = reaching(wanted, runs, binder);
  const [paths, [why, other]] = [testPaths(runs), wanted.unbounded];
  add(found);
  if (why) return everyTest(paths, other ? `${why}, among other reasons` : why);
  const isInSource = wanted.nodes.length > 0 && !wanted.paths.every(isTestPath);
  const starters = testsReaching(runs, isInSource ? [runs.process] : []);
  const starting = add(starters.map((test) => widened(paths[test] as string, WIDENING[PROCESS])));
  return {
    tests: [...rows.values()],
    notes: notesOf(
      requesting > 0 && `Listed because any request may lead there: ${counted(requesting, "test file")}.`,
      starting > 0 && `Listed because a process may run any code: ${counted(starting, "test file")}.`,
    ),
  };
}
