// The picture for the README: every state and arrow, with labels short enough to be read at a page's width.
import type { ElkNode } from "elkjs/lib/elk.bundled.js";
import type { AnyStateNode } from "xstate";
import { allTransitions, eventName, guardText, rivalsOf, type Transition, targetOf } from "../../src/trace/chart.ts";
import { distinctiveConditions } from "../../viewer/chart/conditions.ts";
import { type Arrow, childrenOf, DRAWN_REGIONS, LISTED_REGIONS, OUTER_STATES } from "../../viewer/chart/outline.ts";
import { FONT_FACE, FONT_SIZE } from "./font.ts";
import { layOut, moved, STATE_HEIGHT, stateWidth, widthOf } from "./layout.ts";
import { box, draw, text } from "./svg.ts";

const PAGE_WIDTH = 830;
const MARGIN = 10;
/** The smallest size, in pixels, at which the text should appear on the page. */
const LEGIBLE = 11.1;
const WIDEST = (PAGE_WIDTH * FONT_SIZE) / LEGIBLE - 2 * MARGIN;
const LIST_HEIGHT = 2 * STATE_HEIGHT + MARGIN;

const STYLE = `${FONT_FACE}
text{font:${FONT_SIZE}px Chart,sans-serif;fill:#1f2240}
rect{fill:#fff}
.region>rect,.any rect{stroke:#8a8fb0}
.any rect{stroke-dasharray:3 2}
.state rect{fill:#e4e6fd;stroke:#4a4fc0;stroke-width:1.3}
.parent rect{fill:#f6f7ff}
.initial rect{stroke-width:3}
.arrow{fill:#565b7a}
.arrow path{fill:none;stroke:#565b7a}`;

/** The event, and of the guard only what sets it apart. A state with one event does not repeat it. */
function shortLabel(transition: Transition, { transitions }: Arrow): string {
  const { source, eventType } = transition;
  const conditions = distinctiveConditions(transition).map((each) => guardText(each));
  const guard = `[${conditions.join(" and ") || "else"}]`;
  if (source.transitions.size === 1 && rivalsOf(transition).length > 1) return guard;
  const takenAnyway = transitions.some((each) => each.eventType === eventType && !each.guard);
  // A state invokes one actor at most, so its name says nothing.
  const event = eventName(eventType).replace(/^\w+ (?=done$|failed$)/, "");
  return takenAnyway ? event : `${event} ${guard}`;
}

/** Lines of up to `most` characters. A name that is far longer is broken before a capital. */
function wrap(label: string, most: number): string[] {
  const lines = label.match(new RegExp(`\\S.{0,${most - 1}}(?= |$)|\\S+`, "g")) ?? [];
  return lines.flatMap((line) =>
    line.length > most + 4 ? line.replace(/^(.{7,}?[a-z])([A-Z])/, "$1-\n$2").split("\n") : line,
  );
}

/** A region runs across the page if it fits that way, else down it with ever narrower labels. */
const ATTEMPTS = [
  { direction: "RIGHT", most: 12 },
  { direction: "DOWN", most: 12 },
  { direction: "DOWN", most: 8 },
] as const;

async function legibleLayout(region: AnyStateNode): Promise<ElkNode> {
  let layout: ElkNode = { id: region.key };
  for (const { direction, most } of ATTEMPTS) {
    const labelling = (arrow: Arrow) => {
      const labels = [...new Set(arrow.transitions.map((each) => shortLabel(each, arrow)))];
      return labels.flatMap((label, index) => wrap(index < labels.length - 1 ? `${label},` : label, most));
    };
    layout = await layOut(region, { widest: WIDEST, direction, labelling });
    if (widthOf(layout) <= WIDEST) break;
  }
  return layout;
}

/** A row of states that are entered from anywhere, under a caption that says by which events. */
function list(title: string, states: AnyStateNode[], top: number, width: number): string {
  const entering = allTransitions().filter((each) => states.some((state) => state === targetOf(each)));
  const events = [...new Set(entering.map(({ eventType }) => eventName(eventType)))].join(" or ");
  let x = MARGIN + 2;
  const boxes = states.map(({ key, parent }) => {
    const shape = { x, y: top + STATE_HEIGHT, width: stateWidth(key), height: STATE_HEIGHT };
    x += shape.width + MARGIN;
    return `<g class="state${parent?.config.initial === key ? " initial" : ""}">${box(shape, [key])}</g>`;
  });
  const frame = box({ x: 2, y: top, width: width - 4, height: LIST_HEIGHT }, []);
  const caption = text(`${title}: entered from any state by ${events}`, MARGIN, top + STATE_HEIGHT / 2, "start");
  return [`<g class="region">${frame}${caption}</g>`, ...boxes].join("\n");
}

export async function poster(): Promise<string> {
  const row = LIST_HEIGHT + MARGIN;
  const layouts: ElkNode[] = [];
  let bottom = LISTED_REGIONS.length * row;
  for (const region of DRAWN_REGIONS) {
    const layout = await legibleLayout(region);
    layouts.push(moved(layout, { x: 0, y: bottom }));
    bottom += Math.ceil(layout.height ?? 0) + MARGIN;
  }
  const width = Math.ceil(Math.max(...layouts.map(widthOf)));
  const [outerWidth, outerHeight] = [width + 2 * MARGIN, bottom + LIST_HEIGHT + 2 * MARGIN];
  // It has a background because its lines are dark, and the page behind it may be too.
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${outerWidth}" height="${outerHeight}" viewBox="${-MARGIN} ${-MARGIN} ${outerWidth} ${outerHeight}" style="background:#fff">
<title>The lifecycle statechart</title>
<!-- The font is Arimo, copyright The Arimo Project Authors, under the SIL Open Font License 1.1. -->
<style>${STYLE}</style>
${LISTED_REGIONS.map((region, index) => list(region.key, childrenOf(region), index * row, width)).join("\n")}
${layouts.map(draw).join("\n")}
${list("the end", OUTER_STATES, bottom, width)}
</svg>
`;
}
