// The import rules live in the linters' settings, where a slip would silently allow everything.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { repository, venv, writeFiles } from "../support/sandbox.ts";

const BREACHES = [
  ["machines", "readFileSync", "node:fs"],
  ["machines", "readFile", "node:fs/promises"],
  ["machines", "Runner", "../src/cgc/runner.ts"],
  ["src/cgc", "Workspace", "../workspace/workspace.ts"],
  ["src/cgc", "lifecycle", "../../machines/lifecycle.ts"],
  ["src/workspace", "Runner", "../cgc/runner.ts"],
  ["src/workspace", "createActor", "xstate"],
  ["src/config", "chip", "../hud/chip.ts"],
  ["src/hud", "spawn", "node:child_process"],
  ["src/hud", "statusOf", "../../machines/status.ts"],
  ["src/hud", "Theme", "@earendil-works/pi-coding-agent"],
  ["src/answers/syntax", "Builder", "../facts/builder.ts"],
  ["src/answers/facts", "Store", "../store/store.ts"],
  ["src/answers/store", "Binder", "../binding/binder.ts"],
  ["src/answers/binding", "go", "../languages/go/go.ts"],
  ["src/answers/binding", "readFileSync", "node:fs"],
  ["src/answers/binding", "Store", "../store/store.ts"],
  ["src/answers/languages/go", "references", "../../questions/references.ts"],
  ["src/answers/languages/go", "readFileSync", "node:fs"],
  ["src/answers/questions", "Engine", "../host/engine.ts"],
  ["src/answers/host", "Bridge", "../../cgc/bridge.ts"],
  ["src/session", "serve", "../pi/serving.ts"],
  ["src/mcp", "runCli", "../cli/run.ts"],
  ["src/pi", "createActor", "xstate"],
  ["src/cli", "lifecycle", "../../machines/lifecycle.ts"],
  ["src/cli", "serve", "../pi/serving.ts"],
];
const ALLOWED = [
  ["machines", "setup", "xstate"],
  ["src/cgc", "WorkFailure", "../../machines/report.ts"],
  ["src/answers/languages/go", "Binder", "../../binding/binder.ts"],
  ["src/cli", "startSession", "../session/session.ts"],
];

test("Biome refuses each import that crosses a layer, and no other", () => {
  const folder = mkdtempSync(join(tmpdir(), "cgc-imports-"));
  try {
    const imports = [...BREACHES, ...ALLOWED];
    const files = imports.map(([layer, name, from], at) => [`${layer}/${at}.ts`, `import { ${name} } from "${from}";`]);
    const settings = { "biome.json": readFileSync(join(repository, "biome.json")) };
    writeFiles(folder, { ...settings, ...Object.fromEntries(files) });
    const biome = join(repository, "node_modules/.bin/biome");
    const args = ["lint", "--reporter=github", "--vcs-enabled=false"];
    const { stdout } = spawnSync(biome, args, { cwd: folder, encoding: "utf8" });
    const refused = (at: number) => new RegExp(`noRestrictedImports,file=[^,]*/${at}\\.ts,`).test(stdout);
    expect(imports.filter((_, at) => refused(at))).toEqual(BREACHES);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test.each([
  "import codegraphcontext",
  "from codegraphcontext.core import database",
  'import importlib\nimportlib.import_module("codegraphcontext.core")',
  "from bridge.cgc.loading import load",
])("Ruff allows %j in bridge.cgc alone", (input) => {
  const refusedIn = (name: string) => {
    const args = ["check", "--no-cache", "--stdin-filename", `src/bridge/${name}`];
    return spawnSync(join(venv, "bin/ruff"), args, { cwd: repository, input }).stdout.includes("TID251");
  };
  expect([refusedIn("sync/project.py"), refusedIn("cgc/config.py")]).toEqual([true, false]);
});

test.each([
  ["storage", "sync"],
  ["storage", "analysis"],
  ["analysis", "storage"],
  ["core", "cgc"],
])("import-linter refuses an import from bridge.%s of bridge.%s", (importer, imported) => {
  const folder = mkdtempSync(join(tmpdir(), "cgc-imports-"));
  try {
    cpSync(join(repository, "src/bridge"), join(folder, "bridge"), { recursive: true });
    writeFiles(folder, { [`bridge/${importer}/breach.py`]: `import bridge.${imported}\n` });
    const args = ["--no-cache", "--config", join(repository, "pyproject.toml")];
    const { stdout } = spawnSync(join(venv, "bin/lint-imports"), args, { cwd: folder, encoding: "utf8" });
    expect(stdout).toContain(`bridge.${importer} is not allowed to import bridge.${imported}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
