// `npm run bench [-- PART...]` prints the table of docs/performance.md. It wants a machine with nothing else to do.
// flags.ts has the flags of the parts that ask questions, and each of those parts begins with its method.
import { benchAccuracy } from "./answers/accuracy.ts";
import { benchQuestions } from "./answers/speed.ts";
import { benchBreakage } from "./changes/breakage.ts";
import { benchReleases } from "./changes/releases.ts";
import { benchChangesTime } from "./changes/speed.ts";
import { benchFirstIndex } from "./first-index.ts";
import { benchFirstQuestion } from "./first-question.ts";
import { benchHost } from "./host.ts";
import { benchHud } from "./hud.ts";
import type { Row } from "./measure.ts";
import { benchNeighbour } from "./neighbour.ts";
import { DJANGO, DJANGO_WITH_TESTS, EFFECT, HOMEASSISTANT, HOMEASSISTANT_TENTH } from "./projects.ts";
import { benchReplay } from "./replay.ts";
import { benchSearch } from "./search/search.ts";
import { benchServing } from "./serving.ts";
import { benchSizeLimit } from "./size-limit.ts";
import { benchProject } from "./sync.ts";
import { benchTests } from "./tests/selection.ts";

const report = ({ measure, result }: Row) => console.log(`| ${measure} | ${result} |`);

const PARTS: Record<string, () => Promise<void>> = {
  answers: () => benchAccuracy(report),
  tests: () => benchTests(report),
  changes: () => benchBreakage(report),
  releases: () => benchReleases(report),
  "changes-time": async () => {
    for (const tree of [DJANGO, DJANGO_WITH_TESTS]) await benchChangesTime(tree, report);
  },
  search: () => benchSearch(report),
  "first-question": () => benchFirstQuestion(report),
  questions: () => benchQuestions(DJANGO, report),
  "questions-large": () => benchQuestions(DJANGO_WITH_TESTS, report),
  "first-index": () => benchFirstIndex(DJANGO, report),
  django: () => benchProject(DJANGO, "falkordb", report),
  kuzudb: () => benchProject(DJANGO, "kuzudb", report),
  ladybugdb: () => benchProject(DJANGO, "ladybugdb", report),
  typescript: () => benchProject(EFFECT, "falkordb", report),
  tenth: () => benchProject(HOMEASSISTANT_TENTH, "falkordb", report),
  homeassistant: () => benchProject(HOMEASSISTANT, "falkordb", report),
  limit: () => benchSizeLimit(report),
  replay: () => benchReplay("django==5.0.10", "django==5.1.4", report),
  serving: () => benchServing(report),
  neighbour: () => benchNeighbour(DJANGO, report),
  "neighbour-large": () => benchNeighbour(DJANGO_WITH_TESTS, report),
  host: () => benchHost(report),
  hud: async () => (await benchHud()).forEach(report),
};

const asked = process.argv.slice(2).filter((word) => !word.startsWith("--"));
console.log("| Measure | Result |\n|---|---|");
for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part called ${name}. Choose from: ${Object.keys(PARTS).join(", ")}.`);
  await part();
}
