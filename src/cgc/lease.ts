// The lease of src/bridge/host/lease.py, for where no bridge can run. Node has no flock, so each platform needs its own way.
import { spawnSync } from "node:child_process";
import { closeSync, constants, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { cgcEnvironment } from "./environment.ts";
import { Refusal } from "./refusal.ts";

const POLL_MS = 100;
const BSD_EXCLUSIVE_LOCK = 0x20;
const WINDOWS_NO_SHARING = 0x10000000;

const HERE = { platform: process.platform, open: openSync };

function tryLock(folder: string, { platform, open }: typeof HERE): number | undefined {
  if (platform === "linux") {
    const descriptor = open(folder, "r");
    // The lock belongs to the open file, so it outlives `flock`. Where that is not installed, nobody queues.
    const env = cgcEnvironment(process.env);
    const { status } = spawnSync("flock", ["-n", "3"], { env, stdio: ["ignore", "ignore", "ignore", descriptor] });
    if (status !== 1) return descriptor;
    closeSync(descriptor);
    return undefined;
  }
  try {
    return platform === "win32"
      ? open(join(folder, "pi-cgc.lease"), constants.O_RDWR | constants.O_CREAT | WINDOWS_NO_SHARING)
      : open(folder, constants.O_RDONLY | constants.O_NONBLOCK | BSD_EXCLUSIVE_LOCK);
  } catch (error) {
    if (["EAGAIN", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** `use` should hand the descriptor to its processes, so that the lease lasts as long as they do. */
export async function withLease<T>(
  folder: string,
  { signal, waitMs }: { signal: AbortSignal; waitMs: number },
  use: (descriptor: number) => Promise<T>,
  system = HERE,
): Promise<T> {
  mkdirSync(folder, { recursive: true });
  const deadline = Date.now() + waitMs;
  let descriptor = tryLock(folder, system);
  while (descriptor === undefined) {
    if (Date.now() >= deadline)
      throw new Refusal({ reason: "locked", detail: `waited ${waitMs / 1000} s for another window` });
    await pause(POLL_MS, undefined, { signal });
    descriptor = tryLock(folder, system);
  }
  try {
    return await use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
