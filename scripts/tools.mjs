// Finds or installs the tools that development needs, in the user's cache folder. Runs on an old Node too.
// Each step looks at what is there, so an interrupted set-up resumes and a finished one costs nothing.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

export const PINNED_CGC = "0.6.13";
const PYTHON = "3.12";
const NODE = { oldest: [22, 19], installed: "24" };
// Later releases download their grammars on first use, and cgc stores no symbols when that fails.
export const GRAMMARS = { "tree-sitter-language-pack": "0.13.0" };
/** What lints and tests the bridge. cgc brings psutil only with falkordblite, which Windows lacks. */
const PYTHON_TOOLS = {
  ruff: "0.17.8",
  mypy: "2.5.0",
  pytest: "9.2.0",
  hypothesis: "6.178.0",
  psutil: "7.2.2",
  "types-psutil": "7.2.2.20261217",
  "types-pyyaml": "6.0.12.20261223",
};

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pi-codegraphcontext");

export class SetupError extends Error {}

/** @param {string} name */
export function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** @param {string} what @param {string} program @param {string[]} args */
function step(what, program, args) {
  console.error(`set-up: ${what}`);
  mkdirSync(cacheFolder, { recursive: true });
  const { status, error } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new SetupError(`${[program, ...args].join(" ")} failed: ${error?.message ?? "see above"}.`);
}

/** @param {string} name @param {string} spec @param {string} advice */
function installFromConda(name, spec, advice) {
  if (!findProgram("micromamba")) throw new SetupError(`${advice}, or install micromamba and it is fetched for you.`);
  const folder = join(cacheFolder, name);
  step(`installing ${spec} in ${folder}`, "micromamba", ["create", "-qy", "-p", folder, "-c", "conda-forge", spec]);
}

/** Returns the folder of a Node that Pi runs on. */
export function ensureNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const [oldestMajor = 0, oldestMinor = 0] = NODE.oldest;
  if (major > oldestMajor || (major === oldestMajor && minor >= oldestMinor)) return dirname(process.execPath);
  const bin = join(cacheFolder, "node", "bin");
  const advice = `Node ${process.versions.node} is too old. Install Node ${NODE.oldest.join(".")} or later`;
  if (!existsSync(join(bin, "npm"))) installFromConda("node", `nodejs=${NODE.installed}`, advice);
  return bin;
}

/** Installs the npm packages of the current folder unless each is there at its pinned version. */
export function ensurePackages() {
  /** @param {string} folder */
  const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const { dependencies, devDependencies } = manifest(".");
  const complete = Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const folder = join("node_modules", name);
    return existsSync(join(folder, "package.json")) && manifest(folder).version === version;
  });
  if (complete) return;
  const command = existsSync("node_modules") ? "install" : "ci";
  step("installing the npm packages", "npm", [command, "--include=dev", "--no-audit", "--no-fund"]);
}

export function ensurePython() {
  const cached = join(cacheFolder, "python", "bin", "python");
  if (existsSync(cached)) return cached;
  // A version manager's shim can exist without the version, and Debian ships venv apart.
  const system = findProgram(`python${PYTHON}`);
  if (system && spawnSync(system, ["-c", "import ensurepip, venv"]).status === 0) return system;
  installFromConda("python", `python=${PYTHON}`, `Install Python ${PYTHON} with its venv module, as python${PYTHON}`);
  return cached;
}

/** @param {string} venv @param {Record<string, string>} pins @param {string} note */
function ensurePins(venv, pins, note) {
  const installed = readdirSync(join(venv, "lib", `python${PYTHON}`, "site-packages"));
  const missing = Object.entries(pins)
    .filter(([name, version]) => !installed.includes(`${name.replace(/-/g, "_")}-${version}.dist-info`))
    .map(([name, version]) => `${name}==${version}`);
  if (missing.length === 0) return;
  const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-warn-conflicts"];
  step(`installing ${missing.join(" ")} in ${venv}${note}`, join(venv, "bin", "python"), [...pip, ...missing]);
}

/** @param {string} name */
function ensureVenv(name) {
  const venv = join(cacheFolder, name);
  if (!existsSync(join(venv, "bin", "pip"))) step(`creating ${venv}`, ensurePython(), ["-m", "venv", venv]);
  return venv;
}

/**
 * Returns the program of a Python package, in a virtual environment of its own.
 * @param {string} name @param {string} version
 */
export function ensurePythonTool(name, version) {
  const venv = ensureVenv(name);
  ensurePins(venv, { [name]: version }, "");
  return join(venv, "bin", name);
}

/**
 * Returns the folder of a virtual environment that holds this version of cgc.
 * @param {string} version
 */
export function ensureCgc(version) {
  const venv = ensureVenv(`cgc-${version}`);
  const note = "\n  Where falkordblite has no wheel, pip compiles it: about 4 minutes, with a C compiler and make.";
  ensurePins(venv, { codegraphcontext: version }, note);
  ensurePins(venv, GRAMMARS, "");
  return venv;
}

/** @param {string} venv */
export function ensurePythonTools(venv) {
  ensurePins(venv, PYTHON_TOOLS, "");
}
