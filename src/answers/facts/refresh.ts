// Keeps a project's facts equal to its files. Each question starts here, so no answer comes from an older file.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { WorkFailure } from "../../../machines/report.ts";
import { cgcEnvironment } from "../../cgc/environment.ts";
import { findInterpreter, findProgram, type Interpreter } from "../../cgc/launcher.ts";
import { Runner } from "../../cgc/runner.ts";
import { isTooFresh, statKeyOf, statOf } from "../../workspace/fingerprint.ts";
import type { AnswersOptions } from "../answers.ts";
import { Project, SourceFile } from "../binding/project.ts";
import { extensionOf, FILE_TYPES, type FileType } from "../languages/table.ts";
import { extract, textFacts } from "./extract.ts";
import { type Facts, TOO_DEEP, TOO_LARGE, UNREADABLE } from "./facts.ts";
import { isCurrent, type Listing, listSources } from "./listing.ts";
import { Parser } from "./parser.ts";
import type { Store, StoredFile } from "./store.ts";

const DEFAULT_MAX_FILE_BYTES = 10_000_000;
const FIND_INTERPRETER_MS = 30_000;
const MOST_PARSERS = 4;
const FILES_PER_PARSER = 20;
const FILES_PER_TRANSACTION = 100;

interface Changed {
  path: string;
  /** Its stat key and how it is read. Empty if it may change again without a trace. */
  stat: string;
  mode: "parsed" | "skipped" | "large";
}

interface Read extends Pick<Changed, "path" | "stat"> {
  key: string;
  /** Undefined if the store has them. */
  facts?: Facts;
}

export interface Control {
  signal: AbortSignal;
  onProgress(done: number, total: number): void;
}

const typeOf = (path: string) => FILE_TYPES.get(extensionOf(path)) as FileType;

export class Refresher {
  readonly #options: AnswersOptions;
  readonly #store: Store;
  readonly #cache: string;
  #interpreter: Promise<Interpreter> | undefined;
  #listing: Listing | undefined;
  #files = new Map<string, StoredFile>();
  #loaded = new Map<string, SourceFile>();
  #storeVersion: number | undefined;
  #project: Project | undefined;

  constructor(options: AnswersOptions, store: Store, cache: string) {
    this.#options = options;
    this.#store = store;
    this.#cache = cache;
  }

  async #findInterpreter(signal: AbortSignal): Promise<Interpreter> {
    const { python, executable = "cgc" } = this.#options;
    const env = cgcEnvironment(this.#options.env);
    if (python) return { command: findProgram(python, env), args: [], env };
    const program = findProgram(executable, env);
    const found = await findInterpreter(program, new Runner(), {
      cwd: this.#cache,
      env,
      signal,
      timeoutMs: FIND_INTERPRETER_MS,
    });
    if (!found)
      throw new WorkFailure("misconfigured", `no Python was found behind ${program}; set cgc.python if there is one`);
    return found;
  }

