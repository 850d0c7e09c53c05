// Why the bridge or the CLI cannot serve a request, and what that means in the chart's terms.
import { type Finding, NoBridge, Outdated, WorkFailure } from "../../machines/report.ts";
import type { Refused } from "./protocol.ts";

export class Refusal extends Error {
  readonly refused: Refused;

  constructor(refused: Refused) {
    super(refused.detail);
    this.refused = refused;
  }
}

/** A finding if the refusal tells the state of the graph, else the failure of the work. */
export function meaningOf({ refused: { reason, detail, holder, repair } }: Refusal): Finding | WorkFailure {
  switch (reason) {
    case "locked":
      return { state: "busy", reason, ...(holder ? { holder } : { detail }) };
    case "never-built":
    case "vanished":
      return { state: "unindexed", reason };
    case "will-not-open":
    case "damaged":
    case "no-symbols":
      return repair ? { state: "corrupt", reason, detail, repair } : new WorkFailure("not-understood", detail);
    case "outdated":
      return new Outdated(detail);
    case "no-bridge":
      return new NoBridge(detail);
    case "cancelled":
      return new WorkFailure("crashed", "the bridge was told to stop");
    default:
      return new WorkFailure(reason, detail);
  }
}
