// C#'s directives may stand anywhere, even inside an expression, and the grammar knows them only between statements.
// So they are taken out before parsing, and all branches of an `#if` are read as if they followed each other.
import { blank } from "../../facts/regions.ts";
import type { Range } from "../../syntax/tree.ts";

const DIRECTIVE =
  /^[ \t\ufeff]*#[ \t]*(if|elif|else|endif|region|endregion|pragma|nullable|define|undef|line|warning|error)\b.*/gm;
const NO_CODE = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|^\s*#.*/gm;

/** Whether it is whole statements, members or attributes, so that another branch can follow it. */
function standsAlone(branch: string): boolean {
  const code = branch.replace(NO_CODE, "").trim();
  const count = (pattern: RegExp) => code.match(pattern)?.length ?? 0;
  return /^$|[;}\]]$/.test(code) && count(/[{(]/g) === count(/[})]/g) && !/^(?:=>|[.:{?]|else\b)/.test(code);
}

/** The branches that cannot be read after an earlier one, such as a second header for the same body. */
export function rivalBranches(text: string): Range[] {
  const rivals: Range[] = [];
  const open: { start: number; branches: Range[] }[] = [];
  for (const { 0: line, 1: word, index } of text.matchAll(DIRECTIVE)) {
    const last = open.at(-1);
    if (word === "if") open.push({ start: index + line.length, branches: [] });
    if (!last || !/^(?:elif|else|endif)$/.test(word ?? "")) continue;
    last.branches.push([last.start, index]);
    last.start = index + line.length;
    if (word !== "endif") continue;
    open.pop();
    if (last.branches.length > 1 && !last.branches.every((range) => standsAlone(text.slice(...range))))
      rivals.push(...last.branches.slice(1));
  }
  return rivals;
}

export function withoutDirectives(text: string): string {
  const without = (code: string, [start, end]: Range) =>
    code.slice(0, start) + blank(code.slice(start, end)) + code.slice(end);
  return rivalBranches(text).reduce(without, text.replace(DIRECTIVE, blank));
}
