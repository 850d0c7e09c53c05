// The facts of all projects, in one SQLite file. They are keyed by content, so worktrees and moved projects share them.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { aliasedNames, type Facts, FORMAT, type Occurrence, type Outline } from "./facts.ts";
import { factsFolder } from "./folder.ts";

/** The content of a project whose folder has gone is kept this long, since it may only have moved. */
const KEPT_MS = 60 * 60 * 1000;
const BUSY_MS = 60_000;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, unparsed TEXT, seen INTEGER, outline TEXT);
  CREATE INDEX IF NOT EXISTS contents_by_age ON contents (seen);
  CREATE TABLE IF NOT EXISTS names (
    content INTEGER, name TEXT, flags INTEGER, occurrences TEXT, PRIMARY KEY (content, name)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS names_by_name ON names (name, flags);
  CREATE TABLE IF NOT EXISTS files (
    root TEXT, path TEXT, stat TEXT, content INTEGER, unparsed TEXT, PRIMARY KEY (root, path)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS files_by_content ON files (content);`;

/** What a content does with a name. */
export const Flag = { declares: 1, aliases: 2, uses: 4, extends: 8, renames: 16, isRenamed: 32 } as const;

export interface StoredContent {
  content: number;
  unparsed: string | null;
}

export interface StoredFile extends StoredContent {
  /** Size and times when it was read. Empty if it has to be read again. */
  stat: string;
}

function encode(occurrences: Occurrence[]): string {
  const rows = occurrences.map(({ line, role, scope, receiver, args }) =>
    args !== undefined
      ? [line, role, scope, receiver, args]
      : receiver !== undefined
        ? [line, role, scope, receiver]
        : [line, role, scope],
  );
  return JSON.stringify(rows);
}

function decode(name: string, text: string): Occurrence[] {
  type Row = [number, Occurrence["role"], number, Occurrence["receiver"] | null, Occurrence["args"]];
  return (JSON.parse(text) as Row[]).map(([line, role, scope, receiver, args]) => {
    return { name, line, role, scope, receiver: receiver ?? undefined, args };
  });
}

function flagsByName({ outline, occurrences }: Facts): Map<string, number> {
  const flags = new Map<string, number>();
  const raise = (name: string, flag: number) => flags.set(name, (flags.get(name) ?? 0) | flag);
  for (const { name, role } of occurrences) raise(name, role === "extend" ? Flag.uses | Flag.extends : Flag.uses);
  for (const declaration of outline.declarations) {
    if (declaration.signature || declaration.kind === "extension") raise(declaration.name, Flag.declares);
    for (const name of aliasedNames(declaration, outline)) {
      if (name === declaration.name) continue;
      raise(name, Flag.aliases);
      if (declaration.kind !== "import") continue;
      raise(declaration.name, Flag.renames);
      raise(name, Flag.isRenamed);
    }
  }
  return flags;
}

/** A row that is no JSON, and SQLite's codes for a malformed file and for one that is no database. */
export const isDamage = (error: unknown) =>
  (error as Error).name === "SyntaxError" || [11, 26].includes(((error as { errcode?: number }).errcode ?? 0) & 0xff);

export class Store {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** Removes the facts of every project, and of every format. */
  static discard(cache: string): void {
    rmSync(factsFolder(cache), { recursive: true, force: true });
  }

  static exists(cache: string): boolean {
    return existsSync(join(factsFolder(cache), `${FORMAT}.sqlite`));
  }

  constructor(cache: string) {
    const folder = factsFolder(cache);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) {
      if (Number.parseInt(name, 10) < FORMAT) rmSync(join(folder, name), { force: true });
    }
    // An import would make every command of pi-cgc load it, and fail in an older Node, as a git hook may find.
    const sqlite = process.getBuiltinModule("node:sqlite");
    this.#database = new sqlite.DatabaseSync(join(folder, `${FORMAT}.sqlite`), { timeout: BUSY_MS });
    // Setting this takes the write lock, so only the first to come does it.
    if (this.#rows("SELECT 1 FROM sqlite_schema WHERE name = 'files_by_content'").length === 0) {
      this.#database.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
      this.write(() => this.#database.exec(SCHEMA));
    }
    this.#database.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA secure_delete = ON");
  }

  #statement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #rows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#statement(sql).all(...values) as Row[];
  }

  #run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#statement(sql).run(...values).lastInsertRowid);
  }

  #transaction<Result>(begin: string, work: () => Result): Result {
    this.#database.exec(begin);
    try {
      const result = work();
      this.#database.exec("COMMIT");
      return result;
    } finally {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  write<Result>(work: () => Result): Result {
    return this.#transaction("BEGIN IMMEDIATE", work);
  }

  /** What `work` reads does not change meanwhile, whatever other processes do. */
  read<Result>(work: () => Result): Result {
    return this.#transaction("BEGIN", work);
  }

  /** Changes when another process has written. */
  get version(): number {
    return this.#rows<{ data_version: number }>("PRAGMA data_version")[0]?.data_version ?? 0;
  }

  roots(): { root: string; files: number }[] {
    const sql = "SELECT root, count(*) AS files FROM files GROUP BY root";
    return this.#rows<{ root: string; files: number }>(sql).map(({ root, files }) => ({ root, files }));
  }

  files(root: string): Map<string, StoredFile> {
    const sql = "SELECT path, stat, content, unparsed FROM files WHERE root = ?";
    return new Map(this.#rows<StoredFile & { path: string }>(sql, root).map((row) => [row.path, row]));
  }

  /** Undefined removes the file. */
  setFile(root: string, path: string, file: StoredFile | undefined): void {
    const former = "SELECT content FROM files WHERE root = ? AND path = ?";
    this.#run(`UPDATE contents SET seen = 0 WHERE id = (${former})`, root, path);
    if (!file) this.#run("DELETE FROM files WHERE root = ? AND path = ?", root, path);
    else this.#run("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", root, path, file.stat, file.content, file.unparsed);
  }

  content(key: string): StoredContent | undefined {
    return this.#rows<StoredContent>("SELECT id AS content, unparsed FROM contents WHERE key = ?", key)[0];
  }

  hasAll(contents: number[]): boolean {
    const sql = "SELECT 1 FROM json_each(?) WHERE value NOT IN (SELECT id FROM contents) LIMIT 1";
    return this.#rows(sql, JSON.stringify(contents)).length === 0;
  }

  add(key: string, facts: Facts): StoredContent {
    const known = this.content(key);
    if (known) return known;
    const unparsed = facts.unparsed ?? null;
    const sql = "INSERT INTO contents (key, unparsed, outline) VALUES (?, ?, ?)";
    const content = this.#run(sql, key, unparsed, JSON.stringify(facts.outline));
    const byName = Map.groupBy(facts.occurrences, ({ name }) => name);
    for (const [name, flags] of flagsByName(facts)) {
      this.#run(
        "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)",
        content,
        name,
        flags,
        encode(byName.get(name) ?? []),
      );
    }
    return { content, unparsed };
  }

  outline(content: number): Outline {
    return JSON.parse(
      this.#rows<{ outline: string }>("SELECT outline FROM contents WHERE id = ?", content)[0]?.outline ?? "",
    );
  }

  /** In every project. */
  contentsWith(name: string, flag: number): number[] {
    const sql = "SELECT content FROM names WHERE name = ? AND flags & ?";
    return this.#rows<{ content: number }>(sql, name, flag).map(({ content }) => content);
  }

  occurrences(content: number, name: string): Occurrence[] {
    const sql = "SELECT occurrences FROM names WHERE content = ? AND name = ?";
    return this.#rows<{ occurrences: string }>(sql, content, name).flatMap((row) => decode(name, row.occurrences));
  }

  allOccurrences(content: number): Occurrence[] {
    const sql = "SELECT name, occurrences FROM names WHERE content = ?";
    const rows = this.#rows<{ name: string; occurrences: string }>(sql, content);
    return rows.flatMap(({ name, occurrences }) => decode(name, occurrences));
  }

  declaredNames(root: string): string[] {
    const sql = "SELECT DISTINCT name FROM files JOIN names USING (content) WHERE root = ? AND flags & ?";
    return this.#rows<{ name: string }>(sql, root, Flag.declares).map(({ name }) => name);
  }

  #release(root: string, seen: number): void {
    this.#run("UPDATE contents SET seen = ? WHERE id IN (SELECT content FROM files WHERE root = ?)", seen, root);
    this.#run("DELETE FROM files WHERE root = ?", root);
  }

  /** `seen` is when a project gave the content up, 0 if a file did, and null once it is known that another has it. */
  #dropUnused(before: number): void {
    const unused = "SELECT id FROM contents WHERE seen < ? AND NOT EXISTS (SELECT 1 FROM files WHERE content = id)";
    this.#run(`DELETE FROM names WHERE content IN (${unused})`, before);
    this.#run(`DELETE FROM contents WHERE id IN (${unused})`, before);
    this.#run("UPDATE contents SET seen = NULL WHERE seen < ?", before);
    this.#database.exec("PRAGMA incremental_vacuum");
  }

  /** The log would keep what was deleted. If another process is reading, the last to close empties it. */
  #emptyLog(): void {
    this.#database.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${BUSY_MS}`);
  }

  /** Drops the projects whose folders have gone, and the content that no file has any more. */
  tidy(): void {
    const now = Date.now();
    this.write(() => {
      const next = (after: string) =>
        this.#rows<{ root: string | null }>("SELECT min(root) AS root FROM files WHERE root > ?", after)[0]?.root;
      for (let root = next(""); root; root = next(root)) if (!existsSync(root)) this.#release(root, now);
      this.#dropUnused(now - KEPT_MS);
    });
    this.#emptyLog();
  }

  dropDeleted(root: string): void {
    const deleted = [...this.files(root).keys()].filter((path) => !existsSync(join(root, path)));
    if (deleted.length === 0) return;
    this.write(() => {
      for (const path of deleted) this.setFile(root, path, undefined);
    });
    this.tidy();
  }

  /** Drops a project, and at once all content that no project has. */
  forget(root: string): void {
    this.write(() => {
      this.#release(root, 0);
      this.#dropUnused(Number.MAX_SAFE_INTEGER);
    });
    this.#emptyLog();
  }

  close(): void {
    this.#database.close();
  }
}
