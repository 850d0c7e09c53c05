import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface LiveProcess {
  pid: number;
  command: string;
}

/** Live processes that name the folder. Redis overwrites its arguments and environment, but works in the folder. */
export function processesUnder(folder: string): LiveProcess[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && Number(name) !== process.pid)
    .flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim();
        const traces = [command, readFileSync(`/proc/${pid}/environ`, "utf8"), `${readlinkSync(`/proc/${pid}/cwd`)}/`];
        // The terminal is the test's own.
        const terminal = /^(tmux |sh \S+\/terminal\.sh )/.test(command);
        return !terminal && traces.some((trace) => trace.includes(`${folder}/`)) ? [{ pid: Number(pid), command }] : [];
      } catch {
        // It has ended, or is somebody else's.
        return [];
      }
    });
}
