// Kotlin's annotations. The grammar often takes an annotated declaration for an expression, and then loses the class
// around it. So annotations are taken out before parsing, and read here: their arguments can only be constants.
import type { Term } from "../../facts/terms.ts";
import type { Node, Range } from "../../syntax/tree.ts";
import { ofType, type Walk } from "./walk.ts";

export const QUOTED = String.raw`"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|\x60.*?\x60`;
export const COMMENT = String.raw`/\*[\s\S]*?\*/|//.*`;

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const HEAD = String.raw`@(?:(\w+):)?((?:${NAME}\.)*(${NAME}))`;
const PIECES = new RegExp(String.raw`${QUOTED}|${COMMENT}|(?<![\w\x60])${HEAD}\(?|[()]`, "gu");
const WORDS = new RegExp(
  String.raw`(${QUOTED})|(${COMMENT})|(::\s*class|^@\w+:|\d\w*)|(${NAME})(\s*[.(]|\s*=(?!=))?`,
  "gu",
);

/** Without those that are inside another. */
export function annotationRanges(text: string): Range[] {
  const ranges: Range[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: piece, index } of text.includes("@") ? text.matchAll(PIECES) : []) {
    const isHead = piece.startsWith("@");
    if (depth === 0 && !isHead) continue;
    if (depth === 0) start = index;
    depth += piece === ")" ? -1 : Number(piece === "(" || (isHead && piece.endsWith("(")));
    if (depth === 0) ranges.push([start, index + piece.length]);
  }
  return ranges;
}

/** Records the uses in an annotation: of its class, of the properties that it sets, and of constants and classes. */
export function annotation(node: Node, { facts }: Walk): void {
  let [qualifier, made]: (Term | undefined)[] = [];
  for (const { 0: piece, 1: quoted, 2: comment, 4: text, 5: after, index } of node.text.matchAll(WORDS)) {
    const start = node.start + index;
    if (quoted || comment) facts.mark([start, start + piece.length], quoted ? "string" : "comment");
    if (!text || /^(?:true|false)$/.test(text)) continue;
    const [name, next] = [{ text, start }, after?.trim()];
    if (next === "=") facts.use(name, "write", made && ["typed", made]);
    else if (next === ".") qualifier = facts.use(name, made ? "qualifier" : "type", qualifier);
    else {
      const isMade = next === "(" || made === undefined;
      const term = facts.use(name, isMade ? "call" : "reference", qualifier, isMade ? { space: "type" } : undefined);
      made ??= term;
      qualifier = undefined;
    }
  }
}

export interface Annotation {
  name: string;
  /** Such as `get` in `@get:JvmName`. */
  target?: string;
  /** Its first argument, if that is a string. */
  text?: string;
}

export function annotationsOf(node: Node | undefined): Annotation[] {
  return ofType(node?.first("modifiers"), "annotation").map(({ text }) => {
    const [, target, , name = ""] = new RegExp(HEAD, "u").exec(text) ?? [];
    return { name, target, text: /^[^"]*"([^"]*)"/.exec(text)?.[1] };
  });
}
