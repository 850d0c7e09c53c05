// Work that does nothing until the test answers for it.
import { setImmediate as nextTurn } from "node:timers/promises";
import { until } from "../support/until.ts";

export const drifted = (files: number) => ({
  finding: { state: "drift", reason: "files" },
  drift: {
    added: 0,
    modified: files,
    removed: 0,
    files: [{ path: "a.py", change: "modified" }],
    pathsKey: "p",
    diskKey: "d",
  },
});

export function heldWork() {
  const projects = [];
  const calls: string[] = [];
  const waiting = [];

  const hold = (name: string, control) =>
    new Promise((resolve, reject) => {
      calls.push(name);
      waiting.push({ name, control, resolve, reject });
    });

  const asked = (name: string) =>
    until(() => waiting.find((call) => call.name === name && !call.control.signal.aborted), {
      timeoutMs: 10_000,
      explain: () => `Wanted ${name}; so far: ${calls}`,
    });

  return {
    calls,
    projects,
    asked,
    work: {
      engine: {
        start: () => () => undefined,
        run: (task, control) =>
          task === "probe" ? Promise.resolve() : hold(`answer ${task.question ?? task}`, control),
        warmUp: async () => undefined,
        discardCache: async () => undefined,
        ended: async () => undefined,
      },
      check: (_, control) => hold("check", control),
      scan: (_, control) => hold("scan", control),
      index: (_, control) => hold("index", control),
      sync: (_, control) => hold("sync", control),
      rebuild: (_plan, _via, control) => hold("rebuild", control),
      remove: (roots, control) => hold(`remove ${roots}`, control),
      projects: async () => projects,
      watch: () => () => undefined,
      concerns: () => undefined,
      listTools: async () => [],
      callTool: () => Promise.reject(new Error("No server is held.")),
      close: async () => void calls.push("close"),
    },
    /** Ends the call with a report, a finding or an error, and lets the machine and its listeners act on it. */
    async answer(name: string, result): Promise<void> {
      const call = await asked(name);
      waiting.splice(waiting.indexOf(call), 1);
      if (result instanceof Error) call.reject(result);
      else call.resolve("state" in result ? { finding: result } : result);
      await nextTurn();
    },
  };
}
