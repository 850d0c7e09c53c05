// Shows running work on one line of a terminal, and takes the line away again.
import type { WriteStream } from "node:tty";
import type { StatusSource } from "../hud/hud.ts";
import { fitLanes, segmentsOf } from "../hud/lanes.ts";
import { type Look, UNPAINTED } from "../hud/look.ts";
import { createThrottle } from "../hud/throttle.ts";

const ERASE_LINE = "\r\x1b[K";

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
    show(status.activity ? fitLanes(segments, (terminal.columns || 80) - 1, look, UNPAINTED) : "");
  });
  return () => {
    unsubscribe();
    show("");
  };
}
