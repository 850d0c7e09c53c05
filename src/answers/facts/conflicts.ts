// Git's conflict markers, which no grammar knows.
import type { Range } from "../syntax/tree.ts";
import { blank } from "./regions.ts";

const CONFLICT =
  /^(<{7}(?: .*)?\r?\n)([\s\S]*?)^((?:\|{7}(?: .*)?\r?\n[\s\S]*?^)?={7}\r?\n)([\s\S]*?)^(>{7}(?: .*)?)$/gm;

export interface Conflicted {
  /** The text without the markers, and with both sides or only the first. Every offset stays where it was. */
  bothSides: string;
  ourSide: string;
  /** Where all but the first side of each conflict stands. */
  otherSides: Range[];
  markers: Range[];
}

/** Undefined for a text that has no conflict. */
export function conflictsIn(text: string): Conflicted | undefined {
  if (!text.includes("\n>>>>>>>")) return undefined;
  const [otherSides, markers]: [Range[], Range[]] = [[], []];
  const bothSides = text.replace(CONFLICT, (all: string, open, ours, middle, theirs, close, at: number) => {
    const [between, end] = [at + open.length + ours.length, at + all.length];
    markers.push([at, at + open.length], [between, between + middle.length], [end - close.length, end]);
    otherSides.push([between + middle.length, end - close.length]);
    return blank(open) + ours + blank(middle) + theirs + blank(close);
  });
  const ourSide = text.replace(
    CONFLICT,
    (all, open, ours) => blank(open) + ours + blank(all.slice(open.length + ours.length)),
  );
  return markers.length > 0 ? { bothSides, ourSide, otherSides, markers } : undefined;
}
