// The one policy for colour, glyphs and motion: settings first, then what the terminal and the locale can do.

export interface Look {
  preset: "off" | "minimal" | "compact" | "full";
  motion: "full" | "reduced" | "off";
  glyphs: "unicode" | "ascii" | "none";
  colour: boolean;
}

/** Roles of Pi's theme. */
export type Tone = "success" | "warning" | "error" | "accent" | "text" | "muted" | "dim";

export type Paint = (tone: Tone, text: string) => string;

export const UNPAINTED: Paint = (_, text) => text;

export const DEFAULT_LOOK: Look = { preset: "compact", motion: "full", glyphs: "unicode", colour: true };

interface Wishes {
  "hud.preset": Look["preset"];
  "hud.motion": Look["motion"] | "auto";
  "hud.glyphs": "unicode" | "ascii" | "auto";
  "hud.screenReader": boolean;
}

export function lookOf(wishes: Wishes, env: Record<string, string | undefined>): Look {
  const { "hud.preset": preset, "hud.motion": motion, "hud.glyphs": glyphs, "hud.screenReader": listening } = wishes;
  const dumb = env.TERM === "dumb";
  // With no locale at all, as on Windows and in most containers, the terminal is UTF-8.
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG || "UTF-8";
  const drawable = dumb || env.TERM === "linux" || !/utf-?8/i.test(locale) ? "ascii" : "unicode";
  return {
    preset,
    motion: motion !== "auto" ? motion : dumb || listening ? "off" : "full",
    glyphs: glyphs !== "auto" ? glyphs : listening ? "none" : drawable,
    colour: !dumb && !env.NO_COLOR,
  };
}
