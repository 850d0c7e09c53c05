// Real code to measure on, and a database that already holds other projects.
import { cpSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Backend, createSandbox, repository, type Sandbox, venv } from "../../test/support/sandbox.ts";

const OTHER_PROJECTS = ["requests", "jinja2", "click", "yaml", "httpx"];
const TYPESCRIPT_PACKAGES = [
  "rxjs",
  "ajv",
  "@anthropic-ai/sdk",
  "@stryker-mutator",
  "@earendil-works/pi-coding-agent",
  "zod",
];

export interface Corpus {
  name: string;
  copyTo(root: string): void;
  /** Adds a line inside one function's body, so that all below it moves. */
  edit(root: string, round: number): void;
}

function insertAfter(file: string, anchor: string, line: string): void {
  const text = readFileSync(file, "utf8");
  if (!text.includes(anchor)) throw new Error(`${file} no longer holds ${anchor}`);
  writeFileSync(file, text.replace(anchor, `${anchor}\n${line}`));
}

function copyPythonPackage(name: string, root: string): void {
  const [folder = ""] = globSync(join(venv, "lib/python*/site-packages", name));
  cpSync(folder, root, { recursive: true, filter: (file) => !file.endsWith("__pycache__") });
}

function richEditedIn(file: string, anchor: string): Corpus {
  return {
    name: "rich",
    copyTo: (root) => copyPythonPackage("rich", root),
    edit: (root, round) => insertAfter(join(root, file), anchor, `        len("${round}")`),
  };
}

/** A file of 300 lines, twice the package's median. */
export const RICH = richEditedIn("panel.py", "        _padding = Padding.unpack(self.padding)");
/** Its largest source file, which most of the others call into. */
export const RICH_HUB = richEditedIn("console.py", "        self._buffer_index += 1");

export function typescript(count: number): Corpus {
  const modules = join(repository, "node_modules");
  const edited = "rxjs/src/internal/operators/mergeInternals.ts";
  const all = TYPESCRIPT_PACKAGES.flatMap((name) => globSync(`${name}/**/*.ts`, { cwd: modules }).sort())
    .filter((path) => !/\.d\.ts$|\/(dist|node_modules)\//.test(path) && path !== edited)
    .slice(0, 999);
  const files = [edited, ...all.filter((_, at) => (at + 1) % (1000 / count) === 0)];
  return {
    name: `TypeScript, ${files.length} files`,
    copyTo(root) {
      for (const path of files) cpSync(join(modules, path), join(root, path));
    },
    edit: (root, round) => insertAfter(join(root, edited), "    active++;", `    String(${round});`),
  };
}

export async function succeeding<Result extends { code: number | null; stdout: string; stderr: string }>(
  run: Promise<Result>,
) {
  const result = await run;
  if (result.code !== 0) throw new Error(`A command failed:\n${result.stdout}${result.stderr}`);
  return result;
}

export async function crowdedSandbox(backend: Backend): Promise<Sandbox> {
  // Or cgc's FalkorDB worker would import rich's own logging.py, fail, and leave cgc on Kuzu.
  const sandbox = createSandbox({ backend, env: { PYTHONSAFEPATH: "1" } });
  for (const name of OTHER_PROJECTS) {
    const root = join(sandbox.folder, name);
    copyPythonPackage(name, root);
    await succeeding(sandbox.piCgc(["index"], root));
  }
  return sandbox;
}
