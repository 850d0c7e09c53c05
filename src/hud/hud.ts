// Follows the statuses of one session and keeps a surface up to date. It owns no timer, process or file.
import type { TimedProgress } from "../../machines/context.ts";
import type { Status } from "../../machines/status.ts";
import { chipText } from "./chip.ts";
import { isolated } from "./isolated.ts";
import { type Look, type Paint, UNPAINTED } from "./look.ts";
import { panelLines, panelOf, type Size } from "./panel.ts";
import { createThrottle } from "./throttle.ts";
import { explainedByCommand, warningsOf } from "./warnings.ts";

export interface StatusSource {
  subscribe(listener: (status: Status) => void): () => void;
}

export type DrawPanel = (size: Size) => string[];

export interface Surface {
  paint: Paint;
  setChip(text: string | undefined): void;
  /** `draw` never throws, and may be called again for another size. */
  setPanel(draw: DrawPanel | undefined): void;
  warn(text: string): void;
  /** Asked once for each warning that is due, by its key. */
  mutes?(key: string, status: Status): boolean;
}

interface Hud {
  restyle(look: Look): void;
  dispose(): void;
}

export function attachHud(source: StatusSource, surface: Surface, firstLook: Look): Hud {
  let look = firstLook;
  let latest: Status | undefined;
  let progress: TimedProgress | null = null;
  let chipOnShow: string | undefined;
  let panelOnShow: string | undefined;
  const throttle = createThrottle();
  const warned = new Set<string>();

  const paint: Paint = (tone, text) =>
    (look.colour ? isolated(() => surface.paint(tone, text)) : undefined) ?? UNPAINTED(tone, text);

  // Each notes its text before it touches the surface, so that a refused update is not tried again.
  function showChip(status: Status | undefined): void {
    const chip = status && look.preset !== "off" ? chipText(status, look, paint) : undefined;
    if (chip === chipOnShow) return;
    chipOnShow = chip;
    surface.setChip(chip);
  }

  function showPanel(status: Status | undefined): void {
    const panel = status && look.preset === "full" ? panelOf(status, look) : undefined;
    const content = JSON.stringify(panel);
    if (content === panelOnShow) return;
    panelOnShow = content;
    surface.setPanel(panel && ((size) => isolated(() => panelLines(panel, size, paint)) ?? []));
  }

  function draw(): void {
    const status = latest && { ...latest, progress };
    isolated(() => showChip(status));
    isolated(() => showPanel(status));
  }

  function warnOnce(status: Status, before: Status | undefined): void {
    const explained = before && explainedByCommand(status, before);
    if (explained) warned.add(explained);
    for (const { key, text } of warningsOf(status)) {
      if (warned.has(key)) continue;
      warned.add(key);
      isolated(() => surface.mutes?.(key, status) || surface.warn(text));
    }
  }

  const unsubscribe = source.subscribe((status) => {
    const before = latest;
    latest = status;
    progress = throttle(status.progress, look);
    draw();
    isolated(() => warnOnce(status, before));
  });

  return {
    restyle(newLook) {
      look = newLook;
      draw();
    },
    dispose() {
      unsubscribe();
      latest = undefined;
      draw();
    },
  };
}
