// The definitions that a tags query finds. All matches with the same `@name` describe one definition.
//
// | Capture            | Is                                                                           |
// |--------------------|------------------------------------------------------------------------------|
// | `@name`            | Its name. Of a qualified one, such as `Sea::Tide`, the last part.            |
// | `@definition.KIND` | All of it. KIND is a kind or a finer kind, with `_` for a space.             |
// | `@body`            | What follows its signature. It may lie after the definition's own node.      |
// | `@parameters`      | The end of its signature. With neither, that is its first line.              |
// | `@owner`           | What it is a member of, where it is not written inside that: `M` in `M.bake` |
// | `@doc`             | Its documentation, where that is not the comment above it                    |
import type { Builder, Name } from "../../facts/builder.ts";
import type { Declaration, FinerKind, Kind } from "../../facts/facts.ts";
import type { Range, Tag, Tree } from "../../syntax/tree.ts";

export interface Definition {
  name: Name;
  /** The KIND of its capture. */
  label: string;
  range: Range;
  header: Range;
  doc?: Range;
  /** Its qualifiers, joined by dots. */
  owner?: string;
  visibility?: Declaration["visibility"];
  /** Other names whose uses count as its own. With a label, such a name is a definition too. */
  standIns?: { name: string; label?: string }[];
  /** Where its name stands again: in a later clause, or in a signature by itself. */
  repeats?: Name[];
  /** All its captures, with those that only its language knows. */
  captures: Tag;
}

const KINDS: Record<string, [Kind, FinerKind]> = {
  struct: ["class", "struct"],
  union: ["class", "union"],
  record: ["class", "record"],
  enum: ["class", "enum"],
  trait: ["interface", "trait"],
  mixin: ["class", "module"],
  "enum member": ["field", "enum member"],
  constant: ["variable", "constant"],
};
const HAS_MEMBERS: Kind[] = ["class", "interface", "module", "extension"];
/** Where several patterns match, a later label here wins over an earlier one, and any other over all of these. */
const GENERAL_LABELS = ["variable", "field", "constant", "function", "method", "class"];
const rankOf = (label: string) => (GENERAL_LABELS.includes(label) ? GENERAL_LABELS.indexOf(label) : Infinity);

const inSourceOrder = (a: Definition, b: Definition) =>
  a.range[0] - b.range[0] || b.range[1] - a.range[1] || a.name.start - b.name.start;

function endOfLine(source: string, from: number): number {
  const end = source.indexOf("\n", from);
  return end < 0 ? source.length : end;
}

/** The names in a range. An operator, which has none, is a name as a whole. */
export function namesIn(source: string, [start, end]: Range, pattern: RegExp): Name[] {
  const text = source.slice(start, end);
  const names = [...text.matchAll(pattern)].map(({ 0: name, index }) => ({
    text: name,
    start: start + index,
    end: start + index + name.length,
  }));
  return names.length > 0 ? names : [{ text, start, end }];
}

function headerOf(source: string, name: Name, [start, end]: Range, captures: Tag): Range {
  // Annotations on lines of their own are no part of it.
  const from = source[start] === "@" ? Math.max(start, source.lastIndexOf("\n", name.start) + 1) : start;
  const plainEnd = Math.min(end, endOfLine(source, name.start));
  return [from, captures.get("body")?.[0] ?? captures.get("parameters")?.[1] ?? plainEnd];
}

