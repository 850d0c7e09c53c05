// The machine as two Markdown tables.
import { allStates, allTransitions, eventName, guardOf, guardText, targetOf } from "../../src/trace/chart.ts";

const code = (text: string | undefined) => (text ? `\`${text}\`` : "");

function table(heads: string[], rows: string[][]): string {
  return [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function transitionTable(): string {
  const states = allStates().map(({ key, parent, invoke, description = "" }) => [
    code(key),
    parent?.parent ? code(parent.key) : "",
    invoke.map(({ id }) => code(id)).join(", "),
    description,
  ]);
  const transitions = allTransitions().map((each) => [
    code(each.source.key),
    code(eventName(each.eventType)),
    code(guardText(guardOf(each))),
    code(targetOf(each)?.key),
    each.description ?? "",
  ]);
  return `# The lifecycle statechart

Written by \`npm run statecharts\` from [machines/lifecycle.ts](../machines/lifecycle.ts).

## States

${table(["State", "Inside", "Runs", "Description"], states)}

## Transitions

Of the rows for one state and event, the first whose guard holds is taken. A state's row overrides its parent's.
With no target, the state stays as it is.

${table(["State", "Event", "Guard", "Target", "Description"], transitions)}
`;
}
