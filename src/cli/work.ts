// The machine's work for one command. It stands apart from host.ts, so that a question does not load it.
import { createWork } from "../session/real-work.ts";
import type { Work } from "../session/work.ts";
import type { Call } from "./host.ts";

export function workOf({ makeWork = createWork, configuration: { cwd, env, settings } }: Call): Work {
  return makeWork({ cwd, env, settings: settings.values });
}
