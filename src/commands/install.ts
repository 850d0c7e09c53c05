// Installs the tested cgc with uv or pipx, after the user has said yes.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cgcEnvironment } from "../cgc/environment.ts";
import { findProgram } from "../cgc/launcher.ts";
import { Runner } from "../cgc/runner.ts";
import { CGC_PACKAGE, GRAMMARS_PACKAGE } from "../hud/explain.ts";
import { isolated } from "../hud/isolated.ts";

export interface Installer {
  name: "uv" | "pipx";
  program: string;
}

/** Where falkordblite has no wheel it is compiled, in silence, for minutes. */
const LONGEST_STEP_MS = 30 * 60_000;
/** The minor versions of Python 3 for which cgc's databases have wheels, the preferred first: FalkorDB needs 3.12. */
const PYTHON_MINORS = [12, 13, 14, 11, 10];
const [OLDEST, NEWEST] = [Math.min(...PYTHON_MINORS), Math.max(...PYTHON_MINORS)];

/** Runs a program to its end, and resolves with its output. Rejects if it fails. */
type Run = (command: string, args: string[]) => Promise<string>;

const onPath = (name: string, env: NodeJS.ProcessEnv) => isolated(() => findProgram(name, cgcEnvironment(env)));

export function findInstaller(env: NodeJS.ProcessEnv): Installer | undefined {
  for (const name of ["uv", "pipx"] as const) {
    const program = onPath(name, env);
    if (program) return { name, program };
  }
  return undefined;
}

/**
 * pipx takes one interpreter, not a range as uv does. This is its own default if that is in the range, or else one
 * from PATH. Undefined leaves the choice to a pipx that is too old to name its default.
 */
async function pythonForPipx(pipx: string, env: NodeJS.ProcessEnv, run: Run): Promise<string | undefined> {
  const usual = await run(pipx, ["environment", "--value", "PIPX_DEFAULT_PYTHON"]).catch(() => "");
  const names = [...PYTHON_MINORS.map((minor) => `python3.${minor}`), "python3", "python"];
  for (const python of [usual, ...names].map((name) => name && onPath(name, env))) {
    // A version manager's shim can exist without its version.
    const version = python ? await run(python, ["--version"]).catch(() => "") : "";
    if (PYTHON_MINORS.includes(Number(/^Python 3\.(\d+)/.exec(version)?.[1]))) return python;
  }
  if (!usual) return undefined;
  throw new Error(
    `pipx could not install cgc: it needs Python 3.${OLDEST} to 3.${NEWEST}, and none is on PATH. Install one, or uv, which fetches it.`,
  );
}

/** The arguments of each step. Later releases of the grammars are downloaded on first use, which fails behind a proxy. */
async function installSteps({ name, program }: Installer, env: NodeJS.ProcessEnv, run: Run): Promise<string[][]> {
  // uv fetches such a Python only if none is installed.
  const range = `>=3.${OLDEST},<3.${NEWEST + 1}`;
  if (name === "uv") return [["tool", "install", "--python", range, "--overrides", "overrides.txt", CGC_PACKAGE]];
  const python = await pythonForPipx(program, env, run);
  return [
    ["install", ...(python ? ["--python", python] : []), CGC_PACKAGE],
    ["runpip", "codegraphcontext", "install", GRAMMARS_PACKAGE],
  ];
}

const BIN_FOLDER = { uv: ["tool", "dir", "--bin"], pipx: ["environment", "--value", "PIPX_BIN_DIR"] };

/** Resolves with the path of the new cgc if that is not on PATH, and must therefore go into the settings. */
export async function installCgc(
  { name, program }: Installer,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<string | undefined> {
  const runner = new Runner();
  // Not the project's folder, whose uv.toml or .python-version would choose what is run.
  const cwd = mkdtempSync(join(tmpdir(), "pi-cgc-"));

  async function run(command: string, args: string[]): Promise<string> {
    const launch = { command, args, cwd, env: cgcEnvironment(env) };
    const { code, stdout, stderr } = await runner.run({ ...launch, signal, timeoutMs: LONGEST_STEP_MS });
    if (code === 0) return stdout.trim();
    throw new Error(`${name} could not install cgc: ${(stderr.trim() || stdout.trim()).slice(-300)}`);
  }

  try {
    writeFileSync(join(cwd, "overrides.txt"), GRAMMARS_PACKAGE);
    for (const args of await installSteps({ name, program }, env, run)) await run(program, args);
    return onPath("cgc", env) ? undefined : findProgram(join(await run(program, BIN_FOLDER[name]), "cgc"), env);
  } finally {
    await runner.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}
