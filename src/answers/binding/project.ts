// A project's facts at one moment, read from the store as they are needed. Any change to a file makes a new Project.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { aliasedNames, type Declaration, type Kind, type Occurrence, type Outline } from "../facts/facts.ts";
import { Flag, type Store, type StoredContent } from "../facts/store.ts";
import type { Language } from "../languages/language.ts";

/** A declaration in its file. There is one object for each, so they can be compared. */
export interface Entity extends Declaration {
  file: SourceFile;
  index: number;
}

const NONE: Entity[] = [];

export const isCallable = ({ kind }: Declaration) =>
  kind === "function" || kind === "method" || kind === "constructor" || kind === "property" || kind === "macro";
export const isVariable = ({ kind }: Declaration) => kind === "variable" || kind === "field" || kind === "parameter";
export const isType = ({ kind }: Declaration) =>
  kind === "class" || kind === "interface" || kind === "object" || kind === "alias" || kind === "type parameter";

/** Tells an entity from every other, as text. */
export const keyOf = ({ file, index }: Entity) => `${file.id}.${index}`;

/** "" for what lies in the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The folder itself, and each above it up to the root. */
export function foldersUp(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...foldersUp(folderOf(folder))];
}

const NOT_NORMAL = /(?:^|\/)\.\.?(?:\/|$)|\/\/|\/$/;

export function joined(...parts: string[]): string {
  const plain = parts.filter((part) => part !== "").join("/");
  if (!NOT_NORMAL.test(plain)) return plain;
  const path = posix.join(...parts).replace(/\/$/, "");
  return path === "." ? "" : path;
}

let lastFileId = 0;

export class SourceFile {
  readonly id = ++lastFileId;
  readonly path: string;
  readonly language: Language;
  readonly content: number;
  readonly unparsed: string | null;
  readonly #store: Store;
  #loaded: { outline: Outline; entities: Entity[] } | undefined;
  #aliases: Map<string, Entity[]> | undefined;
  #byScope: Map<number, Entity[]> | undefined;
  readonly #byName: Map<string, Entity[]>[] = [];

  constructor(path: string, language: Language, { content, unparsed }: StoredContent, store: Store) {
    this.path = path;
    this.language = language;
    this.content = content;
    this.unparsed = unparsed;
    this.#store = store;
  }

  #load() {
    if (this.#loaded) return this.#loaded;
    const outline = this.#store.outline(this.content);
    const entities = outline.declarations as Entity[];
    for (const [index, entity] of entities.entries()) {
      entity.file = this;
      entity.index = index;
    }
    this.#loaded = { outline, entities };
    return this.#loaded;
  }

  get outline(): Outline {
    return this.#load().outline;
  }

  get entities(): Entity[] {
    return this.#load().entities;
  }

  named(scope: number, name: string): Entity[] {
    const all = this.inScope(scope);
    if (all.length === 0) return NONE;
    this.#byName[scope] ??= Map.groupBy(all, (entity) => entity.name);
    return this.#byName[scope].get(name) ?? NONE;
  }

  inScope(scope: number): Entity[] {
    // Extensions and objects are found through what they belong to, never by their names.
    this.#byScope ??= Map.groupBy(
      this.entities.filter(({ kind }) => kind !== "extension" && kind !== "object"),
      (entity) => entity.scope,
    );
    return this.#byScope.get(scope) ?? NONE;
  }

  /** The declarations that may be another name for this one. */
  aliasesOf(name: string): Entity[] {
    if (!this.#aliases) {
      this.#aliases = new Map();
      for (const entity of this.entities) {
        for (const each of aliasedNames(entity, this.outline))
          if (!this.#aliases.get(each)?.push(entity)) this.#aliases.set(each, [entity]);
      }
    }
    return this.#aliases.get(name) ?? NONE;
  }

  parentOf(scope: number): number {
    return this.outline.scopes[scope]?.[0] ?? -1;
  }

  ownerOf(scope: number): Entity | undefined {
    return this.entities[this.outline.scopes[scope]?.[1] ?? -1];
  }

  occurrences(name: string): Occurrence[] {
    return this.#store.occurrences(this.content, name);
  }

  allOccurrences(): Occurrence[] {
    return this.#store.allOccurrences(this.content);
  }
}

/** The class, object or extension that an entity is a member of. A module is none of these. */
export function holderOf({ file, scope }: Entity): Entity | undefined {
  const owner = file.ownerOf(scope);
  return owner?.members === scope && owner.kind !== "module" ? owner : undefined;
}

/** Such as `Oven.bake`. */
export function qualifiedName(entity: Entity): string {
  const owner = entity.file.ownerOf(entity.scope);
  const outer = owner ? qualifiedName(owner) : "";
  if (entity.kind === "constructor" && entity.parameters) return `${outer}.${owner?.name}`;
  // An object literal is named after the variable that holds it.
  if (entity.kind === "object" && owner?.name === entity.name) return outer;
  return outer && entity.name ? `${outer}.${entity.name}` : outer || entity.name;
}

export class Project {
  readonly root: string;
  readonly files = new Map<string, SourceFile>();
  /** The paths of package.json, go.mod and the like. */
  readonly manifests: string[];
  /** The folders that could not be listed. */
  readonly unreadable: string[];
  readonly #store: Store;
  readonly #byContent: Map<number, SourceFile[]>;
  readonly #remembered = new Map<string, unknown>();

  constructor(root: string, store: Store, files: SourceFile[], manifests: string[], unreadable: string[]) {
    this.unreadable = unreadable;
    this.root = root;
    this.manifests = manifests;
    this.#store = store;
    for (const file of files) this.files.set(file.path, file);
    this.#byContent = Map.groupBy(files, ({ content }) => content);
  }

  /** Computes a thing once. The key starts with a word that is its caller's alone. */
  once<Result>(key: string, compute: () => Result): Result {
    if (!this.#remembered.has(key)) this.#remembered.set(key, compute());
    return this.#remembered.get(key) as Result;
  }

  /** Every manifest of this name that `parse` accepts, by its folder. */
  manifestsNamed<Parsed>(name: string, parse: (text: string) => Parsed): Map<string, Parsed> {
    return this.once(`manifests ${name}`, () => {
      const parsed = new Map<string, Parsed>();
      for (const path of this.manifests.filter((each) => posix.basename(each) === name)) {
        try {
          parsed.set(folderOf(path), parse(new TextDecoder().decode(readFileSync(join(this.root, path)))));
        } catch {
          // Imports that depend on it stay unresolved, so their uses are possible.
        }
      }
      return parsed;
    });
  }

  filesWith(name: string, flag: keyof typeof Flag): SourceFile[] {
    return this.once(`${flag} ${name}`, () =>
      this.#store
        .contentsWith(name, Flag[flag])
        .flatMap((content) => this.#byContent.get(content) ?? [])
        .sort((a, b) => (a.path < b.path ? -1 : 1)),
    );
  }

  /** Everything of this name that a question can be about, or else everything of this name and kind. */
  declared(name: string, kind?: Kind): Entity[] {
    return this.once(`declared ${kind} ${name}`, () =>
      this.filesWith(name, "declares").flatMap(({ entities }) =>
        entities.filter((entity) => entity.name === name && (kind ? entity.kind === kind : entity.signature)),
      ),
    );
  }

  declaredNames(): string[] {
    return this.once("names", () => this.#store.declaredNames(this.root));
  }
}
