// A language in which nothing is bound. A tags query finds its definitions, and every other name is a possible use.
//
// A match of the query has `@name` and one `@definition.KIND`, where KIND is a kind or a finer kind, with `_` for a
// space. `@body` ends the signature. `@reference.call` marks a name as called, and `@ignore` as no use at all.
import type { Language } from "../../binding/language.ts";
import { UNKNOWN_VALUE } from "../../binding/values.ts";
import type { Builder } from "../../facts/builder.ts";
import type { Reader } from "../../facts/extract.ts";
import type { FinerKind, Kind } from "../../facts/facts.ts";
import type { GrammarName } from "../../syntax/grammars.ts";
import type { Range, Tag, Tree } from "../../syntax/tree.ts";

const KIND_OF: Record<FinerKind, Kind> = {
  struct: "class",
  union: "class",
  record: "class",
  enum: "class",
  trait: "interface",
  "enum member": "field",
  constant: "variable",
  component: "function",
};
const HAS_MEMBERS: Kind[] = ["class", "interface", "module"];
const NAME = /^[\p{L}_$][\p{L}\p{N}_$'-]*[?!]?$/u;

interface Found {
  name: Range;
  range: Range;
  body: Range | undefined;
  label: string;
}

/** In the order of the source, with one that holds another before it. The first pattern to name a place wins. */
function definitionsIn(tags: Tag[]): Found[] {
  const byName = new Map<number, Found>();
  for (const tag of tags) {
    const name = tag.get("name");
    const [capture = "", range] = [...tag].find(([each]) => each.startsWith("definition.")) ?? [];
    const label = capture.slice("definition.".length).replaceAll("_", " ");
    if (name && range && !byName.has(name[0])) byName.set(name[0], { name, range, body: tag.get("body"), label });
  }
  return [...byName.values()].sort((a, b) => a.range[0] - b.range[0] || b.range[1] - a.range[1]);
}

export function lowerTags({ root: { source }, tags, leaves }: Tree, facts: Builder): void {
  const startsOf = (capture: string) => new Set(tags.map((tag) => tag.get(capture)?.[0]));
  const [called, ignored] = [startsOf("reference.call"), startsOf("ignore")];
  const definitions = definitionsIn(tags);
  const open: { end: number; scope: number }[] = [];
  const enter = (offset: number) => {
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= offset) open.pop();
    facts.scope = open.at(-1)?.scope ?? 0;
  };

  function define({ name: [start, end], range, body, label }: Found): void {
    enter(range[0]);
    const finerKind = Object.hasOwn(KIND_OF, label) ? (label as FinerKind) : undefined;
    const kind = finerKind ? KIND_OF[finerKind] : (label as Kind);
    const lineEnd = source.indexOf("\n", end);
    const header: Range = [range[0], body?.[0] ?? Math.min(range[1], lineEnd < 0 ? range[1] : lineEnd)];
    const whole: Range = [range[0], Math.max(range[1], body?.[1] ?? 0)];
    const index = facts.declare({ text: source.slice(start, end), start, end }, kind, {
      finerKind,
      range: whole,
      header,
    });
    // Its bases are not known, so any method of the same name may override one of its own.
    if (HAS_MEMBERS.includes(kind)) facts.at(index).bases = [0];
    // Several fields may share one statement, and none of them holds another.
    if (kind !== "field" && kind !== "variable")
      open.push({ end: whole[1], scope: HAS_MEMBERS.includes(kind) ? facts.openMembers(index) : facts.open(index) });
  }

  let next = 0;
  for (const { kind, start, end } of [...leaves, { kind: "comment", start: source.length, end: source.length }]) {
    for (; (definitions[next]?.range[0] ?? Number.POSITIVE_INFINITY) <= start; next++)
      define(definitions[next] as Found);
    const text = source.slice(start, Math.min(end, start + 200));
    if (kind !== "name" || facts.claimed.has(start) || !NAME.test(text)) continue;
    enter(start);
    const isCall = called.has(start) || /^\s*\(/.test(source.slice(end, end + 4));
    // With a receiver, no local of the same name can hide the use.
    if (ignored.has(start)) facts.skip({ start, end });
    else facts.use({ text, start, end }, isCall ? "call" : "reference", 0);
  }
}

export function unboundLanguage(name: string, family = name): Language {
  return {
    name,
    family,
    lookup: { undeclared: (word) => [{ is: "unknown", name: word, because: "name" }] },
    modules: { resolve: () => UNKNOWN_VALUE, member: () => [] },
    members: { of: (_, word) => [{ is: "unknown", name: word, because: "name" }] },
  };
}

export function taggedLanguage(
  grammar: GrammarName,
  tags: string,
  family?: string,
): { language: Language; reader: Reader } {
  return { language: unboundLanguage(grammar, family), reader: { id: grammar, grammar, tags, lower: lowerTags } };
}
