// Plans a tour for real cgc: the machine's model, joined to a small model of what cgc finds in which world.
import { TestModel } from "@xstate/test";
import { stimulusNamed } from "../../viewer/simulation/stimuli.ts";
import { createWalker, type Place } from "./model.ts";

interface World {
  installed: boolean;
  locked: boolean;
  graph: "never built" | "clean" | "stale" | "corrupt";
}

interface Move {
  when(world: World): boolean;
  effect: Partial<World>;
  /** What the user types afterwards. An edit needs nothing: the watcher sees it. */
  command?: string;
}

const usable = ({ installed, locked, graph }: World) => installed && !locked && ["clean", "stale"].includes(graph);
const status = "/cgc status";

const MOVES = {
  "install cgc": { when: ({ installed }) => !installed, effect: { installed: true }, command: status },
  index: { when: ({ installed, graph }) => installed && graph === "never built", effect: {}, command: "/cgc index" },
  edit: { when: usable, effect: { graph: "stale" } },
  sync: { when: usable, effect: {}, command: "/cgc sync" },
  "hold the lock": { when: usable, effect: { locked: true }, command: status },
  "release the lock": { when: ({ locked }) => locked, effect: { locked: false }, command: status },
  "truncate the database": { when: usable, effect: { graph: "corrupt" }, command: status },
  rebuild: { when: ({ graph }) => graph === "corrupt", effect: {}, command: "/cgc rebuild" },
} satisfies Record<string, Move>;

export type Cause = keyof typeof MOVES | "start";

interface Stop {
  place: Place;
  world: World;
  visited: string[];
}

const stateAt = (place: Place) => place.history.sight.status.state;

function answer(actor: string, { installed, locked, graph }: World): string {
  if (actor === "check" || actor === "scan") return installed ? (locked ? "locked" : graph) : "cgc missing";
  return { awaitUserServer: "connected", confirm: "yes" }[actor] ?? "clean";
}

export function planTour(): { cause: Cause; command: string | undefined; state: string }[] {
  const walker = createWalker({ autoCreate: false, syncOnStart: false, autoSync: false, maxSyncsPerSession: 500 });

  function settle({ place, world, visited }: Stop): Stop {
    const { status, running } = place.history.sight;
    if (status.settled) return { place, world, visited: [...new Set([...visited, status.state])].sort() };
    const [actor] = running;
    const next = walker.step(place, stimulusNamed(actor ? `${actor}: ${answer(actor, world)}` : "after quiet"));
    const wrote = ["index", "sync", "rebuild"].includes(actor);
    return settle({ place: next, world: wrote ? { ...world, graph: "clean" } : world, visited });
  }

  const logic = {
    getInitialSnapshot: () =>
      settle({ place: walker.start, world: { installed: false, locked: false, graph: "never built" }, visited: [] }),
    transition({ place, world, visited }: Stop, { type }) {
      const { effect, command = "edit prices.py" } = MOVES[type];
      return settle({ place: walker.step(place, stimulusNamed(command)), world: { ...world, ...effect }, visited });
    },
  };
  const model = new TestModel(logic, {
    serializeState: ({ place, world, visited }) => JSON.stringify([stateAt(place), world, visited]),
    events: ({ world }) => Object.keys(MOVES).flatMap((type) => (MOVES[type].when(world) ? [{ type }] : [])),
  });
  const [tour] = model.getShortestPaths({
    toState: ({ place, visited }) => visited.length === 6 && stateAt(place) === "clean",
  });
  return tour.steps.map(({ event: { type }, state: { place } }, index) => ({
    cause: index === 0 ? "start" : type,
    command: MOVES[type]?.command,
    state: stateAt(place),
  }));
}
