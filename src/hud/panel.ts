// The panel above the editor: the lanes, the stale and unparsed files, and the next step or what is being waited for.
import type { Progress } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";
import { advise, adviseOnTools, adviseOnUserServer } from "./explain.ts";
import { type ListedFile, listedFiles } from "./files.ts";
import { GLYPHS } from "./glyphs.ts";
import { isolated } from "./isolated.ts";
import { fitLanes, isWorking, type Segment, segmentsOf } from "./lanes.ts";
import type { Look, Paint } from "./look.ts";
import { adviseOnQuestions, brokenUses } from "./questions.ts";
import { excerpt, joined, number } from "./text.ts";
import { clipEnd, clipStart, widthOf, wrap } from "./width.ts";

/** All that the panel can say, before it meets a size. Plain data, so that a change is easy to see. */
interface Panel {
  segments: Segment[];
  files: ListedFile[];
  /** Counts those that the status does not name too. */
  fileCount: number;
  next: string;
  working: boolean;
  look: Look;
}

export interface Size {
  width: number;
  /** Of the whole terminal. */
  rows: number;
}

const MOST_LINES = 10;
const MOST_STEP_LINES = 5;
const LABEL_WIDTH = "modified ".length;

const PHASES: Record<Progress["phase"], string> = {
  waiting: "Waiting for another window or command to finish with the database.",
  parsing: "Reading the source files.",
  resolving: "Working out what each call refers to.",
  comparing: "Comparing the stored graph with the files.",
  writing: "Writing files and symbols to the database.",
  linking: "Writing calls and inheritance to the database.",
  saving: "Waiting for the database to save.",
};

function nextStep(status: Status): string {
  const { activity, progress } = status;
  // A run always has this line, so that the panel keeps its height. A check is mostly over before it could be read.
  if (progress?.waitingFor && activity) return `Waiting for ${excerpt(progress.waitingFor, 200)}.`;
  if (progress && activity === "removing") return "Deleting from the database.";
  if (progress && activity) return PHASES[progress.phase];
  if (activity && activity !== "checking") return "Working. /cgc cancel stops it.";
  if (activity || status.reason === "unscanned") return "";
  const { cause, next } = advise(status);
  const ofGraph =
    status.state === "busy"
      ? `${cause} ${next}`
      : next || adviseOnUserServer(status)?.next || adviseOnTools(status)?.next;
  const questions = adviseOnQuestions(status);
  const stillAnswers =
    status.state === "unavailable" && status.reason !== "root-refused" && "Questions work without it.";
  return joined([ofGraph, questions ? `${questions.cause} ${questions.next}` : stillAnswers], " ");
}

export function panelOf(status: Status, look: Look): Panel {
  const { files = [], total = 0 } = isolated(() => listedFiles(status)) ?? {};
  const next = isolated(() => joined([brokenUses(status), nextStep(status)], " ")) ?? "";
  const segments = segmentsOf(status, look);
  return { segments, files: files.slice(0, MOST_LINES), fileCount: total, next, working: isWorking(status), look };
}

function fileLine({ label, path, problem }: ListedFile, width: number, ellipsis: string, paint: Paint): string {
  if (width <= LABEL_WIDTH) return paint("text", clipStart(path, width, ellipsis));
  const name = clipStart(path, width - LABEL_WIDTH, ellipsis);
  const room = width - LABEL_WIDTH - widthOf(name);
  const why = problem && room > 12 ? paint("muted", clipEnd(`: ${problem}`, room, ellipsis)) : "";
  return paint("muted", label.padEnd(LABEL_WIDTH)) + paint("text", name) + why;
}

function fileLines({ files, fileCount, look }: Panel, width: number, most: number, paint: Paint): string[] {
  const { ellipsis } = GLYPHS[look.glyphs];
  const allFit = fileCount <= Math.min(most, files.length);
  const shown = files.slice(0, allFit ? most : Math.max(0, most - 1));
  const lines = shown.map((file) => fileLine(file, width, ellipsis, paint));
  if (allFit || shown.length === 0) return lines;
  return [...lines, paint("muted", clipEnd(`and ${number(fileCount - shown.length)} more`, width, ellipsis))];
}

function stepLines({ next, look }: Panel, width: number, most: number, paint: Paint): string[] {
  const { nextStep: arrow, ellipsis } = GLYPHS[look.glyphs];
  if (width <= arrow.length) return [];
  return wrap(next, width - arrow.length, most, ellipsis).map(
    (line, index) => (index === 0 ? paint("accent", arrow) : " ".repeat(arrow.length)) + paint("text", line),
  );
}

export function panelLines(panel: Panel, { width, rows }: Size, paint: Paint): string[] {
  // Pi indents its own text by one column.
  const margin = width >= 20 ? " " : "";
  const inner = width - margin.length;
  const below = Math.min(MOST_LINES, Math.max(1, Math.floor(rows / 3))) - 1;
  const step = stepLines(panel, inner, Math.min(below, panel.working ? 1 : MOST_STEP_LINES), paint);
  const files = fileLines(panel, inner, below - step.length, paint);
  return [fitLanes(panel.segments, inner, panel.look, paint, panel.working), ...files, ...step].map(
    (line) => margin + line,
  );
}
