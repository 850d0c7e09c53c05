// The process that pi-cgc runs in, as far as its commands need it.
import { createInterface } from "node:readline/promises";
import type { Configuration } from "../commands/configuration.ts";
import { plain } from "../hud/text.ts";
import type { WorkOptions } from "../session/real-work.ts";
import type { Work } from "../session/work.ts";
import type { Invocation } from "./arguments.ts";

export interface Host extends Pick<NodeJS.Process, "stdin" | "stdout" | "stderr" | "env"> {
  cwd: string;
  /** Aborts when the process is told to end. */
  signal: AbortSignal;
  /** Tests replace it, to hold the work still. */
  makeWork?(options: WorkOptions): Work;
}

/** One run of pi-cgc. `cwd` is already the folder that `-C` names. */
export interface Call extends Host {
  invocation: Invocation;
  configuration: Configuration;
}

export const EXIT = { done: 0, notDone: 1, wrongCall: 2 };

export const print = (stream: NodeJS.WritableStream, text: string) => void stream.write(`${text}\n`);

export const complain = ({ stderr }: Host, text: string) => print(stderr, `pi-cgc: ${plain(text)}`);

export const canAsk = ({ stdin, stderr }: Host): boolean => stdin.isTTY && stderr.isTTY;

/** Says what would be done, then takes `--yes` or a yes at the terminal. */
export async function confirm(call: Call, { title, text }: { title: string; text: string }, signal: AbortSignal) {
  // The machine may have only just entered the question: let the progress line go first.
  await Promise.resolve();
  print(call.stderr, text);
  if (call.invocation.yes || !canAsk(call)) return call.invocation.yes === true;
  // Not in raw mode, so that ctrl+c stays a signal.
  const lines = createInterface({ input: call.stdin, terminal: false, signal });
  call.stderr.write(`${title} [y/N] `);
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}

/** The end of a command that needs a yes, where there was nobody to ask. */
export function refuseUnasked(call: Call): number {
  complain(call, "there is no terminal to ask on, so nothing was changed. To go ahead, add --yes.");
  return EXIT.wrongCall;
}
