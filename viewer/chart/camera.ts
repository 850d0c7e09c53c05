// Which part of the picture is in view. The user pans and zooms it, and it follows the run.
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { byId } from "../dom.ts";
import type { Box } from "./place-label.ts";

/** The picture never opens smaller than this, at which its smallest text, of 13 px, is still over 11. */
const LEGIBLE = 0.86;
const ZOOM_STEP = 1.3;

export function createCamera() {
  const picture = byId<SVGSVGElement>("picture");
  const whole = byId<SVGGElement>("drawing").getBBox();
  const surface = select(picture);
  const behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.3, 4])
    .on("zoom", ({ transform }) => byId("camera").setAttribute("transform", transform.toString()));
  surface.call(behaviour).on("dblclick.zoom", null);

  /** The user's choice, which following respects. */
  let chosenScale: number | undefined;
  let ownScale = 1;
  /** All of the picture is in view because the user asked for that. */
  let fitted = false;
  behaviour.on("end", ({ transform }) => {
    if (transform.k !== ownScale) [chosenScale, fitted] = [transform.k, false];
  });

  const frame = () => picture.getBoundingClientRect();
  const scaleToFit = () => Math.min((frame().width - 4) / whole.width, (frame().height - 4) / whole.height);

  /** Centres `box` as far as the picture's edges allow. A picture that fits is centred as a whole. */
  function lookAt(box: Box, scale: number): void {
    const offset = (side: "width" | "height", axis: "x" | "y") => {
      const room = frame()[side] / scale;
      const [wanted, spare] = [box[axis] + (box[side] - room) / 2, whole[side] - room];
      return whole[axis] + (spare < 0 ? spare / 2 : Math.min(Math.max(wanted - whole[axis], -2), spare + 2));
    };
    ownScale = scale;
    surface.call(
      behaviour.transform,
      zoomIdentity.scale(scale).translate(-offset("width", "x"), -offset("height", "y")),
    );
  }

  return {
    follow(box: Box = whole): void {
      const legible = Math.min(Math.max(scaleToFit(), LEGIBLE), Math.max(1, scaleToFit() * 0.8));
      lookAt(box, fitted ? scaleToFit() : (chosenScale ?? legible));
    },
    zoomBy(steps: number): void {
      surface.call(behaviour.scaleBy, ZOOM_STEP ** steps);
      [chosenScale, fitted] = [zoomTransform(picture).k, false];
    },
    isFitted: (): boolean => fitted,
    /** Between all of the picture and the size at which it opened. */
    toggleFit(): void {
      [chosenScale, fitted] = [undefined, !fitted];
    },
    /** A fit that is too small to read, as on a phone, is only a glance: it ends when there is something to read. */
    endTinyFit(): void {
      fitted &&= scaleToFit() >= LEGIBLE;
    },
    /** In the picture's own coordinates. */
    view(): Box {
      const { x, y, k } = zoomTransform(picture);
      return { x: -x / k, y: -y / k, width: frame().width / k, height: frame().height / k };
    },
  };
}
