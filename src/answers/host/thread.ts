// The engine's thread, so that a host's event loop is never held, and a question can be stopped at any point.
import { setImmediate as nextTurn } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { troubleOf } from "../../../machines/engine-report.ts";
import { Engine } from "./engine.ts";
import type { Reply, Request, TaskProgress } from "./messages.ts";

const PROGRESS_EVERY_MS = 100;

const starting = Engine.start(workerData);
// Each request reports the failure.
starting.catch(() => undefined);
const reply = (message: Reply) => parentPort?.postMessage(message);
let latest = 0;

async function perform({ id, task, project }: Request) {
  const engine = await starting;
  if (task === "warm up") {
    for (const _ of engine.warmUp(project)) {
      await nextTurn();
      if (latest !== id) break;
    }
    return undefined;
  }
  let due = performance.now() + PROGRESS_EVERY_MS;
  return engine.run(task, project, (progress: TaskProgress) => {
    if (performance.now() < due) return;
    due = performance.now() + PROGRESS_EVERY_MS;
    reply({ id, progress });
  });
}

parentPort?.on("message", (request: Request) => {
  latest = request.id;
  perform(request).then(
    (result) => reply({ id: request.id, result }),
    (error) => reply({ id: request.id, failure: troubleOf(error) }),
  );
});
