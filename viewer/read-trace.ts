// Checks a file that claims to be a trace. Each refusal says what is wrong and what to do.
import { allStates, allTransitions, transitionName } from "../src/trace/chart.ts";
import { MOST_STEPS, TRACE_FORMAT, TRACE_VERSION, type TraceStep } from "../src/trace/format.ts";

const LARGEST_FILE = 5_000_000;
const AGAIN = "Write one with /cgc doctor --trace.";

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isText = (value: unknown) => typeof value === "string";
const listOf = (fits: (item: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(fits);
const quoted = (value: unknown) => JSON.stringify(value).slice(0, 40);

/** Names can be checked only against the chart that they come from. */
function fields(sameChart: boolean): Record<keyof TraceStep, (value: unknown) => boolean> {
  const oneOf = (names: string[]) => (name: unknown) => isText(name) && (!sameChart || names.includes(name));
  const isTransition = oneOf(allTransitions().map(transitionName));
  const transitions = listOf(
    (taken) =>
      isRecord(taken) &&
      isTransition(taken.transition) &&
      isRecord(taken.guards) &&
      Object.values(taken.guards).every((answer) => typeof answer === "boolean"),
  );
  return {
    at: Number.isFinite,
    event: isText,
    taken: transitions,
    refused: (value) => value === undefined || transitions(value),
    active: listOf(oneOf(allStates().map(({ key }) => key))),
    chip: isText,
    panel: (value) => value === undefined || isText(value),
    notices: listOf(isText),
    dialog: (value) => value === undefined || (isRecord(value) && isText(value.title) && isText(value.text)),
  };
}

export interface Recording {
  steps: TraceStep[];
  /** False for a trace of another release's chart, whose transitions this one cannot explain. */
  sameChart: boolean;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`It is not JSON, or was cut short. ${AGAIN}`);
  }
}

export async function readTrace(file: Blob, fingerprint: string): Promise<Recording> {
  if (file.size > LARGEST_FILE) throw new Error(`It is too large to be a trace. ${AGAIN}`);
  const trace = parse(await file.text());
  if (!isRecord(trace) || trace.format !== TRACE_FORMAT) throw new Error(`It is not a trace. ${AGAIN}`);

  if (trace.version === undefined) throw new Error(`It does not say which format version it has. ${AGAIN}`);
  if (trace.version !== TRACE_VERSION) {
    const next = "Open it in the statecharts/index.html of the release that wrote it.";
    throw new Error(`It has format version ${quoted(trace.version)}, and this viewer reads ${TRACE_VERSION}. ${next}`);
  }

  const { steps } = trace;
  if (!Array.isArray(steps) || steps.length < 1 || steps.length > MOST_STEPS) {
    throw new Error(`It does not have 1 to ${MOST_STEPS} steps. ${AGAIN}`);
  }
  const sameChart = trace.chart === fingerprint;
  const checks = Object.entries(fields(sameChart));
  steps.forEach((step: unknown, index) => {
    const wrong = checks.find(([name, fits]) => !isRecord(step) || !fits(step[name]));
    if (wrong) throw new Error(`Step ${index} has a malformed "${wrong[0]}". ${AGAIN}`);
  });
  return { steps, sameChart };
}
