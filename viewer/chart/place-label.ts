// Finds room for an arrow's label: on the arrow where it fits, else as near to it as possible.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export interface Space {
  /** What can be seen. A label goes outside it only when there is no room inside. */
  view: Box;
  /** States and other labels, which are never covered. */
  occupied: Box[];
  /** Points on highlighted arrows, which are covered as little as possible. */
  keepClear: Point[];
}

const GRID = 6;
const GAP = 3;
/** How far outside the view to look. */
const REACH = 300;
const COST = { pixelAway: 3, pixelAlongArrow: 0.15, coveredPoint: 14, crossing: 200 };

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width + GAP && b.x < a.x + a.width + GAP && a.y < b.y + b.height + GAP && b.y < a.y + a.height + GAP;

const contains = (outer: Box, { x, y, width, height }: Box) =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;

function distance(box: Box, { x, y }: Point): number {
  const across = Math.max(box.x - x, 0, x - box.x - box.width);
  const down = Math.max(box.y - y, 0, y - box.y - box.height);
  return Math.sqrt(across * across + down * down);
}

/** Whether the line from a label's middle to its arrow runs through a state or another label. */
function leaderCrosses({ x, y, width, height }: Box, anchor: Point, occupied: Box[]): boolean {
  return [0.15, 0.3, 0.5, 0.7].some((share) => {
    const point = {
      x: anchor.x + (x + width / 2 - anchor.x) * share,
      y: anchor.y + (y + height / 2 - anchor.y) * share,
    };
    return occupied.some((each) => distance(each, point) === 0);
  });
}

function* positions({ x: left, y: top, width, height }: Box, margin: number): Generator<Point> {
  for (let y = top - margin; y < top + height + margin; y += GRID) {
    for (let x = left - margin; x < left + width + margin; x += GRID) yield { x, y };
  }
}

/** `arrow` is a series of points from its start, each with the length up to it. `anchor` is the one to point at. */
export function placeLabel(size: Size, arrow: (Point & { along: number })[], { view, occupied, keepClear }: Space) {
  let best: { cost: number; box: Box; anchor: Point } | undefined;
  for (const margin of [0, REACH]) {
    for (const { x, y } of positions(view, margin)) {
      const box = { x, y, width: size.width, height: size.height };
      if ((margin === 0 && !contains(view, box)) || occupied.some((each) => overlap(each, box))) continue;
      let covering: number | undefined;
      for (const anchor of arrow) {
        const remoteness = distance(box, anchor) * COST.pixelAway + anchor.along * COST.pixelAlongArrow;
        if (best && remoteness >= best.cost) continue;
        covering ??= keepClear.filter((point) => distance(box, point) < GAP).length * COST.coveredPoint;
        const cost = remoteness + covering + (leaderCrosses(box, anchor, occupied) ? COST.crossing : 0);
        if (!best || cost < best.cost) best = { cost, box, anchor };
      }
    }
    if (best) return best;
  }
  return { box: { ...view, ...size }, anchor: view };
}
