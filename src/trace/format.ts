// A trace as it is stored. Raise the version with any change that an older viewer would misread.

export const TRACE_FORMAT = "pi-codegraphcontext-trace";
export const TRACE_VERSION = 1;
export const MOST_STEPS = 500;

export interface Taken {
  transition: string;
  /** What the guards of this transition, and of the rivals before it, answered. */
  guards: Record<string, boolean>;
}

export interface TraceStep {
  /** Milliseconds since the epoch. */
  at: number;
  event: string;
  taken: Taken[];
  /** If none was taken, those whose guards said no. The first release did not record this. */
  refused?: Taken[];
  /** The states that are active afterwards, outermost first. */
  active: string[];
  chip: string;
  notices: string[];
}

export interface Trace {
  format: typeof TRACE_FORMAT;
  version: typeof TRACE_VERSION;
  /** The fingerprint of the statechart that ran. */
  chart: string;
  steps: TraceStep[];
}
