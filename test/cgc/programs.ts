// Small Node programs that stand in for cgc, in a scratch folder where they leave marks.
import { existsSync } from "node:fs";
import { afterEach } from "@jest/globals";
import { processesUnder } from "../support/processes.ts";
import { useFolder } from "../support/scratch-folder.ts";
import { until } from "../support/until.ts";

const PRELUDE = `
  const mark = (name) => require("node:fs").writeFileSync(name, "");
  const once = (name, then) => setInterval(() => require("node:fs").existsSync(name) && then(), 5);`;

/** Runs until it is interrupted, and then saves. */
export const POLITE = `process.on("SIGINT", () => { mark("saved"); process.exit(130); }); once("never"); mark("started");`;

export function usePrograms() {
  // Declared before the folder, whose clean-up then comes second.
  afterEach(async () => {
    for (const { pid } of processesUnder(at())) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    }
    await allEnded();
  });
  const at = useFolder();
  const processes = () => processesUnder(at());
  const allEnded = () => until(() => processes().length === 0, { explain: () => JSON.stringify(processes()) });

  return {
    at,
    processes,
    allEnded,
    marked: (name: string) => until(() => existsSync(at(name))),
    program: (code: string, ...args: string[]) => ({
      command: process.execPath,
      args: ["-e", PRELUDE + code, "--", ...args],
      cwd: at(),
      env: {},
    }),
  };
}
