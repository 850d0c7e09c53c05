// Runs a command to its end: one at a time, within a time budget, with bounded output.
import { WorkFailure } from "../../machines/report.ts";
import { type Child, type Launch, startChild } from "./child.ts";

const KEPT_BYTES = 256 * 1024;
const FLOOD_BYTES = 64 * 1024 * 1024;
/** A command that only reads can be killed without harm. */
const READER_HUNG_AFTER_MS = 3_000;

export interface Run extends Omit<Launch, "stopBy"> {
  signal: AbortSignal;
  /** For a command that writes, the budget starts again with each piece of output. */
  timeoutMs: number;
  writes?: boolean;
  /** Drives a command that ends when its stdin does. */
  converse?(child: Child): Promise<void>;
  onStart?(child: Child): void;
}

export interface Output {
  /** Null after an abort, which is how Kuzu and Ladybug meet a full disk. They say why first. */
  code: number | null;
  stdout: string;
  stderr: string;
}

function tailOf(stream: NodeJS.ReadableStream, onBytes: (count: number) => void): () => string {
  let kept: Buffer = Buffer.alloc(0);
  stream.on("data", (chunk: Buffer) => {
    kept = Buffer.concat([kept, chunk]).subarray(-KEPT_BYTES);
    onBytes(chunk.length);
  });
  return () => kept.toString();
}

/** One for each workspace. */
export class Runner {
  #turn: Promise<unknown> = Promise.resolve();
  #child: Child | undefined;
  #closed = false;

  run(run: Run): Promise<Output> {
    const result = this.#turn.then(() => this.#execute(run));
    // The next run waits for the process, not for its result, which a timeout gives early.
    this.#turn = result.catch(() => undefined).then(() => this.#child?.ended);
    return result;
  }

  #execute({ signal, timeoutMs, writes, converse, onStart, ...launch }: Run): Promise<Output> {
    signal.throwIfAborted();
    if (this.#closed) throw new WorkFailure("crashed", "the session has ended");
    const child = startChild({ ...launch, stopBy: converse ? "stdin" : "interrupt" });
    this.#child = child;
    onStart?.(child);
    const name = [launch.command, launch.args[0]].join(" ");

    return new Promise((resolve, reject) => {
      const giveUp = (why: unknown) => {
        clearTimeout(timer);
        reject(why);
        void child.stop(writes ? undefined : READER_HUNG_AFTER_MS);
      };
      const onAbort = () => giveUp(signal.reason);
      const timer = setTimeout(
        () => giveUp(new WorkFailure("timeout", `${name} took over ${timeoutMs} ms`)),
        timeoutMs,
      );
      let bytes = 0;
      const onBytes = (count: number) => {
        bytes += count;
        if (bytes > FLOOD_BYTES) giveUp(new WorkFailure("not-understood", `${name} floods its output`));
        else if (writes) timer.refresh();
      };
      const stdout = tailOf(child.process.stdout, onBytes);
      const stderr = tailOf(child.process.stderr, onBytes);
      signal.addEventListener("abort", onAbort);
      (converse?.(child) ?? Promise.resolve()).then(() => child.process.stdin.end(), giveUp);

      void child.ended.then(({ code, signal: killedBy, failure }) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", onAbort);
        if (failure) reject(failure);
        else if (killedBy && killedBy !== "SIGABRT")
          reject(new WorkFailure("crashed", `${name} was ended by ${killedBy}`));
        else resolve({ code, stdout: stdout(), stderr: stderr() });
      });
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#child?.stop();
  }
}
