// The one view of a snapshot that the HUD, the commands and other extensions get. Plain JSON.
import type { SnapshotFrom } from "xstate";
import type { Context, EngineContext, LastAction, Policy, TimedProgress } from "./context.ts";
import type { lifecycle } from "./lifecycle.ts";
import { DELAYS } from "./limits.ts";
import type { Finding, Readings, StaleFile } from "./report.ts";

export type Snapshot = SnapshotFrom<typeof lifecycle>;

export type Activity = "checking" | "indexing" | "syncing" | "rebuilding" | "removing";

/** Why a stale graph is not being synced. */
export type Blocker = "no-bridge" | "scip" | "failed" | "cancelled" | "budget" | "off" | "churn";

export type Status = Finding &
  Omit<Readings, "root" | "backend"> & {
    root: string | null;
    backend: string | null;
    /** The work that a user should see in place of the state. */
    activity: Activity | null;
    progress: TimedProgress | null;
    drift: { added: number; modified: number; removed: number };
    staleFiles: StaleFile[];
    blocker: Blocker | null;
    lastAction: LastAction | null;
    /** `lastAction` has only just ended. */
    outcomeOnShow: boolean;
    /** Nothing more will happen soon unless something changes. */
    settled: boolean;
    /** A command has not had its answer yet. */
    commandPending: boolean;
    /** The questions need no graph, so they have a health of their own. */
    questions: Pick<EngineContext, "waiting" | "trouble" | "cacheTrouble" | "broken">;
    policy: Policy;
    automaticRuns: number;
    timestamps: { startedAt: number; checkedAt: number | null; changedAt: number };
  };

function workOf({ value }: Snapshot) {
  if (value === "stopped") return value;
  return typeof value.session.work === "string" ? value.session.work : "gathering";
}

type Work = ReturnType<typeof workOf>;

function activityOf(work: Work, finding: Finding): Activity | null {
  if (work === "indexing" || work === "syncing" || work === "rebuilding" || work === "removing") return work;
  if (work === "waiting" || work === "checking") return "checking";
  // A scan that was only a precaution is not worth a flicker.
  return (work === "gathering" || work === "scanning") && finding.reason === "unscanned" ? "checking" : null;
}

function blockerOf(
  work: Work,
  { finding, readings, lastAction, policy, automaticRuns, changedAt }: Context,
): Blocker | null {
  if (finding.state !== "drift" || activityOf(work, finding)) return null;
  if (readings.syncBlocked) return readings.syncBlocked;
  if (work === "backingOff") return "churn";
  const outcome = lastAction && lastAction.endedAt >= changedAt ? lastAction.outcome : null;
  if (outcome === "failed" || outcome === "cancelled") return outcome;
  if (!policy.autoSync || (!policy.syncOnStart && automaticRuns === 0)) return "off";
  return automaticRuns >= policy.maxSyncsPerSession ? "budget" : null;
}

export function statusOf(snapshot: Snapshot): Status {
  const { context } = snapshot;
  const { finding, readings, drift, lastAction, checkedAt, engine } = context;
  const work = workOf(snapshot);
  return {
    ...readings,
    ...finding,
    root: readings.root ?? null,
    backend: readings.backend ?? null,
    activity: activityOf(work, finding),
    progress: context.progress,
    drift: { added: drift?.added ?? 0, modified: drift?.modified ?? 0, removed: drift?.removed ?? 0 },
    staleFiles: drift?.files ?? [],
    blocker: blockerOf(work, context),
    lastAction,
    outcomeOnShow: work === "resting" && lastAction !== null && context.now() - lastAction.endedAt < DELAYS.rest,
    settled: ["resting", "idle", "backingOff", "awaitingRecheck", "stopped"].includes(work),
    commandPending: work !== "stopped" && (context.request !== null || context.run?.by === "command"),
    questions: {
      waiting: engine.waiting,
      trouble: engine.trouble,
      cacheTrouble: engine.cacheTrouble,
      broken: engine.broken,
    },
    policy: context.policy,
    automaticRuns: context.automaticRuns,
    timestamps: { startedAt: context.startedAt, checkedAt, changedAt: context.changedAt },
  };
}
