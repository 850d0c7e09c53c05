// The characters that the HUD draws with. Words carry the meaning, so a whole set may be blank.
import type { Verdict } from "../../machines/report.ts";
import type { Look } from "./look.ts";

interface Glyphs {
  states: Record<Verdict, string>;
  spinner: string[];
  bar: { done: string; left: string };
  betweenSegments: string;
  betweenLanes: string;
  ellipsis: string;
  nextStep: string;
}

export const GLYPHS: Record<Look["glyphs"], Glyphs> = {
  unicode: {
    states: { clean: "●", drift: "○", unindexed: "◌", busy: "◆", corrupt: "▲", unavailable: "✕" },
    spinner: ["◐", "◓", "◑", "◒"],
    bar: { done: "█", left: "░" },
    betweenSegments: " · ",
    betweenLanes: " │ ",
    ellipsis: "…",
    nextStep: "→ ",
  },
  ascii: {
    states: { clean: "*", drift: "o", unindexed: ".", busy: "#", corrupt: "!", unavailable: "x" },
    spinner: ["-", "\\", "|", "/"],
    bar: { done: "#", left: "." },
    betweenSegments: ", ",
    betweenLanes: " | ",
    ellipsis: "...",
    nextStep: "> ",
  },
  none: {
    states: { clean: "", drift: "", unindexed: "", busy: "", corrupt: "", unavailable: "" },
    spinner: [""],
    bar: { done: "", left: "" },
    betweenSegments: ", ",
    betweenLanes: "; ",
    ellipsis: "...",
    nextStep: "Next: ",
  },
};
