"""Deletes nodes and edges on Kuzu and Ladybug, around two faults of Kuzu's that damage other projects.

After a kill, it replays a DETACH DELETE from its log on the wrong nodes. So edges go before their nodes.

It stores the edges of one type and pair of labels by groups of nodes, once for each direction. If the parts of a
group that have changed are all empty at a checkpoint, it drops the whole group. So each deletion also replaces one
of the group's remaining edges by an equal one, which is a change to a part that is not empty.
"""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from bridge.core.shapes import Row
from bridge.storage.database import quoted

NODES_PER_GROUP = 2**17
# What Kuzu says of a node with an edge that is stored in one direction only.
HALF_AN_EDGE = "has connected edges in table"


class Group(NamedTuple):
    kind: str
    source: str
    target: str
    # "a" for the edges by their source, "b" by their target.
    end: str
    number: object


def _group_of(node: str) -> str:
    return f"offset(id({node})) / {NODES_PER_GROUP}"


class Deletion:
    """Of what belongs to the nodes `a` with this label for which the condition holds."""

    def __init__(self, query: Callable[..., list[list[object]]], label: str, condition: str, parameters: Row) -> None:
        self._query, self._label, self._condition, self._parameters = query, label, condition, parameters
        self._changed: set[Group] = set()

    def _run(self, pattern: str, rest: str) -> list[list[object]]:
        match = f"MATCH (a:{quoted(self._label)}){pattern} WHERE {self._condition}"
        return self._query(f"{match} {rest}", **self._parameters)

    def edges(self, *, incoming: bool = False, other: str = "", sparing: Collection[str] = ()) -> None:
        """`other` is the label of their other end."""
        pattern = ("<-[r{}]-" if incoming else "-[r{}]->") + (f"(b:{quoted(other)})" if other else "(b)")
        returned = f"RETURN DISTINCT label(r), label(b), {_group_of('a')}, {_group_of('b')}"
        found = [row for row in self._run(pattern.format(""), returned) if row[0] not in sparing]
        for kind in {str(row[0]) for row in found}:
            self._run(pattern.format(f":{quoted(kind)}"), "DELETE r")
        for name, label, own_group, other_group in found:
            ends = (self._label, own_group), (str(label), other_group)
            (source, by_source), (target, by_target) = reversed(ends) if incoming else ends
            self._changed.add(Group(str(name), source, target, "a", by_source))
            self._changed.add(Group(str(name), source, target, "b", by_target))

    def nodes(self) -> None:
        try:
            self._run("", "DELETE a")
        except RuntimeError as error:
            if HALF_AN_EDGE not in str(error):
                raise
            # Another program's deletion has lost a group. Only this removes the rest, and it must not stay in the log.
            self._run("", "DETACH DELETE a")
            self._query("CHECKPOINT")

    def _replace_one_edge(self, group: Group, columns: Collection[str]) -> None:
        kind, source, target = map(quoted, group[:3])
        properties = "{" + ", ".join(f"{key}: r.{key}" for key in map(quoted, columns)) + "}" if columns else ""
        for by_source, by_target in self._query(
            f"MATCH (a:{source})-[r:{kind}]->(b:{target}) WHERE {_group_of(group.end)} = $number WITH a, r, b LIMIT 1 "
            f"CREATE (a)-[:{kind} {properties}]->(b) DELETE r RETURN {_group_of('a')}, {_group_of('b')}",
            number=group.number,
        ):
            self._changed -= {group._replace(end="a", number=by_source), group._replace(end="b", number=by_target)}

    @contextlib.contextmanager
    def keeping_other_edges(self, columns: Mapping[str, Collection[str]]) -> Iterator[None]:
        """One transaction, since a checkpoint can follow any commit. `columns` are by type of edge."""
        self._query("BEGIN TRANSACTION")
        try:
            yield
            while self._changed:
                group = self._changed.pop()
                self._replace_one_edge(group, columns[group.kind])
        except BaseException:
            with contextlib.suppress(RuntimeError):  # A statement that fails has rolled back already.
                self._query("ROLLBACK")
            raise
        self._query("COMMIT")
