// Keeps the words of a project's files up to date. Each question starts here, so no answer comes from an older file.
import { readFileSync, type Stats } from "node:fs";
import { EngineFailure } from "../../../machines/engine-report.ts";
import { isTooFresh, statKeyOf, statOf } from "../../workspace/fingerprint.ts";
import type { StoredFile } from "./database.ts";
import {
  isCurrent,
  type ListedFile,
  type Listing,
  type ListingOptions,
  listFiles,
  type Unsearched,
} from "./listing.ts";
import { contentHash, type Store } from "./store.ts";
import { decode, searchable } from "./text.ts";
import { filterOf } from "./words.ts";

/** A JavaScript string cannot be much longer. */
const LARGEST_SEARCHED_BYTES = 400_000_000;

export interface IndexOptions extends ListingOptions {
  mostBytes: number;
  /** Whether a path is of a type that holds code. */
  isSource(path: string): boolean;
}

export interface IndexedFile extends ListedFile {
  size: number;
  stored: StoredFile;
}

/** A project's text files at one moment. A file that has not changed is the same object in the next snapshot. */
export interface Snapshot extends Pick<Listing, "links" | "unsearched"> {
  files: IndexedFile[];
  /** The rest, which are not searched. */
  binaries: IndexedFile[];
}

export class FileIndex {
  readonly #options: IndexOptions;
  readonly #store: Store;
  /** Binary files too, so that they are not read again. */
  #known = new Map<string, IndexedFile>();
  #listing: Listing | undefined;
  #snapshot: Snapshot | undefined;

  constructor(options: IndexOptions, store: Store) {
    this.#options = options;
    this.#store = store;
  }

  /** Undefined if it cannot be read. */
  #read(path: string, stats: Stats): StoredFile | undefined {
    const version = isTooFresh(stats) ? "" : statKeyOf(stats);
    const binary = { path, version, words: undefined, isUtf8: false, factsKey: undefined };
    if (stats.size > LARGEST_SEARCHED_BYTES) return binary;
    let bytes: Buffer;
    try {
      bytes = readFileSync(`${this.#options.root}/${path}`);
    } catch {
      return undefined;
    }
    const text = searchable(bytes, this.#options.isSource(path));
    if (!text) return binary;
    // A file that was only touched keeps its facts.
    const earlierKey = this.#store.file(path)?.factsKey;
    const factsKey = earlierKey?.includes(contentHash(decode(bytes))) ? earlierKey : undefined;
    return { path, version, words: filterOf(text.bytes), isUtf8: text.isUtf8, factsKey };
  }

  #changed({ files }: Listing): Map<ListedFile, Stats | undefined> {
    const changed = new Map<ListedFile, Stats | undefined>();
    for (const file of files) {
      const stats = statOf(`${this.#options.root}/${file.path}`);
      const known = this.#known.get(file.path);
      const isSame = stats && known?.stored.version === statKeyOf(stats) && known.isSkipped === file.isSkipped;
      if (!isSame) changed.set(file, stats?.isFile() ? stats : undefined);
    }
    return changed;
  }

  #refuseIfTooLarge(changed: Map<ListedFile, Stats | undefined>): void {
    const { root, mostBytes } = this.#options;
    let bytes = 0;
    for (const stats of changed.values()) if (stats && stats.size <= LARGEST_SEARCHED_BYTES) bytes += stats.size;
    if (bytes > mostBytes) throw new EngineFailure("too-large", `${root} has more than ${mostBytes / 1e9} GB of files`);
  }

  #update(changed: Map<ListedFile, Stats | undefined>, onProgress: (done: number, total: number) => void): void {
    let done = 0;
    for (const [file, stats] of changed) {
      const kept = this.#store.file(file.path);
      const isKept = stats && kept?.version === statKeyOf(stats);
      const stored = isKept ? kept : stats && this.#read(file.path, stats);
      if (stored && stats) this.#known.set(file.path, { ...file, size: stats.size, stored });
      else this.#known.delete(file.path);
      if (isKept) continue;
      this.#store.setFile(file.path, stored);
      onProgress(++done, changed.size);
    }
  }

  #snapshotOf({ files, links, unsearched }: Listing): Snapshot {
    const { root, isSource } = this.#options;
    const snapshot: Snapshot = { files: [], binaries: [], links, unsearched: [...unsearched] };
    const leaveOut = (path: string, why: Unsearched["why"]) => snapshot.unsearched.push({ path, why });
    for (const { path } of files) {
      const file = this.#known.get(path);
      if (file && !file.stored.words) snapshot.binaries.push(file);
      if (file?.stored.words) snapshot.files.push(file);
      else if (file && isSource(path)) leaveOut(path, file.size > LARGEST_SEARCHED_BYTES ? "too large" : "not UTF-8");
      else if (!file && path.includes("\ufffd")) leaveOut(path, "its name is not UTF-8");
      else if (!file && statOf(`${root}/${path.replace(/[^/]*$/, "")}`)) leaveOut(path, "unreadable");
    }
    return snapshot;
  }

  /** Returns the same object as before if nothing has changed. */
  refresh(onProgress: (done: number, total: number) => void): Snapshot {
    if (!this.#listing || !isCurrent(this.#listing)) {
      const listing = listFiles(this.#options, this.#listing);
      const listed = new Set(listing.files.map(({ path }) => path));
      for (const path of this.#store.paths()) {
        if (listed.has(path)) continue;
        this.#known.delete(path);
        this.#store.setFile(path, undefined);
      }
      [this.#listing, this.#snapshot] = [listing, undefined];
    }
    const changed = this.#changed(this.#listing);
    this.#refuseIfTooLarge(changed);
    if ([...changed].some(([{ path }, stats]) => stats || this.#known.has(path))) this.#snapshot = undefined;
    this.#update(changed, onProgress);
    this.#snapshot ??= this.#snapshotOf(this.#listing);
    return this.#snapshot;
  }
}
