"""Replaces edges by equal ones, which steers Kuzu's checkpoint past a fault that loses any project's edges.

Kuzu stores the edges of one type and pair of labels twice, by source and by target. Each copy is cut into groups of
nodes, and those into regions. A checkpoint rewrites the regions that have changed. Ladybug does not have the fault.
"""

import contextlib
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, Protocol

from bridge.storage.database import quoted

NODES_PER_GROUP = 2**17


class Query(Protocol):
    def __call__(self, text: str, **parameters: object) -> list[list[object]]: ...


class Table(NamedTuple):
    kind: str
    source: str
    target: str


class Group(NamedTuple):
    table: Table
    # "a" in the copy by source, "b" in the copy by target.
    end: str
    number: object


@contextlib.contextmanager
def transaction(query: Query) -> Iterator[None]:
    query("BEGIN TRANSACTION")
    try:
        yield
    except BaseException:
        with contextlib.suppress(RuntimeError):  # A statement that fails has rolled back already.
            query("ROLLBACK")
        raise
    query("COMMIT")


def group_of(node: str) -> str:
    return f"offset(id({node})) / {NODES_PER_GROUP}"


class EdgeReplacer:
    def __init__(self, query: Query, columns: Mapping[str, Collection[str]]) -> None:
        """`columns` are by type of edge."""
        self._query, self._columns = query, columns

    def _replace(self, table: Table, selection: str, **parameters: object) -> set[Group]:
        kind, source, target = map(quoted, table)
        properties = ", ".join(f"{key}: r.{key}" for key in map(quoted, self._columns[table.kind]))
        rows = self._query(
            f"MATCH (a:{source})-[r:{kind}]->(b:{target}) {selection} CREATE (a)-[:{kind} {{{properties}}}]->(b) "
            f"DELETE r RETURN {group_of('a')}, {group_of('b')}",
            **parameters,
        )
        return {Group(table, end, number) for row in rows for end, number in zip("ab", row, strict=True)}

    def keep_groups(self, groups: Collection[Group]) -> None:
        """Kuzu drops a group whose changed regions are all empty. So one that is not empty changes too."""
        left = set(groups)
        while left:
            table, end, number = left.pop()
            left -= self._replace(table, f"WHERE {group_of(end)} = $number WITH a, r, b LIMIT 1", number=number)
