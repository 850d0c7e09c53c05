"""Each file as cgc parses it, kept by content in memory and on disk."""

import contextlib
import os
import pickle
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bridge.analysis.build_files import is_build_file
from bridge.analysis.fingerprint import fingerprint
from bridge.cgc.parsing import file_rules, grammar_trouble, parse
from bridge.core.constants import CONTENT_UNUSED, PARSER_INPUTS, UNREADABLE
from bridge.core.failures import Failure
from bridge.core.shapes import Definitions, Row, digest, texts_of

# Solidity and Lua imports are looked up on disk while a file is parsed.
IMPORT_LOOKUPS = {".sol": (".sol", "foundry.toml", "remappings.txt"), ".lua": (".lua",)}


def is_indexed(path: Path) -> bool:
    rules = file_rules()
    return path.name in texts_of(rules, "bareNames") or any(
        path.suffix in texts_of(rules, k) for k in ("parsed", "bare")
    )


def _content_counts(path: Path) -> bool:
    return path.suffix in texts_of(file_rules(), "parsed") or is_build_file(path.name) or path.name in PARSER_INPUTS


@dataclass
class Source:
    # The path of its nodes, symlinks resolved.
    graph_path: str
    hash: str
    key: str
    # None for a file that has no node of its own.
    data: Row | None
    definitions: Definitions
    problem: str = ""

    @property
    def parsed(self) -> Row | None:
        return self.data if self.data and "error" not in self.data else None

    @property
    def has_node(self) -> bool:
        return self.data is not None and not self.data.get("unsupported")


class Sources:
    def __init__(self, root: Path, folder: Path, settings_digest: str) -> None:
        self._root = root
        self._file = folder / "parses.sqlite"
        self._settings_digest = settings_digest
        self._known: dict[str, Source] = {}
        self._lookup_digests: dict[str, str] = {}

    def _key(self, path: str, content: str) -> str:
        return digest((self._settings_digest, content, self._lookup_digests.get(path[path.rfind(".") :])))

    def _parse(self, path: str) -> Source:
        file = self._root / path
        before = _stat_key(file), fingerprint(file, content_counts=_content_counts(file))
        data, definitions = parse(self._root, file) if file.is_file() and is_indexed(file) else (None, {})
        # A file that changed while it was read is in the graph as no known version, and stays stale.
        content = before[1] if before[0] == _stat_key(file) or before[1] == CONTENT_UNUSED else ""
        failed = data and (data.get("parse_failed") or data.get("unsupported"))
        problem = str(data["error"])[:200] if data and failed else ""
        if "\ufffd" in path and not file.exists():  # As the scan spells it.
            content, problem = UNREADABLE, "its name is not UTF-8"
        if data and data.get("unsupported") and (trouble := grammar_trouble()):
            raise Failure("grammars", trouble)
        key = self._key(path, content) if content else os.urandom(8).hex()
        return Source(file.resolve().as_posix(), content, key + "?" * bool(problem), data, definitions, problem)

    def missing(self, manifest: dict[str, str]) -> list[str]:
        """Takes what it can from the caches, and names the files that are left to parse."""
        self._lookup_digests = {
            suffix: digest(
                sorted((p, h if not p.endswith(suffix) else "") for p, h in manifest.items() if p.endswith(e))
            )
            for suffix, e in IMPORT_LOOKUPS.items()
        }
        gone = self._known.keys() - manifest.keys()
        keys = {path: self._key(path, content) for path, content in manifest.items()}
        self._known = {p: s for p, s in self._known.items() if s.key.rstrip("?") == keys.get(p)}
        with self._store() as store:
            if store:
                store.executemany("DELETE FROM parses WHERE path = ?", [(path,) for path in gone])
                for path in manifest.keys() - self._known.keys():
                    query = "SELECT source FROM parses WHERE path = ? AND key = ?"
                    for (blob,) in store.execute(query, (path, keys[path])):
                        self._known[path] = Source(*pickle.loads(blob))
        return sorted(manifest.keys() - self._known.keys())

    def parse(self, paths: list[str]) -> None:
        found = {path: self._parse(path) for path in paths}
        self._known.update(found)
        rows = [(p, s.key, pickle.dumps(tuple(vars(s).values()))) for p, s in found.items() if not s.problem]
        with self._store() as store:
            if store:
                store.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?, ?)", rows)

    def all(self) -> dict[str, Source]:
        return dict(sorted(self._known.items()))

    @contextlib.contextmanager
    def _store(self) -> Iterator[sqlite3.Connection | None]:
        """Whatever goes wrong with this cache only costs parsing again."""
        store = None
        with contextlib.suppress(sqlite3.Error, OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            store = sqlite3.connect(self._file)
        try:
            if store:
                store.execute("CREATE TABLE IF NOT EXISTS parses (path TEXT PRIMARY KEY, key TEXT, source BLOB)")
        except sqlite3.Error:
            store = None
            self._file.unlink(missing_ok=True)
        try:
            yield store
            if store:
                store.commit()
        except (sqlite3.Error, pickle.UnpicklingError, EOFError):
            self._file.unlink(missing_ok=True)
        finally:
            if store:
                store.close()


def _stat_key(file: Path) -> tuple[int, int, int, int] | None:
    with contextlib.suppress(OSError):
        found = file.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return None
