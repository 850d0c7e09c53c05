// Finds the cgc program, and the interpreter that it runs in.
import { accessSync, closeSync, constants, existsSync, openSync, readSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { WorkFailure } from "../../machines/report.ts";
import { bridgeFile } from "./bridge-files.ts";
import type { Child } from "./child.ts";
import { absoluteEntries } from "./environment.ts";
import { type Member, processGroup } from "./process-group.ts";
import type { Run, Runner } from "./runner.ts";

export interface Interpreter {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

type Named = Omit<Interpreter, "env">;

export interface Platform {
  paths: typeof path;
  isProgram(file: string): boolean;
}

const HERE: Platform = {
  paths: path,
  isProgram(file) {
    try {
      accessSync(file, constants.X_OK);
      return statSync(file).isFile();
    } catch {
      return false;
    }
  },
};

/** Unlike a Windows shell, never looks in the working directory. */
export function findProgram(name: string, env: NodeJS.ProcessEnv, { paths, isProgram } = HERE): string {
  const endings = paths.sep === "\\" ? [...(env.PATHEXT ?? ".EXE;.CMD").toLowerCase().split(";"), ""] : [""];
  const isPath = name !== paths.basename(name);
  const places = isPath
    ? [name]
    : absoluteEntries(env.PATH ?? env.Path, paths).map((folder) => paths.join(folder, name));
  const found = places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram);
  if (found) return paths.resolve(found);
  throw new WorkFailure("missing", isPath ? `${name} is not a program` : `${name} is not on PATH`);
}

function headOf(file: string): string {
  const descriptor = openSync(file, "r");
  try {
    const head = Buffer.alloc(2048);
    return head.toString("utf8", 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** From a launcher as pip, pipx and uv write it. The second form is theirs for a path with a space. */
function namedInterpreter(launcher: string): Named | undefined {
  const head = headOf(launcher);
  if (!/^from codegraphcontext\S* import/m.test(head)) return undefined;
  const plain = /^#!(\/\S*python[\d.]*)(?: (-[A-Za-z]+))?\r?\n/.exec(head);
  const quoted = /^#!\/bin\/sh\n'''exec' (["']?)(\/[^"'$\n]*python[\d.]*)\1 "\$0"/.exec(head);
  const command = plain?.[1] ?? quoted?.[2];
  return command && existsSync(command) ? { command, args: plain?.[2] ? [plain[2]] : [] } : undefined;
}

const MARK = "pi-cgc-interpreter:";
const POLL_MS = 100;

/** Runs `cgc --version` with a `sitecustomize` of ours, which tells where it has ended up, and with which environment. */
async function askInterpreter(runner: Runner, run: Run): Promise<Interpreter | undefined> {
  const hook = bridgeFile("find_interpreter");
  const PYTHONPATH = [hook, ...absoluteEntries(run.env.PYTHONPATH)].join(path.delimiter);
  const { stdout } = await runner.run({ ...run, env: { ...run.env, PYTHONPATH } });
  const line = stdout.split("\n").find((text) => text.startsWith(MARK));
  if (!line) return undefined;
  const { command, env }: Omit<Interpreter, "args"> = JSON.parse(line.slice(MARK.length));
  const rest = absoluteEntries(env.PYTHONPATH).filter((entry) => entry !== hook);
  return { command, args: [], env: { ...env, PYTHONPATH: rest.join(path.delimiter) || undefined } };
}

/** The launcher that a wrapper runs, with its arguments in `argv`, if it is seen before the wrapper ends. */
async function launcherBehind({ process: wrapper }: Child): Promise<(Member & { named: Named }) | undefined> {
  while (wrapper.pid && wrapper.exitCode === null && wrapper.signalCode === null) {
    for (const { argv, env } of await processGroup(wrapper.pid)) {
      const at = argv.findIndex((argument, index) => index > 0 && !argument.startsWith("-"));
      const script = argv[at] ?? "";
      const named = path.isAbsolute(script) && HERE.isProgram(script) && namedInterpreter(script);
      if (named) return { argv: argv.slice(at), env, named };
    }
    await pause(POLL_MS, undefined, { ref: false });
  }
  return undefined;
}

/** Undefined if the program never reaches a Python, as with a frozen binary. */
export async function findInterpreter(
  launcher: string,
  runner: Runner,
  run: Pick<Run, "cwd" | "env" | "signal" | "timeoutMs">,
): Promise<Interpreter | undefined> {
  const named = namedInterpreter(launcher);
  if (named) return { ...named, env: run.env };

  let behind: Awaited<ReturnType<typeof launcherBehind>>;
  const watch = async (wrapper: Child) => {
    behind = await launcherBehind(wrapper).catch(() => undefined);
  };
  const told = await askInterpreter(runner, { ...run, command: launcher, args: ["--version"], onStart: watch });
  if (told || !behind) return told;

  // Python ignored our `sitecustomize`: pipx's launcher has -E, and a wrapper may set PYTHONPATH. So run that launcher directly.
  const found = await askInterpreter(runner, {
    ...run,
    command: behind.named.command,
    args: behind.argv,
    env: behind.env,
  });
  return found && { ...found, args: behind.named.args };
}
