import { expect, test } from "@jest/globals";
import mermaid from "mermaid";
import { createMachine } from "xstate";
import { machineJson } from "../../scripts/statecharts/json.ts";
import { mermaidSource } from "../../scripts/statecharts/mermaid.ts";
import { transitionTable } from "../../scripts/statecharts/table.ts";
import {
  allStates,
  allTransitions,
  guardOf,
  guardText,
  targetOf,
  transitionName,
  transitionsOf,
} from "../../src/trace/chart.ts";

const outline = (transition) => [
  transitionName(transition),
  guardText(guardOf(transition)),
  targetOf(transition)?.id,
  transition.description,
];

test("XState reads the JSON back as the same chart", () => {
  const states = allStates(createMachine(JSON.parse(machineJson())).root);
  expect(states.map(({ id, type }) => [id, type])).toEqual(allStates().map(({ id, type }) => [id, type]));
  expect(states.flatMap(transitionsOf).map(outline)).toEqual(allTransitions().map(outline));
});

test("Mermaid draws every state from the Mermaid source", async () => {
  const { svg } = await mermaid.render("lifecycle", mermaidSource());
  for (const { key } of allStates()) expect(svg).toContain(`>${key}<`);
});

test("Mermaid keeps each state inside its parent, though arrows cross levels, and draws every arrow", async () => {
  const source = mermaidSource();
  const { svg } = await mermaid.render("lifecycle", source);
  function boxOf(key: string) {
    const [shape] = new RegExp(`data-id="${key}".*?<rect[^>]*>`).exec(svg);
    const [dx, dy] = /translate\((.*?),(.*?)\)/.exec(shape)?.slice(1).map(Number) ?? [0, 0];
    const [x, y, width, height] = ["x", "y", "width", "height"].map((name) =>
      Number(new RegExp(` ${name}="(.*?)"`).exec(shape)[1]),
    );
    return { left: x + dx, top: y + dy, right: x + dx + width, bottom: y + dy + height };
  }
  const encloses = (a, b) => a.left < b.left && a.top < b.top && a.right > b.right && a.bottom > b.bottom;
  for (const { key, path } of allStates()) {
    const around = allStates().filter((other) => encloses(boxOf(other.key), boxOf(key)));
    expect([...around.map((other) => other.key), key]).toEqual(path);
  }
  const arrows = new Set(
    allTransitions()
      .filter(targetOf)
      .map((each) => `${each.source.key} ${targetOf(each).key}`),
  );
  expect(svg.match(/class="edgeLabel"/g)).toHaveLength(arrows.size);
});

test("no two states or transitions share a name", () => {
  const names = [...allStates().map(({ key }) => key), ...allTransitions().map(transitionName)];
  expect(new Set(names).size).toBe(names.length);
});

test("the table has a row for each transition, with compound guards spelled out", () => {
  const rows = transitionTable()
    .split("## Transitions")[1]
    .match(/^\| `.*/gm);
  expect(rows).toHaveLength(allTransitions().length);
  expect(rows).toContain(
    "| `confirming` | `confirm done` | `rebuildConfirmed` | `rebuilding` | Only a yes destroys anything. |",
  );
  expect(rows.join()).toContain("`canSync and scanned and (syncOnStart or autoSync) and withinBudget and notYetTried`");
});
