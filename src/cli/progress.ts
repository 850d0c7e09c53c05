// Shows running work: on one line of a terminal, which is taken away again, or as plain lines in a pipe or a log.
import type { WriteStream } from "node:tty";
import type { TaskProgress } from "../answers/host/messages.ts";
import type { StatusSource } from "../hud/hud.ts";
import { fitLanes, segmentsOf } from "../hud/lanes.ts";
import { type Look, UNPAINTED } from "../hud/look.ts";
import { taskProgress } from "../hud/questions.ts";
import { createThrottle } from "../hud/throttle.ts";
import { clipEnd } from "../hud/width.ts";
import { phaseInFull } from "../hud/words.ts";

const ERASE_LINE = "\r\x1b[K";
const LINE_EVERY_MS = 2_000;

/** Returns the function that ends it. */
export function showProgress(source: StatusSource, terminal: WriteStream, look: Look): () => void {
  const throttle = createThrottle();
  let onShow = "";

  function show(line: string): void {
    if (line === onShow) return;
    onShow = line;
    // Where nothing may move, neither may the cursor: each phase gets a line of its own.
    if (look.motion !== "off") terminal.write(ERASE_LINE + line);
    else if (line) terminal.write(`${line}\n`);
  }

  const unsubscribe = source.subscribe((status) => {
    const progress = throttle(status.progress, look);
    const segments = segmentsOf({ ...status, progress }, look).filter(({ lane }) => lane !== "context");
    // The last column stays free, or the cursor would wrap.
    const width = (terminal.columns || 80) - 1;
    if (!status.activity) show("");
    else if (progress?.waitingFor) show(clipEnd(`cgc ${status.activity}: ${phaseInFull(progress)}`, width, "..."));
    else show(fitLanes(segments, width, look, UNPAINTED, true));
  });
  return () => {
    unsubscribe();
    show("");
  };
}

/** A line for each phase, and its count every two seconds. Returns the function that ends it. */
export function logProgress(source: StatusSource, stream: WriteStream): () => void {
  let last: { phase: string; at: number } | undefined;
  return source.subscribe(({ activity, progress }) => {
    if (!activity || !progress) return;
    if (progress.phase === last?.phase && progress.at - last.at < LINE_EVERY_MS) return;
    last = progress;
    stream.write(`cgc ${activity}: ${phaseInFull(progress)}\n`);
  });
}

const FEW_FILES = 50;

/** For a question that has to read or parse first. The usual one, which is over at once, shows nothing. */
export function questionProgress(stream: WriteStream) {
  const inPlace = stream.isTTY;
  let shown = false;
  let due = performance.now() + LINE_EVERY_MS / 2;
  return {
    show(progress: TaskProgress): void {
      // A log gets no line for a few files that a busy machine was slow with.
      if (performance.now() < due || (!inPlace && progress.done < FEW_FILES)) return;
      due = performance.now() + (inPlace ? LINE_EVERY_MS / 8 : LINE_EVERY_MS);
      shown = true;
      const line = `cgc ${taskProgress(progress)}`;
      stream.write(inPlace ? ERASE_LINE + line : `${line}\n`);
    },
    end(): void {
      if (shown && inPlace) stream.write(ERASE_LINE);
    },
  };
}
