// The one place where a process is started, and the one way in which it is stopped.
import type { ChildProcess, ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import spawn from "cross-spawn";
import { WorkFailure } from "../../machines/report.ts";

/** How long shutdown waits for a process. One that needs longer still ends by itself. */
const SHUTDOWN_WAIT_MS = 4_000;
/** SIGKILL can leave Ladybug unopenable, so only a process that ignores a polite stop for this long gets it. */
const HUNG_AFTER_MS = 20_000;

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** "stdin": it ends when its stdin does. "interrupt": it needs SIGINT, sent to itself alone. */
  stopBy: "stdin" | "interrupt";
  /** A descriptor that it should hold for as long as it lives. */
  holding?: number;
}

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** Never rejects. `failure` says why it could not be started. */
  ended: Promise<{ code: number | null; signal: NodeJS.Signals | null; failure?: WorkFailure }>;
  /** Resolves when it has ended, or has been waited for long enough. */
  stop(hungAfterMs?: number): Promise<void>;
}

/**
 * Pi may die without running any handler, and a SIGINT listener of ours would keep it alive.
 * So a shell waits for the end of a pipe from us, and then interrupts the child.
 */
function guard({ pid }: ChildProcess, { cwd, env }: Launch): ChildProcess | undefined {
  if (pid === undefined) return undefined;
  const script = 'read -r _ || kill -INT "$0"';
  const shell = spawn("/bin/sh", ["-c", script, `${pid}`], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  shell.on("error", () => undefined).stdin?.on("error", () => undefined);
  return shell;
}

function letGo(child: ChildProcess | undefined): void {
  child?.unref();
  for (const stream of child?.stdio ?? []) (stream as Socket | null)?.unref?.();
}

export function startChild(launch: Launch, platform = process.platform): Child {
  const { command, args, cwd, env, stopBy, holding } = launch;
  // Windows has no signals, groups or /bin/sh. It ends a child that is not detached together with its parent.
  const hasSignals = platform !== "win32";
  const child = spawn(command, args, {
    cwd,
    env,
    // In a group of its own: a terminal's ctrl+c would reach cgc's redis too, and orphan it.
    detached: hasSignals,
    windowsHide: true,
    stdio: ["pipe", "pipe", "pipe", ...(holding === undefined ? [] : [holding])],
  }) as ChildProcessWithoutNullStreams;
  child.stdin.on("error", () => undefined);
  const shell = hasSignals && stopBy === "interrupt" ? guard(child, launch) : undefined;

  const ended: Child["ended"] = new Promise((resolve) => {
    child.on("error", (error: NodeJS.ErrnoException) => {
      const failure = new WorkFailure(error.code === "EACCES" ? "denied" : "missing", `${command}: ${error.message}`);
      resolve({ code: null, signal: null, failure });
    });
    child.on("close", (code, signal) => resolve({ code, signal }));
    // A grandchild may keep the pipes open; what the child itself wrote arrives well within this.
    child.on("exit", (code, signal) => {
      shell?.stdin?.end("\n");
      const timer = setTimeout(() => {
        for (const stream of child.stdio) stream?.destroy();
        resolve({ code, signal });
      }, 1_000);
      child.on("close", () => clearTimeout(timer));
    });
  });

  let stopping: Promise<void> | undefined;
  async function stop(hungAfterMs: number): Promise<void> {
    child.stdin.end();
    if (stopBy === "interrupt") child.kill("SIGINT");
    const kill = setTimeout(() => child.kill("SIGKILL"), hungAfterMs).unref();
    void ended.then(() => clearTimeout(kill));
    let wait: NodeJS.Timeout | undefined;
    const waited = new Promise((resolve) => {
      wait = setTimeout(resolve, SHUTDOWN_WAIT_MS);
    });
    await Promise.race([ended, waited]);
    clearTimeout(wait);
    letGo(child);
    letGo(shell);
  }

  return { process: child, ended, stop: (hungAfterMs = HUNG_AFTER_MS) => (stopping ??= stop(hungAfterMs)) };
}
