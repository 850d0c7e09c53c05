// What the engine promises, written without the machine: the rules see only askers, threads and the work that runs.
import { DELAYS } from "../../machines/limits.ts";
import { allStates, transitionName, transitionsOf } from "../../src/trace/chart.ts";
import { type createBench, isEngineJob } from "../../viewer/simulation/bench.ts";
import { isForEngine, type Stimulus } from "../../viewer/simulation/stimuli.ts";

export const ENGINE_TRANSITIONS = allStates()
  .filter(({ path }) => path.includes("engine"))
  .flatMap(transitionsOf)
  .map(transitionName);

function sightOf(bench: ReturnType<typeof createBench>) {
  const { questions, ...graph } = bench.session().status();
  const runsOf = (name: string) => bench.jobs.filter(({ actor }) => actor === name).length;
  return {
    questions,
    graph,
    running: bench
      .running()
      .filter(isEngineJob)
      .map(({ actor }) => actor),
    outcomes: bench.askers.map(({ outcome }) => outcome),
    threads: bench.threads.filter(({ ended }) => !ended),
    runs: { answer: runsOf("answer"), warmUp: runsOf("warmUp") },
    hasTimer: [...bench.timers].some(({ ms }) => ms === DELAYS.longestQuestion),
  };
}

const RULES = {
  "a question that waits is being worked on": ({ after }) =>
    after.questions.waiting === 0 || after.isStopped || after.running.some((name) => name !== "warmUp"),

  "one thing is done at a time, in one thread": ({ after }) => after.running.length <= 1 && after.threads.length <= 1,

  "answers and the warm-up have a thread, and the cache is deleted under none": ({ after }) =>
    after.running.every((name) => after.threads.length === (name === "discardCache" ? 0 : 1)),

  "an asker is answered only by an answer, and in turn": ({ before, after, stimulus }) =>
    after.outcomes.every(
      (outcome, at) =>
        outcome !== "answered" ||
        before.outcomes[at] === "answered" ||
        (stimulus.kind === "done" && stimulus.actor === "answer" && before.outcomes.indexOf("waiting") === at),
    ),

  "no asker is forgotten": ({ after }) =>
    after.outcomes.filter((each) => each === "waiting").length <= (after.isStopped ? 0 : after.questions.waiting),

  "a question is tried three times at most": ({ tries }) => tries <= 3,

  "trouble with the cache refuses no question while there is a cache": ({ before, after, stimulus }) =>
    !/^answer: cache/.test(stimulus.type) ||
    !before.threads[0].usesCache ||
    after.questions.waiting === before.questions.waiting,

  "a cache that was given up is not used again": ({ after }) =>
    !after.questions.cacheTrouble || after.threads.every(({ usesCache }) => !usesCache),

  "a question that is withdrawn or takes too long loses its thread at once": ({
    before,
    after,
    stimulus,
    wasWithdrawn,
  }) => !(wasWithdrawn || stimulus.type === "after longestQuestion") || !after.threads.includes(before.threads[0]),

  "a thread that has crashed is not asked again": ({ before, after, stimulus }) =>
    stimulus.error?.reason !== "crashed" || !isForEngine(stimulus) || !after.threads.includes(before.threads[0]),

  "nothing is parsed ahead unless the tools are served, nor before a first question where there is no graph": ({
    before,
    after,
    served,
    asked,
  }) =>
    after.runs.warmUp === before.runs.warmUp ||
    (served && (asked || ["clean", "drift", "busy"].includes(after.graph.state))),

  "the status says why questions fail, until one is answered": ({ after, stimulus }) =>
    stimulus.type === "answer: project too large"
      ? after.questions.trouble?.reason === "too-large"
      : !/^answer: (done|name too common)/.test(stimulus.type) || after.questions.trouble === null,

  "questions change nothing that is known of the graph": ({ before, after, stimulus }) =>
    !isForEngine(stimulus) ||
    ["state", "reason", "activity", "settled"].every((key) => before.graph[key] === after.graph[key]),

  "only a question that is being answered has a timer": ({ after }) =>
    after.hasTimer === after.running.includes("answer"),

  "shutdown ends the thread and all its work": ({ after }) =>
    !after.isStopped || after.threads.length + after.running.length === 0,
};

/** Returns the function to call after each stimulus. It throws the name of each rule that the step breaks. */
export function watchEngine(bench: ReturnType<typeof createBench>): (stimulus: Stimulus) => void {
  const known = { served: false, asked: false, isStopped: false, tries: 0 };
  let before = sightOf(bench);
  return (stimulus) => {
    known.isStopped ||= stimulus.type === "shutdown";
    const after = { ...sightOf(bench), isStopped: known.isStopped };
    known.served ||= stimulus.type === "serve the tools";
    known.asked ||= after.questions.waiting > 0;
    const answering =
      before.running.includes("answer") && bench.jobs.filter(({ actor }) => actor === "answer")[before.runs.answer - 1];
    // An asker of the bench's own is first in the queue unless /cgc status has put its probe before it.
    const isOwnFirst = before.outcomes.filter((each) => each === "waiting").length === before.questions.waiting;
    const firstLeft =
      stimulus.type === "withdraw the first question" && (isOwnFirst || (answering && answering.input !== "probe"));
    const hasMovedOn =
      after.questions.waiting < before.questions.waiting && (firstLeft || !stimulus.type.startsWith("withdraw"));
    known.tries = (hasMovedOn ? 0 : known.tries) + after.runs.answer - before.runs.answer;
    const wasWithdrawn = answering && firstLeft;
    const step = { ...known, before, after, stimulus, wasWithdrawn };
    const broken = Object.keys(RULES).filter((name) => !RULES[name](step));
    if (broken.length > 0) throw new Error(`Broken: ${broken.join("; ")}`);
    before = after;
  };
}
