// Labels some arrows of the picture in full: each transition's event and guard, then the target.
import { eventName, guardOf, guardText, type Transition } from "../../src/trace/chart.ts";
import { byId, svgElement } from "../dom.ts";
import { ARROWS } from "./outline.ts";
import { type Box, placeLabel } from "./place-label.ts";

const LINE_HEIGHT = 15;
const PADDING = 4;
const SAMPLE_EVERY = 8;
/** Up to 22 characters, or one longer word. */
const LINE = /\S.{0,21}(?= |$)|\S+/g;

export function transitionText(transition: Transition): string {
  const guard = guardText(guardOf(transition));
  return eventName(transition.eventType) + (guard && ` [${guard}]`);
}

/** Leaves out both ends, so that a label points at the line and not at a state. */
function pointsOn(arrow: Element) {
  const path = arrow.querySelector("path") as SVGPathElement;
  return Array.from({ length: Math.max(1, path.getTotalLength() / SAMPLE_EVERY - 1) }, (_, index) => {
    const along = (index + 1) * SAMPLE_EVERY;
    const { x, y } = path.getPointAtLength(along);
    return { x, y, along };
  });
}

export function showLabels(transitions: Transition[], view: Box): void {
  const layer = byId("labels");
  const [leaders, boxes] = [svgElement("g", {}), svgElement("g", {})];
  layer.replaceChildren(leaders, boxes);
  const occupied: Box[] = [
    ...document.querySelectorAll<SVGGraphicsElement>("#drawing :is(.state > rect, .any, .region > text)"),
  ].map((shape) => shape.getBBox());

  const highlighted = new Map(
    [...document.querySelectorAll<SVGGElement>(".arrow:is(.open, .taken)")].map((each) => [
      each.dataset.arrow,
      pointsOn(each),
    ]),
  );
  const labelled = ARROWS.flatMap((arrow) => {
    const shown = arrow.transitions.filter((each) => transitions.includes(each));
    return shown.length > 0 ? [{ ...arrow, shown, points: highlighted.get(arrow.id) ?? [] }] : [];
  });
  // A short arrow has the least choice.
  for (const { id, target, shown, points } of labelled.sort((a, b) => a.points.length - b.points.length)) {
    const lines = [...shown.flatMap((each) => transitionText(each).match(LINE) ?? []), `to ${target.key}`];
    const texts = lines.map((line, index) =>
      svgElement("text", { x: PADDING, y: (index + 1) * LINE_HEIGHT - 1 }, line),
    );
    const label = svgElement("g", { class: "label", "data-labels": id }, ...texts);
    boxes.append(label);
    const width = Math.max(...texts.map((text) => text.getComputedTextLength())) + 2 * PADDING;
    const size = { width, height: lines.length * LINE_HEIGHT + PADDING };
    // A label may lie on the middle of its own arrow.
    const keepClear = [...highlighted].flatMap(([other, all]) =>
      other === id ? [...all.slice(0, 4), ...all.slice(-4)] : all,
    );
    const { box, anchor } = placeLabel(size, points, { view, occupied, keepClear });
    occupied.push(box);
    label.prepend(svgElement("rect", { ...size, rx: 4 }));
    label.setAttribute("transform", `translate(${box.x},${box.y})`);
    const middle = { x2: box.x + box.width / 2, y2: box.y + box.height / 2 };
    leaders.append(svgElement("line", { x1: anchor.x, y1: anchor.y, ...middle }));
    leaders.append(svgElement("circle", { cx: anchor.x, cy: anchor.y, r: 3 }));
  }
}
