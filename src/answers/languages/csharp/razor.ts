// The regions of a Razor view. Its C# runs on over lines and through markup, and the attributes of a component or a tag
// helper hold code without an `@`.
import type { Region } from "../../facts/facts.ts";
import { blank } from "../../facts/regions.ts";
import { markupRegions } from "../shared/markup.ts";

const NO_CODE = /@\*[\s\S]*?(?:\*@|$)|<style\b[\s\S]*?(?:<\/style|$)/g;
const CODE = /<[A-Z][\w.]*(?:"[^"]*"|[^<>"])*>|\basp-[\w-]+\s*=\s*"[^"]*"|^[ \t]*(?:else|catch|while)\b.*/gm;
const BRACKETS = /"(?:[^"\\\n]|\\.)*"|'\\?.'|@?\(|[{})]/g;

/** From each `{` or `@(` to what closes it, or to the end of the text if nothing does. */
function blocksIn(text: string): Region[] {
  const blocks: Region[] = [];
  let [start, depth, closing] = [0, 0, ""];
  for (const { 0: piece, index } of text.matchAll(BRACKETS)) {
    if (depth === 0 && piece !== "{" && piece !== "@(") continue;
    if (depth === 0) [start, closing] = [index, piece === "{" ? "}" : ")"];
    depth += piece === closing ? -1 : Number(closing === "}" ? piece === "{" : piece === "(" || piece === "@(");
    if (depth === 0) blocks.push({ kind: "template", start, end: index + 1 });
  }
  return depth > 0 ? [...blocks, { kind: "template", start, end: text.length }] : blocks;
}

export function razorRegions(given: string): Region[] {
  const text = given.replace(NO_CODE, blank);
  const code = [
    ...markupRegions(text).filter(({ kind }) => kind === "template"),
    ...blocksIn(text),
    ...[...text.matchAll(CODE)].map(
      ({ 0: { length }, index }): Region => ({ kind: "template", start: index, end: index + length }),
    ),
  ].sort((a, b) => a.start - b.start);
  const regions: Region[] = [];
  let covered = 0;
  for (const { start, end } of code) {
    if (start > covered) regions.push({ kind: "comment", start: covered, end: start });
    if (end > covered) regions.push({ kind: "template", start: Math.max(start, covered), end });
    covered = Math.max(covered, end);
  }
  return covered < text.length ? [...regions, { kind: "comment", start: covered, end: text.length }] : regions;
}
