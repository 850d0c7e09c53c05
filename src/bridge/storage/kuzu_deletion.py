"""Deletes nodes and edges on Kuzu and Ladybug.

Edges go before their nodes: after a kill, Kuzu replays a DETACH DELETE from its log on the wrong nodes, of any project.
"""

import contextlib
from collections.abc import Callable, Collection, Iterator

from bridge.core.shapes import Row
from bridge.storage.database import quoted
from bridge.storage.kuzu_edges import EdgeReplacer, Group, Query, Table, group_of, transaction

# What Kuzu says of a node with an edge that has lost one of its two copies.
HALF_AN_EDGE = "has connected edges in table"


class Deletion:
    """Of what belongs to the nodes `a` with this label for which the condition holds."""

    def __init__(self, query: Query, label: str, condition: str, parameters: Row) -> None:
        self._query, self._label, self._condition, self._parameters = query, label, condition, parameters
        self._changed: set[Group] = set()

    def _run(self, pattern: str, rest: str) -> list[list[object]]:
        match = f"MATCH (a:{quoted(self._label)}){pattern} WHERE {self._condition}"
        return self._query(f"{match} {rest}", **self._parameters)

    def edges(self, *, incoming: bool = False, other: str = "", sparing: Collection[str] = ()) -> None:
        """`other` is the label of their other end."""
        pattern = ("<-[r{}]-" if incoming else "-[r{}]->") + (f"(b:{quoted(other)})" if other else "(b)")
        returned = f"RETURN DISTINCT label(r), label(b), {group_of('a')}, {group_of('b')}"
        found = [row for row in self._run(pattern.format(""), returned) if row[0] not in sparing]
        for kind in {str(row[0]) for row in found}:
            self._run(pattern.format(f":{quoted(kind)}"), "DELETE r")
        for name, label, own_group, other_group in found:
            ends = (self._label, own_group), (str(label), other_group)
            (source, by_source), (target, by_target) = reversed(ends) if incoming else ends
            table = Table(str(name), source, target)
            self._changed |= {Group(table, "a", by_source), Group(table, "b", by_target)}

    def nodes(self, checkpoint: Callable[[], None]) -> None:
        try:
            self._run("", "DELETE a")
        except RuntimeError as error:
            if HALF_AN_EDGE not in str(error):
                raise
            # Another program's deletion has lost a group. Only this removes the rest, and it must not stay in the log.
            self._run("", "DETACH DELETE a")
            checkpoint()

    @contextlib.contextmanager
    def keeping_other_edges(self, replacer: EdgeReplacer) -> Iterator[None]:
        """One transaction, since after a kill another program may make the checkpoint."""
        with transaction(self._query):
            yield
            replacer.keep_groups(self._changed)
