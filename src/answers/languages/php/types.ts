// Types as terms: those that the code declares, and those that doc comments give.
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { isCapitalised, wordSet } from "../shared/words.ts";
import type { DocTag } from "./docblocks.ts";
import { arrayOf, SCALAR, type Walk } from "./walk.ts";

const EMPTY = wordSet("null void never");
const SCALARS = wordSet("array-key bool boolean double false float int integer numeric resource scalar string true");
const ARRAYS = wordSet("array iterable list non-empty-array non-empty-list");
const VAGUE = wordSet("callable mixed object");
/** What a test double is besides the type that it stands in for. */
const DOUBLES = /(?:MockObject|MockInterface|\bStub)$/;

/** The type that a keyword names. Undefined for any other word. */
function keywordType(written: string, { holder }: Walk, item: Term = UNKNOWN): Term | undefined {
  const word = written.toLowerCase();
  if (EMPTY.has(word)) return NOTHING;
  if (ARRAYS.has(word)) return arrayOf(item);
  if (SCALARS.has(word) || /-(?:string|int)$/.test(word)) return SCALAR;
  if (VAGUE.has(word) || word.includes("-")) return UNKNOWN;
  if (word === "parent") return holder?.parent ? ["typed", holder.parent] : UNKNOWN;
  if (word !== "self" && word !== "static" && word !== "$this") return undefined;
  if (!holder) return UNKNOWN;
  return word === "self" && !holder.isTrait ? ["typed", ["declared", holder.index]] : ["this", holder.index];
}

function union(members: { text: string; term: Term }[]): Term {
  const real = members.filter(({ text }) => !DOUBLES.test(text));
  return real.length > 0 ? either(...real.map(({ term }) => term)) : UNKNOWN;
}

export function declaredType(node: Node | undefined, walk: Walk): Term {
  if (!node) return UNKNOWN;
  if (node.type !== "named_type" && node.children.length > 0)
    return union(node.children.map((child) => ({ text: child.text, term: declaredType(child, walk) })));
  const keyword = keywordType(node.text, walk);
  if (keyword === undefined) return ["typed", walk.names.use(node, "class", "type")];
  walk.facts.skip(node);
  return keyword;
}

const CLOSERS: Record<string, string> = { "(": ")", "{": "}", "<": ">", "[": "]" };
const WORD = /\$this\b|\\?[\p{L}_][\p{L}\p{N}_\\-]*/uy;

