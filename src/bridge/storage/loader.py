"""What a database offers for loading nodes and edges in bulk. Ends are given by id, which needs no search."""

from collections.abc import Collection, Mapping
from typing import Protocol

from bridge.core.shapes import Row

NodeId = int | str
# Source, target and properties.
EdgeRow = tuple[NodeId, NodeId, Row]


class Loader(Protocol):
    # How many nodes, or edges, are loaded between two reports of progress.
    rows_per_part: int

    def create_nodes(self, label: str, rows: list[Row]) -> list[NodeId]: ...

    def merge_nodes(self, label: str, key: str, rows: list[Row], *, overwrite: bool) -> list[NodeId]:
        """Finds or creates each by the property `key`, which no two rows share."""

    def find_nodes(self, label: str, names: Mapping[str, Collection[str]], keys: list[str]) -> list[tuple[NodeId, Row]]:
        """Those with one of the names that are given for their path, with these of their properties."""

    def create_edges(self, kind: str, source: str, target: str, rows: list[EdgeRow]) -> None:
        """`source` and `target` are labels."""

    def merge_edges(self, kind: str, source: str, target: str, rows: list[EdgeRow]) -> None:
        """For edges without properties."""
