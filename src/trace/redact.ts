// A trace gets passed around. Paths, command lines and cgc's messages can hold source text or a password,
// so only numbers and the machine's own fixed words are copied, field by field.
import type { LastAction } from "../../machines/context.ts";
import type { EngineTrouble } from "../../machines/engine-report.ts";
import type { Finding } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";

function finding(found: Finding): Finding {
  if (found.state !== "corrupt") return { state: found.state, reason: found.reason } as Finding;
  return { state: found.state, reason: found.reason, repair: { scope: found.repair.scope, files: [], affects: [] } };
}

function lastAction({ id, action, by, outcome, written, startedAt, endedAt, failure }: LastAction): LastAction {
  const reason = failure && { failure: { reason: failure.reason, detail: "" } };
  return { id, action, by, outcome, written, startedAt, endedAt, ...reason };
}

const trouble = (given: EngineTrouble | null) => given && { reason: given.reason, detail: "" };

export function redact(status: Status): Status {
  const { activity, progress, drift, blocker, outcomeOnShow, settled, commandPending, policy, automaticRuns } = status;
  const { timestamps, syncBlocked, files, functions, unparsedCount } = status;
  return {
    ...finding(status),
    ...{ activity, progress, drift, blocker, outcomeOnShow, settled, commandPending, policy, automaticRuns },
    ...{ timestamps, syncBlocked, files, functions, unparsedCount },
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
