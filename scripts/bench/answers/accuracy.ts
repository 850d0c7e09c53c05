// Scores `callers` against the compilers, beside codegraph, cgc and a search for the name.
import { createHash } from "node:crypto";
import { openAnswers } from "../../../src/answers/answers.ts";
import type { Answer } from "../../../src/answers/question.ts";
import { renderAnswer } from "../../../src/answers/render.ts";
import { createSandbox } from "../../../test/support/sandbox.ts";
import type { Row as Line } from "../measure.ts";
import { fetched, PACKAGES, type Package } from "./packages.ts";
import { cgcCallers, codegraphCallers, grep } from "./rivals.ts";
import { type Case, casesOf, type Score, scoreOf, sum } from "./score.ts";
import { kept, keyOf, truthOf } from "./truth.ts";

const MOST_QUESTIONS = 500;
/** For tuning: `--alone` leaves out codegraph and cgc, `--only=flask,go` picks packages, `--misses` lists ours. */
const ALONE = process.argv.includes("--alone");
const SHOWS_MISSES = process.argv.includes("--misses");
const ONLY = process.argv.find((word) => word.startsWith("--only="))?.split(/[=,]/);

interface Result {
  questions: number;
  scores: Record<string, Score>;
  bytes: { ours: number; grep: number };
}

function sample(cases: Case[]): Case[] {
  const ranked = cases.map((each) => ({ each, rank: createHash("sha1").update(keyOf(each.target)).digest("hex") }));
  ranked.sort((a, b) => a.rank.localeCompare(b.rank));
  return ranked.slice(0, MOST_QUESTIONS).map(({ each }) => each);
}

function showMisses({ target, callers, isWrong }: Case, { uses }: Answer): void {
  const byFile = Map.groupBy(uses, ({ file }) => file);
  for (const file of new Set([...callers, ...byFile.keys()])) {
    const rows = byFile.get(file) ?? [];
    const sure = rows.find(({ certainty }) => certainty === "sure");
    const { line = "", certainty = "", reason = "" } = sure ?? rows[0] ?? {};
    const verdict = isWrong(file) ? "wrong" : !callers.has(file) || sure ? "" : line ? "only" : "missed";
    if (verdict) console.error(`${verdict} ${certainty}\t${keyOf(target)}\t${file}:${line}\t${reason}`);
  }
}

async function measure(each: Package): Promise<Result> {
  const root = fetched(each);
  const cases = sample(casesOf(await truthOf(each)));
  const targets = cases.map(({ target }) => target);
  const scored = (files: string[][]) =>
    sum(
      cases.map((one, at) =>
        scoreOf(
          one,
          files[at].map((file) => ({ file })),
        ),
      ),
    );

  const sandbox = createSandbox();
  const answers = openAnswers({ root, env: sandbox.env });
  const ours = [];
  const searched = [];
  const bytes = { ours: 0, grep: 0 };
  for (const one of cases) {
    const { name, file, line } = one.target;
    const answer = await answers.ask({ question: "callers", symbol: name, file, line, limit: 1e6 });
    ours.push(
      scoreOf(
        one,
        answer.uses.map((use) => ({ file: use.file, isSure: use.certainty === "sure" })),
      ),
    );
    if (SHOWS_MISSES && !each.heldOut) showMisses(one, answer);

    const hits = grep(root, name);
    // A reader sees at once that a hit is a comment, an import or a definition, so those count for nothing.
    searched.push([...new Set(hits.match(/^[^:\n]+/gm))].filter(one.isNamedIn));
    const byName = await answers.ask({ question: "callers", symbol: name, limit: 1e6 });
    bytes.ours += Buffer.byteLength(renderAnswer(byName, "shell"));
    bytes.grep += Buffer.byteLength(hits);
  }
  await answers.close();
  await sandbox.dispose();

  const scores: Result["scores"] = { ours: sum(ours), "name search": scored(searched) };
  const asked = createHash("sha1").update(JSON.stringify(targets)).digest("hex").slice(0, 8);
  for (const [tool, ask] of Object.entries(ALONE ? {} : { codegraph: codegraphCallers, cgc: cgcCallers }))
    scores[tool] = scored(await kept(`${each.name}.${tool}.${asked}`, () => ask(root, targets)));
  return { questions: cases.length, scores, bytes };
}

function described(results: Result[]): string {
  const total = (count: (result: Result) => number) => results.reduce((all, each) => all + count(each), 0);
  const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
  const tools = Object.keys(results[0].scores).map((tool) => {
    const { truths, found, foundSure, wrong, sureRows, sureWrong } = sum(results.map(({ scores }) => scores[tool]));
    const sure = `, ${percent(foundSure, truths)} as sure, ${sureWrong} of ${sureRows} sure rows wrong`;
    return `${tool}: ${percent(found, truths)} found${tool === "ours" ? sure : ""}, ${wrong} wrong`;
  });
  const size = percent(
    total(({ bytes }) => bytes.ours),
    total(({ bytes }) => bytes.grep),
  );
  const counts = `${total(({ questions }) => questions)} questions, ${total(({ scores }) => scores.ours.truths)} callers`;
  return [counts, ...tools, `text ${size} of git grep's`].join("; ");
}

export async function benchAccuracy(report: (line: Line) => void): Promise<void> {
  const groups = new Map<string, Result[]>();
  for (const each of PACKAGES) {
    const group = each.heldOut ? "held-out" : "tuned";
    if (ONLY && ![each.name, group, !each.heldOut && each.language].some((word) => ONLY.includes(word))) continue;
    const result = await measure(each);
    report({ measure: `callers in ${each.spec}`, result: described([result]) });
    groups.set(group, [...(groups.get(group) ?? []), result]);
  }
  for (const [group, results] of groups)
    report({ measure: `callers in all ${group} packages`, result: described(results) });
}
