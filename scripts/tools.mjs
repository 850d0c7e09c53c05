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
  "import-linter": "2.18",
  pytest: "9.2.0",
  hypothesis: "6.178.0",
  psutil: "7.2.2",
  "types-psutil": "7.2.2.20261217",
  "types-pyyaml": "6.0.12.20261223",
};

/**
 * Programs that are neither npm nor Python packages: the names that each goes by, and who packages it.
 * @type {Record<string, { names?: string[], debian?: string, conda?: string[] }>}
 */
const PROGRAMS = {
  actionlint: { conda: ["actionlint=1.7.12"] },
  cc: { debian: "build-essential" },
  make: { debian: "make" },
  tmux: { debian: "tmux", conda: ["tmux"] },
  chromium: { names: ["google-chrome"], debian: "chromium" },
  firefox: { names: ["firefox-esr"], debian: "firefox-esr", conda: ["firefox", "gtk3", "alsa-lib", "dbus"] },
};

const WINDOWS = process.platform === "win32";

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pi-codegraphcontext");

export class SetupError extends Error {}

/** @param {string} folder @param {string} name */
const programIn = (folder, name) => join(folder, WINDOWS ? `${name}.exe` : name);

/** @param {string} name */
export function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => programIn(folder, name)).find(existsSync);
}

/** The folder of a virtual environment's programs. @param {string} venv */
export const venvBin = (venv) => join(venv, WINDOWS ? "Scripts" : "bin");

/** Where conda puts Node and Python. @param {string} name */
const condaBin = (name) => join(cacheFolder, name, WINDOWS ? "" : "bin");

/** @param {string} what @param {string} program @param {string[]} args */
function step(what, program, args) {
  console.error(`set-up: ${what}`);
  mkdirSync(cacheFolder, { recursive: true });
  const { status, error } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new SetupError(`${[program, ...args].join(" ")} failed: ${error?.message ?? "see above"}.`);
}

/** @param {string} name @param {string[]} specs @param {string} advice */
function installFromConda(name, specs, advice) {
  if (!findProgram("micromamba")) throw new SetupError(`${advice}, or install micromamba and it is fetched for you.`);
  const folder = join(cacheFolder, name);
  const create = ["create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge"];
  step(`installing ${specs.join(" ")} in ${folder}`, "micromamba", [...create, ...specs]);
}

let aptUpdated = false;

/**
 * Returns false where apt is missing, needs a password or fails, as it does where there is no such package.
 * @param {string} name
 */
function installFromApt(name) {
  if (!findProgram("apt-get")) return false;
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo", "-n"];
  if (spawnSync("env", [...asRoot, "true"]).status !== 0) return false;
  const apt = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"];
  try {
    if (!aptUpdated) step("updating apt's lists", "env", [...apt, "update"]);
    aptUpdated = true;
    step(`installing ${name} with apt`, "env", [...apt, "install", "--no-install-recommends", name]);
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns the path of one of PROGRAMS. If it is missing it is installed: Debian's package, or else conda-forge's.
 * @param {string} name
 */
export function ensureProgram(name) {
  const { names = [], debian, conda } = PROGRAMS[name] ?? {};
  const fromConda = ["bin", "Library/bin"].map((bin) => programIn(join(cacheFolder, name, bin), name));
  const find = () => [name, ...names].map(findProgram).find(Boolean) ?? fromConda.find(existsSync);
  const advice = `${name} is missing. Install it${debian ? ` (on Debian: sudo apt-get install ${debian})` : ""}`;
  if (!find() && !(debian && installFromApt(debian)) && conda) installFromConda(name, conda, advice);
  const found = find();
  if (!found) throw new SetupError(`${advice}.`);
  return found;
}

/** Returns the folder of a Node that Pi runs on. */
export function ensureNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const [oldestMajor = 0, oldestMinor = 0] = NODE.oldest;
  if (major > oldestMajor || (major === oldestMajor && minor >= oldestMinor)) return dirname(process.execPath);
  const bin = condaBin("node");
  const advice = `Node ${process.versions.node} is too old. Install Node ${NODE.oldest.join(".")} or later`;
  if (!existsSync(programIn(bin, "node"))) installFromConda("node", [`nodejs=${NODE.installed}`], advice);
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
  const npm = ["npm", command, "--include=dev", "--no-audit", "--no-fund"];
  // On Windows npm is a batch file, which only a shell can start.
  step("installing the npm packages", WINDOWS ? "cmd" : "env", WINDOWS ? ["/c", ...npm] : npm);
}

export function ensurePython() {
  const cached = programIn(condaBin("python"), "python");
  if (existsSync(cached)) return cached;
  // A version manager's shim can exist without the version, and Debian ships venv apart.
  const check = `import ensurepip, sys, venv; assert sys.version.startswith("${PYTHON}.")`;
  const candidates = [`python${PYTHON}`, "python"].map(findProgram);
  const system = candidates.find((python) => python && spawnSync(python, ["-c", check]).status === 0);
  if (system) return system;
  installFromConda("python", [`python=${PYTHON}`], `Install Python ${PYTHON} with its venv module`);
  return cached;
}

/** @param {string} venv @param {Record<string, string>} pins */
function missingPins(venv, pins) {
  const folder = join(venv, WINDOWS ? "Lib" : `lib/python${PYTHON}`, "site-packages");
  const installed = readdirSync(folder).map((name) => name.toLowerCase());
  return Object.entries(pins)
    .filter(([name, version]) => !installed.includes(`${name.replace(/-/g, "_")}-${version}.dist-info`))
    .map(([name, version]) => `${name}==${version}`);
}

/** @param {string} venv @param {Record<string, string>} pins */
function ensurePins(venv, pins) {
  const missing = missingPins(venv, pins);
  if (missing.length === 0) return;
  const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-warn-conflicts"];
  step(`installing ${missing.join(" ")} in ${venv}`, programIn(venvBin(venv), "python"), [...pip, ...missing]);
}

/** @param {string} name */
function ensureVenv(name) {
  const venv = join(cacheFolder, name);
  if (!existsSync(programIn(venvBin(venv), "pip"))) step(`creating ${venv}`, ensurePython(), ["-m", "venv", venv]);
  return venv;
}

/**
 * Returns the program of a Python package, in a virtual environment of its own.
 * @param {string} name @param {string} version
 */
export function ensurePythonTool(name, version) {
  const venv = ensureVenv(name);
  ensurePins(venv, { [name]: version });
  return programIn(venvBin(venv), name);
}

/**
 * Returns the folder of a virtual environment that holds this version of cgc.
 * @param {string} version
 */
export function ensureCgc(version) {
  const venv = ensureVenv(`cgc-${version}`);
  const cgc = { codegraphcontext: version };
  // On Windows cgc does without falkordblite.
  if (!WINDOWS && missingPins(venv, cgc).length > 0) {
    for (const name of ["cc", "make"]) ensureProgram(name);
    console.error("set-up: where falkordblite has no wheel, pip compiles it, which takes about 4 minutes");
  }
  ensurePins(venv, cgc);
  ensurePins(venv, GRAMMARS);
  return venv;
}

/** @param {string} venv */
export function ensurePythonTools(venv) {
  ensurePins(venv, PYTHON_TOOLS);
}
