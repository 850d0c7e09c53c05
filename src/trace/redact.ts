// A trace gets passed around. Paths, command lines and cgc's messages can hold source text or a password,
// so only numbers and the machine's own fixed words are copied, field by field.
import type { LastAction } from "../../machines/context.ts";
import type { EngineTrouble } from "../../machines/engine-report.ts";
import type { Finding, Repair } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";
import { mendable } from "../hud/words.ts";
import type { RecordedStep } from "./recorder.ts";

/** Stands where a path stood, so that a notice or a question still reads as the user saw it. */
const PATH = "<path>";
const paths = (given: string[]) => given.map(() => PATH);

const repair = ({ scope, files, affects }: Repair): Repair => ({ scope, files: paths(files), affects: paths(affects) });

function finding(found: Finding): Finding {
  if (found.state !== "corrupt") return { state: found.state, reason: found.reason } as Finding;
  return { state: found.state, reason: found.reason, repair: repair(found.repair) };
}

function lastAction(run: LastAction): LastAction {
  const { id, action, by, outcome, written, startedAt, endedAt, failure, roots, movedAside } = run;
  return {
    ...{ id, action, by, outcome, written, startedAt, endedAt },
    failure: failure && { reason: failure.reason, detail: "" },
    roots: roots && paths(roots),
    movedAside: movedAside?.map(() => ({ from: PATH, to: PATH })),
  };
}

function consent(given: NonNullable<RecordedStep["consent"]>): RecordedStep["consent"] {
  if ("remove" in given) return { remove: paths(given.remove) };
  return { rebuild: { root: given.rebuild.root && PATH, repair: repair(given.rebuild.repair) } };
}

const trouble = (given: EngineTrouble | null) => given && { reason: given.reason, detail: "" };

function redactStatus(status: Status): Status {
  const { activity, progress, drift, blocker, outcomeOnShow, settled, commandPending, policy, automaticRuns } = status;
  const { timestamps, syncBlocked, files, functions } = status;
  return {
    ...finding(status),
    ...{ activity, progress, drift, blocker, outcomeOnShow, settled, commandPending, policy, automaticRuns },
    ...{ timestamps, syncBlocked, files, functions },
    // Without the files' problems, the count alone must be the one that the user saw.
    unparsedCount: mendable(status).count,
    lastAction: status.lastAction && lastAction(status.lastAction),
    questions: {
      ...status.questions,
      trouble: trouble(status.questions.trouble),
      cacheTrouble: trouble(status.questions.cacheTrouble),
    },
    root: null,
    backend: null,
    staleFiles: [],
  };
}

export function redact(step: RecordedStep): RecordedStep {
  return { ...step, status: redactStatus(step.status), consent: step.consent && consent(step.consent) };
}
