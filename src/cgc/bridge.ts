// The resident bridge process, as a function from a request to its answer. It starts on demand and ends when idle.
import { createInterface } from "node:readline";
import { BRIDGE_IDLE } from "../../machines/limits.ts";
import { type Holder, type Progress, type Repair, WorkFailure } from "../../machines/report.ts";
import { bridgeFile } from "./bridge-files.ts";
import { type Child, startChild } from "./child.ts";
import type { Interpreter } from "./launcher.ts";

const KEPT_STDERR = 600;
const LONGEST_LINE = 64 * 1024 * 1024;
/** A bridge that has gone silent is given this long to reach a safe point. */
const SILENT_HUNG_AFTER_MS = 10_000;

/** The bridge has understood the request, and says why it cannot be served. */
export class Refusal extends Error {
  readonly reason: string;
  readonly holder: Holder | undefined;
  readonly repair: Repair | undefined;

  constructor(said: { reason: string; detail: string; holder?: Holder; repair?: Repair }) {
    super(said.detail);
    this.reason = said.reason;
    this.holder = said.holder;
    this.repair = said.repair;
  }
}

interface Message {
  id?: number;
  idle?: true;
  progress?: Progress;
  result?: unknown;
  failure?: ConstructorParameters<typeof Refusal>[0];
}

export interface Asking {
  signal: AbortSignal;
  /** How long the bridge may be silent. */
  timeoutMs: number;
  onProgress?(progress: Progress): void;
}

interface Pending {
  hear(message: Message): void;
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
        PI_CGC_RELEASE_MS: `${BRIDGE_IDLE.release}`,
        PI_CGC_EXIT_MS: `${BRIDGE_IDLE.exit}`,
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
      running.pending.get(message.id ?? 0)?.hear(message);
    });
    void child.ended.then(({ code, signal, failure }) => {
      const how = signal ? `was ended by ${signal}` : `ended with code ${code}`;
      this.#retire(running, failure ?? new WorkFailure("crashed", `the bridge ${how}. ${lastWords}`.trim()));
    });
    return running;
  }

  ask<Result>(request: object, { signal, timeoutMs, onProgress }: Asking): Promise<Result> {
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
        hear({ progress, failure, result }) {
          if (progress) onProgress?.(progress);
          else end(() => (failure ? reject(new Refusal(failure)) : resolve(result as Result)));
        },
      });
      send({ ...request, id, cache: this.#cache });
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    if (this.#running) this.#retire(this.#running, new WorkFailure("crashed", "the session has ended"));
    await Promise.all([...this.#ending].map((child) => child.stop()));
  }
}

function parseMessage(line: string): Message | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
