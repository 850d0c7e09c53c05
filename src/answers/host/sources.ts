// Puts the store and the languages together into the sources that a project is bound from.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { statOf, versionOf } from "../../workspace/fingerprint.ts";
import { leadsOutside, linkBoundary } from "../../workspace/links.ts";
import type { Sources } from "../binding/project.ts";
import { SourceFile } from "../binding/source-file.ts";
import { textFacts } from "../facts/extract.ts";
import { PackedFacts, pack } from "../facts/packed.ts";
import { whole } from "../facts/regions.ts";
import { typeOf } from "../languages/table.ts";
import type { StoredFile } from "../store/database.ts";
import type { IndexedFile, Snapshot } from "../store/file-index.ts";
import type { Store } from "../store/store.ts";
import { decode } from "../store/text.ts";
import { mayHave, probeFor, type WordFilter } from "../store/words.ts";
import type { ProjectOptions } from "./messages.ts";

const LARGEST_MANIFEST_BYTES = 200_000_000;

/** A version of a file, on the disk or in git. Only one that is `stored` has its facts cached. */
export interface Version extends Pick<IndexedFile, "path" | "size" | "isSkipped"> {
  stored?: StoredFile;
}

export class SourceReader {
  readonly #options: ProjectOptions;
  readonly #store: Store;
  readonly #onParse: () => void;
  /** A file that has not changed keeps its object, and so all that was loaded for it. */
  #files = new WeakMap<IndexedFile, SourceFile>();
  /** The version of each unlisted file that a binding has read, or has found missing. */
  readonly #unlisted = new Map<string, string>();

  constructor(options: ProjectOptions, store: Store, onParse: () => void) {
    this.#options = options;
    this.#store = store;
    this.#onParse = onParse;
  }

  /** Empty if the file has gone since the question began. */
  textOf(path: string): string {
    try {
      return decode(readFileSync(`${this.#options.root}/${path}`));
    } catch {
      return "";
    }
  }

  /** Undefined for a file that is searched as text. */
  readerFor({ path, size, isSkipped }: Version) {
    return isSkipped || size > this.#options.maxFileBytes ? undefined : typeOf(path).reader;
  }

  sourceFile(version: Version, read = () => this.textOf(version.path)): SourceFile {
    const { path, size, isSkipped, stored } = version;
    const type = typeOf(path);
    const reader = this.readerFor(version);
    const why = type.reader ? (isSkipped ? "cgc skips it" : "too large") : type.why;
    const facts = (text: string) =>
      reader
        ? this.#store.facts(text, reader, stored, this.#onParse)
        : pack(textFacts(type.regions?.(text) ?? whole(text, "unparsed"), why));
    const content = { size, isUtf8: stored?.isUtf8 ?? true, isParsed: reader !== undefined, read };
    return new SourceFile(path, type.language, { ...content, facts: (text) => new PackedFacts(facts(text)) });
  }

  #readUnlisted(path: string): string | undefined {
    const { root, followLinks, env } = this.#options;
    const file = join(root, path);
    this.#unlisted.set(file, versionOf(file));
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > LARGEST_MANIFEST_BYTES) return undefined;
    return !followLinks && leadsOutside(linkBoundary(root, env), file) ? undefined : this.textOf(path);
  }

  /** Whether an unlisted file has changed since a binding read it. From here on, only new reads count. */
  unlistedHaveChanged(): boolean {
    const haveChanged = [...this.#unlisted].some(([file, version]) => versionOf(file) !== version);
    if (haveChanged) this.#unlisted.clear();
    return haveChanged;
  }

  /** Lets go of every text and all facts. */
  release(): void {
    this.#files = new WeakMap();
  }

  sourcesOf({ files: indexed, links, unsearched }: Snapshot): Sources {
    const files = indexed.map((file) => {
      const source = this.#files.get(file) ?? this.sourceFile(file);
      this.#files.set(file, source);
      return source;
    });
    const filters = indexed.map(({ stored }) => stored.words as WordFilter);
    return {
      root: this.#options.root,
      files,
      links,
      unsearched,
      mayHave(word) {
        const probe = probeFor(word);
        return word === "" ? [] : files.filter((_, at) => mayHave(filters[at] as WordFilter, probe));
      },
      readUnlisted: (path) => this.#readUnlisted(path),
    };
  }
}
