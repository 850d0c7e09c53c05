// Gathers what doctor's checks need beyond a status.

import { type Check, examine } from "../hud/doctor.ts";
import type { Caller } from "../hud/explain.ts";
import type { HostStatus } from "../hud/words.ts";
import type { Session } from "../session/session.ts";
import { skippedSource } from "../workspace/skipped-source.ts";
import type { Configuration } from "./configuration.ts";

interface Visit {
  session: Session;
  status: HostStatus;
  caller: Caller;
  canServe: boolean;
  signal: AbortSignal;
}

export async function runChecks(configuration: Configuration, visit: Visit): Promise<Check[]> {
  const { session, status, caller, canServe, signal } = visit;
  const { settings, userServer } = configuration;
  const layout = session.work.layout?.();
  const skippedFolders = layout && (await skippedSource(layout.root, layout.rules, signal).catch(() => undefined));
  return examine({ status, caller, settings, userServer, canServe, skippedFolders });
}
