// The machine as an XState configuration without functions, which is what Stately's editor imports.
import type { AnyStateNode } from "xstate";
import { lifecycle } from "../../machines/lifecycle.ts";
import { guardOf, guardText, type Transition, targetOf } from "../../src/trace/chart.ts";

type Action = string | { type: string };

const unlessEmpty = <T extends object>(value: T) => (Object.keys(value).length > 0 ? value : undefined);

/** XState adds functions of its own for each delay; ours all have names. */
function actionsJson(actions: readonly unknown[]) {
  const named = actions.filter((action) => typeof action !== "function") as Action[];
  return unlessEmpty(named.map((action) => ({ type: typeof action === "string" ? action : action.type })));
}

function transitionsJson(transitions: Transition[] | undefined) {
  return transitions?.map((each) => ({
    description: each.description,
    guard: each.guard && { type: guardText(guardOf(each)) },
    target: targetOf(each) && `#${targetOf(each)?.id}`,
    reenter: each.reenter || undefined,
    actions: actionsJson(each.actions),
  }));
}

function stateJson(state: AnyStateNode): object {
  const byName = (pattern: RegExp) => {
    const entries = [...state.transitions].flatMap(([type, transitions]) => {
      const name = pattern.exec(type)?.[1];
      return name ? [[name, transitionsJson(transitions)]] : [];
    });
    return unlessEmpty(Object.fromEntries(entries));
  };
  const invoke = state.invoke.map(({ id, src }) => ({
    id,
    src,
    onDone: transitionsJson(state.transitions.get(`xstate.done.actor.${id}`)),
    onError: transitionsJson(state.transitions.get(`xstate.error.actor.${id}`)),
  }));
  const states = Object.values(state.states).map((child) => [child.key, stateJson(child)]);
  return {
    id: state.config.id,
    description: state.description,
    type: state.config.type,
    initial: state.config.initial,
    entry: actionsJson(state.entry),
    exit: actionsJson(state.exit),
    invoke: unlessEmpty(invoke),
    after: byName(/^xstate\.after\.(\w+)/),
    on: byName(/^([A-Z_]+)$/),
    states: unlessEmpty(Object.fromEntries(states)),
  };
}

export const machineJson = (): string => `${JSON.stringify(stateJson(lifecycle.root), null, 2)}\n`;