export function definitionsIn({ tags, leaves, root: { source } }: Tree, pattern: RegExp): Definition[] {
  const commentStarts = new Map(leaves.flatMap(({ kind, start, end }) => (kind === "comment" ? [[end, start]] : [])));
  /** Some grammars count what follows a definition to it, up to the next one. */
  function trimmed(start: number, end: number): Range {
    while (end > start && (commentStarts.has(end) || /\s/.test(source.charAt(end - 1))))
      end = Math.min(end - 1, commentStarts.get(end) ?? end);
    return [start, end];
  }

  const matches = Map.groupBy(tags, (tag) => tag.get("name")?.[0]);
  const definitions = [...matches.values()].flatMap((all): Definition[] => {
    const captures: Tag = new Map(all.flatMap((tag) => [...tag]));
    const labels = [...captures.keys()].flatMap((key) => /^definition\.(.*)/.exec(key)?.[1] ?? []);
    const label = labels.reduce((best, each) => (rankOf(each) > rankOf(best) ? each : best), labels[0] ?? "");
    const [written, node] = [captures.get("name"), captures.get(`definition.${label}`)];
    if (!written || !node || written[0] === written[1]) return [];
    const parts = namesIn(source, written, pattern);
    const name = parts.pop() as Name;
    const given = captures.get("owner");
    const owners = [...(given ? namesIn(source, given, pattern) : []), ...parts];
    const range = trimmed(node[0], Math.max(node[1], captures.get("body")?.[1] ?? 0));
    const header = headerOf(source, name, range, captures);
    const hidden = /\b(?:file)?(private|protected)\b(?!\()/.exec(source.slice(header[0], name.start))?.[1];
    return [
      {
        name,
        label: label.replaceAll("_", " "),
        range,
        header,
        doc: captures.get("doc"),
        owner: owners.map(({ text }) => text).join(".") || undefined,
        visibility: hidden as Declaration["visibility"],
        captures,
      },
    ];
  });
  return definitions.sort(inSourceOrder);
}

/** Makes one definition of clauses that follow each other, with nothing between them but what they hold. */
export function mergeClauses(definitions: Definition[], areOfOne: (first: Definition, next: Definition) => boolean) {
  const open: Definition[] = [];
  return definitions.filter((next) => {
    let previous: Definition | undefined;
    while ((open.at(-1)?.range[1] ?? Infinity) <= next.range[0]) previous = open.pop();
    const first = previous?.name.text === next.name.text && areOfOne(previous, next) ? previous : undefined;
    open.push(first ?? next);
    if (!first) return true;
    first.range = [first.range[0], next.range[1]];
    first.repeats ??= [];
    first.repeats.push(next.name);
    return false;
  });
}

/** Declares definitions as a walk through the source reaches them, and keeps the builder in the innermost one's scope. */
export class Definitions {
  readonly #all: Definition[];
  readonly #facts: Builder;
  readonly #open: { end: number; scope: number; index: number }[] = [];
  readonly #owners = new Map<string, number>();
  #next = 0;
  /** The offsets of the names that are declared or repeated. */
  readonly named: ReadonlySet<number>;

  constructor(all: Definition[], facts: Builder) {
    this.#all = all.toSorted(inSourceOrder);
    this.#facts = facts;
    this.named = new Set(all.flatMap(({ name, repeats = [] }) => [name, ...repeats].map(({ start }) => start)));
  }

  /** The index of the innermost open definition that fits, or -1. */
  around(fits: (declaration: Declaration) => boolean): number {
    return this.#open.findLast(({ index }) => fits(this.#facts.at(index)))?.index ?? -1;
  }

  moveTo(offset: number): void {
    for (let next = this.#all[this.#next]; next && next.range[0] <= offset; next = this.#all[this.#next]) {
      this.#leave(next.range[0]);
      this.#declare(next);
      this.#next++;
    }
    this.#leave(offset);
  }

  #leave(offset: number): void {
    while ((this.#open.at(-1)?.end ?? Infinity) <= offset) this.#open.pop();
    this.#facts.scope = this.#open.at(-1)?.scope ?? 0;
  }

  /** A module that is no definition gives the qualifiers their place in the qualified name. */
  #scopeOf({ owner, name, label }: Definition): number {
    const facts = this.#facts;
    const type = label === "field" && !owner ? this.around(({ members }) => members !== undefined) : -1;
    // A field belongs to its class, also where a method first assigns it.
    if (!owner) return type < 0 ? facts.scope : (facts.at(type).members ?? facts.scope);
    const key = `${facts.scope} ${owner}`;
    const scope =
      this.#owners.get(key) ?? facts.openMembers(facts.declare({ text: owner, start: name.start }, "module"));
    this.#owners.set(key, scope);
    return scope;
  }

  #declare(definition: Definition): void {
    const facts = this.#facts;
    const { name, label, range, header, doc, visibility, standIns = [], repeats = [] } = definition;
    const [kind, finerKind] = (Object.hasOwn(KINDS, label) && KINDS[label]) || [label as Kind];
    const scope = this.#scopeOf(definition);
    const shown = { range, header, doc, visibility };
    const index = facts.declare(name, kind, { scope, finerKind, ...shown });
    if (doc) facts.mark(doc, "comment");
    for (const each of standIns) {
      const details = { scope, standsFor: index, ...(each.label && shown) };
      facts.declare({ text: each.name, start: name.start }, (each.label as Kind) ?? "field", details);
    }
    for (const each of repeats) facts.use(each, "repeat", 0);
    // Its bases are not all known, so any method of the same name may override one of its own.
    if (HAS_MEMBERS.includes(kind)) facts.at(index).bases = [0];
    if (kind === "extension") facts.at(index).value = ["either", ["import", name.text], ["declared", index]];

    // Several names may share one statement, and none of them holds another.
    const isShared = [-1, 1].some((step) => this.#all[this.#next + step]?.range.join() === range.join());
    const isInFunction = scope !== facts.scope && !definition.owner;
    if (isShared || isInFunction) return;
    const inner = HAS_MEMBERS.includes(kind) ? facts.openMembers(index, scope) : facts.open(index, scope);
    this.#open.push({ end: range[1], scope: inner, index });
  }
}
