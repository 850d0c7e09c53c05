// Gathers what doctor's checks need beyond a status.

import { type Check, examine } from "../hud/doctor.ts";
import type { Caller } from "../hud/explain.ts";
import type { HostStatus } from "../hud/words.ts";
import type { Session } from "../session/session.ts";
import { skippedSource } from "../workspace/skipped-source.ts";
import type { Configuration } from "./configuration.ts";
import { goneRoots } from "./projects.ts";

interface Visit {
  session: Session;
  status: HostStatus;
  caller: Caller;
  canServe: boolean;
  signal: AbortSignal;
}

/** Doctor answers at once, so it waits neither behind a run nor for a database that has just refused. */
function canList({ state, reason, activity }: HostStatus): boolean {
  return !activity && state !== "busy" && (state !== "unavailable" || reason === "root-refused");
}

/** Finds out whether questions can be answered, which the status then says. A question that is waiting tells that too. */
export async function probeQuestions(session: Session, signal: AbortSignal): Promise<void> {
  if (session.status().questions.waiting === 0) await session.ask("probe", { signal }).catch(() => undefined);
}

export async function runChecks(configuration: Configuration, visit: Visit): Promise<Check[]> {
  const { session, status, caller, canServe, signal } = visit;
  const { settings, userServer } = configuration;
  const layout = session.work.layout?.();
  const skippedFolders = layout && (await skippedSource(layout.root, layout.rules, signal).catch(() => undefined));
  const projects = canList(status) ? await session.work.projects({ signal }).catch(() => undefined) : undefined;
  const goneProjects = projects && goneRoots(projects);
  return examine({ status, caller, settings, userServer, canServe, skippedFolders, goneProjects });
}
