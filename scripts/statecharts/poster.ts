// The picture for the README: every state and arrow, with labels short enough to be read at a page's width.
import type { AnyStateNode } from "xstate";
import { allTransitions, eventName, guardText, rivalsOf, type Transition, targetOf } from "../../src/trace/chart.ts";
import { distinctiveConditions } from "../../viewer/chart/conditions.ts";
import { type Arrow, childrenOf, LISTED_REGIONS, OUTER_STATES } from "../../viewer/chart/outline.ts";
import { FONT_FACE, FONT_SIZE } from "./font.ts";
import { layOut, STATE_HEIGHT, stateWidth } from "./layout.ts";
import { box, draw, text } from "./svg.ts";

const PAGE = { width: 830, height: 2000 };
const MARGIN = 10;
/** The smallest size, in pixels, at which the text should appear on the page. */
const LEGIBLE = 11.5;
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

/** Narrower labels are tried until the picture is legible on a page. */
async function legibleLayout() {
  for (let most = 12; ; most -= 4) {
    const layout = await layOut(PAGE, (arrow) => {
      const labels = [...new Set(arrow.transitions.map((each) => shortLabel(each, arrow)))];
      return labels.flatMap((label, index) => wrap(index < labels.length - 1 ? `${label},` : label, most));
    });
    const shownSize = (FONT_SIZE * PAGE.width) / ((layout.width ?? 0) + 2 * MARGIN);
    if (shownSize >= LEGIBLE || most <= 8) return layout;
  }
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
  const layout = await legibleLayout();
  const [width, drawnHeight] = [Math.ceil(layout.width ?? 0), Math.ceil(layout.height ?? 0)];
  const row = LIST_HEIGHT + MARGIN;
  const top = LISTED_REGIONS.length * row;
  const [outerWidth, outerHeight] = [width + 2 * MARGIN, top + drawnHeight + row + 2 * MARGIN];
  // It has a background because its lines are dark, and the page behind it may be too.
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${outerWidth}" height="${outerHeight}" viewBox="${-MARGIN} ${-MARGIN} ${outerWidth} ${outerHeight}" style="background:#fff">
<title>The lifecycle statechart</title>
<!-- The font is Arimo, copyright The Arimo Project Authors, under the SIL Open Font License 1.1. -->
<style>${STYLE}</style>
${LISTED_REGIONS.map((region, index) => list(region.key, childrenOf(region), index * row, width)).join("\n")}
<g transform="translate(0,${top})">
${draw(layout)}
</g>
${list("the end", OUTER_STATES, top + drawnHeight + MARGIN, width)}
</svg>
`;
}
