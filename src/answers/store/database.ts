// The cache of the questions, for all projects, in one SQLite file: each file's words, and facts by content, so that
// worktrees and moved projects share them. Whatever is missing from it is made again.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { crc32 } from "node:zlib";
import { EngineFailure } from "../../../machines/engine-report.ts";
import { statOf } from "../../workspace/fingerprint.ts";
import type { Packed } from "../facts/packed.ts";
import { removeOtherStores, SCHEMA, storeFile, storeFolder } from "./folder.ts";
import type { WordFilter } from "./words.ts";

/** The files of a project whose folder has gone are kept this long, since it may only have moved. */
const KEPT_MS = 60 * 60 * 1000;
/** A thread cannot be stopped while SQLite waits for another process, so the wait is short. */
const BUSY_MS = 700;

const SQLITE = { busy: 5, locked: 6 };
/** A missing table or column, a malformed file, and one that is no database. */
const DAMAGED = [1, 11, 26];

export interface StoredFile {
  path: string;
  /** Its size and times when it was read. Empty if it has to be read again. */
  version: string;
  /** Undefined for a binary file. */
  words: WordFilter | undefined;
  isUtf8: boolean;
  /** The key of its facts, once they have been made. */
  factsKey: string | undefined;
}

export interface Changes {
  /** Undefined removes a file. */
  files: Map<string, StoredFile | undefined>;
  facts: Map<string, Packed>;
}

export interface KnownRoot {
  root: string;
  files: number;
}

type FileRow = [
  path: string,
  version: string,
  isUtf8: number,
  facts: string | null,
  checksum: number,
  words: Uint8Array | null,
];

const codeOf = (error: unknown) => ((error as { errcode?: number }).errcode ?? 0) & 0xff;
const isBusy = (error: unknown) => codeOf(error) === SQLITE.busy || codeOf(error) === SQLITE.locked;
const bytesOf = (words: WordFilter) => new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
const checksumOf = ({ head, body }: Packed) => crc32(body, crc32(head));

export class Database {
  readonly #file: string;
  readonly #connection: DatabaseSync;
  readonly #inode: number | undefined;
  readonly #statements = new Map<string, StatementSync>();

