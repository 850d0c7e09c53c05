"""What cgc's writer would put into an empty graph for one file, as plain rows that can be loaded in bulk."""

import json
from pathlib import Path
from typing import NamedTuple

from bridge.cgc.writer import Writer
from bridge.core.shapes import Row
from bridge.storage.memory.cypher import DryRun, Unsupported
from bridge.storage.memory.graph import MemoryGraph
from bridge.storage.redundant import WithoutRedundant


class Fragment(NamedTuple):
    # Label and properties.
    nodes: list[tuple[str, Row]]
    # Type, the positions of source and target among the nodes, and properties.
    edges: list[tuple[str, int, int, Row]]
    # Statements of cgc's that the database must run itself, after the rest is in.
    statements: list[tuple[str, Row]]


def as_fragment(graph: MemoryGraph, statements: list[tuple[str, Row]]) -> Fragment:
    positions = {node: at for at, node in enumerate(graph.nodes)}
    edges = [
        (kind, at, positions[target], edge.properties)
        for node, at in positions.items()
        for (kind, target), parallel in node.edges.items()
        for edge in parallel
    ]
    return Fragment([(node.label, node.properties) for node in graph.nodes], edges, statements)


class _Splitting(DryRun):
    def __init__(self) -> None:
        super().__init__()
        self.left: list[tuple[str, Row]] = []

    def run(self, query: str, /, **parameters: object) -> object:  # type: ignore[override]
        # What happens to a module that a file defines depends on what other files have done to it.
        if ":Module" in query and "IMPORTS" not in query:
            self.left.append((query, parameters))
            return None
        return super().run(query, **parameters)


def fragment_of(root: Path, files: list[Row]) -> Fragment | None:
    """`files` are the parse results for one graph path. None if only the database can tell what becomes of them."""
    dry_run = _Splitting()
    dry_run.graph.create("Repository", {"path": root.as_posix()})
    writer = Writer(WithoutRedundant(dry_run), "memory", root)
    try:
        for data in files:
            writer.file(data)
        fragment = as_fragment(dry_run.graph, dry_run.left)
        text = json.dumps(fragment, ensure_ascii=False, allow_nan=False, check_circular=False)
        text.encode()
    except (Unsupported, Exception):
        return None
    # A NUL character, and not source code that spells one.
    return None if "\\u0000" in text and "\\u0000" in text.replace("\\\\", "") else fragment
