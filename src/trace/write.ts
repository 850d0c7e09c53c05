import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Session } from "../session/session.ts";
import { cacheFolder } from "../workspace/cache-folder.ts";
import { chartFingerprint } from "./fingerprint.ts";
import { TRACE_FORMAT, TRACE_VERSION, type Trace } from "./format.ts";
import { narrate } from "./narrate.ts";
import { redact } from "./redact.ts";
import { shownSince } from "./shown.ts";

/** Writes the session's latest steps to a private file in the user's cache folder, and returns its path. */
export async function writeTrace(session: Pick<Session, "steps">): Promise<string> {
  const steps = session.steps();
  const trace: Trace = {
    format: TRACE_FORMAT,
    version: TRACE_VERSION,
    chart: chartFingerprint(),
    steps: narrate(steps.map(redact), shownSince(steps[0]?.at ?? 0)),
  };
  const folder = join(cacheFolder(process.env), "traces");
  const file = join(folder, `${new Date().toISOString().replace(/[:.]/g, "-")}-${process.pid}.json`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(file, `${JSON.stringify(trace)}\n`, { mode: 0o600 });
  return file;
}
