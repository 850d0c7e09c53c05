// Every static check. All of them run, so that one pass shows every fault.
import { spawnSync } from "node:child_process";

const CHECKS: [program: string, ...args: string[]][] = [
  ["node_modules/.bin/biome", "check", "--error-on-warnings"],
  ["node_modules/.bin/tsc"],
  ["node_modules/.bin/tsc", "--project", "viewer"],
  ["node_modules/.bin/publint", "--strict"],
  ["node_modules/.bin/knip"],
  ["ruff", "check"],
  ["ruff", "format", "--check"],
  ["mypy"],
];

const failed = CHECKS.filter(([program, ...args]) => {
  console.log(`> ${[program, ...args].join(" ")}`);
  const { status, error } = spawnSync(program, args, { stdio: "inherit" });
  if (error) console.error(error.message);
  return status !== 0;
});

for (const check of failed) console.error(`failed: ${check.join(" ")}`);
process.exitCode = failed.length > 0 ? 1 : 0;
