// The legend: what the chart's states, events and guards mean.
import type { AnyStateNode } from "xstate";
import type { Status } from "../machines/status.ts";
import { stateWord } from "../src/hud/words.ts";
import { allStates } from "../src/trace/chart.ts";
import { byId, element } from "./dom.ts";
import { MEANINGS } from "./meanings.ts";

/** What the chip calls a verdict, where that is not the state's own name. */
export function chipWord({ key, parent }: AnyStateNode): string {
  const word = parent?.key === "verdict" ? stateWord({ state: key } as Status) : key;
  return word === key ? "" : word;
}

function section(title: string, entries: [string, string][]): HTMLElement[] {
  const rows = entries.flatMap(([name, meaning]) => [element("dt", {}, name), element("dd", {}, meaning)]);
  return [element("h2", {}, title), element("dl", {}, ...rows)];
}

function stateEntry(state: AnyStateNode): [string, string] {
  const word = chipWord(state);
  return [state.key, `${state.description ?? ""}${word && ` The chip says "${word}".`}`];
}

export function fillLegend(): void {
  const { events, delays, actors, guards } = MEANINGS;
  byId("legend").append(
    ...section("Events", [
      ...Object.entries(events),
      ...Object.entries(delays).map(([name, meaning]): [string, string] => [`after ${name}`, meaning]),
    ]),
    ...section("States", allStates().map(stateEntry)),
    ...section('Actors: work that a state starts, and that ends as "done" or "failed"', Object.entries(actors)),
    ...section(
      "Guards: each is true when",
      Object.entries(guards).map(([name, [whenTrue]]) => [name, whenTrue]),
    ),
  );
}
