// The text of a call, cut from its source, for the fields that cgc's own tools have.
import type { Place } from "./hits.ts";
import type { Link } from "./references.ts";

const REACH = 4000;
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

export function callText({ file: { text }, at, role }: Place & Partial<Link>): { text: string; args: string[] } {
  const after = text.slice(at, at + REACH);
  const [name = ""] = /^#?[\p{L}\p{N}_$]*/u.exec(after) ?? [];
  const [qualifiers = ""] = /(?<![\w$])(?:[\w$#]+(?:\??\.|::|->))*$/.exec(text.slice(Math.max(0, at - 200), at)) ?? [];
  const opening = role === "call" ? /^!?\s*(?:(?:::)?<[^()\n]*>)?\(/.exec(after.slice(name.length))?.[0] : undefined;
  return { text: qualifiers + name, args: opening ? argumentsAt(after.slice(name.length + opening.length)) : [] };
}