  async #newParser(signal: AbortSignal): Promise<Parser> {
    this.#interpreter ??= this.#findInterpreter(signal).catch((error) => {
      this.#interpreter = undefined;
      throw error;
    });
    return new Parser(await this.#interpreter, this.#cache);
  }

  #compare({ sources }: Listing): { changed: Changed[]; removed: string[] } {
    const { root, maxFileBytes = DEFAULT_MAX_FILE_BYTES } = this.#options;
    const changed: Changed[] = [];
    const present = new Set<string>();
    for (const { path, skipped } of sources) {
      const stats = statOf(`${root}/${path}`);
      if (!stats?.isFile()) continue;
      present.add(path);
      const mode = stats.size > maxFileBytes ? "large" : skipped ? "skipped" : "parsed";
      const stat = `${statKeyOf(stats)} ${mode}`;
      if (this.#files.get(path)?.stat !== stat) changed.push({ path, stat: isTooFresh(stats) ? "" : stat, mode });
    }
    return { changed, removed: [...this.#files.keys()].filter((path) => !present.has(path)) };
  }

  async #read({ path, stat, mode }: Changed, parser: () => Promise<Parser>): Promise<Read> {
    if (mode === "large") return { path, stat, key: TOO_LARGE, facts: textFacts("", TOO_LARGE) };
    let bytes: Buffer;
    try {
      bytes = readFileSync(`${this.#options.root}/${path}`);
    } catch {
      return { path, stat: "", key: UNREADABLE, facts: textFacts("", UNREADABLE) };
    }
    const key = `${createHash("sha1").update(bytes).digest("base64")} ${extensionOf(path)} ${mode}`;
    if (this.#store.content(key)) return { path, stat, key };
    const { facts, lasting } = await extract(bytes, typeOf(path), mode === "skipped", parser);
    if (facts.unparsed === TOO_DEEP && this.#options.hasSmallStack) throw new RangeError(`${path} is ${TOO_DEEP}`);
    return lasting ? { path, stat, key, facts } : { path, stat: "", key: `${key} ${facts.unparsed}`, facts };
  }

  /** Returns the files whose content another process dropped after we had seen it. They must be read again. */
  #save(batch: Read[], removed: string[] = []): string[] {
    const { root } = this.#options;
    const saved = this.#store.write(() => {
      const files = batch.map(({ path, stat, key, facts }) => {
        const content = facts ? this.#store.add(key, facts) : this.#store.content(key);
        return [path, content && { stat, ...content }] as const;
      });
      const all = [...files, ...removed.map((path) => [path, undefined] as const)];
      for (const [path, file] of all) this.#store.setFile(root, path, file);
      return all;
    });
    for (const [path, file] of saved) {
      if (file?.content !== this.#files.get(path)?.content || file?.unparsed === TOO_LARGE) this.#project = undefined;
      if (file) this.#files.set(path, file);
      else this.#files.delete(path);
    }
    return batch.map(({ path }) => path).filter((path) => !this.#files.has(path));
  }

  async #readAll(changed: Changed[], control: Control): Promise<void> {
    const { signal, onProgress } = control;
    const lost: string[] = [];
    const queue = changed.values();
    const batch: Read[] = [];
    let done = 0;
    const work = async () => {
      let started: Promise<Parser> | undefined;
      const parser = () => (started ??= this.#newParser(signal));
      const stop = () => started?.then((each) => each.close()).catch(() => undefined);
      signal.addEventListener("abort", stop);
      try {
        for (const file of queue) {
          const read = await this.#read(file, parser);
          signal.throwIfAborted();
          batch.push(read);
          if (++done % FILES_PER_TRANSACTION > 0) continue;
          lost.push(...this.#save(batch.splice(0)));
          onProgress(done, changed.length);
        }
      } finally {
        signal.removeEventListener("abort", stop);
        await stop();
      }
    };
    const count = Math.min(availableParallelism(), MOST_PARSERS, Math.ceil(changed.length / FILES_PER_PARSER));
    const results = await Promise.allSettled(Array.from({ length: count }, work));
    // What was parsed is kept, so that an interrupted first run goes on where it stopped.
    if (batch.length > 0) lost.push(...this.#save(batch));
    for (const result of results) if (result.status === "rejected") throw result.reason;
    if (lost.length > 0)
      await this.#readAll(
        changed.filter(({ path }) => lost.includes(path)),
        control,
      );
  }

  /** Whether the store still has all that the project refers to. Another process may have dropped some. */
  isIntact(): boolean {
    const { version } = this.#store;
    if (version === this.#storeVersion) return true;
    const isIntact =
      this.#files.size > 0 && this.#store.hasAll([...this.#files.values()].map(({ content }) => content));
    if (isIntact) this.#storeVersion = version;
    return isIntact || (this.#files.size === 0 && this.#project !== undefined);
  }

  /** An unchanged file keeps its object, and so what was loaded for it. */
  #sourceFiles(): SourceFile[] {
    const files = [...this.#files].map(([path, stored]) => {
      const earlier = this.#loaded.get(path);
      return earlier?.content === stored.content
        ? earlier
        : new SourceFile(path, typeOf(path).language, stored, this.#store);
    });
    this.#loaded = new Map(files.map((file) => [file.path, file]));
    return files;
  }

  async refresh(control: Control): Promise<Project> {
    const { root } = this.#options;
    if (!this.isIntact()) {
      this.#storeVersion = this.#store.version;
      this.#files = this.#store.files(root);
      this.#project = undefined;
    }
    if (!this.#listing || !isCurrent(this.#listing)) {
      this.#listing = listSources(root, this.#listing);
      this.#project = undefined;
    }
    const { changed, removed } = this.#compare(this.#listing);
    if (removed.length > 0) this.#save([], removed);
    await this.#readAll(changed, control);
    if (changed.length + removed.length > 0) this.#store.tidy();

    const { manifests, unreadable } = this.#listing;
    this.#project ??= new Project(root, this.#store, this.#sourceFiles(), manifests, unreadable);
    return this.#project;
  }
}
