// The resident bridge process, as a function from a request to its answer. It starts on demand and ends when idle.
import { createInterface } from "node:readline";
import { BRIDGE_TIMES } from "../../machines/limits.ts";
import { type Progress, WorkFailure } from "../../machines/report.ts";
import { bridgeFile } from "./bridge-files.ts";
import { type Child, startChild } from "./child.ts";
import type { Interpreter } from "./launcher.ts";
import type { Common, Operations, Reply } from "./protocol.ts";
import { Refusal } from "./refusal.ts";

const KEPT_STDERR = 600;
const LONGEST_LINE = 64 * 1024 * 1024;
/** A bridge that has gone silent is given this long to reach a safe point. */
const SILENT_HUNG_AFTER_MS = 10_000;

export type Op = keyof Operations;
export type Fields<Name extends Op> = Operations[Name]["fields"];
export type Result<Name extends Op> = Operations[Name]["result"];

export interface Asking {
  signal: AbortSignal;
  /** How long the bridge may be silent. */
  timeoutMs: number;
  onProgress?(progress: Progress): void;
}

interface Pending {
  onProgress: Asking["onProgress"];
  succeed(result: Reply["result"]): void;
  fail(error: unknown): void;
  stillAlive(): void;
}

interface Running {
  child: Child;
  pending: Map<number, Pending>;
}

export class Bridge {
  readonly #interpreter: Interpreter;
  readonly #cache: string;
  readonly #ending = new Set<Child>();
  #running: Running | undefined;
  #lastId = 0;
  #closed = false;

  constructor(interpreter: Interpreter, cache: string) {
    this.#interpreter = interpreter;
    this.#cache = cache;
  }

  #retire(running: Running, why: WorkFailure, hungAfterMs?: number): void {
    if (this.#running === running) this.#running = undefined;
    for (const pending of running.pending.values()) pending.fail(why);
    this.#ending.add(running.child);
    void running.child.stop(hungAfterMs);
    void running.child.ended.then(() => this.#ending.delete(running.child));
  }

  #start(): Running {
    const { command, args, env } = this.#interpreter;
    const child = startChild({
      command,
      args: [...args, bridgeFile("start.py"), "app.server"],
      // Not the workspace, whose files Python would find on a relative search path.
      cwd: bridgeFile(""),
      env: {
        ...env,
        PI_CGC_HOST_PID: `${process.pid}`,
        PI_CGC_TIMES: JSON.stringify(BRIDGE_TIMES),
      },
      stopBy: "stdin",
    });
    const running: Running = { child, pending: new Map() };
    const { stdout, stderr } = child.process;

    let lastWords = "";
    stderr.setEncoding("utf8").on("data", (text: string) => {
      lastWords = (lastWords + text).slice(-KEPT_STDERR);
    });
    const notUnderstood = (what: string) => {
      stdout.destroy();
      this.#retire(running, new WorkFailure("not-understood", `${command} ${what}`), SILENT_HUNG_AFTER_MS);
    };
    let unread = 0;
    stdout.on("data", (chunk: Buffer) => {
      unread += chunk.length;
      if (unread > LONGEST_LINE) notUnderstood("floods its output");
    });
    createInterface({ input: stdout }).on("line", (line) => {
      const message = parseMessage(line);
      // Python's start-up hooks may print before the bridge takes stdout over.
      if (!message) return;
      unread = 0;
      if (message.idle && running.pending.size === 0) this.#retire(running, new WorkFailure("crashed", "idle"));
      // Requests are served in turn, so a sign of life for one is a sign of life for all.
      for (const pending of running.pending.values()) pending.stillAlive();
      const asker = running.pending.get(message.id ?? 0);
      if (message.progress) asker?.onProgress?.(message.progress);
      else if (message.failure) asker?.fail(new Refusal(message.failure));
      else asker?.succeed(message.result);
    });
    void child.ended.then(({ code, signal, failure }) => {
      const how = signal ? `was ended by ${signal}` : `ended with code ${code}`;
      this.#retire(running, failure ?? new WorkFailure("crashed", `the bridge ${how}. ${lastWords}`.trim()));
    });
    return running;
  }

  ask<Name extends Op>(
    op: Name,
    fields: Omit<Common, "cache"> & Fields<Name>,
    { signal, timeoutMs, onProgress }: Asking,
  ): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (this.#closed) throw new WorkFailure("crashed", "the session has ended");
      this.#running ??= this.#start();
      const running = this.#running;
      const id = ++this.#lastId;
      const send = (message: object) => running.child.process.stdin.write(`${JSON.stringify(message)}\n`);

      const silent = new WorkFailure("timeout", `cgc did not answer within ${timeoutMs} ms`);
      const timer = setTimeout(() => this.#retire(running, silent, SILENT_HUNG_AFTER_MS), timeoutMs);
      const end = (settle: () => void) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", cancel);
        running.pending.delete(id);
        settle();
      };
      const cancel = () => {
        send({ cancel: id });
        end(() => reject(signal.reason));
      };
      signal.addEventListener("abort", cancel);
      running.pending.set(id, {
        stillAlive: () => timer.refresh(),
        fail: (error) => end(() => reject(error)),
        onProgress,
        succeed: (result: Result<Name>) => end(() => resolve(result)),
      });
      send({ ...fields, op, id, cache: this.#cache });
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    if (this.#running) this.#retire(this.#running, new WorkFailure("crashed", "the session has ended"));
    await Promise.all([...this.#ending].map((child) => child.stop()));
  }
}

function parseMessage(line: string): Reply | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
