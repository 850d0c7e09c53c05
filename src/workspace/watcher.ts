// Watches the folders that the scan visits, and no others. It only gives hints; the scan is the truth.
import { type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";

export interface WatchEvents {
  /** `renamed`: the entry came or went, as opposed to being written to. */
  onEntry(path: string, name: string, renamed: boolean): void;
  onSingleFile(file: string): void;
  /** Events may have been lost. */
  onDoubt(): void;
}

export class Watcher {
  readonly #events: WatchEvents;
  readonly #watch: typeof watch;
  readonly #folders = new Map<string, FSWatcher>();
  readonly #singles = new Map<string, FSWatcher>();
  #visited = new Set<string>();
  #refused = false;
  #closed = false;

  constructor(events: WatchEvents, watchFunction = watch) {
    this.#events = events;
    this.#watch = watchFunction;
  }

  /** False once the system has refused a watch, such as at its limit. */
  get working(): boolean {
    return !this.#refused && !this.#closed;
  }

  watches(folder: string): boolean {
    return this.#folders.has(folder);
  }

  #start(into: Map<string, FSWatcher>, key: string, folder: string, onName: (name: string, renamed: boolean) => void) {
    if (!this.working || into.has(key)) return;
    try {
      const watcher = this.#watch(folder, { persistent: false }, (type, name) =>
        name === null ? this.#events.onDoubt() : onName(name, type === "rename"),
      );
      watcher.on("error", () => {
        into.delete(key);
        this.#events.onDoubt();
      });
      into.set(key, watcher);
    } catch (error) {
      if (["ENOENT", "EACCES", "ENOTDIR", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) return;
      // Half a set of watches is no use, and other programs need them.
      this.#refused = true;
      this.#drop(() => true);
    }
  }

  #drop(unwanted: (key: string) => boolean, from = [this.#folders, this.#singles]): void {
    for (const watchers of from) {
      for (const [key, watcher] of watchers) {
        if (!unwanted(key)) continue;
        watcher.close();
        watchers.delete(key);
      }
    }
  }

  visit(root: string, folder: string): void {
    if (folder === "") this.#visited = new Set();
    this.#visited.add(folder);
    this.#start(this.#folders, folder, `${root}/${folder}`, (name, renamed) => {
      const path = folder === "" ? name : `${folder}/${name}`;
      this.#events.onEntry(path, name, renamed);
      // A watch follows the folder, not its name.
      if (renamed && this.watches(path)) this.#drop((key) => `${key}/`.startsWith(`${path}/`), [this.#folders]);
    });
  }

  /** After a whole scan. `singleFiles` matter too, wherever they are, and need not exist. */
  settle(singleFiles: string[]): void {
    this.#drop((folder) => !this.#visited.has(folder), [this.#folders]);
    this.#drop((file) => !singleFiles.includes(file), [this.#singles]);
    for (const file of singleFiles) {
      this.#start(
        this.#singles,
        file,
        dirname(file),
        (name) => name === basename(file) && this.#events.onSingleFile(file),
      );
    }
  }

  /** For another root. */
  reset(): void {
    this.#drop(() => true);
  }

  close(): void {
    this.#closed = true;
    this.reset();
  }
}
