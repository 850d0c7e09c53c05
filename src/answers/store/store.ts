// What is kept of one project between questions, and between processes if there is a cache: words and facts.

import { hash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { extract, type Reader } from "../facts/extract.ts";
import { type Packed, pack } from "../facts/packed.ts";
import { extractorDigest } from "../syntax/grammars.ts";
import { type Changes, Database, type StoredFile } from "./database.ts";

/** Work is saved in batches, so that a question that is stopped leaves most of it to the next. */
const BATCH = { files: 2000, facts: 100 };

export const contentHash = (text: string) => hash("sha1", text, "base64");

export interface StoreOptions {
  root: string;
  /** The user's cache folder. With none, everything is made anew in each process. */
  cache: string | undefined;
  /** The CPU time that one file's parse may take. */
  parseBudgetMs: number;
}

export class Store {
  readonly #options: StoreOptions;
  readonly #extractor = extractorDigest();
  readonly #files: Map<string, StoredFile>;
  #database: Database | undefined;
  #unsaved: Changes = { files: new Map(), facts: new Map() };
  #erases = false;

  constructor(options: StoreOptions) {
    this.#options = options;
    this.#database = options.cache === undefined ? undefined : new Database(options.cache);
    const stored = this.#database?.files(options.root, this.#extractor) ?? [];
    this.#files = new Map(stored.map((file) => [file.path, file]));
  }

  file(path: string): StoredFile | undefined {
    return this.#files.get(path);
  }

  paths(): string[] {
    return [...this.#files.keys()];
  }

  /** Undefined removes the file. */
  setFile(path: string, file: StoredFile | undefined): void {
    if (!file && !this.#files.has(path)) return;
    this.#erases ||= this.#files.has(path);
    if (file) this.#files.set(path, file);
    else this.#files.delete(path);
    this.#unsaved.files.set(path, file);
    if (this.#unsaved.files.size % BATCH.files === 0) this.save();
  }

  /** The facts of a text, from the cache or else by parsing. They are cached if the text is that of `file`. */
  facts(text: string, reader: Reader, file: StoredFile | undefined, onParse: () => void): Packed {
    const key = `${contentHash(text)} ${reader.id} ${this.#extractor}`;
    let packed = this.#unsaved.facts.get(key) ?? this.#database?.facts(key);
    const isCached = this.#database !== undefined && file !== undefined && this.#files.get(file.path) === file;
    if (!packed) {
      onParse();
      const { facts, lasting } = extract(text, reader, this.#options.parseBudgetMs);
      packed = pack(facts);
      if (!lasting || !isCached) return packed;
      this.#unsaved.facts.set(key, packed);
    } else if (!isCached || file.factsKey === key) return packed;
    file.factsKey = key;
    this.#unsaved.files.set(file.path, file);
    if (this.#unsaved.facts.size % BATCH.facts === BATCH.facts - 1) this.save();
    return packed;
  }

  /** What V8 serialises is for the same V8 to read. */
  #runsKey(key: string): string {
    return `${key} ${this.#extractor} ${process.versions.v8}`;
  }

  /** The run graph of a commit, if it is the one that was kept last. */
  runs<Graph>(key: string): Graph | undefined {
    const kept = this.#database?.runs(this.#options.root, this.#runsKey(key));
    return kept && deserialize(kept);
  }

  keepRuns(key: string, graph: object): void {
    this.save();
    this.#database?.saveRuns(this.#options.root, this.#runsKey(key), serialize(graph));
  }

  /** Makes the cache again if somebody has deleted it. */
  reopenIfGone(): void {
    if (!this.#database?.isGone || this.#options.cache === undefined) return;
    this.#database.close();
    this.#database = undefined;
    this.#database = new Database(this.#options.cache);
    for (const [path, file] of this.#files) this.#unsaved.files.set(path, Object.assign(file, { factsKey: undefined }));
  }

  /** What cannot be saved now, because another process is writing, is kept for the next time. */
  save(): void {
    if (this.#unsaved.files.size === 0) return;
    if (this.#database?.save(this.#options.root, this.#extractor, this.#unsaved, this.#erases) === false) return;
    this.#unsaved = { files: new Map(), facts: new Map() };
    this.#erases = false;
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
  }
}
