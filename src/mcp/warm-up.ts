// Parses a served project ahead of the first question, which would otherwise wait for all of it.
import type { ServedProject } from "./server.ts";

/** Only a project that has a graph: in any other, nothing happens unasked. A failure shows at the first question. */
export function prepareAnswers({ session, answers }: ServedProject): void {
  const hasGraph = ({ state, settled }: ReturnType<typeof session.status>) =>
    settled && (state === "clean" || state === "drift" || state === "busy");
  session
    .until(hasGraph)
    .then((status) => (hasGraph(status) ? answers().prepare() : undefined))
    .catch(() => undefined);
}
