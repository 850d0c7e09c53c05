// Where the states and arrows go. ELK lays each region out in several ways, and the one that fits best is kept.
import Elk, { type ElkExtendedEdge, type ElkNode, type ElkPoint, type LayoutOptions } from "elkjs/lib/elk.bundled.js";
import type { AnyStateNode } from "xstate";
import { ARROWS, type Arrow, childrenOf, regionOf } from "../../viewer/chart/outline.ts";
import { LINE_HEIGHT, textWidth } from "./font.ts";

/** The lines of an arrow's label. */
export type Labelling = (arrow: Arrow) => string[];

export const STATE_HEIGHT = 26;
export const ANY_MARK = "any";

export const stateWidth = (name: string): number => textWidth(name) + 18;

export const widthOf = ({ width = 0 }: ElkNode): number => width;

const SPACING = {
  "spacing.nodeNode": 12,
  "spacing.edgeNode": 7,
  "spacing.edgeEdge": 6,
  "spacing.edgeLabel": 2,
  "spacing.nodeSelfLoop": 12,
  "layered.spacing.nodeNodeBetweenLayers": 14,
  "layered.spacing.edgeNodeBetweenLayers": 12,
  "layered.spacing.edgeEdgeBetweenLayers": 6,
};

const TRIALS = ["NETWORK_SIMPLEX", "LINEAR_SEGMENTS"].flatMap((placement) =>
  ["GREEDY", "DEPTH_FIRST"].flatMap((cycles) =>
    [1, 2, 3].map((seed) => ({
      "layered.nodePlacement.strategy": placement,
      "layered.cycleBreaking.strategy": cycles,
      randomSeed: seed,
    })),
  ),
);

function node(state: AnyStateNode, layoutOptions: LayoutOptions): ElkNode {
  const children = childrenOf(state);
  if (children.length === 0) return { id: state.key, width: stateWidth(state.key), height: STATE_HEIGHT };
  const marks = ARROWS.filter(({ fromAny, target }) => fromAny && target.parent === state).map(({ id }) => ({
    id: `${ANY_MARK}:${id}`,
    width: textWidth(ANY_MARK) + 10,
    height: 18,
  }));
  return {
    id: state.key,
    layoutOptions: { ...layoutOptions, "elk.padding": "[top=26,left=10,bottom=10,right=10]" },
    children: [...children.map((child) => node(child, layoutOptions)), ...marks],
  };
}

function edge(arrow: Arrow, lines: string[]): ElkExtendedEdge {
  const label = {
    text: lines.join("\n"),
    width: Math.max(...lines.map(textWidth)) + 4,
    height: lines.length * LINE_HEIGHT + 2,
    layoutOptions: { "elk.edgeLabels.inline": "true" },
  };
  return {
    id: arrow.id,
    sources: [arrow.fromAny ? `${ANY_MARK}:${arrow.id}` : arrow.source.key],
    targets: [arrow.target.key],
    labels: lines.length > 0 ? [label] : [],
  };
}

interface Wishes {
  widest: number;
  direction: "DOWN" | "RIGHT";
  labelling: Labelling;
}

/** Whether a reader meets the region's first state before its others. */
function startsWithInitial({ children: [drawn] = [] }: ElkNode, region: AnyStateNode, axis: "x" | "y"): boolean {
  const [first] = drawn?.children?.toSorted((a, b) => (a[axis] ?? 0) - (b[axis] ?? 0)) ?? [];
  return first?.id === region.config.initial;
}

/** Returns the narrowest layout, unless one that starts with the first state also fits. Coordinates are absolute. */
export async function layOut(region: AnyStateNode, { widest, direction, labelling }: Wishes): Promise<ElkNode> {
  const elk = new Elk.default();
  const arrows = ARROWS.filter(({ target }) => regionOf(target) === region);
  const layouts: ElkNode[] = [];
  for (const trial of TRIALS) {
    const options = {
      ...{ direction, hierarchyHandling: "INCLUDE_CHILDREN", padding: "[top=2,left=2,bottom=2,right=2]" },
      ...{ "json.shapeCoords": "ROOT", "json.edgeCoords": "ROOT" },
      ...SPACING,
      ...trial,
    };
    const layoutOptions = Object.fromEntries(Object.entries(options).map(([key, value]) => [`elk.${key}`, `${value}`]));
    const edges = arrows.map((arrow) => edge(arrow, labelling(arrow)));
    layouts.push(await elk.layout({ id: "chart", layoutOptions, children: [node(region, layoutOptions)], edges }));
  }
  const axis = direction === "DOWN" ? "y" : "x";
  const inOrder = layouts.filter((each) => widthOf(each) <= widest && startsWithInitial(each, region, axis));
  return (inOrder.length > 0 ? inOrder : layouts).reduce((best, each) => (widthOf(each) < widthOf(best) ? each : best));
}

/** A copy of a layout with everything in it moved, so that its coordinates stay absolute beside another. */
export function moved(layout: ElkNode, by: ElkPoint): ElkNode {
  const shift = (key: string, value: unknown) => (key === "x" || key === "y" ? Number(value) + by[key] : value);
  return JSON.parse(JSON.stringify(layout), shift);
}
