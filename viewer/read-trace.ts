// Checks a file that claims to be a trace. Each refusal says what is wrong and what to do.
import { allStates, allTransitions, transitionName } from "../src/trace/chart.ts";
import { MOST_STEPS, TRACE_FORMAT, TRACE_VERSION, type TraceStep } from "../src/trace/format.ts";

const LARGEST_FILE = 5_000_000;
const AGAIN = "Write one with /cgc doctor --trace.";

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isText = (value: unknown) => typeof value === "string";
const listOf = (fits: (item: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(fits);
const quoted = (value: unknown) => String(JSON.stringify(value)).slice(0, 40);

const FIELDS: Record<keyof TraceStep, (value: unknown) => boolean> = {
  at: Number.isFinite,
  event: isText,
  taken: listOf(
    (taken) =>
      isRecord(taken) &&
      allTransitions().some((each) => transitionName(each) === taken.transition) &&
      isRecord(taken.guards) &&
      Object.values(taken.guards).every((answer) => typeof answer === "boolean"),
  ),
  active: listOf((name) => allStates().some(({ key }) => key === name)),
  chip: isText,
  notices: listOf(isText),
};

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`It is not JSON, or was cut short. ${AGAIN}`);
  }
}

export async function readTrace(file: Blob, fingerprint: string): Promise<TraceStep[]> {
  if (file.size > LARGEST_FILE) throw new Error(`It is too large to be a trace. ${AGAIN}`);
  const trace = parse(await file.text());
  if (!isRecord(trace) || trace.format !== TRACE_FORMAT) throw new Error(`It is not a trace. ${AGAIN}`);

  const otherViewer = "Open it in the statecharts/index.html of the release that wrote it.";
  if (trace.version !== TRACE_VERSION) {
    throw new Error(
      `It has format version ${quoted(trace.version)}, and this viewer reads ${TRACE_VERSION}. ${otherViewer}`,
    );
  }
  if (trace.chart !== fingerprint) {
    throw new Error(`It is from another chart: ${quoted(trace.chart)}, not "${fingerprint}". ${otherViewer}`);
  }

  const { steps } = trace;
  if (!Array.isArray(steps) || steps.length < 1 || steps.length > MOST_STEPS) {
    throw new Error(`It does not hold 1 to ${MOST_STEPS} steps. ${AGAIN}`);
  }
  steps.forEach((step: unknown, index) => {
    const wrong = Object.entries(FIELDS).find(([name, fits]) => !isRecord(step) || !fits(step[name]));
    if (wrong) throw new Error(`Step ${index} has a malformed "${wrong[0]}". ${AGAIN}`);
  });
  return steps;
}
