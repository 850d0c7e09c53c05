"""Loads nodes and edges into Kuzu. A node's id is its primary key, which cgc's driver makes up for a symbol."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import cast

from bridge.core.shapes import Row
from bridge.storage.database import Database, quoted
from bridge.storage.loader import EdgeRow, NodeId

Send = Callable[[str, list[Row]], list[list[object]]]

PRIMARY_KEYS = {"Repository": "path", "Directory": "path", "File": "path", "Module": "name", "ExternalClass": "name"}
UID_PARTS = {"Parameter": ("name", "path", "function_line_number")}
UID_PARTS_OTHERWISE = ("name", "path", "line_number", "occurrence_index")


class Incomplete(LookupError):
    """A batch has matched fewer rows than it had. cgc's writer, which merges, can finish the work."""


def _key_of(label: str) -> str:
    return PRIMARY_KEYS.get(label, "uid")


def _uid(label: str, row: Row) -> str:
    parts = [row[key] for key in UID_PARTS.get(label, UID_PARTS_OTHERWISE)]
    if -1 in parts:
        raise ValueError("cgc has another kind of key for a symbol without a line")
    return "".join(map(str, parts))


def _by_shape(rows: Iterable[Row]) -> Iterable[list[Row]]:
    """Kuzu takes a batch's type from its values, so those of one batch must have the same types."""
    shapes = defaultdict(list)
    for row in rows:
        shapes[tuple(row), tuple(map(type, row.values()))].append(row)
    return shapes.values()


def _properties(keys: Iterable[str]) -> str:
    return "{" + ", ".join(f"{quoted(key)}: row.{quoted(key)}" for key in keys) + "}"


class KuzuLoader:
    # A run can pass the database on only between two parts.
    rows_per_part = 6_000

    def __init__(self, database: Database, send: Send, before_write: Callable[[], None]) -> None:
        self._database, self._send, self._before_write = database, send, before_write

    def _run(self, clauses: str, rows: list[Row]) -> None:
        self._before_write()
        ((count,),) = self._send(f"UNWIND $rows AS row {clauses} RETURN count(*)", rows)
        if cast("int", count) < len(rows):
            raise Incomplete(clauses)

    def _stored(self, label: str, rows: list[Row]) -> list[Row]:
        return [self._database.stored_node(label, row) or {} for row in rows]

    def create_nodes(self, label: str, rows: list[Row]) -> list[NodeId]:
        ids: list[NodeId] = [_uid(label, row) for row in rows]
        keyed = ({**row, "uid": uid} for row, uid in zip(self._stored(label, rows), ids, strict=True))
        for batch in _by_shape(keyed):
            self._run(f"CREATE (:{quoted(label)} {_properties(batch[0])})", batch)
        return ids

    def merge_nodes(self, label: str, key: str, rows: list[Row], *, overwrite: bool) -> list[NodeId]:
        value = "row.{0}" if overwrite else "coalesce(n.{0}, row.{0})"
        for batch in _by_shape(self._stored(label, rows)):
            updates = ", ".join(f"n.{k} = {value.format(k)}" for k in map(quoted, batch[0].keys() - {key}))
            self._run(f"MERGE (n:{quoted(label)} {_properties([key])}){' SET ' * bool(updates)}{updates}", batch)
        return [str(row[key]) for row in rows]

    def find_nodes(self, label: str, names: Mapping[str, Collection[str]], keys: list[str]) -> list[tuple[NodeId, Row]]:
        keys = ["path", *keys]
        found = self._send(
            "UNWIND $rows AS row WITH row.path AS path, row.name AS name "
            f"MATCH (n:{quoted(label)}) WHERE n.path = path AND n.name = name "
            f"RETURN n.{_key_of(label)} AS id, {', '.join(f'n.{quoted(key)}' for key in keys)}",
            [{"path": path, "name": name} for path in names for name in names[path]],
        )
        return [
            (str(node), {key: value for key, value in zip(keys, values, strict=True) if value is not None})
            for node, *values in found
        ]

    def _connect(self, verb: str, kind: str, source: str, target: str, rows: list[EdgeRow]) -> None:
        """An edge that the schema has no place for is dropped, as in cgc."""
        stored = ((a, b, self._database.stored_edge(kind, source, target, row)) for a, b, row in rows)
        # Kuzu joins on a variable by hash. On `row.a` it compares every row with every node.
        ends = (
            f"WITH row, row.a AS source, row.b AS target MATCH (a:{quoted(source)} {{{_key_of(source)}: source}}) "
            f"WITH row, a, target MATCH (b:{quoted(target)} {{{_key_of(target)}: target}})"
        )
        for batch in _by_shape({"a": a, "b": b, **row} for a, b, row in stored if row is not None):
            properties = _properties(keys) if (keys := list(batch[0])[2:]) else ""
            self._run(f"{ends} {verb} (a)-[:{quoted(kind)} {properties}]->(b)", batch)

    def create_edges(self, kind: str, source: str, target: str, rows: list[EdgeRow]) -> None:
        self._connect("CREATE", kind, source, target, rows)

    def merge_edges(self, kind: str, source: str, target: str, rows: list[EdgeRow]) -> None:
        self._connect("MERGE", kind, source, target, rows)
