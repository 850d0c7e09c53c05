// A trace as it is stored. Raise the version with any change that an older viewer would misread.

export const TRACE_FORMAT = "pi-codegraphcontext-trace";
export const TRACE_VERSION = 1;
export const MOST_STEPS = 500;

export interface Taken {
  transition: string;
  /** What the guards of this transition, and of the rivals before it, answered. */
  guards: Record<string, boolean>;
}

export interface Dialog {
  title: string;
  text: string;
}

export interface TraceStep {
  /** Milliseconds since the epoch. */
  at: number;
  event: string;
  taken: Taken[];
  /** Transitions whose guards said no, other than the rivals of those taken. Earlier releases recorded fewer. */
  refused?: Taken[];
  /** The states that are active afterwards, outermost first. */
  active: string[];
  chip: string;
  /** The panel's line of advice, if it has one. */
  panel?: string;
  notices: string[];
  /** The question before a rebuild or a removal, while it is open. */
  dialog?: Dialog;
}

export interface Trace {
  format: typeof TRACE_FORMAT;
  version: typeof TRACE_VERSION;
  /** The fingerprint of the statechart that ran. */
  chart: string;
  steps: TraceStep[];
}
