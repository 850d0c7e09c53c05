// From a file's bytes to its facts. What cannot be parsed is searched as text, so that no use is lost in silence.
import type { FileType } from "../languages/table.ts";
import { Builder } from "./builder.ts";
import { type Facts, type Occurrence, SYNTAX_ERROR, TOO_DEEP } from "./facts.ts";
import type { Parser } from "./parser.ts";
import type { Tree } from "./tree.ts";

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const CALLED_WORD = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*(?=\()/gu;
const LONGEST_WORD = 120;
const MINIFIED = { leastBytes: 4096, bytesPerLine: 500 };

/** The zeros of UTF-16 are dropped, which leaves its ASCII words readable. */
const decoded = (bytes: Buffer) => new TextDecoder().decode(bytes).replaceAll("\0", "");

function mentionsIn(text: string, firstLine = 1, word = WORD): Occurrence[] {
  return text
    .split("\n")
    .flatMap((row, at) =>
      [...new Set(row.match(word))]
        .filter((name) => name.length <= LONGEST_WORD)
        .map((name): Occurrence => ({ name, line: firstLine + at, role: "mention", scope: 0 })),
    );
}

export function textFacts(text: string, unparsed: string): Facts {
  return { outline: new Builder().outline, occurrences: mentionsIn(text), unparsed };
}

function isMinified(bytes: Buffer): boolean {
  if (bytes.length < MINIFIED.leastBytes) return false;
  let lines = 1;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) lines++;
  return bytes.length / lines > MINIFIED.bytesPerLine;
}

/** Adds every word inside an error. After one, a lost quote may have turned any later code into a string, so its calls too. */
function withLostWords({ root, errors }: Tree, { outline, occurrences: all }: Facts): Facts {
  const outermost = errors.filter((error, at) => at === 0 || error.end > (errors[at - 1]?.end ?? 0));
  // Within an error of several lines the scopes are lost, so no name there can be bound.
  const spans = outermost.map(({ line, lastLine }) => ({ line, lastLine })).filter((each) => each.lastLine > each.line);
  const occurrences = all.filter(
    (use) => !spans.some(({ line, lastLine }) => line <= use.line && use.line <= lastLine),
  );
  const [first = root] = errors;
  const later = mentionsIn(root.source.slice(first.start, root.end), first.line, CALLED_WORD);
  const seen = new Set([...occurrences, ...outline.declarations].map(({ name, line }) => `${line} ${name}`));
  const lost = [...outermost.flatMap((error) => mentionsIn(error.text, error.line)), ...later].filter(
    ({ name, line }) => {
      const key = `${line} ${name}`;
      return !seen.has(key) && seen.add(key);
    },
  );
  return { outline, occurrences: occurrences.concat(lost), unparsed: SYNTAX_ERROR };
}

export interface Extracted {
  facts: Facts;
  /** False if another try may do better, so that the facts must not be kept for this content. */
  lasting: boolean;
}

export async function extract(
  bytes: Buffer,
  type: FileType,
  skipped: boolean,
  parser: () => Promise<Parser>,
): Promise<Extracted> {
  const { language, grammar, code, prose, why = "" } = type;
  const asText = (reason: string, lasting = true) => ({ facts: textFacts(decoded(bytes), reason), lasting });
  if (!grammar) return { facts: textFacts(prose?.(decoded(bytes)) ?? decoded(bytes), why), lasting: true };
  if (skipped) return asText("cgc skips it");
  if (bytes.subarray(0, 64).includes(0)) return asText("not UTF-8");
  if (language.family === "javascript" && isMinified(bytes)) return asText("minified");

  const source = code ? Buffer.from(code(decoded(bytes))) : bytes;
  let tree = await (await parser()).parse(grammar, source);
  if ("errors" in tree && tree.errors.length > 0 && language.simplified) {
    const second = await (await parser()).parse(grammar, Buffer.from(language.simplified(decoded(source))));
    if ("errors" in second && second.errors.length < tree.errors.length) tree = second;
  }
  if ("why" in tree) return asText(tree.why, tree.lasting);
  const builder = new Builder();
  let facts: Facts;
  try {
    language.collect(tree.root, builder);
    facts = builder.finish();
  } catch (error) {
    return asText(error instanceof RangeError ? TOO_DEEP : "syntax that we do not know");
  }
  if (prose)
    facts = { ...facts, occurrences: facts.occurrences.concat(mentionsIn(prose(decoded(bytes)))), unparsed: why };
  return { facts: tree.errors.length > 0 ? withLostWords(tree, facts) : facts, lasting: true };
}
