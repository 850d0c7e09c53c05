// Runs another project's tests where they can reach nothing: with a scratch HOME, and a network of loopback alone.
import { spawnSync } from "node:child_process";
import { inScratch } from "../programs.ts";

const WITH_LOOPBACK = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const LONGEST_TEST_FILE_MS = 120_000;

interface Options {
  cwd: string;
  env?: Record<string, string>;
  timeout?: number;
}

/** Returns all that the command prints, whether or not its tests pass. */
export const runOffline = (command: string[], { cwd, env, timeout = LONGEST_TEST_FILE_MS }: Options) =>
  inScratch((home) => {
    const { stdout, stderr } = spawnSync("unshare", [...WITH_LOOPBACK, ...command], {
      cwd,
      env: { PATH: `${process.env.PATH}:/usr/sbin`, LANG: "C.UTF-8", HOME: home, TMPDIR: home, ...env },
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      timeout,
      killSignal: "SIGKILL",
    });
    return `${stdout}${stderr}`;
  });
