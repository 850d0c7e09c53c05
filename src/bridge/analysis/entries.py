"""A file's entries in the resolver's tables (see `cgc/tables.py`), as they are stored and compared."""

import functools
import hashlib
import pickle
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

from bridge.cgc.tables import BY_FILE, OF_DEFINITIONS, Calls, Entries, Found, Key
from bridge.core.shapes import Row

# The lines at which each name is defined in one file, in order.
Lines = dict[object, list[int]]
CACHED_FILES = 1_000


def _number(value: object) -> int:
    text = repr(value).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "little", signed=True)


# Keys are stored as 64-bit digests.
number_of = functools.lru_cache(100_000)(_number)


def as_stored(numbers: set[int]) -> bytes:
    return array("q", numbers).tobytes()


def as_bytes(keys: Iterable[object]) -> bytes:
    return as_stored(set(map(number_of, keys)))


def numbers_in(stored: bytes) -> set[int]:
    return set(array("q", stored))


class Packed(NamedTuple):
    # Pickled values by key. All that are looked up by file share one row.
    rows: dict[int, bytes]
    # By key, a digest of the value that stays the same when definitions only move to other lines.
    digests: dict[int, int]
    lines: Lines
    # The entries of the table "arguments", by key.
    calls: dict[int, Calls]


def function_key(name: str) -> int:
    return number_of(("functions_named", name))


def functions_passed(calls: Calls, has_entry: Callable[[int], bool]) -> list[tuple[int, str]]:
    """The position and name of each argument that names a function. No other leads to an edge."""
    return [(at, name) for call in calls for at, name in enumerate(call) if name and has_entry(function_key(name))]


def _lines(entries: Entries) -> Lines:
    lines: dict[object, set[int]] = defaultdict(set)
    for (table, _), items in entries.items():
        if table in ("function_index", "class_index"):
            for item in cast("list[Row]", items):
                if isinstance(line := item.get("line_number"), int):
                    lines[item["name"]].add(line)
    return {name: sorted(found) for name, found in lines.items()}


def _wherever_it_is(item: Row, lines: Lines) -> Row:
    line, known = item.get("line_number"), lines.get(item["name"], [])
    return {**item, "line_number": (known.index(line),) if line in known else line, "class_context_line": None}


def pack(entries: Entries, graph_path: str = "") -> Packed:
    lines = _lines(entries)
    packed = Packed({}, {}, lines, {})
    by_file, class_lines = {}, []
    for key, value in entries.items():
        table, name = key
        number = _number(key)
        if table in BY_FILE:
            by_file[table, cast("tuple[str, str]", name)[1]] = value
        else:
            packed.rows[number] = pickle.dumps(value)
        if table == "arguments":
            packed.calls[number] = cast("Calls", value)
        if table in OF_DEFINITIONS:
            class_lines += [
                item["class_context_line"] for item in cast("list[Row]", value) if item.get("class_context_line")
            ]
            value = [_wherever_it_is(item, lines) for item in cast("list[Row]", value)]
        packed.digests[number] = _number(value)
    if by_file:
        packed.rows[_number(("file", graph_path))] = pickle.dumps(by_file)
    if class_lines:
        packed.digests[_number(("class_lines", graph_path))] = _number(class_lines)
    return packed


def fetcher(rows_for: Callable[[int], Found]) -> Callable[[Key], Found]:
    """Reads what `pack` has written."""
    of_file = functools.lru_cache(CACHED_FILES)(lambda graph_path: rows_for(_number(("file", graph_path))))

    def fetch(key: Key) -> Found:
        table, name = key
        if table not in BY_FILE:
            return rows_for(number_of(key))
        graph_path, name = cast("tuple[str, str]", name)
        found = cast("list[tuple[str, str, Entries]]", of_file(graph_path))
        return [(path, file, entries[table, name]) for path, file, entries in found if (table, name) in entries]

    return fetch
