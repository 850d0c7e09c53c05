// Writes statecharts/ from the machine. With --check it writes nothing, and fails if a file is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { machineJson } from "./statecharts/json.ts";
import { mermaidSource } from "./statecharts/mermaid.ts";
import { viewerPage } from "./statecharts/page.ts";
import { poster } from "./statecharts/poster.ts";
import { transitionTable } from "./statecharts/table.ts";

const FOLDER = "statecharts";

const files = {
  "lifecycle.mmd": mermaidSource(),
  "lifecycle.svg": await poster(),
  "lifecycle.json": machineJson(),
  "transitions.md": transitionTable(),
  "index.html": await viewerPage(),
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
