"""What the graph should hold: every file parsed, and every edge resolved."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bridge.analysis.resolver import Resolution
from bridge.analysis.sources import Source
from bridge.cgc.build import Build
from bridge.core.entry import Entry
from bridge.core.shapes import NAMED_KEYS, ResolvedEdge, Row, digest, rows_of

CPP_ENDINGS = (".cpp", ".cc", ".cxx", ".c++", ".C")


@dataclass
class Plan:
    root: Path
    # By path relative to the root, in cgc's order.
    sources: dict[str, Source]
    stat_keys: dict[str, str]
    resolution: Resolution
    build: Callable[[], Build]
    # Of the build files that the scan sees.
    build_key: str

    @functools.cached_property
    def by_graph_path(self) -> dict[str, Source]:
        return {source.graph_path: source for source in self.sources.values() if source.has_node}

    def folders(self) -> set[str]:
        root = self.root.as_posix()
        found = {root}
        for graph_path in self.by_graph_path:
            folder = graph_path.rpartition("/")[0] if graph_path.startswith(f"{root}/") else root
            while folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return found

    def graph_paths(self) -> set[str]:
        return self.folders() | self.by_graph_path.keys()

    def edges(self, wanted: Callable[[ResolvedEdge], bool] = lambda _: True) -> Iterator[ResolvedEdge]:
        """Leaves out the calls and decorators that no file defines, which are most of them, and match nothing."""

        @functools.cache
        def names(graph_path: str) -> set[object]:
            data = self.by_graph_path[graph_path].parsed or {} if graph_path in self.by_graph_path else {}
            functions = rows_of(data, "functions")
            return {
                graph_path.rpartition("/")[2],
                *(item["name"] for key in NAMED_KEYS for item in rows_of(data, key)),
                *(
                    argument
                    for function in functions
                    for argument in rows_of(function, "args")
                    if isinstance(argument, str)
                ),
            }

        for graph_path in sorted(self.resolution.edges):
            for edge in filter(wanted, self.resolution.edges[graph_path]):
                name = edge.row.get("called_name", edge.row.get("decorator_name"))
                if name is None or name in names(edge.target or ""):
                    yield edge

    def has_cpp_methods(self) -> bool:
        return any(
            function.get("class_context")
            for source in self.sources.values()
            if source.graph_path.endswith(CPP_ENDINGS)
            for function in rows_of(source.parsed or {}, "functions")
        )

    def table_mappings(self) -> list[Row]:
        return [row for source in self.sources.values() for row in rows_of(source.parsed or {}, "orm_mappings")]

    def passes(self) -> dict[str, str]:
        """Digests of what the steps that cover the whole project depend on."""
        return {"build": self.build_key, "mappings": digest(self.table_mappings())}

    def entry(self, path: str) -> Entry:
        source = self.sources[path]
        target = "" if source.graph_path == f"{self.root.as_posix()}/{path}" else source.graph_path
        edges = self.resolution.digests.get(source.graph_path, "none")
        return Entry(source.hash, self.stat_keys.get(path, ""), source.key, edges, source.problem, target)
