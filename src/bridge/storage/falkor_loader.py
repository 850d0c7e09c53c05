"""Loads nodes and edges into FalkorDB. An edge between two ids takes a thirtieth of the time of cgc's MERGE by name."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeVar, cast

from bridge.core.failures import Failure
from bridge.core.shapes import Row
from bridge.storage.database import quoted
from bridge.storage.falkor_padding import is_padded, unindexed
from bridge.storage.loader import EdgeRow, NodeId

T = TypeVar("T")
Send = Callable[[str, object], list[list[object]]]

BATCH = 2_000
_UNICODE_ESCAPE = re.compile(r"\\u00[01]")
# FalkorDB seeks a node by its id only if that is a plain variable, and scans all nodes for `row[0]`.
_ENDS = (
    "UNWIND $rows AS row WITH row, row[0] AS x, row[1] AS y "
    "MATCH (a) WHERE id(a) = x WITH row, y, a MATCH (b) WHERE id(b) = y "
    "WITH row, a, b WHERE a:{source} AND b:{target}"
)


class _Literal:
    """The client turns parameters into text value by value. A JSON array is the same text, and is made in C."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


def _batches(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    return (rows[at : at + BATCH] for at in range(0, len(rows), BATCH))


def _keys(rows: Sequence[Row]) -> list[str]:
    return sorted(set().union(*rows))


def _properties(keys: list[str], start: int) -> str:
    return "{" + ", ".join(f"{quoted(key)}: row[{at}]" for at, key in enumerate(keys, start)) + "}"


class FalkorLoader:
    rows_per_part = 8_000

    def __init__(self, send: Send) -> None:
        self._send = send

    def _run(self, query: str, rows: Sequence[object]) -> object:
        """Each query returns one value: long results are slow to decode, and a server may cut them short."""
        text = json.dumps(rows, ensure_ascii=False, check_circular=False, separators=(",", ":"))
        return self._send(query, rows if _UNICODE_ESCAPE.search(text) else _Literal(text))[0][0]

    def _ids(self, query: str, rows: Sequence[Row], keys: list[str]) -> list[NodeId]:
        numbered = [[at, *map(row.get, keys)] for at, row in enumerate(rows)]
        found = self._run(f"UNWIND $rows AS row {query} RETURN toJSON(collect([row[0], id(n)]))", numbered)
        ids = dict(json.loads(str(found)))
        return [ids[at] for at in range(len(rows))]

    def create_nodes(self, label: str, rows: list[Row]) -> list[NodeId]:
        keys = _keys(rows)
        query = f"CREATE (n:{quoted(label)} {_properties(keys, 1)})"
        return [node for batch in _batches(rows) for node in self._ids(query, batch, keys)]

    def merge_nodes(self, label: str, key: str, rows: list[Row], *, overwrite: bool) -> list[NodeId]:
        keys = [key, *(other for other in _keys(rows) if other != key)]
        value = "coalesce(row[{at}], n.{key})" if overwrite else "coalesce(n.{key}, row[{at}])"
        updates = [f"n.{quoted(k)} = {value.format(at=at, key=quoted(k))}" for at, k in enumerate(keys, 1) if k != key]
        then_set = " SET " * bool(updates) + ", ".join(updates)
        merge = f"WITH row, row[1] AS value MERGE (n:{quoted(label)} {{{key}: value}}){then_set}"
        match = f"MATCH (n:{quoted(label)}) WHERE {unindexed(f'n.{key}')} = row[1]"
        ids = {}
        for row in rows:
            if is_padded(row[key]) and self._run(f"UNWIND $rows AS row {match} RETURN count(n)", [[0, row[key]]]):
                (ids[row[key]],) = self._ids(match + then_set, [row], keys)
        for batch in _batches([row for row in rows if row[key] not in ids]):
            ids.update(zip((row[key] for row in batch), self._ids(merge, batch, keys), strict=True))
        return [ids[row[key]] for row in rows]

    def find_nodes(self, label: str, names: Mapping[str, Collection[str]], keys: list[str]) -> list[tuple[NodeId, Row]]:
        """Numbers come as JSON, and what nodes have in common only once, since the client decodes each value slowly."""
        paths = list(names)
        shared = [key for key in keys if key not in ("name", "line_number")]
        query = (
            f"UNWIND $rows AS row MATCH (n:{quoted(label)} {{path: row[1]}}) WITH row, n WHERE n.name IN row[2] "
            f"WITH [{', '.join(f'n.{quoted(key)}' for key in shared)}] AS shared, collect(n.name) AS names, "
            "toJSON(collect([row[0], id(n), n.line_number])) AS numbers RETURN collect([shared, names, numbers])"
        )
        groups = self._run(query, [[at, path, list(names[path])] for at, path in enumerate(paths)])
        found = []
        for values, own_names, numbers in cast("list[tuple[list[object], list[str], str]]", groups):
            common = dict(zip(shared, values, strict=True))
            for name, (at, node, line) in zip(own_names, json.loads(numbers), strict=True):
                row = {"path": paths[at], "name": name, "line_number": line, **common}
                found.append((node, {key: value for key, value in row.items() if value is not None}))
        return found

    def _connect(self, clause: str, source: str, target: str, rows: list[EdgeRow], keys: list[str]) -> None:
        query = f"{_ENDS.format(source=quoted(source), target=quoted(target))} {clause} RETURN count(*)"
        for batch in _batches(rows):
            if cast("int", self._run(query, [[a, b, *map(row.get, keys)] for a, b, row in batch])) < len(batch):
                raise Failure("outdated", "another process has deleted nodes while they were being linked")

    def create_edges(self, kind: str, source: str, target: str, rows: list[EdgeRow]) -> None:
        keys = _keys([row for _, _, row in rows])
        self._connect(f"CREATE (a)-[:{quoted(kind)} {_properties(keys, 2)}]->(b)", source, target, rows, keys)

    def merge_edges(self, kind: str, source: str, target: str, rows: list[EdgeRow]) -> None:
        self._connect(f"MERGE (a)-[:{quoted(kind)}]->(b)", source, target, rows, [])
