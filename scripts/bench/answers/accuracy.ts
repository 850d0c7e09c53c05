// Part `answers`: scores `callers` against the compilers, beside codegraph, cgc and a search for the name.
// It asks about up to 500 definitions in each package. The truth is what pyright, tsc, go/types, javac or rustc binds
// each name to, and a row is one calling file of one definition. A JSX tag is a call. One that renders a component
// through wrappers must be found too, but need not be sure. The first fifth of the definitions also go through the
// checks of completeness.ts.
import { ALONE, logMiss, most } from "../flags.ts";
import { scoreEach } from "../groups.ts";
import { keptFor } from "../kept.ts";
import { type Row as Line, median, percent, total } from "../measure.ts";
import { type Answer, lacking, type Server, served } from "../product.ts";
import { sample } from "../sample.ts";
import { type Answered, type InConflict, inConflict, type Tally, tallyHits } from "./completeness.ts";
import { fetched } from "./fetch.ts";
import { PACKAGES, type Package } from "./packages.ts";
import { cgcCallers, codegraphCallers, grep } from "./rivals.ts";
import { type Case, casesOf, type Score, scoreOf, sum } from "./score.ts";
import { keyOf, truthOf } from "./truth.ts";

const QUESTIONS = most(500);
const CHECKED_FOR_COMPLETENESS = Math.ceil(QUESTIONS / 5);

interface Result {
  questions: number;
  ours: Score;
  rivals: Record<string, Score>;
  bytes: { ours: number; grep: number };
  hits?: Tally;
  inConflict: InConflict;
}

function logMisses(each: Package, { target, callers, wrapped, isWrong }: Case, { known, uses }: Answer): void {
  const byFile = Map.groupBy(uses, ({ file }) => file);
  for (const file of new Set([...callers, ...byFile.keys()])) {
    const rows = byFile.get(file) ?? [];
    const row = rows.find(({ certainty }) => certainty === "sure") ?? rows[0];
    const log = (verdict: string, reason = "") =>
      logMiss(each, verdict, keyOf(target), `${file}:${row?.line ?? ""}`, reason);
    if (!row) log("missed", !known ? "not a definition" : wrapped.has(file) ? "through a wrapper" : "");
    else if (isWrong(file)) log(`wrong ${row.certainty}`, row.reason);
    else if (callers.has(file) && !wrapped.has(file) && row.certainty !== "sure") log("only possible", row.reason);
  }
}

async function askOurs(each: Package, server: Server, cases: Case[]) {
  const scores: Score[] = [];
  const answered: Answered[] = [];
  const bytesByName = new Map<string, number>();
  for (const one of cases) {
    const { name: symbol, file, line } = one.target;
    const answer = await server.askForAll("callers", { symbol, file, line });
    const rows = answer.uses.map((use) => ({ file: use.file, isSure: use.certainty === "sure" }));
    scores.push(scoreOf(one, rows));
    logMisses(each, one, answer);
    answered.push({ target: one.target, uses: answer.uses.filter((use) => one.callers.has(use.file)) });
    if (!bytesByName.has(symbol))
      bytesByName.set(symbol, Buffer.byteLength((await server.askForAll("callers", { symbol })).text));
  }
  const checked = answered.slice(0, CHECKED_FOR_COMPLETENESS);
  const hits = await tallyHits(each, server, fetched(each), checked, "unaccounted");
  return { score: sum(scores), bytes: total(cases, ({ target }) => bytesByName.get(target.name)), checked, hits };
}

async function askRivals(each: Package, cases: Case[]) {
  const root = fetched(each);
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
  const searches = await keptFor(`answers/${each.name}.grep`, targets, () =>
    targets
      .map(({ name }) => grep(root, name))
      .map((hits) => ({ files: [...new Set(hits.match(/^[^:\n]+/gm))], bytes: Buffer.byteLength(hits) })),
  );
  // A reader sees at once that a hit is a comment, an import or a definition, so those count for nothing.
  const scores = { "name search": scored(searches.map(({ files }, at) => files.filter(cases[at].isNamedIn))) };
  for (const [tool, ask] of Object.entries(ALONE ? {} : { codegraph: codegraphCallers, cgc: cgcCallers }))
    scores[tool] = scored(await keptFor(`answers/${each.name}.${tool}`, targets, () => ask(root, targets)));
  return { scores, bytes: total(searches, ({ bytes }) => bytes) };
}

async function measure(each: Package): Promise<Result> {
  const cases = sample(casesOf(await truthOf(each)), QUESTIONS, ({ target }) => keyOf(target));
  const rivals = await askRivals(each, cases);
  const ours = await served(fetched(each), (server) => askOurs(each, server, cases));
  return {
    questions: cases.length,
    ours: ours.score,
    rivals: rivals.scores,
    bytes: { ours: ours.bytes, grep: rivals.bytes },
    hits: ours.hits,
    inConflict: await inConflict(each, ours.checked),
  };
}

const outOf = (tallies: (Tally | undefined)[]) =>
  `${total(tallies, (each) => each?.missing ?? 0)} of ${total(tallies, (each) => each?.all ?? 0)}`;

function describe(results: Result[]): string {
  const ours = sum(results.map((result) => result.ours));
  const rival = (tool: string) => sum(results.map(({ rivals }) => rivals[tool]));
  // Not by total size, since a few minified files would make any text look small.
  const textShare = median(results.map(({ bytes }) => bytes.ours / bytes.grep));
  const accounting = results[0].hits
    ? `${outOf(results.map(({ hits }) => hits))} hits unaccounted for, and with conflicts ${outOf(results.map((each) => each.inConflict.hits))}`
    : lacking("references");
  return [
    `${total(results, ({ questions }) => questions)} questions, ${ours.truths} callers`,
    `ours: ${percent(ours.found, ours.truths)} found (${ours.truths - ours.found} missed), ${percent(ours.foundSure, ours.truths - ours.wrapped)} as sure`,
    ...(ours.wrapped > 0 ? [`${ours.foundWrapped} of ${ours.wrapped} found through wrappers or as overrides`] : []),
    `${ours.sureWrong} of ${ours.sureRows} sure rows wrong (${percent(ours.sureWrong, ours.sureRows)})`,
    `${ours.wrong} wrong, ${percent(ours.wrong, rival("name search").wrong)} of the search's`,
    `text ${percent(textShare, 1)} of git grep's${results.length > 1 ? " in the median package" : ""}`,
    accounting,
    `${outOf(results.map((each) => each.inConflict.callers))} calling lines lost to conflicts`,
    ...results.flatMap((each) => each.inConflict.failure ?? []),
    ...Object.keys(results[0].rivals).map(
      (tool) => `${tool}: ${percent(rival(tool).found, ours.truths)} found, ${rival(tool).wrong} wrong`,
    ),
  ].join("; ");
}

export const benchAccuracy = (report: (line: Line) => void) =>
  scoreEach(PACKAGES, { title: "callers", measure, describe }, report);
