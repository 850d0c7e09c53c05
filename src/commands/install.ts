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
/** The versions for which cgc's databases have wheels. uv fetches such a Python only if none is installed. */
const PYTHONS = ">=3.10,<3.15";

/** Later releases of the grammars are downloaded on first use, which fails behind a proxy. The tested one has them built in. */
const STEPS = {
  uv: {
    install: [["tool", "install", "--python", PYTHONS, "--overrides", "overrides.txt", CGC_PACKAGE]],
    binFolder: ["tool", "dir", "--bin"],
  },
  pipx: {
    install: [
      ["install", CGC_PACKAGE],
      ["runpip", "codegraphcontext", "install", GRAMMARS_PACKAGE],
    ],
    binFolder: ["environment", "--value", "PIPX_BIN_DIR"],
  },
};

const onPath = (name: string, env: NodeJS.ProcessEnv) => isolated(() => findProgram(name, cgcEnvironment(env)));

export function findInstaller(env: NodeJS.ProcessEnv): Installer | undefined {
  for (const name of ["uv", "pipx"] as const) {
    const program = onPath(name, env);
    if (program) return { name, program };
  }
  return undefined;
}

/** Resolves with the path of the new cgc if that is not on PATH, and must therefore go into the settings. */
export async function installCgc(
  { name, program }: Installer,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<string | undefined> {
  const runner = new Runner();
  // Not the project's folder, whose uv.toml or .python-version would choose what is run.
  const cwd = mkdtempSync(join(tmpdir(), "pi-cgc-"));

  async function run(args: string[]): Promise<string> {
    const launch = { command: program, args, cwd, env: cgcEnvironment(env) };
    const { code, stdout, stderr } = await runner.run({ ...launch, signal, timeoutMs: LONGEST_STEP_MS });
    if (code === 0) return stdout.trim();
    throw new Error(`${name} could not install cgc: ${(stderr.trim() || stdout.trim()).slice(-300)}`);
  }

  try {
    writeFileSync(join(cwd, "overrides.txt"), GRAMMARS_PACKAGE);
    for (const args of STEPS[name].install) await run(args);
    return onPath("cgc", env) ? undefined : findProgram(join(await run(STEPS[name].binFolder), "cgc"), env);
  } finally {
    await runner.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}
