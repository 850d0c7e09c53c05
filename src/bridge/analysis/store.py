"""`parses.sqlite`: each file's parse result, its entries in the resolver's tables, and its resolved edges.

A cache, which lets a sync load only what an edit touches. Every commit leaves it consistent: what is still to do
is recorded in it, as missing rows, as `is_due`, and in `changed_keys` and `moved`.
"""

import contextlib
import os
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, cast

from bridge.analysis.entries import Lines, Packed, as_stored, function_key, functions_passed, numbers_in
from bridge.analysis.sources import Parsed, Source, Summary
from bridge.cgc.tables import Calls, Found
from bridge.core.shapes import Definitions, ResolvedEdge, Row

FILE_NAME = "parses.sqlite"
# Raise it with any change to what is stored, or to how it is worked out.
VERSION = 5
# What a damaged file can raise.
DAMAGE = (sqlite3.DatabaseError, pickle.UnpicklingError, EOFError)
DECLARED, OUTLINED = 0, 1
# The kinds of row in `uses`.
READ_BY_OUTLINE, READ_BY_RESOLVING, TARGET = 0, 1, 2
NO_ENTRIES = Packed({}, {}, {}, {})

SCHEMA = f"""
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, graph_path TEXT, hash TEXT, key TEXT, problem TEXT, has_node INT,
    summary BLOB);
CREATE INDEX files_by_graph_path ON files (graph_path);
CREATE INDEX files_with_symbols ON files (id) WHERE summary NOTNULL;
CREATE TABLE results (file INTEGER PRIMARY KEY, result BLOB);
CREATE TABLE entries (key INT, file INT, value BLOB, PRIMARY KEY (key, file)) WITHOUT ROWID;
-- For each file and step: the keys that it has read, and what it has put into `entries`.
CREATE TABLE steps (step INT, file INT, is_due INT, reads BLOB, written BLOB, PRIMARY KEY (step, file));
CREATE INDEX steps_done ON steps (step, file, is_due);
CREATE TABLE resolved (
    id INTEGER PRIMARY KEY, graph_path TEXT UNIQUE, is_due INT, digest TEXT, previous_digest TEXT,
    changed_targets BLOB, reads BLOB, targets BLOB);
CREATE INDEX resolved_digests ON resolved (graph_path, digest);
CREATE INDEX resolved_due ON resolved (id) WHERE is_due;
-- `reads` and `targets` by key. The user is a file of `steps`, or an id of `resolved`.
CREATE TABLE uses (kind INT, key INT, user INT, PRIMARY KEY (kind, key, user)) WITHOUT ROWID;
CREATE TABLE edges (graph_path TEXT PRIMARY KEY, edges BLOB);
CREATE TABLE changed_keys (key INTEGER PRIMARY KEY);
-- Where a file's definitions were when `edges` was last brought up to date.
CREATE TABLE moved (file INTEGER PRIMARY KEY, lines BLOB);
CREATE TABLE project (name TEXT PRIMARY KEY, value BLOB);
PRAGMA user_version = {VERSION};
"""
_READERS_OF_CHANGES = "SELECT user FROM uses WHERE kind = ? AND key IN changed_keys"


class Resolved(NamedTuple):
    """A worker's result for the edges that start in one file."""

    digest: str
    # The digest before, if the edges differ from those only where they lead into `changed_targets`.
    previous_digest: str | None
    changed_targets: bytes
    # The keys that resolving has read. None if they are the same as before.
    reads: bytes | None
    # Keys for the files and names that the edges lead to.
    targets: bytes
    # All edges, and for each whether it can match a node; pickled.
    edges: bytes


