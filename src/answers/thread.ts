// The thread that answers.ts starts.
import { parentPort, workerData } from "node:worker_threads";
import { describeFailure } from "../../machines/report.ts";
import type { Reply, Request } from "./answers.ts";
import { Engine } from "./engine.ts";

const engine = new Engine(workerData);
const running = new Map<number, AbortController>();
const reply = (message: Reply) => parentPort?.postMessage(message);

parentPort?.on("message", async (request: Request) => {
  const { id } = request;
  if ("cancel" in request) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const onProgress = (done: number, total: number) => reply({ id, progress: [done, total] });
    reply({ id, result: await engine.run(request.task, { signal: controller.signal, onProgress }) });
  } catch (error) {
    reply({ id, failure: describeFailure(error) });
  } finally {
    running.delete(id);
  }
});
