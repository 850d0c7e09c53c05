// Part `changes`: scores what `changes` calls broken against the compilers.
// In each package, 30 functions that another file calls are edited, one at a time: ten are renamed, ten removed, and
// ten get one more required parameter. A file is broken if pyright, tsc, go/types (the checker of `go vet`) or javac
// then finds a new error in it. pyright cannot see through an untyped receiver, so a row that it does not confirm may
// still be right.
import { fetched } from "../answers/fetch.ts";
import { type Package, packageNamed } from "../answers/packages.ts";
import { logMiss } from "../flags.ts";
import { scoreEach } from "../groups.ts";
import { percent, type Row, total } from "../measure.ts";
import { type Answer, lacking, withCopy, withServer } from "../product.ts";
import { KINDS, type Mutation, mutate, mutationsOf } from "./mutations.ts";

const PROJECTS = [
  "flask",
  "httpx",
  "click",
  "rxjs",
  "mobx",
  "ajv",
  "gin",
  "client_golang",
  "jsoup",
  "commons-text",
  "commons-lang",
];

/** The files of one mutation. A build with no `changes` has only those that are broken. */
interface Outcome {
  kind: Mutation["kind"];
  broken: Set<string>;
  listed?: Set<string>;
  sure?: Set<string>;
}

const filesOf = (rows: { file: string }[]) => new Set(rows.map(({ file }) => file));

function judged(each: Package, { kind, key, errors }: Mutation, rows: Answer["broken"]): Outcome {
  const [broken, listed] = [filesOf(errors), filesOf(rows)];
  for (const [file, [{ line, message }]] of Map.groupBy(errors, ({ file }) => file))
    if (!listed.has(file)) logMiss(each, "missed", `${kind} ${key}`, `${file}:${line}`, message);
  for (const { file, line, certainty, problem } of rows)
    if (!broken.has(file)) logMiss(each, `unconfirmed ${certainty}`, `${kind} ${key}`, `${file}:${line}`, problem);
  return { kind, broken, listed, sure: filesOf(rows.filter(({ certainty }) => certainty === "sure")) };
}

async function measure(each: Package): Promise<Outcome[]> {
  const mutations = await mutationsOf(each);
  return withCopy(fetched(each), (sandbox, root) =>
    withServer(sandbox, root, async (server) => {
      if (!server.has("changes")) return mutations.map(({ kind, errors }) => ({ kind, broken: filesOf(errors) }));
      const outcomes = [];
      for (const mutation of mutations) {
        const undo = mutate(root, mutation);
        outcomes.push(judged(each, mutation, (await server.askForAll("changes", {})).broken));
        undo();
      }
      return outcomes;
    }),
  );
}

function describe(results: Outcome[][]): string {
  const outcomes = results.flat();
  const brokenIn = (some: Outcome[]) => total(some, ({ broken }) => broken.size);
  const truth = `${outcomes.length} edits, ${brokenIn(outcomes)} broken files`;
  if (!outcomes[0].listed) return `${truth}; ${lacking("changes")}`;
  const found = (some: Outcome[], as: "listed" | "sure" = "listed") =>
    percent(
      total(some, (each) => each.broken.intersection(each[as]).size),
      brokenIn(some),
    );
  const unconfirmed = (as: "listed" | "sure") => total(outcomes, (each) => each[as].difference(each.broken).size);
  const byKind = KINDS.map((kind) => `${kind} ${found(outcomes.filter((each) => each.kind === kind))}`);
  return [
    truth,
    `${found(outcomes)} found (${byKind.join(", ")}), ${found(outcomes, "sure")} as sure`,
    `${unconfirmed("listed")} files listed in which the compiler finds nothing, ${unconfirmed("sure")} of them as sure`,
  ].join("; ");
}

export const benchBreakage = (report: (row: Row) => void) =>
  scoreEach(PROJECTS.map(packageNamed), { title: "broken files", measure, describe }, report);
