// Sets up what is missing, builds dist/, then runs its arguments with those tools. Runs on an old Node too.
import { spawnSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import {
  ensureCgc,
  ensureNode,
  ensurePackages,
  ensureProgram,
  ensurePythonTools,
  PINNED_CGC,
  SetupError,
  venvBin,
} from "./tools.mjs";

/** @param {string} folder */
function putOnPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** @param {string} program @param {string[]} args */
function runOrExit(program, args) {
  const { status, error } = spawnSync(program, args, { stdio: "inherit" });
  if (error) throw new SetupError(`${program} could not start: ${error.message}.`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Only some tests use each of these, so where one cannot be had, those fail and the others still run. */
function provideTestPrograms() {
  for (const name of ["tmux", "chromium", "firefox"]) {
    try {
      process.env.PATH += `${delimiter}${dirname(ensureProgram(name))}`;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      console.error(`set-up: ${error.message} Until then, the tests that use it will fail.`);
    }
  }
}

const [program, ...args] = process.argv.slice(2);
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

try {
  putOnPath(ensureNode());
  ensurePackages();
  const venv = ensureCgc(PINNED_CGC);
  ensurePythonTools(venv);
  process.env.PI_CGC_VENV = venv;
  putOnPath(venvBin(venv));
  runOrExit("node", ["scripts/build.mjs"]);

  const runsEndToEnd = args.some((arg) => arg.endsWith("jest.js")) && !args.includes("quick");
  if (process.platform === "linux" && (!program || runsEndToEnd)) provideTestPrograms();
  if (program) runOrExit(program, args);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`set-up: ${error.message}`);
  process.exit(1);
}
