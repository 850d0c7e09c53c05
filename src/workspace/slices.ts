// Synchronous file calls are four times as fast as promises. Cut into slices, they never hold Pi's event loop for long.
import { setImmediate } from "node:timers/promises";

const SLICE_MS = 4;

export interface Slices {
  due(): boolean;
  /** Gives the event loop a turn, and throws if the work was cancelled meanwhile. */
  rest(): Promise<void>;
}

export function slices(signal: AbortSignal): Slices {
  let deadline = performance.now() + SLICE_MS;
  return {
    due: () => performance.now() > deadline,
    async rest() {
      await setImmediate();
      signal.throwIfAborted();
      deadline = performance.now() + SLICE_MS;
    },
  };
}
