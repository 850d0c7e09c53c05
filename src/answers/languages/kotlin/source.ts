// Rewrites valid Kotlin that the grammar misreads into a text of the same length that it reads well.
// The lowering takes every name from the real text.

const STRING = String.raw`"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'`;
const COMMENT = String.raw`/\*[\s\S]*?\*/|//.*`;
const inParentheses = (inner: string) => String.raw`\((?:${STRING}|[^()"']${inner && `|${inner}`})*\)`;
const ANNOTATION = String.raw`@[\w.]+(?:${inParentheses(inParentheses(inParentheses("")))})?`;
const MODIFIERS = String.raw`(?:\s|${COMMENT}|${ANNOTATION}|public|internal|private|protected|actual)`;

const CONSTRUCTOR_BELOW = new RegExp(
  String.raw`(?<=\bclass \w+(?:<.*>)?)\s(?=${MODIFIERS}{0,200}?constructor\b)${MODIFIERS}{0,200}?(?=constructor\b)`,
  "g",
);
const TOP_LEVEL_ANNOTATION = new RegExp(String.raw`^${ANNOTATION}(?=[ \t]*(?://.*)?\r?$)`, "gm");
const COMMENTS = new RegExp(`${STRING}|(${COMMENT})`, "g");

/**
 * Joins a primary constructor to its class's line. An annotation outside any class becomes a statement of its own,
 * since the grammar may else take the declaration after it for an expression.
 */
export const unambiguous = (text: string) =>
  text
    .replace(CONSTRUCTOR_BELOW, (gap) =>
      gap.replace(COMMENTS, (piece, comment) => (comment ? " ".repeat(piece.length) : piece)).replace(/[\r\n]/g, " "),
    )
    .replace(TOP_LEVEL_ANNOTATION, (annotation) => ` ${annotation.slice(1)}`);

const SOFT_KEYWORD = String.raw`(?<![@\w])(?:where|set|get|open|inline|data|value|inner|sealed|infix|operator|external|final|expect|actual|annotation|init|by|catch|finally|suspend|const|lateinit|override|enum|dynamic)`;
const AS_NAME = String.raw`${SOFT_KEYWORD}(?=[ \t]*(?:[?!]*\.|[-+]?=|[[:),]))`;
const CLOSED_ON_ITS_LINE = String.raw`(?<=[^\s{;,>]) (?=\})`;
const FAILING = new RegExp(String.raw`${STRING}|${COMMENT}|(${AS_NAME})|(${CLOSED_ON_ITS_LINE})|((?<== )\[\])`, "g");

/** Soft keywords as names, a body that ends on its own line, and an empty array, on each of which the grammar may fail. */
export const simplified = (code: string) =>
  code.replace(FAILING, (piece, keyword, space, array) =>
    keyword ? piece.toUpperCase() : space ? ";" : array ? '""' : piece,
  );
