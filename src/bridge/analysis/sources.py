"""Each file as cgc parses it. Parsing runs in a worker; the bridge itself keeps only a Source for each file."""

import contextlib
import functools
import os
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bridge.analysis import unparsed
from bridge.analysis.build_files import is_build_file
from bridge.analysis.entries import Packed, pack
from bridge.analysis.fingerprint import fingerprint
from bridge.analysis.remappings import Remappings
from bridge.cgc.file_resolution import declare, needs_member_types
from bridge.cgc.parsing import file_rules, grammar_trouble, language_of, parse
from bridge.core.constants import CONTENT_UNUSED, PARSER_INPUTS, UNREADABLE
from bridge.core.links import Links, target_of
from bridge.core.shapes import NAMED_KEYS, Definitions, Row, digest, rows_of, texts_of

# Solidity and Lua imports are looked up on disk while a file is parsed.
IMPORT_LOOKUPS = {".sol": (".sol", "foundry.toml", "remappings.txt"), ".lua": (".lua",)}
LOOKUP_ENDINGS = tuple(ending for endings in IMPORT_LOOKUPS.values() for ending in endings)
CPP_ENDINGS = (".cpp", ".cc", ".cxx", ".c++", ".C")
# Ends the key of a file that could not be parsed, so that the key changes once it can.
FAILED = "?"


def is_indexed(path: Path) -> bool:
    rules = file_rules()
    return path.name in texts_of(rules, "bareNames") or any(
        path.suffix in texts_of(rules, k) for k in ("parsed", "bare")
    )


def content_counts(path: Path) -> bool:
    return path.suffix in texts_of(file_rules(), "parsed") or is_build_file(path.name) or path.name in PARSER_INPUTS


class Summary(NamedTuple):
    """What a sync needs to know of every parse result, without loading it."""

    functions: int
    has_symbols: bool
    modules: tuple[object, ...]
    has_cpp_methods: bool
    has_table_mappings: bool
    is_kotlin: bool
    needs_member_types: bool


def _summary(graph_path: str, data: Row) -> Summary:
    functions = rows_of(data, "functions")
    return Summary(
        sum(function["name"] != "<module>" for function in functions),
        any(rows_of(data, key) for key in NAMED_KEYS),
        tuple(module["name"] for module in rows_of(data, "modules")),
        graph_path.endswith(CPP_ENDINGS) and any(function.get("class_context") for function in functions),
        bool(rows_of(data, "orm_mappings")),
        data.get("lang") == "kotlin",
        needs_member_types(data),
    )


class Source(NamedTuple):
    # The path of its nodes, symlinks resolved.
    graph_path: str
    hash: str
    # Digest of everything that the parse result depends on.
    key: str
    problem: str
    has_node: bool
    # None for a file without symbols of its own: one that cgc only lists, or one that failed.
    summary: Summary | None


class Parsed(NamedTuple):
    """A worker's result for one file, ready to be stored."""

    source: Source
    # cgc's parse result and definitions, pickled.
    result: bytes
    declared: Packed


class Keys:
    def __init__(self, settings_digest: str, hashes: dict[str, str]) -> None:
        """`hashes` are of the files with one of the LOOKUP_ENDINGS, whose key depends on more than their content."""
        self._settings_digest = settings_digest
        self._lookups = {
            suffix: digest(sorted((p, h if not p.endswith(suffix) else "") for p, h in hashes.items() if p.endswith(e)))
            for suffix, e in IMPORT_LOOKUPS.items()
        }

    def of(self, path: str, content: str) -> str:
        return _digest((self._settings_digest, content, self._lookups.get(path[path.rfind(".") :])))


_digest = functools.lru_cache(50_000)(digest)  # The files that cgc only lists all have one key.


def packed(root: Path, path: str, source: Source, data: Row | None, definitions: Definitions) -> Parsed:
    parsed = data if data and "error" not in data else None
    source = source._replace(
        has_node=data is not None and not data.get("unsupported"),
        summary=(parsed and _summary(source.graph_path, parsed)) or None,
    )
    is_symlink = source.graph_path != f"{root.as_posix()}/{path}"
    return Parsed(source, pickle.dumps((data, definitions)), pack(declare(path, is_symlink, parsed, definitions)))


def without_symbols(root: Path, path: str, source: Source, problem: str, definitions: Definitions) -> Parsed:
    """As cgc has a file that it failed on: a bare node, and no edge from it or through it."""
    return packed(
        root, path, source._replace(problem=problem), {"path": source.graph_path, "error": problem}, definitions
    )


class Parser:
    """A worker's job. An item is a path, and whether the limits apply to it."""

    def __init__(self, links: Links, keys: Keys, largest_file: int) -> None:
        self._root, self._links, self._keys, self._largest_file = links.root, links, keys, largest_file
        self._remappings = Remappings(links)
        self._grammar_trouble = functools.cache(grammar_trouble)
        self._resolved = functools.cache(Path.resolve)

    def _read(self, file: Path, limited: bool) -> tuple[Row | None, Definitions, str]:
        if not (file.is_file() and is_indexed(file)):
            return None, {}, ""
        language = language_of(file.name)
        if language and (trouble := self._grammar_trouble(language)):
            return {"unsupported": True, "error": trouble}, {}, unparsed.no_grammar(language, trouble)
        if language and limited and (reason := unparsed.reason_to_skip(file, language, self._largest_file)):
            return {"path": str(file), "error": reason}, {}, reason
        if self._remappings.lead_outside(file):
            return {"path": str(file), "error": unparsed.LINKED_REMAPPINGS}, {}, unparsed.LINKED_REMAPPINGS
        data, definitions = parse(self._root, file)
        return data, definitions, str(data["error"]) if data.get("parse_failed") or data.get("unsupported") else ""

    def __call__(self, item: tuple[str, bool]) -> Parsed:
        path, limited = item
        file = self._root / path
        graph_path = target_of(file) if file.is_symlink() else self._resolved(file.parent) / file.name
        if self._links.leads_outside(file, graph_path):
            # It has become such a link since the scan, as in a checkout. The next scan leaves it out.
            return packed(self._root, path, Source(file.as_posix(), "", os.urandom(8).hex(), "", False, None), None, {})
        before = _stat_key(file), fingerprint(file, content_counts=content_counts(file))
        data, definitions, problem = self._read(file, limited)
        # A file that changed while it was read is in the graph as no known version, and stays stale.
        content = before[1] if before[0] == _stat_key(file) or before[1] == CONTENT_UNUSED else ""
        if "\ufffd" in path and not file.exists():  # As the scan spells it.
            content, problem = UNREADABLE, "its name is not UTF-8"
        key = (self._keys.of(path, content) if content else os.urandom(8).hex()) + FAILED * bool(problem)
        if data and "error" not in data and not any(_real_symbols(data)) and unparsed.is_binary(file):
            problem = unparsed.BINARY
        source = Source(graph_path.as_posix(), content, key, problem[: unparsed.LONGEST_PROBLEM], False, None)
        return packed(self._root, path, source, data, definitions)


def _real_symbols(data: Row) -> Iterable[bool]:
    return (not item.get("is_synthetic") for key in NAMED_KEYS for item in rows_of(data, key))


def _stat_key(file: Path) -> tuple[int, int, int, int] | None:
    with contextlib.suppress(OSError):
        found = file.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return None
