// Gives the HUD Pi's footer, the space above its editor and its notices. Draws only in the TUI.
import { existsSync } from "node:fs";
import type { ExtensionContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Status } from "../../machines/status.ts";
import type { LoadedSettings } from "../config/load.ts";
import { attachHud, type DrawPanel, type StatusSource, type Surface } from "../hud/hud.ts";
import { isolated } from "../hud/isolated.ts";
import { lookOf } from "../hud/look.ts";
import { plain } from "../hud/text.ts";
import { noteShown } from "../trace/shown.ts";
import { looksLikeProject } from "../workspace/project-root.ts";
import { keptAcrossReloads } from "./across-reloads.ts";
import { modeOf } from "./mode.ts";

export interface Display {
  restyle(settings: LoadedSettings): void;
  dispose(): void;
}

/** Footer replacements promote a status to a segment by this key. */
const KEY = "cgc";
const MOST_SETTINGS_WARNINGS = 5;
const NO_DISPLAY: Display = { restyle: () => undefined, dispose: () => undefined };

/** One widget for as long as the panel is open: setting it anew would move it below other extensions' widgets. */
function panelWidget(ui: ExtensionUIContext): Surface["setPanel"] {
  let draw: DrawPanel | undefined;
  let drawn: { width: number; rows: number; lines: string[] } | undefined;
  let requestRender: (() => void) | undefined;

  // Pi renders every widget at every keystroke and token.
  function render(width: number, rows = 24): string[] {
    if (drawn?.width !== width || drawn.rows !== rows) drawn = { width, rows, lines: draw?.({ width, rows }) ?? [] };
    return drawn.lines;
  }

  function invalidate(): void {
    drawn = undefined;
  }

  return (next) => {
    draw = next;
    invalidate();
    if (!next) {
      requestRender = undefined;
      ui.setWidget(KEY, undefined);
    } else if (requestRender) {
      requestRender();
    } else {
      ui.setWidget(KEY, (tui) => {
        requestRender = () => tui.requestRender();
        return { render: (width) => render(width, tui.terminal?.rows), invalidate };
      });
    }
  };
}

function drawIn({ ui, cwd, sessionManager }: ExtensionContext, source: StatusSource, first: LoadedSettings): Display {
  let settings = first;
  const sessionId = isolated(() => sessionManager.getSessionId());

  /** Pi is often opened where no graph is wanted, and a warning there would only be noise. */
  function mutes(key: string, { root, reason }: Status): boolean {
    if (key === "unavailable:root-refused") return existsSync(cwd);
    if (reason !== "never-built" || key !== "unindexed") return false;
    const { warnedUnindexed } = keptAcrossReloads();
    if (!settings.values["hud.warnUnindexed"] || !looksLikeProject(root ?? cwd)) return true;
    if (sessionId === undefined) return false;
    const warned = warnedUnindexed.has(sessionId);
    warnedUnindexed.add(sessionId);
    return warned;
  }

  const surface: Surface = {
    paint: (tone, text) => ui.theme.fg(tone, text),
    setChip: (text) => ui.setStatus(KEY, text),
    setPanel: panelWidget(ui),
    warn: (text) => ui.notify(text, "warning"),
    mutes(key, status) {
      const isMuted = mutes(key, status);
      if (!isMuted) noteShown(key);
      return isMuted;
    },
  };
  const told = new Set<string>();

  function warnOfSettings({ warnings }: LoadedSettings): void {
    const fresh = warnings.filter((warning) => !told.has(warning));
    for (const warning of fresh) told.add(warning);
    const shown = fresh.slice(0, MOST_SETTINGS_WARNINGS);
    if (fresh.length > shown.length) shown.push(`${fresh.length - shown.length} more; /cgc doctor lists them.`);
    for (const warning of shown) isolated(() => surface.warn(`cgc settings: ${plain(warning)}`));
  }

  warnOfSettings(settings);
  const hud = attachHud(source, surface, lookOf(settings.values, process.env));
  let disposed = false;
  return {
    restyle(changed) {
      // A kept `ui` does not throw after its session: it paints into the next one.
      if (disposed) return;
      settings = changed;
      warnOfSettings(changed);
      hud.restyle(lookOf(changed.values, process.env));
    },
    dispose() {
      disposed = true;
      hud.dispose();
    },
  };
}

export function attachDisplay(ctx: ExtensionContext, source: StatusSource, settings: LoadedSettings): Display {
  return isolated(() => (modeOf(ctx) === "tui" ? drawIn(ctx, source, settings) : undefined)) ?? NO_DISPLAY;
}
