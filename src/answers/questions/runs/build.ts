// Makes the run graph of a whole project. A test reaches a function if some chain of edges leads there, where a method
// that is known only by its name counts just for the tests that make its class (rapid type analysis).
import type { Binder } from "../../binding/binder.ts";
import { ownersOf } from "../../binding/entity.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { TEXT } from "../../languages/table.ts";
import { isTestFile, isTestPath } from "../test-files.ts";
import { RunBuilder } from "./builder.ts";
import { linkDefinitions } from "./definitions.ts";
import { Cost, type RunGraph } from "./graph.ts";
import { linkStrings, PROCESS, WIDENING } from "./strings.ts";
import { linkUses, type Pending } from "./uses.ts";

const codeOf = ({ sources }: Project) => sources.files.filter(({ content }) => content.isParsed);

/** A template, and whatever else code may run that is not parsed, is read only if a string names it. */
const mayHoldNames = (file: SourceFile) =>
  !file.content.isParsed && (file.language !== TEXT || file.allRegions().some(({ kind }) => kind !== "string"));

/** All of a test file runs. Of a source file that holds its own tests, only those do. */
function linkTest(file: SourceFile, runs: RunBuilder): void {
  const test = runs.addTest(file);
  runs.link(test, runs.ofFile(file), Cost.free);
  const definitions = file.entities.filter(({ range }) => range);
  const own = definitions.filter((each) => each.test || ownersOf(file, each.scope).some((owner) => owner.test));
  for (const entity of isTestPath(file.path) || own.length === 0 ? definitions : own)
    runs.link(test, runs.of(entity), Cost.free);
}

/** Undefined for a project that is too large to be parsed whole. */
export function buildRuns(binder: Binder): RunGraph | undefined {
  const files = codeOf(binder.project);
  if (files.reduce((sum, { content }) => sum + content.size, 0) > binder.project.budgets.wholeProjectBytes)
    return undefined;
  binder.hierarchy.learnSubtypes(files);
  const runs = new RunBuilder();
  const pending: Pending = {
    virtual: new Map(),
    made: new Set(),
    madeByClass: new Set(),
    named: new Set(),
    typed: [],
    passed: new Map(),
  };
  for (const file of files) linkUses(file, runs, pending, binder);
  const read = new Set(files);
  for (const file of read)
    for (const named of linkStrings(file, runs, binder)) if (mayHoldNames(named)) read.add(named);
  for (const file of files) if (isTestFile(file, binder)) linkTest(file, runs);
  linkDefinitions(files, runs, pending, binder);
  return runs.finish(runs.junction(PROCESS, WIDENING[PROCESS]));
}
