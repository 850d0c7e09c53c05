// Draws a layout as SVG elements. Colours are left to a style sheet.
import type { ElkExtendedEdge, ElkNode, ElkPoint, ElkShape } from "elkjs/lib/elk.bundled.js";
import { DRAWN_REGIONS, stateNamed } from "../../viewer/chart/outline.ts";
import { LINE_HEIGHT } from "./font.ts";
import { ANY_MARK, STATE_HEIGHT } from "./layout.ts";

const CORNER = 8;
const BASELINE = 4.8;

const round = (value: number) => Math.round(value * 10) / 10;
const pair = ({ x, y }: ElkPoint) => `${round(x)},${round(y)}`;

export const text = (words: string, x: number, middle: number, anchor = "middle"): string =>
  `<text x="${round(x)}" y="${round(middle + BASELINE)}" text-anchor="${anchor}">${words}</text>`;

/** A rounded rectangle with lines of text in its middle. */
export function box({ x = 0, y = 0, width = 0, height = 0 }: ElkShape, lines: string[]): string {
  const first = y + height / 2 - ((lines.length - 1) * LINE_HEIGHT) / 2;
  const words = lines.map((line, index) => text(line, x + width / 2, first + index * LINE_HEIGHT));
  return `<rect x="${round(x)}" y="${round(y)}" width="${round(width)}" height="${round(height)}" rx="6"/>${words.join("")}`;
}

function states(node: ElkNode): string[] {
  const { id, x = 0, y = 0, children } = node;
  if (id.startsWith(`${ANY_MARK}:`)) return [`<g class="any">${box(node, [ANY_MARK])}</g>`];
  const region = DRAWN_REGIONS.some(({ key }) => key === id);
  const initial = stateNamed(id)?.parent?.config.initial === id;
  const kind = region ? "region" : children ? "state parent" : initial ? "state initial" : "state";
  const shape = children ? box(node, []) + text(id, x + 8, y + STATE_HEIGHT / 2, "start") : box(node, [id]);
  return [`<g class="${kind}" data-state="${id}">${shape}</g>`, ...(children ?? []).flatMap(states)];
}

/** The point at a corner's radius from `from`, towards `to`. */
function towards(from: ElkPoint, to: ElkPoint): ElkPoint {
  const share = Math.min(0.5, CORNER / Math.hypot(to.x - from.x, to.y - from.y));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function arrow({ id, sections = [] }: ElkExtendedEdge): string {
  const points = sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint]);
  const line = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${pair(point)}`;
    return `L${pair(towards(point, before))}Q${pair(point)} ${pair(towards(point, after))}`;
  });
  // Not a <marker>, which would not take the colour of its line in every browser.
  const [before, tip] = points.slice(-2) as [ElkPoint, ElkPoint];
  const angle = Math.round((Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI);
  const head = `<polygon points="0,0 -7,3.5 -7,-3.5" transform="translate(${pair(tip)}) rotate(${angle})"/>`;
  return `<g class="arrow" data-arrow="${id.replace(">", "&gt;")}"><path d="${line.join("")}"/>${head}</g>`;
}

export function draw({ children = [], edges = [] }: ElkNode): string {
  const labels = edges.flatMap(({ labels = [] }) => labels);
  return [
    ...children.flatMap(states),
    `<g class="arrows">\n${edges.map(arrow).join("\n")}</g>`,
    ...labels.map((label) => `<g class="label">${box(label, label.text?.split("\n") ?? [])}</g>`),
  ].join("\n");
}