  /** Throws an `EngineFailure` that names the cause, as every method does. */
  constructor(cache: string) {
    this.#file = storeFile(cache);
    // An import would fail the whole thread in a host that lacks the module.
    const sqlite = process.getBuiltinModule?.("node:sqlite");
    if (!sqlite) {
      const host = process.versions.bun ? `Bun ${process.versions.bun}` : `Node ${process.version}`;
      throw new EngineFailure("cache-unusable", `${host} has no node:sqlite`);
    }
    this.#connection = this.#guarded(() => {
      mkdirSync(storeFolder(cache), { recursive: true, mode: 0o700 });
      removeOtherStores(cache);
      return new sqlite.DatabaseSync(this.#file, { timeout: BUSY_MS });
    });
    this.#inode = statOf(this.#file)?.ino;
    this.#guarded(() => this.#setUp());
  }

  #setUp(): void {
    const isEmpty = () => this.#rows("SELECT 1 FROM sqlite_schema LIMIT 1").length === 0;
    if (isEmpty()) {
      this.#connection.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
      this.#transaction(() => isEmpty() && this.#connection.exec(SCHEMA));
    }
    this.#connection.exec("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof EngineFailure) throw error;
      const reason = DAMAGED.includes(codeOf(error))
        ? "cache-damaged"
        : isBusy(error)
          ? "cache-busy"
          : "cache-unusable";
      throw new EngineFailure(reason, `${this.#file}: ${(error as Error).message}`);
    }
  }

  #statement(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      statement.setReturnArrays(true);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #rows<Row extends unknown[]>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#statement(sql).all(...values) as unknown as Row[];
  }

  #run(sql: string, ...values: SQLInputValue[]): void {
    this.#statement(sql).run(...values);
  }

  #transaction(work: () => void): void {
    this.#connection.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.#connection.exec("COMMIT");
    } finally {
      if (this.#connection.isTransaction) this.#connection.exec("ROLLBACK");
    }
  }

  /** The log would keep what a transaction deletes. If another process is reading, the last to close empties it. */
  #write(work: () => void): void {
    const freePages = () => this.#rows<[number]>("PRAGMA freelist_count")[0]?.[0];
    this.#transaction(() => {
      work();
      if (freePages()) this.#connection.exec("PRAGMA incremental_vacuum");
    });
    this.#connection.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${BUSY_MS}`);
  }

  #damaged(what: string): never {
    throw new EngineFailure("cache-damaged", `${this.#file}: ${what} do not match their checksum`);
  }

  /** Whether somebody has deleted or replaced the file since it was opened. */
  get isGone(): boolean {
    return statOf(this.#file)?.ino !== this.#inode;
  }

  /** Those that this extractor has stored for a project. */
  files(root: string, extractor: string): StoredFile[] {
    const sql = `SELECT files.path, version, isUtf8, facts, checksum, words FROM roots JOIN files ON root = id
      WHERE roots.path = ? AND extractor = ?`;
    return this.#guarded(() =>
      this.#rows<FileRow>(sql, root, extractor).map(([path, version, isUtf8, facts, checksum, bytes]) => {
        if (bytes && crc32(bytes) !== checksum) this.#damaged(`the words of ${path}`);
        const words = bytes ? new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) : undefined;
        return { path, version, words, isUtf8: isUtf8 === 1, factsKey: facts ?? undefined };
      }),
    );
  }

  facts(key: string): Packed | undefined {
    const sql = "SELECT checksum, head, body FROM facts WHERE key = ?";
    const [row] = this.#guarded(() => this.#rows<[number, string, string]>(sql, key));
    const packed = row && { head: row[1], body: row[2] };
    return packed && checksumOf(packed) !== row[0] ? this.#damaged("some facts") : packed;
  }

  /** The one run graph that is kept for a project, if it has this key. */
  runs(root: string, key: string): Uint8Array | undefined {
    const sql = "SELECT checksum, graph FROM roots JOIN runs ON root = id WHERE path = ? AND key = ?";
    const [row] = this.#guarded(() => this.#rows<[number, Uint8Array]>(sql, root, key));
    return row && crc32(row[1]) !== row[0] ? this.#damaged("the calls of a commit") : row?.[1];
  }

  saveRuns(root: string, key: string, graph: Uint8Array): void {
    const sql = "INSERT OR REPLACE INTO runs SELECT id, ?, ?, ? FROM roots WHERE path = ?";
    this.#unlessBusy(() => this.#write(() => this.#run(sql, key, crc32(graph), graph, root)));
  }

  /** False if another process kept the database busy. */
  #unlessBusy(work: () => void): boolean {
    return this.#guarded(() => {
      try {
        work();
        return true;
      } catch (error) {
        if (isBusy(error)) return false;
        throw error;
      }
    });
  }

  #dropRoots(condition: string, ...values: SQLInputValue[]): void {
    this.#run(`DELETE FROM files WHERE root IN (SELECT id FROM roots WHERE ${condition})`, ...values);
    this.#run(`DELETE FROM roots WHERE ${condition}`, ...values);
  }

  #dropGoneRoots(): void {
    for (const [path, goneAt] of this.#rows<[string, number | null]>("SELECT path, goneAt FROM roots")) {
      const since = existsSync(path) ? null : (goneAt ?? Date.now());
      if (since !== goneAt) this.#run("UPDATE roots SET goneAt = ? WHERE path = ?", since, path);
    }
    this.#dropRoots("goneAt < ?", Date.now() - KEPT_MS);
  }

  #saveFile(root: number, { path, version, isUtf8, factsKey, words }: StoredFile, facts: Packed | undefined): void {
    const sql = `INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
      ON CONFLICT DO UPDATE SET version = ?3, isUtf8 = ?4, facts = ?5, checksum = ?6, words = ?7`;
    const bytes = words ? bytesOf(words) : null;
    this.#run(sql, root, path, version, Number(isUtf8), factsKey ?? null, bytes && crc32(bytes), bytes);
    if (facts && factsKey)
      this.#run("INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?)", factsKey, checksumOf(facts), facts.head, facts.body);
  }

  /** False, with nothing saved, if another process kept the database busy. `erases` says that a file has changed. */
  save(root: string, extractor: string, { files, facts }: Changes, erases: boolean): boolean {
    const work = () => {
      this.#dropRoots("path = ? AND extractor != ?", root, extractor);
      this.#run("INSERT OR IGNORE INTO roots (path, extractor) VALUES (?, ?)", root, extractor);
      const [[id] = [0]] = this.#rows<[number]>("SELECT id FROM roots WHERE path = ?", root);
      for (const [path, file] of files) {
        if (file) this.#saveFile(id, file, facts.get(file.factsKey ?? ""));
        else this.#run("DELETE FROM files WHERE root = ? AND path = ?", id, path);
      }
      this.#dropGoneRoots();
    };
    return this.#unlessBusy(() => (erases ? this.#write(work) : this.#transaction(work)));
  }

  roots(): KnownRoot[] {
    const sql = `SELECT roots.path, count(words) FROM roots JOIN files ON root = id WHERE goneAt IS NULL GROUP BY id`;
    return this.#guarded(() => this.#rows<[string, number]>(sql).map(([root, files]) => ({ root, files })));
  }

  dropDeleted(root: string): void {
    const sql =
      "SELECT files.rowid, files.path FROM roots JOIN files ON root = id WHERE roots.path = ? AND facts IS NOT NULL";
    this.#guarded(() => {
      const deleted = this.#rows<[number, string]>(sql, root).filter(([, path]) => !existsSync(join(root, path)));
      if (deleted.length === 0) return;
      this.#write(() => {
        for (const [row] of deleted) this.#run("DELETE FROM files WHERE rowid = ?", row);
        this.#run("DELETE FROM runs WHERE root IN (SELECT id FROM roots WHERE path = ?)", root);
      });
    });
  }

  /** Drops a project, and with it those whose folders have gone, one of which may be its former place. */
  forget(root: string): void {
    this.#guarded(() => this.#write(() => this.#dropRoots("path = ? OR goneAt IS NOT NULL", root)));
  }

  close(): void {
    this.#connection.close();
  }
}
