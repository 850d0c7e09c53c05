// Writes statecharts/ from the machine. With --check it writes nothing, and fails if a file is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mermaidSource, renderSvg } from "./statecharts/diagram.ts";
import { machineJson } from "./statecharts/json.ts";
import { viewerPage } from "./statecharts/page.ts";
import { transitionTable } from "./statecharts/table.ts";

const FOLDER = "statecharts";

const svg = await renderSvg();
const files = {
  "lifecycle.mmd": mermaidSource(),
  "lifecycle.svg": svg,
  "lifecycle.json": machineJson(),
  "transitions.md": transitionTable(),
  "index.html": await viewerPage(svg),
};

for (const [name, content] of Object.entries(files)) {
  const path = join(FOLDER, name);
  if (existsSync(path) && readFileSync(path, "utf8") === content) continue;
  if (process.argv.includes("--check")) {
    console.error(`${path} is out of date. Run: npm run statecharts`);
    process.exitCode = 1;
  } else {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(path, content);
    console.log(`Wrote ${path}`);
  }
}
