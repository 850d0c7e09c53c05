// The text of a call, cut from its source, for the fields that cgc's own tools have.
import { readFileSync } from "node:fs";
import type { BoundUse } from "../binding/verdict.ts";

const MOST_LINES = 40;
const PIECES = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[\s\S]/g;

function argumentsAt(text: string): string[] {
  const args = [""];
  let depth = 0;
  for (const [piece] of text.matchAll(PIECES)) {
    if (")]}".includes(piece) && depth-- === 0) break;
    if ("([{".includes(piece)) depth++;
    if (piece === "," && depth === 0) args.push("");
    else args[args.length - 1] += piece;
  }
  return args.map((arg) => arg.trim()).filter(Boolean);
}

/** Reads each file once. */
export function callTexts(root: string): (use: BoundUse) => { text: string; args: string[] } {
  const files = new Map<string, string[]>();
  function linesOf(path: string): string[] {
    try {
      if (!files.has(path)) files.set(path, readFileSync(`${root}/${path}`, "utf8").split("\n"));
    } catch {
      files.set(path, []);
    }
    return files.get(path) ?? [];
  }
  return ({ file, line, name, role }) => {
    const source =
      role === "mention"
        ? ""
        : linesOf(file.path)
            .slice(line - 1, line + MOST_LINES)
            .join("\n");
    const word = name.replace(/[^\p{L}\p{N}_]/gu, ".");
    const ending = role === "call" ? String.raw`(?=\s*(?:(?:::)?<[^()\n]*>)?\()` : String.raw`(?![\w$])`;
    const match = new RegExp(String.raw`(?<![\w$])(?:[\w$#]+(?:\??\.|::|->))*${word}${ending}`, "u").exec(source);
    if (!match || source.slice(0, match.index).includes("\n")) return { text: name, args: [] };
    return {
      text: match[0],
      args: role === "call" ? argumentsAt(source.slice(source.indexOf("(", match.index) + 1)) : [],
    };
  };
}
