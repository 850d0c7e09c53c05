// Where the cache of the questions is kept, and its tables. Apart from the database, so that a host can look without
// loading SQLite.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Facts are erased with the last file that has them, so nothing stays of a file that was changed or deleted. */
const ERASE_FACTS =
  "BEGIN DELETE FROM facts WHERE key = old.facts AND NOT EXISTS (SELECT 1 FROM files WHERE facts = old.facts); END";

export const SCHEMA = `
  CREATE TABLE roots (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, extractor TEXT, goneAt INTEGER);
  CREATE TABLE files (
    root INTEGER, path TEXT, version TEXT, isUtf8 INTEGER, facts TEXT, checksum INTEGER, words BLOB,
    PRIMARY KEY (root, path));
  CREATE INDEX files_by_facts ON files (facts) WHERE facts IS NOT NULL;
  CREATE TABLE facts (key TEXT PRIMARY KEY, checksum INTEGER, head TEXT, body TEXT);
  CREATE TABLE runs (root INTEGER PRIMARY KEY, key TEXT, checksum INTEGER, graph BLOB);
  CREATE TRIGGER root_deleted AFTER DELETE ON roots BEGIN DELETE FROM runs WHERE root = old.id; END;
  CREATE TRIGGER file_changed AFTER UPDATE OF facts ON files WHEN old.facts IS NOT NULL ${ERASE_FACTS};
  CREATE TRIGGER file_deleted AFTER DELETE ON files WHEN old.facts IS NOT NULL ${ERASE_FACTS};`;

/** Other tables make another file. */
const FILE_NAME = `store-${createHash("sha1").update(SCHEMA).digest("hex").slice(0, 8)}.sqlite`;

export const storeFolder = (cache: string) => join(cache, "facts");
export const storeFile = (cache: string) => join(storeFolder(cache), FILE_NAME);

/** Removes what other releases have cached. Nothing would ever erase a deleted file's text from it. */
export function removeOtherStores(cache: string): void {
  const folder = storeFolder(cache);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!name.startsWith(FILE_NAME)) rmSync(join(folder, name), { force: true, recursive: true });
  }
}

/** Removes the words and facts of every project. */
export function discardStore(cache: string): void {
  rmSync(storeFolder(cache), { recursive: true, force: true });
}
