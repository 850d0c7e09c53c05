// `npm run bench [-- PART...]` prints the table of docs/performance.md. It wants a machine with nothing else to do.
import { benchAccuracy } from "./answers/accuracy.ts";
import { benchQuestions } from "./answers/speed.ts";
import { benchHost } from "./host.ts";
import { benchHud } from "./hud.ts";
import type { Row } from "./measure.ts";
import { benchRich, benchTypescript } from "./sync.ts";

const report = ({ measure, result }: Row) => console.log(`| ${measure} | ${result} |`);

const PARTS: Record<string, () => Promise<void>> = {
  falkordb: () => benchRich("falkordb", report),
  kuzudb: () => benchRich("kuzudb", report),
  ladybugdb: () => benchRich("ladybugdb", report),
  typescript: () => benchTypescript(report),
  answers: () => benchAccuracy(report),
  questions: () => benchQuestions(report),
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
