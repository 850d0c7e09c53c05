// Every static check. All of them run, so that one pass shows every fault.
import spawn from "cross-spawn";
import { ensureProgram } from "./tools.mjs";

const CHECKS: [program: string, ...args: string[]][] = [
  ["node_modules/.bin/biome", "check", "--error-on-warnings"],
  ["node_modules/.bin/tsc"],
  ["node_modules/.bin/tsc", "--project", "viewer"],
  ["node_modules/.bin/publint", "--strict"],
  ["node_modules/.bin/knip"],
  ["ruff", "check"],
  ["ruff", "format", "--check"],
  ["mypy"],
  ["lint-imports", "--no-cache", "--no-logo"],
  ["actionlint"],
];

// lint-imports finds the bridge as a package on this path.
const env = { ...process.env, PYTHONPATH: "src" };

const failed = CHECKS.filter(([program, ...args]) => {
  console.log(`> ${[program, ...args].join(" ")}`);
  try {
    const path = program === "actionlint" ? ensureProgram(program) : program;
    const { status, error } = spawn.sync(path, args, { stdio: "inherit", env });
    if (error) throw error;
    return status !== 0;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return true;
  }
});

for (const check of failed) console.error(`failed: ${check.join(" ")}`);
process.exitCode = failed.length > 0 ? 1 : 0;
