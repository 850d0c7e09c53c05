// Watches the folders that the scan visits, and no others. It only gives hints; the scan is the truth.
// A library would walk the tree a second time, and keep its own copy of it.
import { type FSWatcher, watch } from "node:fs";
import { basename, dirname, posix } from "node:path";

export interface WatchEvents {
  /** `renamed`: the entry came or went, as opposed to being written to. */
  onEntry(path: string, name: string, renamed: boolean): void;
  onSingleFile(file: string): void;
  /** Events may have been lost. */
  onDoubt(): void;
}

type Watch = Pick<FSWatcher, "close">;

/** Stands for a folder that the root's watch covers. */
const COVERED: Watch = { close: () => undefined };

export class Watcher {
  readonly #events: WatchEvents;
  readonly #watch: typeof watch;
  readonly #platform: NodeJS.Platform;
  readonly #folders = new Map<string, Watch>();
  readonly #singles = new Map<string, Watch>();
  #visited = new Set<string>();
  #refused = false;
  #closed = false;

  constructor(events: WatchEvents, watchFunction = watch, platform = process.platform) {
    this.#events = events;
    this.#watch = watchFunction;
    this.#platform = platform;
  }

  /** False once the system has refused a watch, such as at its limit. */
  get working(): boolean {
    return !this.#refused && !this.#closed;
  }

  watches(folder: string): boolean {
    return this.#folders.has(folder);
  }

  #start(
    into: Map<string, Watch>,
    key: string,
    folder: string,
    onName: (name: string, renamed: boolean) => void,
    recursive = false,
  ) {
    if (!this.working || into.has(key)) return;
    try {
      const watcher = this.#watch(folder, { persistent: false, recursive }, (type, name) =>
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
    // These watch a whole tree as cheaply as one folder, and on Windows a watch keeps the folders above it from moving.
    const recursive = this.#platform === "win32" || this.#platform === "darwin";
    if (recursive && folder !== "") {
      if (this.working) this.#folders.set(folder, COVERED);
      return;
    }
    const onName = (name: string, renamed: boolean) => {
      const path = posix.join(folder, this.#platform === "win32" ? name.replaceAll("\\", "/") : name);
      if (recursive && path.includes("/") && !this.watches(posix.dirname(path))) return;
      this.#events.onEntry(path, posix.basename(path), renamed);
      // A watch follows the folder, not its name.
      if (renamed && this.watches(path)) this.#drop((key) => `${key}/`.startsWith(`${path}/`), [this.#folders]);
      // The root has no watched parent to tell that it has gone: its own watch does, with an empty name.
      if (renamed && name === "") {
        this.reset();
        this.#events.onDoubt();
      }
    };
    this.#start(this.#folders, folder, `${root}/${folder}`, onName, recursive);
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
