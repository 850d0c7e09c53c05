// The questions by themselves: the statechart's engine region with no graph beside it, as a shell command needs it.
import { createActor } from "xstate";
import { engineAlone } from "../../machines/engine.ts";
import type { EngineTrouble } from "../../machines/engine-report.ts";
import { createEngineWork } from "../answers/host/client.ts";
import type { ProjectOptions, ResultOf, Task } from "../answers/host/messages.ts";
import type { Settings } from "../config/table.ts";
import { type Ask, createQuestionQueue } from "./question-queue.ts";

export interface Answers {
  ask: Ask;
  /** Why there is no cache, once a question has found that out. */
  cacheTrouble(): EngineTrouble | null;
  close(): Promise<void>;
}

const NO_GRAPH_WORK = { autoCreate: false, syncOnStart: false, autoSync: false, maxSyncsPerSession: 0 };

export function projectOptions(root: string, env: NodeJS.ProcessEnv, settings: Settings): ProjectOptions {
  return {
    root,
    env,
    maxFileBytes: settings["index.maxFileMb"] * 1_000_000,
    followLinks: settings["index.followLinks"],
  };
}

/** Starts nothing until the first question, and keeps no process alive between questions. */
export function openAnswers(project: ProjectOptions, engine = createEngineWork(() => project)): Answers {
  const queue = createQuestionQueue(engine);
  const actor = createActor(engineAlone.provide({ actors: queue.actors }), {
    input: { policy: NO_GRAPH_WORK, now: Date.now },
  });
  const ask = queue.attach(actor);
  actor.start();
  return {
    ask,
    cacheTrouble: () => actor.getSnapshot().context.engine.cacheTrouble,
    async close() {
      actor.stop();
      await engine.ended();
    },
  };
}

/** One task in a thread of its own, for a project that need not be the session's. */
export function doChore<Given extends Task>(task: Given, project: ProjectOptions): Promise<ResultOf<Given>> {
  const answers = openAnswers(project);
  return answers.ask(task).finally(answers.close);
}
