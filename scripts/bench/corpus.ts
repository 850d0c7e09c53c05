// A database that already holds other projects, and what the parts of the benchmark share.
import { cpSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Backend, createSandbox, type Sandbox, venv } from "../../test/support/sandbox.ts";

const OTHER_PROJECTS = ["requests", "jinja2", "click", "yaml", "httpx"];

export function insertAfter(file: string, anchor: string, line: string): void {
  const text = readFileSync(file, "utf8");
  if (!text.includes(anchor)) throw new Error(`${file} no longer holds ${anchor}`);
  writeFileSync(file, text.replace(anchor, `${anchor}\n${line}`));
}

export function copyPythonPackage(name: string, root: string): void {
  const [folder = ""] = globSync(join(venv, "lib/python*/site-packages", name));
  cpSync(folder, root, { recursive: true, filter: (file) => !file.endsWith("__pycache__") });
}

export async function succeeding<Result extends { code: number | null; stdout: string; stderr: string }>(
  run: Promise<Result>,
) {
  const result = await run;
  if (result.code !== 0) throw new Error(`A command failed:\n${result.stdout}${result.stderr}`);
  return result;
}

export async function crowdedSandbox(backend: Backend): Promise<Sandbox> {
  // Or cgc's FalkorDB worker would import a package's own logging.py, fail, and leave cgc on Kuzu.
  const sandbox = createSandbox({ backend, env: { PYTHONSAFEPATH: "1" } });
  for (const name of OTHER_PROJECTS) {
    const root = join(sandbox.folder, name);
    copyPythonPackage(name, root);
    await succeeding(sandbox.piCgc(["index"], root));
  }
  return sandbox;
}
