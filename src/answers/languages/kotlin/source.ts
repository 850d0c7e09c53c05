// Rewrites valid Kotlin that the grammar misreads into a text of the same length that it reads well.
// The lowering takes every name from the real text.

import { blank } from "../../facts/regions.ts";
import { wordSet } from "../shared/words.ts";
import { annotationRanges, COMMENT, QUOTED } from "./annotations.ts";

const GAP = String.raw`(?:\s|/\*(?:[^*]|\*(?!/))*\*/|//.*\n|public|internal|private|protected|actual)`;
const CONSTRUCTOR_BELOW = new RegExp(String.raw`(\bclass \w+(?:<.*>)?)(\s${GAP}*)(?=constructor\s*\()`, "g");
const BREAKS = new RegExp(String.raw`${COMMENT}|[\r\n]`, "g");

const DELEGATED_BASE = /(?<=[\w>)] )by(?= [\w.]+(?:<[^()\n]*>)?(?:\((?:[^()]|\([^()]*\))*\))?\s*\{)/g;

/** Whether the `by` at an offset belongs to a property, and not to the header of a class. */
function isOfProperty(code: string, at: number): boolean {
  const line = code.slice(code.lastIndexOf("\n", at) + 1, at);
  const between = /.*\bva[lr]\b(.*)/.exec(line)?.[1];
  return (
    between !== undefined && !/\bobject\b/.test(between) && between.split("(").length === between.split(")").length
  );
}

/**
 * Takes the annotations out, and joins a primary constructor to the line of its class. In `Base by delegate { … }`
 * the grammar takes the class's body for a lambda, so the delegate is made to look like one more base.
 */
export function unambiguous(text: string): string {
  let [code, from] = ["", 0];
  for (const [start, end] of annotationRanges(text)) {
    code += text.slice(from, start) + blank(text.slice(start, end));
    from = end;
  }
  const joined = (gap: string) => gap.replace(BREAKS, (piece) => " ".repeat(piece.length));
  code = (code + text.slice(from)).replace(CONSTRUCTOR_BELOW, (_, header, gap) => header + joined(gap));
  return code.replace(DELEGATED_BASE, (by, at) => (isOfProperty(code, at) ? by : ", "));
}

const SOFT_KEYWORDS = wordSet(`actual annotation by catch const data dynamic enum expect external final finally get
  infix init inline inner lateinit open operator override sealed set suspend value where`);
const AS_NAME = [
  String.raw`(?<![@\w])(?:${[...SOFT_KEYWORDS].join("|")})(?=[ \t]*(?:[?!]*\.|[-+]?=|[[:),]))`,
  // These calls are taken for the accessor of a variable above them, or for the start of a type.
  String.raw`\b[gs]et(?= *\{|\((?!\s*(?:\w+(?::[^)]*)?)?\)\s*[:={]))|\bget(?=\(\w)|\bsuspend(?=\(\w+\))`,
].join("|");
const CLOSED_ON_ITS_LINE = String.raw`(?<=[^\s{;,>]) (?=\})`;
const FAILING = new RegExp(String.raw`${QUOTED}|${COMMENT}|(${AS_NAME})|(${CLOSED_ON_ITS_LINE})|((?<== )\[\])`, "g");

/** Mends what the grammar may fail on: a soft keyword as a name, a body that closes on the same line, and `= []`. */
export const simplified = (code: string) =>
  code.replace(FAILING, (piece, keyword, space, array) =>
    keyword ? piece.toUpperCase() : space ? ";" : array ? '""' : piece,
  );
