// Sets up what is missing, builds dist/, then runs its arguments with those tools. Runs on an old Node too.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  ensureCgc,
  ensureNode,
  ensurePackages,
  ensurePythonTools,
  findProgram,
  PINNED_CGC,
  SetupError,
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

const [program, ...args] = process.argv.slice(2);
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

try {
  putOnPath(ensureNode());
  ensurePackages();
  const venv = ensureCgc(PINNED_CGC);
  ensurePythonTools(venv);
  process.env.PI_CGC_VENV = venv;
  putOnPath(join(venv, "bin"));
  runOrExit("node", ["scripts/build.mjs"]);

  // These need the system's package manager, and only some tests use them: those fail with the same advice.
  const absent = ["tmux", "chromium"].filter((name) => !findProgram(name)).join(" ");
  if (absent && (!program || args.some((arg) => arg.endsWith("jest.js")))) {
    console.error(`set-up: the end-to-end tests also need: ${absent}. On Debian: sudo apt-get install ${absent}`);
  }
  if (program) runOrExit(program, args);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`set-up: ${error.message}`);
  process.exit(1);
}