/** Reads the type at the start of a tag's text. `rest` is what follows it. */
export function documentedType({ text, start }: DocTag, walk: Walk): { term: Term; rest: string } {
  let at = 0;
  function take(pattern: RegExp): string | undefined {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  }

  const classAt = (word: string, offset: number) =>
    walk.names.use({ text: word, start: start + offset }, "class", "type", { isDocumented: true });

  /** Passes over shapes, signatures and conditions, but records the classes that they name. */
  function skipTo(closer: string): Term {
    while (at < text.length && text[at] !== closer) {
      const word = take(WORD);
      const isClass = word && isCapitalised(word.replace(/^\\/, "")) && !/^\??:(?!:)/.test(text.slice(at, at + 3));
      if (isClass && !walk.localTypes.has(word)) classAt(word, at - word.length);
      const inner = word || take(/(?:::|\$)\w+|'[^']*'/y) ? undefined : CLOSERS[text[at++] ?? ""];
      if (inner) skipTo(inner);
    }
    at++;
    return UNKNOWN;
  }

  function closed(term: Term, closer: string): Term {
    take(/\s*/y);
    if (text[at] !== closer) return skipTo(closer);
    at++;
    return term;
  }

  function typeArguments(): Term[] {
    const args = [alternatives()];
    while (take(/\s*,/y)) args.push(alternatives());
    return closed(NOTHING, ">") ? args : [];
  }

  function single(): Term {
    if (take(/\(/y)) return closed(alternatives(), ")");
    if (take(/'[^']*'|"[^"]*"|-?\d[\d.]*/y)) return SCALAR;
    const [from, word] = [at, take(WORD)];
    if (!word) return UNKNOWN;
    const args = take(/</y) ? typeArguments() : [];
    const opener = take(/[{(]/y);
    if (opener) skipTo(CLOSERS[opener] ?? "");
    if (opener === "(" && take(/:/y)) alternatives();
    const term = walk.localTypes.get(word) ??
      keywordType(word, walk, args.at(-1)) ?? ["typed", classAt(word, from), ...args];
    return take(/::[\w*]+/y) ? UNKNOWN : term;
  }

  function alternatives(): Term {
    const members: { text: string; term: Term }[] = [];
    do {
      take(/\s*\??/y);
      const from = at;
      let term = single();
      while (take(/\[\]/y)) term = arrayOf(term);
      members.push({ text: text.slice(from, at), term });
    } while (take(/\s*(?:\||&(?!\s*[$.]))/y));
    return union(members);
  }

  const term = alternatives();
  return { term, rest: text.slice(at) };
}

/** The types that the tags of one name give, by the variable that each is for. That is "" where a tag names none. */
export function documentedTypes(tags: DocTag[], name: string, walk: Walk): Map<string, Term> {
  const types = new Map<string, Term>();
  for (const tag of tags.filter((each) => each.name === name)) {
    // Some write the variable before its type.
    const leading = /^\s*(\$(?!this\b)\w+)(?=\s)/.exec(tag.text);
    if (leading && name !== "var") continue;
    const skipped = leading?.[0].length ?? 0;
    const { term, rest } = documentedType({ ...tag, text: tag.text.slice(skipped), start: tag.start + skipped }, walk);
    const variable = name === "return" ? "" : (leading?.[1] ?? /^[\s&.]*(\$\w+)/.exec(rest)?.[1] ?? "");
    if (!types.get(variable) || (tag.isRefined && term)) types.set(variable, term);
  }
  return types;
}

const isVague = (term: Term | undefined) => !term || (term[0] === "either" && term.includes(UNKNOWN));

/** A doc comment narrows what is declared, unless it says less. */
export const bestType = (declared: Term, documented: Term | undefined): Term =>
  isVague(documented) ? declared : (documented as Term);

/** Records the classes and methods that the remaining tags name. */
export function useOtherTags(tags: DocTag[], walk: Walk): void {
  const { facts, names, holder } = walk;
  for (const tag of tags) {
    const { name, text, start } = tag;
    if (/^(?:throws|mixin|property(?:-read|-write)?)$/.test(name)) documentedType(tag, walk);
    // Doctrine's annotations are classes, which a reader constructs.
    if (names.isImported(name) && isCapitalised(name))
      names.use({ text: name, start: start - name.length }, "class", "call", { isDocumented: true });
    const [whole = "", owner, method] = /^\s+(?:([\w\\]+)::)?(\w+)/.exec(text) ?? [];
    if (!method || !holder || (name !== "dataProvider" && name !== "depends")) continue;
    const receiver: Term = owner && !/^(?:self|static)$/.test(owner) ? UNKNOWN : ["this", holder.index];
    facts.use({ text: method, start: start + whole.length - method.length }, "reference", receiver, { space: "call" });
  }
}

/** The names of types that these tags bring into scope, added to those around. `declare` gives a template its type. */
export function localTypesOf(tags: DocTag[], walk: Walk, declare?: (name: string) => Term): Map<string, Term> {
  const types = new Map(walk.localTypes);
  const seen = new Set<string>();
  for (const { name, text } of tags) {
    const isTemplate = /^template(?:-co(?:ntra)?variant)?$/.test(name);
    const word = (isTemplate || name === "type" || name === "import-type") && /\w+/.exec(text)?.[0];
    if (!word || seen.has(word)) continue;
    seen.add(word);
    types.set(word, isTemplate && declare ? declare(word) : UNKNOWN);
  }
  return types;
}
