// `tests`: the test files that must run for a definition, a file, or the uncommitted change.
import { troubleOf } from "../../../machines/engine-report.ts";
import type { Binder } from "../binding/binder.ts";
import type { Entity } from "../binding/entity.ts";
import type { SourceFile } from "../binding/source-file.ts";
import type { About, Answer, TestRow } from "../question.ts";
import { some } from "../wording.ts";
import { filesAt, findDefinitions } from "./definitions.ts";
import { notesOf, unseenNotes } from "./notes.ts";
import { changedDefinitions } from "./review/changed.ts";
import { codeEdits, type History } from "./review/comparison.ts";
import { testsFor } from "./review/wanted.ts";
import { definitionOf, page } from "./rows.ts";
import { buildRuns } from "./runs/build.ts";
import { type Choice, chooseTests } from "./runs/choose.ts";
import type { RunGraph } from "./runs/graph.ts";
import { wantDefinitions, wantFile } from "./runs/wanted.ts";

const NOTHING = { nodes: [], paths: [], unbounded: [] };

/** With nothing changed, the graph of the last commit will do, and that may be cached. */
function runsOf(binder: Binder, history: History): RunGraph | undefined {
  return binder.project.once("runs", () => {
    try {
      const comparison = history(undefined);
      if (comparison.edits.length === 0) return comparison.runsBefore();
    } catch (error) {
      // A name can be asked about without git.
      if (troubleOf(error).reason !== "bad-question") throw error;
    }
    return buildRuns(binder);
  });
}

function testsOf(entities: Entity[], runs: RunGraph | undefined, binder: Binder): Choice {
  return chooseTests(runs ? wantDefinitions(entities, runs, binder) : NOTHING, runs, binder);
}

function testsOfFiles(files: SourceFile[], runs: RunGraph | undefined, binder: Binder): Choice {
  const each = runs ? files.map((file) => wantFile(file.path, file, runs)) : [];
  const all = <Key extends "nodes" | "paths" | "unbounded">(key: Key) => each.flatMap((wanted) => wanted[key] as never);
  return chooseTests({ nodes: all("nodes"), paths: all("paths"), unbounded: all("unbounded") }, runs, binder);
}

export function tests(question: About<"tests">, binder: Binder, history: History): Answer {
  const { symbol = "" } = question;
  function answer({ tests: all, notes }: Choice, none: string, entities: Entity[] = []): Answer {
    const { rows, counts } = page(all, question);
    return {
      question: "tests",
      symbol,
      known: true,
      definitions: entities.map(definitionOf),
      uses: [],
      tests: rows,
      ...counts,
      notes: notesOf(all.length === 0 && none, ...notes, ...unseenNotes(binder.project, [])),
    };
  }
  const unreached = (what: string) =>
    `No test was found to reach ${what}. One that gets there by a computed name is not seen.`;

  const given = symbol || question.file;
  if (!given) {
    const comparison = history(question.since);
    const choice = testsFor(changedDefinitions(codeEdits(comparison.edits)), comparison);
    const none =
      comparison.edits.length > 0 ? unreached("what has changed") : `Nothing has changed since ${comparison.since}.`;
    return answer({ ...choice, notes: [...choice.notes, ...comparison.notes] }, none);
  }
  const files = filesAt(given, binder.project);
  const found =
    symbol && !(files.length > 0 && /[./]/.test(symbol)) ? findDefinitions({ ...question, symbol }, binder) : undefined;
  if (found?.entities.length)
    return answer(testsOf(found.entities, runsOf(binder, history), binder), unreached(symbol), found.entities);
  if (files.length > 0) return answer(testsOfFiles(files, runsOf(binder, history), binder), unreached(given));
  if (found?.mentions.length) {
    const holders = [...new Set(found.mentions.map(({ file }) => file))];
    const { tests: rows, notes } = testsOfFiles(holders, runsOf(binder, history), binder);
    const widened = `So these are the tests of all of ${some(holders.map(({ path }) => path))}.`;
    const possible = rows.map((row): TestRow => ({ ...row, certainty: "possible" }));
    return answer({ tests: possible, notes: [...found.notes, widened, ...notes] }, unreached(symbol));
  }
  return {
    ...answer({ tests: [], notes: [] }, found?.notes.join(" ") ?? `There is no ${given} in this project.`),
    known: false,
  };
}
