// Tells what was found out from what broke down. Only the second is worth a retry.
import { type Finding, type UnavailableReason, WorkFailure } from "../../machines/report.ts";
import { Refusal } from "./bridge.ts";

const LASTING = [
  "missing",
  "unsupported-version",
  "grammars",
  "server-down",
  "misconfigured",
  "fallback",
  "root-refused",
  "ignore-file",
  "too-large",
  "denied",
  "disk-full",
  "out-of-memory",
] as const satisfies UnavailableReason[];

/** Throws whatever is no finding. */
export function findingIn(error: unknown): Finding {
  if (!(error instanceof Refusal || error instanceof WorkFailure)) throw error;
  const { reason, message: detail } = error;
  const lasting = LASTING.find((known) => known === reason);
  if (lasting) return { state: "unavailable", reason: lasting, detail };
  if (error instanceof WorkFailure) throw error;
  if (reason === "locked") return { state: "busy", reason, ...(error.holder && { holder: error.holder }) };
  if (reason === "never-built" || reason === "vanished") return { state: "unindexed", reason };
  if (error.repair && (reason === "will-not-open" || reason === "damaged" || reason === "no-symbols")) {
    return { state: "corrupt", reason, detail, repair: error.repair };
  }
  throw new WorkFailure("not-understood", detail);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
