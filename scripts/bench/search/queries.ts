// What somebody might type who looks for a function and does not know its exact name.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fetched } from "../answers/fetch.ts";
import type { Package } from "../answers/packages.ts";
import { keyOf } from "../answers/truth.ts";
import { type Declared, editEach, functionsOf } from "../functions/functions.ts";
import { keptFolder } from "../kept.ts";
import { copyTree } from "../programs.ts";
import { sample } from "../sample.ts";

const FEWEST_WORDS = 4;

export interface Query {
  words: string;
  wanted: Declared;
}

/** Without markup. Go's comments begin with the function's name, which would give it away. */
function firstSentence({ name }: Declared, comment: string): string {
  const text = comment.replace(/^\/\*\*|\*\/$|^r?("""|''')|("""|''')$|^[ \t]*(\*(?!\/)|\/\/)/gm, "").trim();
  const [paragraph] = text.split(/\n\s*\n|^\s*(?:@|:\w+[ :]|<p>)/m);
  const plain = paragraph.replace(/\{@\w+|<\/?\w+>|:\w+:|[{}`*~#]/g, " ").replace(/\s+/g, " ");
  const [sentence] = plain.trim().split(/(?<!e\.g|i\.e)\.(?: |$)/);
  return sentence.startsWith(`${name} `) ? sentence.slice(name.length + 1) : sentence;
}

/** A sentence that several functions have describes none of them. */
export async function sentenceQueries(each: Package, count: number): Promise<Query[]> {
  const queries = (await functionsOf(each))
    .filter(({ doc }) => doc)
    .map((wanted) => {
      const comment = readFileSync(join(fetched(each), wanted.file), "utf8").slice(wanted.doc.start, wanted.doc.end);
      return { wanted, words: firstSentence(wanted, comment) };
    })
    .filter(({ words }) => words.split(" ").length >= FEWEST_WORDS);
  const unique = [...Map.groupBy(queries, ({ words }) => words).values()].filter((same) => same.length === 1);
  return sample(unique.flat(), count, ({ wanted }) => keyOf(wanted));
}

/** A copy in which no function has its doc comment. All lines keep their numbers. */
export async function withoutDocs(each: Package): Promise<string> {
  const documented = (await functionsOf(each)).filter(({ doc }) => doc);
  const standIn = each.language === "python" ? "pass" : "";
  return keptFolder(`without-docs/${each.name}`, (copy) => {
    copyTree(fetched(each), copy);
    editEach(copy, documented, ({ doc }, source) => [
      { ...doc, text: standIn + source.slice(doc.start, doc.end).replace(/[^\n]/g, "") },
    ]);
  });
}

/** `parseHTTPHeader` and `parse_http_header` both give parse, http and header. */
const partsOf = (name: string) =>
  (name.match(/[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((part) => part.toLowerCase());

/** Never in the name's own order. */
function shuffled(parts: string[]): string {
  const mixed = sample(parts, parts.length, (part) => parts.join() + part);
  return (mixed.join() === parts.join() ? mixed.toReversed() : mixed).join(" ");
}

/** One for each name of several parts. */
export async function partQueries(each: Package, count: number): Promise<Query[]> {
  const byName = new Map((await functionsOf(each)).map((one) => [one.name, one]));
  const compound = [...byName.values()].filter(({ name }) => partsOf(name).length > 1);
  return sample(compound, count, ({ name }) => name).map((wanted) => ({
    wanted,
    words: shuffled(partsOf(wanted.name)),
  }));
}
