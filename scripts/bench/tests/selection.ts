// Part `tests`: scores `tests NAME` against a traced run of the suite, beside `codegraph affected`.
// Each test file runs in its own process, with no network, and every function that it executes is noted, also while
// importing. Up to 200 of the functions that any test executes are asked about. A pair is a function and a test file
// that executes it. codegraph takes the function's file, and its list has no order. Test files in which no test passes
// are left out on all sides. A build with no `tests` is scored by the tests of its `impact`.
import { fetched } from "../answers/fetch.ts";
import { keyOf, type Target } from "../answers/truth.ts";
import { withCodegraph } from "../codegraph.ts";
import { ALONE, logMiss, most } from "../flags.ts";
import { functionsOf } from "../functions/functions.ts";
import { scoreEach } from "../groups.ts";
import { keptFor } from "../kept.ts";
import { percent, type Row, total } from "../measure.ts";
import { served } from "../product.ts";
import { sample } from "../sample.ts";
import { SUITES, type Suite } from "./suites.ts";
import { traceOf } from "./trace.ts";

const QUESTIONS = most(200);

/** One question: the test files that execute the function, and those of the suite that each tool lists, in its order. */
interface Choice {
  needed: Set<string>;
  suiteSize: number;
  ours: string[];
  codegraph?: string[];
}

interface Result {
  question: "tests" | "impact";
  suiteSize: number;
  leftOut: number;
  choices: Choice[];
}

const askOurs = (suite: Suite, targets: Target[]) =>
  served(fetched(suite), async (server) => {
    const question: Result["question"] = server.has("tests") ? "tests" : "impact";
    const lists: string[][] = [];
    for (const { name: symbol, file, line } of targets) {
      const { tests } = await server.askForAll(question, { symbol, file, line });
      lists.push([...new Set(tests.map((test) => test.file))]);
    }
    return { question, lists };
  });

const askCodegraph = (suite: Suite, files: string[]) =>
  keptFor(`tests/${suite.name}.codegraph`, files, () =>
    withCodegraph(fetched(suite), async ({ ask }) => {
      const affected: Record<string, string[]> = {};
      for (const file of files) affected[file] = JSON.parse(await ask("affected", "--json", file)).affectedTests;
      return affected;
    }),
  );

function logMisses(suite: Suite, target: Target, { needed, ours, suiteSize }: Choice): void {
  const log = (verdict: string, detail: string) => logMiss(suite, verdict, keyOf(target), detail);
  for (const file of needed.difference(new Set(ours))) log("missed", file);
  if (ours.length > 0 && !needed.has(ours[0])) log("first does not run it", ours[0]);
  if (ours.length - needed.size > suiteSize / 2) log("too wide", `${ours.length} chosen, ${needed.size} needed`);
}

async function measure(suite: Suite): Promise<Result> {
  const { executed, leftOut } = await traceOf(suite);
  const pairs = Object.entries(executed).flatMap(([file, keys]) => keys.map((key) => ({ file, key })));
  const byFunction = Map.groupBy(pairs, ({ key }) => key);
  const executedFunctions = (await functionsOf(suite)).filter((each) => byFunction.has(keyOf(each)));
  const targets = sample(executedFunctions, QUESTIONS, keyOf);

  const affected = ALONE ? undefined : await askCodegraph(suite, [...new Set(targets.map(({ file }) => file))]);
  const { question, lists } = await askOurs(suite, targets);
  const suiteSize = Object.keys(executed).length;
  const inSuite = (file: string) => Object.hasOwn(executed, file);
  const choices = targets.map((target, at) => ({
    needed: new Set(byFunction.get(keyOf(target)).map(({ file }) => file)),
    suiteSize,
    ours: lists[at].filter(inSuite),
    codegraph: affected?.[target.file].filter(inSuite),
  }));
  for (const [at, choice] of choices.entries()) logMisses(suite, targets[at], choice);
  return { question, suiteSize, leftOut: leftOut.length, choices };
}

function describe(results: Result[]): string {
  const choices = results.flatMap((result) => result.choices);
  const pairs = total(choices, ({ needed }) => needed.size);
  const mean = (value: (choice: Choice) => number) => percent(total(choices, value), choices.length);
  function figures(tool: "ours" | "codegraph"): string {
    const found = (choice: Choice) => choice.needed.intersection(new Set(choice[tool])).size;
    const whole = mean((choice) => Number(found(choice) === choice.needed.size));
    const chosen = mean((choice) => choice[tool].length / choice.suiteSize);
    return `${percent(total(choices, found), pairs)} found, ${whole} of lists whole, ${chosen} of the suite chosen`;
  }
  return [
    `${choices.length} functions, ${total(results, ({ suiteSize }) => suiteSize)} test files (${total(results, ({ leftOut }) => leftOut)} left out), ${pairs} pairs`,
    `${mean(({ needed, suiteSize }) => needed.size / suiteSize)} of the suite needed`,
    `\`${results[0].question}\`: ${figures("ours")}, first runs it ${mean(({ needed, ours }) => Number(needed.has(ours[0])))}`,
    ...(ALONE ? [] : [`codegraph: ${figures("codegraph")}`]),
  ].join("; ");
}

export const benchTests = (report: (row: Row) => void) =>
  scoreEach(SUITES, { title: "tests", measure, describe }, report);
