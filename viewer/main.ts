// Starts the viewer, and owns what it is showing: a run, which is a simulation or a trace, and a step of it.
import { createChart } from "./chart/show-chart.ts";
import { createControls } from "./controls.ts";
import { byId, element } from "./dom.ts";
import { fillLegend } from "./legend.ts";
import { readTrace } from "./read-trace.ts";
import { revealStep } from "./reveal.ts";
import { framesOf, type Run, restoreRuns, saveRuns, unusedName } from "./runs.ts";
import { showStep } from "./show-step.ts";
import { DEFAULT_POLICY, type Frame, type Move } from "./simulation/simulate.ts";
import { listSteps, markStep } from "./step-list.ts";
import { STORIES, type Story } from "./stories.ts";
import { createStoryPlayer } from "./story-player.ts";

const fingerprint = byId("drawing").dataset.fingerprint ?? "";
const runList = byId<HTMLSelectElement>("runs");
const traceInput = byId<HTMLInputElement>("trace");

// Labels are placed by their measured size.
await document.fonts.load("1em Chart");
const showChart = createChart();
const showControls = createControls(play);
fillLegend();

const saved = await restoreRuns(fingerprint);
const runs = saved?.runs ?? [];
let run: Run = runs[saved?.current ?? 0] ?? { name: "Simulation", position: 0, policy: DEFAULT_POLICY, moves: [] };
let frames: Frame[] = [];
/** The simulation that is on show, or was until a trace was opened. */
let lastSimulation = runs[saved?.lastSimulation ?? 0] ?? run;

const captions = () => ("moves" in run && run.captions) || [];
const player = createStoryPlayer({
  next: () => captions().findIndex((caption, move) => caption && move >= run.position) + 1 || undefined,
  goTo,
});

function drawStep(index: number): void {
  const frame = frames[index];
  if (!frame) return;
  run.position = index;
  player.pause();
  const sameChart = "moves" in run || run.sameChart;
  showStep(frame.step, sameChart);
  showControls(frame);
  showChart(sameChart ? frame.step : { active: frame.step.active, taken: [] }, captions()[index - 1]);
  markStep(index);
}

function goTo(index: number): void {
  drawStep(index);
  revealStep();
}

async function show(next: Run, go = goTo): Promise<void> {
  frames = await framesOf(next);
  run = next;
  if ("moves" in run) lastSimulation = run;
  if (!runs.includes(run)) runs.push(run);
  runList.replaceChildren(...runs.map((each) => element("option", { selected: each === run }, each.name)));
  byId("problem").textContent = "";
  listSteps(frames, goTo);
  go(run.position);
}

/** After stepping back, this replaces the steps that came later. Typing a number is one move, not one a digit. */
function play(move: Move): void {
  if (!("moves" in run)) return;
  const last = run.moves[run.position - 1];
  const isNumber = (each?: Move) => typeof each === "object" && typeof each.value === "number";
  const kept = isNumber(move) && isNumber(last) ? run.position - 1 : run.position;
  const moves = [...run.moves.slice(0, kept), move];
  Object.assign(run, { moves, captions: run.captions?.slice(0, kept), position: moves.length });
  // The field must stay in view while it is typed in.
  void show(run, isNumber(move) ? drawStep : goTo);
}

async function tell({ title, steps }: Story): Promise<void> {
  const [moves, words] = [steps.map(([move]) => move), steps.map(([, caption]) => caption)];
  const told = runs.find((each) => "moves" in each && each.name.startsWith(title) && `${each.moves}` === `${moves}`);
  const story = told ?? { name: unusedName(title, runs), policy: DEFAULT_POLICY, moves };
  await show(Object.assign(story, { captions: words, position: words.findIndex(Boolean) + 1 }));
  player.play();
}

traceInput.onchange = async () => {
  const file = traceInput.files?.[0];
  if (!file) return;
  try {
    const recording = await readTrace(file, fingerprint);
    await show({ name: unusedName(file.name, runs), position: 0, ...recording });
    byId("forward").focus();
  } catch (error) {
    byId("problem").textContent = `${file.name} was not loaded. ${error instanceof Error ? error.message : error}`;
    byId("problem").scrollIntoView({ block: "nearest" });
  }
  // Otherwise choosing the same file again would do nothing.
  traceInput.value = "";
};

byId("stories").append(...STORIES.map((story) => element("button", { onclick: () => tell(story) }, story.title)));
byId("load").onclick = () => traceInput.click();
byId("back").onclick = () => goTo(run.position - 1);
byId("forward").onclick = () => goTo(run.position + 1);
byId("leave-trace").onclick = () => show(lastSimulation);
runList.onchange = () => show(runs[runList.selectedIndex] ?? run);
byId("restart").onclick = () => {
  const policy = frames[run.position]?.live?.policy ?? DEFAULT_POLICY;
  void show({ name: unusedName("Simulation", runs), position: 0, policy, moves: [] });
};
document.onkeydown = ({ key, altKey, target }) => {
  if (altKey || (target instanceof Element && target.matches("input[type=number], select"))) return;
  if (key === "ArrowLeft") goTo(run.position - 1);
  if (key === "ArrowRight") goTo(run.position + 1);
};
// A phone may discard a hidden tab without a "pagehide".
for (const leaving of ["pagehide", "visibilitychange"]) {
  addEventListener(leaving, () => saveRuns(fingerprint, runs, { current: run, lastSimulation }));
}

await show(run, drawStep);
