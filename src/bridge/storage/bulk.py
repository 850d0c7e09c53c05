"""Writes in bulk what cgc's writer would write statement by statement.

cgc's writer runs on a small graph in memory, and what it makes there is loaded. Only for symbols and edges that the
graph cannot contain yet: they are created, where cgc would merge them.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from bridge.cgc.steps import ends_of
from bridge.cgc.writer import Writer
from bridge.core.shapes import ResolvedEdge, Row
from bridge.core.task import Task
from bridge.storage.fragment import Fragment, as_fragment
from bridge.storage.loader import EdgeRow, Loader, NodeId
from bridge.storage.memory.cypher import DryRun
from bridge.storage.writing import write_edges

# Nodes that may be there already, with the property that identifies them.
BY_PATH = ("Repository", "Directory", "File")
MERGED = {**dict.fromkeys(BY_PATH, "path"), "Module": "name", "ExternalClass": "name"}
# What cgc's statements compare when they look for the end of an edge, besides the path.
COMPARED = {"Function": ["name", "line_number", "context", "class_context", "module_context"], "Parameter": ["name"]}
COMPARED_OTHERWISE = ["name", "line_number"]


class BulkWriter:
    """For one run, in which no folder or shared node is deleted."""

    def __init__(self, loader: Loader, root: Path, task: Task) -> None:
        self._loader, self._root, self._task = loader, root, task
        self._merged: dict[tuple[object, ...], NodeId] = {}
        self._contained: set[tuple[str, NodeId]] = set()

    def _merge(self, label: str, rows: list[Row]) -> list[NodeId]:
        key = MERGED[label]
        identities = [(label, row[key], *row) for row in rows]
        new: dict[object, Row] = {}
        for identity, row in zip(identities, rows, strict=True):
            if identity not in self._merged:
                new[row[key]] = {**row, **new.get(row[key], {})}
        if new:
            # A module keeps what the first file to import it said about it.
            found = self._loader.merge_nodes(label, key, list(new.values()), overwrite=label in BY_PATH)
            ids = dict(zip(new, found, strict=True))
            self._merged.update((identity, ids[identity[1]]) for identity in identities if identity[1] in ids)
        return [self._merged[identity] for identity in identities]

    def _load(self, fragments: list[Fragment], ids: list[dict[int, NodeId]]) -> None:
        """`ids` has, for each fragment, the nodes that are in the graph already."""
        nodes = defaultdict(list)
        for fragment, known in zip(fragments, ids, strict=True):
            for at, (label, row) in enumerate(fragment.nodes):
                if at not in known:
                    nodes[label].append((known, at, row))
        for label, found in nodes.items():
            self._task.checkpoint()
            rows = [row for _, _, row in found]
            made = self._merge(label, rows) if label in MERGED else self._loader.create_nodes(label, rows)
            for (known, at, _), node in zip(found, made, strict=True):
                known[at] = node

        edges: dict[tuple[str, str, str], list[EdgeRow]] = defaultdict(list)
        for fragment, known in zip(fragments, ids, strict=True):
            for kind, source, target, row in fragment.edges:
                edges[kind, fragment.nodes[source][0], fragment.nodes[target][0]].append(
                    (known[source], known[target], row)
                )
        for group, edge_rows in edges.items():
            self._task.checkpoint()
            if group[2] not in BY_PATH:
                self._loader.create_edges(*group, edge_rows)
            elif new := {(group[2], row[1]): row for row in edge_rows if (group[2], row[1]) not in self._contained}:
                self._loader.merge_edges(*group, list(new.values()))
                self._contained.update(new)

    def files(self, fragments: list[Fragment]) -> None:
        self._load(fragments, [{} for _ in fragments])

    def edges(self, edges: Iterable[ResolvedEdge]) -> None:
        """Each must have `ends_of`. A file's edges go into one call, since cgc merges those that look alike."""
        edges = list(edges)
        wanted: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for edge in edges:
            for label, path, name in ends_of(edge):
                wanted[label][path].add(name)
        dry_run, ids = DryRun(), {}
        for label, names in wanted.items():
            self._task.checkpoint()
            keys = ["name"] if label == "File" else COMPARED.get(label, COMPARED_OTHERWISE)
            for node, row in self._loader.find_nodes(label, names, keys):
                ids[len(dry_run.graph.nodes)] = node
                dry_run.graph.create(label, row)
        write_edges(Writer(dry_run, "memory", self._root), edges)
        self._load([as_fragment(dry_run.graph, [])], [ids])
