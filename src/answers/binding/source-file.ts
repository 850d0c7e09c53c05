// One text file of a project. Its text is read, and its facts are made, when they are first asked for.
import { aliasedNames, type Occurrence, type Outline, type Region } from "../facts/facts.ts";
import type { PackedFacts } from "../facts/packed.ts";
import type { Entity } from "./entity.ts";
import type { Language } from "./language.ts";

/** What the host supplies of a file. */
export interface Content {
  size: number;
  /** False if the text is garbled wherever it is not ASCII. */
  isUtf8: boolean;
  /** False for a file that is only searched as text, and so declares nothing. */
  isParsed: boolean;
  read(): string;
  facts(text: string): PackedFacts;
}

const NONE: Entity[] = [];
const WORD_CHARACTER = /\w/;

/** The word that a name is written as: `wick` for Ruby's `wick=`, `vec` for Rust's `vec!`. */
export const wordOf = (name: string) => name.replace(/(?<=\w)[!?=]$/, "");

function append<Key>(map: Map<Key, Entity[]>, key: Key, entity: Entity): void {
  if (!map.get(key)?.push(entity)) map.set(key, [entity]);
}

let lastId = 0;

export class SourceFile {
  readonly id = ++lastId;
  readonly path: string;
  readonly language: Language;
  readonly content: Content;
  #text: string | undefined;
  #lineStarts: number[] | undefined;
  #facts: PackedFacts | undefined;
  #byName: Map<string, Entity[]> | undefined;
  #byScope: Map<number, Entity[]> | undefined;
  #byScopeAndName: Map<string, Entity[]>[] | undefined;
  #aliases: Map<string, Entity[]> | undefined;

  constructor(path: string, language: Language, content: Content) {
    this.path = path;
    this.language = language;
    this.content = content;
  }

  /** It is read once, so that it always agrees with the offsets in the facts. */
  get text(): string {
    this.#text ??= this.content.read();
    return this.#text;
  }

  get isInMemory(): boolean {
    return this.#text !== undefined;
  }

  /** Where the word stands, as `git grep -w` would find it. */
  offsetsOf(word: string, most = Number.POSITIVE_INFINITY, text = this.text): number[] {
    const offsets: number[] = [];
    for (let at = text.indexOf(word); word && at >= 0 && offsets.length < most; at = text.indexOf(word, at + 1)) {
      if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length))) offsets.push(at);
    }
    return offsets;
  }

  /** Whether the text has the word, and matches the pattern. If not, it is not kept in memory. */
  has(word: string, pattern?: RegExp): boolean {
    const text = this.#text ?? this.content.read();
    const has = this.offsetsOf(word, 1, text).length > 0 && (pattern?.test(text) ?? true);
    if (has) this.#text = text;
    return has;
  }

  /** The offset at which each line starts. Lines end as for git, except in a file that has only carriage returns. */
  get lineStarts(): number[] {
    if (this.#lineStarts) return this.#lineStarts;
    const { text } = this;
    const end = text.includes("\n") ? "\n" : "\r";
    this.#lineStarts = [0];
    for (let at = text.indexOf(end); at >= 0; at = text.indexOf(end, at + 1)) this.#lineStarts.push(at + 1);
    return this.#lineStarts;
  }

  /** From 1. */
  lineAt(offset: number): number {
    const starts = this.lineStarts;
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Without its end. */
  lineText(line: number): string {
    const starts = this.lineStarts;
    return this.text.slice(starts[line - 1] ?? this.text.length, starts[line]).replace(/\r?\n?$/, "");
  }

  get #loaded(): PackedFacts {
    if (this.#facts) return this.#facts;
    this.#facts = this.content.facts(this.text);
    for (const [index, entity] of (this.#facts.outline.declarations as Entity[]).entries()) {
      entity.file = this;
      entity.index = index;
      // Facts depend on the content alone, so they cannot hold a name that comes from the path.
      if (entity.finerKind === "component") entity.name ||= this.language.modules.componentName?.(this.path) ?? "";
    }
    return this.#facts;
  }

  get outline(): Outline {
    return this.#loaded.outline;
  }

  /** Why some or all of its code was not parsed. */
  get unparsed(): string | undefined {
    return this.#loaded.unparsed;
  }

  get entities(): Entity[] {
    return this.#loaded.outline.declarations as Entity[];
  }

  /** All of this name, in any scope. */
  entitiesNamed(name: string): Entity[] {
    this.#byName ??= Map.groupBy(this.entities, (entity) => entity.name);
    return this.#byName.get(name) ?? NONE;
  }

  /** What one scope declares. Extensions and objects are left out: they are found through what they belong to. */
  inScope(scope: number): Entity[] {
    this.#byScope ??= Map.groupBy(
      this.entities.filter(({ kind }) => kind !== "extension" && kind !== "object"),
      (entity) => entity.scope,
    );
    return this.#byScope.get(scope) ?? NONE;
  }

  named(scope: number, name: string): Entity[] {
    const all = this.inScope(scope);
    if (all.length === 0) return NONE;
    this.#byScopeAndName ??= [];
    this.#byScopeAndName[scope] ??= Map.groupBy(all, (entity) => entity.name);
    return this.#byScopeAndName[scope].get(name) ?? NONE;
  }

  /** The declarations that may be another name for this one. */
  aliasesOf(name: string): Entity[] {
    if (!this.#aliases) {
      this.#aliases = new Map();
      for (const entity of this.entities)
        for (const each of aliasedNames(entity, this.outline)) append(this.#aliases, each, entity);
    }
    return this.#aliases.get(name) ?? NONE;
  }

  parentOf(scope: number): number {
    return this.outline.scopes[scope]?.[0] ?? -1;
  }

  ownerOf(scope: number): Entity | undefined {
    return this.entities[this.outline.scopes[scope]?.[1] ?? -1];
  }

  /** One that is written in another case, where that does not matter, is given as if it were written like this. */
  occurrences(name: string): Occurrence[] {
    const exact = this.#loaded.occurrences(name);
    const { ignoresCase } = this.language.lookup;
    if (!ignoresCase || !/^\w+$/.test(name)) return exact;
    const others = [...new Set(this.text.match(new RegExp(`\\b${name}\\b`, "gi")))].filter((word) => word !== name);
    const alike = others.flatMap((word) => this.#loaded.occurrences(word).filter(ignoresCase));
    return [...exact, ...alike.map((use) => ({ ...use, name }))];
  }

  /** In the order of the source. */
  allOccurrences(): Occurrence[] {
    return this.#loaded.allOccurrences();
  }

  allRegions(): Region[] {
    return this.#loaded.allRegions();
  }

  /** The last region that starts at or before the offset. */
  regionBefore(offset: number): Region | undefined {
    return this.#loaded.regionBefore(offset);
  }

  regionAt(offset: number): Region | undefined {
    const region = this.regionBefore(offset);
    return region && offset < region.end ? region : undefined;
  }
}