def remove(folder: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        (folder / f"{FILE_NAME}{suffix}").unlink(missing_ok=True)


def _loaded(blob: bytes) -> object:
    try:
        return pickle.loads(blob)
    except MemoryError:
        raise
    except Exception as error:  # Damaged bytes can raise anything.
        raise pickle.UnpicklingError(str(error)) from error


def _unpacked(written: bytes) -> Packed:
    """Its rows have their keys alone."""
    return Packed(*_loaded(written))  # type: ignore[misc]


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._db = sqlite3.connect(folder / FILE_NAME, timeout=30)

    def close(self) -> None:
        self._db.close()

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """For many reads, each of which would otherwise take and free the file's lock."""
        with self._db:
            self._db.execute("BEGIN")
            yield

    def _one(self, query: str, *parameters: object) -> object:
        """The unpickled value that the query selects, if any."""
        row = self._db.execute(query, parameters).fetchone()
        return row and _loaded(row[0])

    def sources(self) -> dict[str, Source]:
        rows = self._db.execute("SELECT path, graph_path, hash, key, problem, has_node, summary FROM files")
        return {
            path: Source(graph_path, content, key, problem, has_node, summary and Summary(*_loaded(summary)))  # type: ignore[misc]
            for path, graph_path, content, key, problem, has_node, summary in rows
        }

    def result(self, path: str) -> tuple[Row | None, Definitions]:
        found = self._one("SELECT result FROM results JOIN files ON file = id WHERE path = ?", path)
        if found is None:
            raise sqlite3.DatabaseError(f"{FILE_NAME} has no parse result for {path}")
        return cast("tuple[Row | None, Definitions]", found)

    def parses_at(self, graph_path: str) -> list[Row]:
        """One for the file, and one for each symlink to it."""
        query = "SELECT path FROM files WHERE graph_path = ? AND summary IS NOT NULL"
        return [self.result(path)[0] or {} for (path,) in sorted(self._db.execute(query, (graph_path,)))]

    def entries(self, key: int) -> Found:
        query = "SELECT path, graph_path, value FROM entries JOIN files ON file = id WHERE entries.key = ?"
        return [(path, file, _loaded(value)) for path, file, value in sorted(self._db.execute(query, (key,)))]

    def edges(self, graph_path: str) -> tuple[list[ResolvedEdge], list[bool]]:
        """And for each whether it can match a node."""
        found = self._one("SELECT edges FROM edges WHERE graph_path = ?", graph_path) or ([], [])
        rows, can_match = cast("tuple[list[ResolvedEdge], list[bool]]", found)
        return list(map(ResolvedEdge._make, rows)), can_match

    def digest(self, graph_path: str) -> str | None:
        row = self._db.execute("SELECT digest FROM resolved WHERE graph_path = ?", (graph_path,)).fetchone()
        return row[0] if row else None

    def digests(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT graph_path, digest FROM resolved WHERE digest NOTNULL"))

    def last_change(self, graph_path: str) -> tuple[str | None, set[str]]:
        query = "SELECT previous_digest, changed_targets FROM resolved WHERE graph_path = ?"
        row = self._db.execute(query, (graph_path,)).fetchone()
        return (row[0], cast("set[str]", _loaded(row[1]))) if row else (None, set())

    def pointing_at(self, targets: set[int]) -> set[str]:
        query = "SELECT graph_path FROM uses JOIN resolved ON user = id WHERE kind = ? AND key = ?"
        return {graph_path for key in targets for (graph_path,) in self._db.execute(query, (TARGET, key))}


class Store(Reader):
    """For the one process that has the lock on its folder."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        # How `digests` has changed since this was opened. None for a file that no longer has symbols.
        self.new_digests: dict[str, str | None] = {}
        try:
            if self._db.execute("PRAGMA user_version").fetchone()[0] != VERSION:
                self._db.close()
                remove(folder)
                super().__init__(folder)
                self._db.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {SCHEMA} COMMIT;")
            # The source text of a deleted file must not stay in free pages.
            self._db.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -64000")
            self.commit()
        except BaseException:
            self._db.close()
            raise

    def commit(self) -> None:
        self._db.commit()
        # Keys that change need not be noted while nothing has read them.
        self._has_readers = bool(self._db.execute("SELECT 1 FROM steps WHERE step = ?", (OUTLINED,)).fetchone())

    def close(self) -> None:
        self._db.rollback()
        with contextlib.suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        super().close()

    def _id(self, path: str) -> tuple[int, str] | None:
        row = self._db.execute("SELECT id, graph_path FROM files WHERE path = ?", (path,)).fetchone()
        return cast("tuple[int, str] | None", row)

    def note_changed(self, keys: Iterable[int]) -> None:
        if self._has_readers:
            self._db.executemany("INSERT OR IGNORE INTO changed_keys VALUES (?)", ((key,) for key in keys))

    def _replace_uses(self, kind: int, user: int, old: bytes, new: bytes) -> None:
        before, after = numbers_in(old), numbers_in(new)
        deletion = "DELETE FROM uses WHERE kind = ? AND key = ? AND user = ?"
        self._db.executemany(deletion, ((kind, key, user) for key in before - after))
        self._db.executemany("INSERT INTO uses VALUES (?, ?, ?)", ((kind, key, user) for key in after - before))

    def _has_entry(self, key: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM entries WHERE key = ?", (key,)).fetchone())

    def _spare_readers(self, key: int, old: Calls, new: Calls) -> bool:
        """Whether the same functions are passed as before. Then the key's readers only come to depend on the new names.

        A `get` that calls its parameter reads every `get(...)` in the project, and is slow to resolve.
        """
        query = "SELECT id, reads FROM uses JOIN resolved ON user = id WHERE kind = ? AND key = ?"
        readers = self._db.execute(query, (READ_BY_RESOLVING, key)).fetchall()
        if readers and functions_passed(old, self._has_entry) != functions_passed(new, self._has_entry):
            return False
        for user, reads in readers:
            more = as_stored(numbers_in(reads) | {function_key(name) for call in new for name in call if name})
            self._replace_uses(READ_BY_RESOLVING, user, reads, more)
            self._db.execute("UPDATE resolved SET reads = ? WHERE id = ?", (more, user))
        return True

    def _note_changes(self, old: Packed, new: Packed) -> None:
        changed = {key for key, _ in old.digests.items() ^ new.digests.items()}
        in_calls = changed & (old.calls.keys() | new.calls.keys())
        spared = {key for key in in_calls if self._spare_readers(key, old.calls.get(key, []), new.calls.get(key, []))}
        self.note_changed(changed - spared)

    def _replace_entries(self, step: int, file: int, new: Packed | None, reads: bytes = b"") -> None:
        row = self._db.execute("SELECT reads, written FROM steps WHERE step = ? AND file = ?", (step, file)).fetchone()
        if step == OUTLINED:
            self._replace_uses(READ_BY_OUTLINE, file, row[0] if row else b"", reads)
        old = _unpacked(row[1]) if row else NO_ENTRIES
        if self._has_readers:  # Before the old entries go: they say which names are functions.
            self._note_changes(old, new or NO_ENTRIES)
        self._db.executemany("DELETE FROM entries WHERE key = ? AND file = ?", ((key, file) for key in old.rows))
        if new is None:
            self._db.execute("DELETE FROM steps WHERE step = ? AND file = ?", (step, file))
            return
        self._db.executemany("INSERT INTO entries VALUES (?, ?, ?)", ((k, file, v) for k, v in new.rows.items()))
        written = pickle.dumps(tuple(new._replace(rows=dict.fromkeys(new.rows, b""))))
        self._db.execute("INSERT OR REPLACE INTO steps VALUES (?, ?, 0, ?, ?)", (step, file, reads, written))
        if old.lines and old.lines != new.lines:
            self._db.execute("INSERT OR IGNORE INTO moved VALUES (?, ?)", (file, pickle.dumps(old.lines)))

    def _resolve_again(self, graph_path: str) -> None:
        self._db.execute("UPDATE resolved SET is_due = 1 WHERE graph_path = ?", (graph_path,))

    def revision(self) -> object:
        """Differs after any change to `sources` or `digests`, by any process."""
        return self._one("SELECT value FROM project WHERE name = 'revision'")

    def _revise(self) -> None:
        self._db.execute("INSERT OR REPLACE INTO project VALUES ('revision', ?)", (pickle.dumps(os.urandom(8)),))

    def delete(self, path: str) -> None:
        if known := self._id(path):
            self._revise()
            file, graph_path = known
            for step in DECLARED, OUTLINED:
                self._replace_entries(step, file, None)
            self._resolve_again(graph_path)
            for table, column in ("files", "id"), ("results", "file"), ("moved", "file"):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", (file,))

    def put(self, path: str, parsed: Parsed) -> None:
        self._revise()
        source, known = parsed.source, self._id(path)
        if known and (known[1] != source.graph_path or not source.summary):
            self.delete(path)
            known = None
        summary = source.summary and pickle.dumps(tuple(source.summary))
        row = known and known[0], path, *source[:-1], summary
        file = cast("int", self._db.execute("INSERT OR REPLACE INTO files VALUES (?,?,?,?,?,?,?,?)", row).lastrowid)
        self._db.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", (file, parsed.result))
        if known or parsed.declared.digests:
            self._replace_entries(DECLARED, file, parsed.declared)
        if source.summary:
            self._db.execute("UPDATE steps SET is_due = 1 WHERE step = ? AND file = ?", (OUTLINED, file))
            self._db.execute(
                "INSERT OR IGNORE INTO resolved (graph_path, reads, targets) VALUES (?, x'', x'')", (source.graph_path,)
            )
            self._resolve_again(source.graph_path)

    def swap(self, name: str, value: object) -> object:
        """Stores something about the whole project, and returns what was stored before."""
        before = self._one("SELECT value FROM project WHERE name = ?", name)
        if before != value:
            self._db.execute("INSERT OR REPLACE INTO project VALUES (?, ?)", (name, pickle.dumps(value)))
        return before

    def to_outline(self) -> list[tuple[str, str]]:
        """Path and graph path."""
        query = (
            "SELECT path, graph_path FROM files WHERE id IN (SELECT id FROM files WHERE summary NOTNULL "
            f"EXCEPT SELECT file FROM steps WHERE step = ? AND NOT is_due UNION {_READERS_OF_CHANGES})"
        )
        return sorted(self._db.execute(query, (OUTLINED, READ_BY_OUTLINE)))

    def put_outline(self, path: str, entries: Packed, reads: bytes) -> None:
        known = self._id(path)
        assert known
        self._replace_entries(OUTLINED, known[0], entries, reads)

    def _note_digest(self, graph_path: str, digest: str | None) -> None:
        self._revise()
        self.new_digests[graph_path] = digest

    def to_resolve(self, graph_paths: set[str]) -> set[str]:
        """Of these, which are all that have symbols. The edges of any other are deleted."""
        query = (
            "SELECT graph_path FROM resolved "
            f"WHERE id IN (SELECT id FROM resolved WHERE is_due UNION ALL {_READERS_OF_CHANGES})"
        )
        due = {graph_path for (graph_path,) in self._db.execute(query, (READ_BY_RESOLVING,))}
        for graph_path in due - graph_paths:
            self._note_digest(graph_path, None)
            self._replace_resolved_uses(graph_path, b"", b"")
            for table in "resolved", "edges":
                self._db.execute(f"DELETE FROM {table} WHERE graph_path = ?", (graph_path,))
        return due & graph_paths

    def moves(self) -> Iterator[tuple[str, Lines, Lines]]:
        """Graph path, old lines and new lines."""
        query = (
            "SELECT graph_path, lines, written FROM moved CROSS JOIN files ON moved.file = id "
            "CROSS JOIN steps ON step = ? AND steps.file = id"
        )
        for graph_path, before, written in self._db.execute(query, (OUTLINED,)).fetchall():
            yield graph_path, cast("Lines", _loaded(before)), _unpacked(written).lines

    def _replace_resolved_uses(self, graph_path: str, reads: bytes | None, targets: bytes) -> None:
        query = "SELECT id, reads, targets FROM resolved WHERE graph_path = ?"
        user, old_reads, old_targets = self._db.execute(query, (graph_path,)).fetchone()
        if reads is not None:
            self._replace_uses(READ_BY_RESOLVING, user, old_reads, reads)
        self._replace_uses(TARGET, user, old_targets, targets)

    def put_resolved(self, graph_path: str, resolved: Resolved) -> None:
        *columns, edges = resolved
        self._note_digest(graph_path, resolved.digest)
        self._replace_resolved_uses(graph_path, resolved.reads, resolved.targets)
        self._db.execute(
            "UPDATE resolved SET is_due = 0, digest = ?, previous_digest = ?, changed_targets = ?, "
            "reads = coalesce(?, reads), targets = ? WHERE graph_path = ?",
            (*columns, graph_path),
        )
        self._db.execute("INSERT OR REPLACE INTO edges VALUES (?, ?)", (graph_path, edges))

    def finish_resolving(self, but: Iterable[str] = ()) -> None:
        for graph_path in but:
            self._resolve_again(graph_path)
        self._db.execute("DELETE FROM changed_keys")
        self._db.execute("DELETE FROM moved")
        self.commit()
