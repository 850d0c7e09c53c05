// Progress notifications for one call. A client gives up on a call that is silent for long: Pi after 60 s.
import type { TaskProgress } from "../answers/host/messages.ts";
import { taskProgress } from "../hud/questions.ts";
import type { Params, Peer } from "./connection.ts";
import { metaOf } from "./protocol.ts";

const [LEAST_GAP_MS, LONGEST_GAP_MS] = [1_000, 10_000];

/** A call also waits for things that report nothing, such as another question or a sync. */
export async function withProgress<Result>(
  params: Params,
  peer: Peer,
  work: (onProgress: (progress: TaskProgress) => void) => Promise<Result>,
): Promise<Result> {
  const progressToken = metaOf(params, "progressToken");
  if (progressToken === undefined) return work(() => undefined);
  let [progress, due, message] = [0, 0, "working"];
  const tell = () => peer.notify("notifications/progress", { progressToken, progress: ++progress, message });
  const heartbeat = setInterval(tell, LONGEST_GAP_MS);
  return work((latest) => {
    message = taskProgress(latest);
    if (performance.now() < due) return;
    due = performance.now() + LEAST_GAP_MS;
    tell();
  }).finally(() => clearInterval(heartbeat));
}
