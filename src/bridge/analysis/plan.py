"""What the graph should contain: every file parsed, and every edge resolved. The details stay in the store."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from bridge.analysis.entries import number_of
from bridge.analysis.resolving_jobs import NO_EDGES, name_key, target_key
from bridge.analysis.sources import Source, Summary
from bridge.analysis.store import Reader
from bridge.cgc.build import Build
from bridge.core.entry import Entry
from bridge.core.shapes import ResolvedEdge, Row, digest, rows_of
from bridge.host.workers import Workers


@dataclass
class Plan:
    root: Path
    # By path relative to the root, in cgc's order.
    sources: dict[str, Source]
    # What the scan found; for an unchanged file, its entry in the baseline.
    scanned: dict[str, Entry]
    store: Reader
    workers: Workers
    build: Callable[[], Build]
    has_mappers: Callable[[], bool]
    # Of the build files that the scan sees.
    build_key: str

    @functools.cached_property
    def by_graph_path(self) -> dict[str, Source]:
        return {source.graph_path: source for source in self.sources.values() if source.has_node}

    @functools.cached_property
    def summaries(self) -> dict[str, Summary]:
        """By graph path."""
        return {source.graph_path: source.summary for source in self.sources.values() if source.summary}

    @functools.cached_property
    def digests(self) -> dict[str, str]:
        """Of the edges that start in each file with symbols."""
        return self.store.digests()

    @functools.cached_property
    def folders(self) -> set[str]:
        root = self.root.as_posix()
        found, prefix = {root}, f"{root}/"
        for folder in {graph_path.rpartition("/")[0] for graph_path in self.by_graph_path}:
            while folder.startswith(prefix) and folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return found

    @functools.cached_property
    def graph_paths(self) -> set[str]:
        return self.folders.union(self.by_graph_path)

    def data(self, path: str) -> Row | None:
        """cgc's parse result."""
        return self.store.result(path)[0]

    def edges_from(self, graph_path: str) -> Iterator[ResolvedEdge]:
        """Leaves out the calls and decorators that no file defines, which are most of them, and match nothing."""
        return compress(*self.store.edges(graph_path))

    def pointing_at(self, graph_paths: Iterable[str], names: Iterable[object]) -> set[str]:
        """The files with an edge into one of these, or an edge that finds its end by one of these names alone."""
        return self.store.pointing_at({*map(number_of, (*map(target_key, graph_paths), *map(name_key, names)))})

    def has_cpp_methods(self) -> bool:
        return any(summary.has_cpp_methods for summary in self.summaries.values())

    @functools.cached_property
    def table_mappings(self) -> list[Row]:
        paths = (path for path, source in self.sources.items() if source.summary and source.summary.has_table_mappings)
        return [row for path in paths for row in rows_of(self.data(path) or {}, "orm_mappings")]

    def passes(self) -> dict[str, str]:
        """Digests of what the steps that cover the whole project depend on."""
        return {"build": self.build_key, "mappings": digest(self.table_mappings)}

    @functools.cached_property
    def entries(self) -> dict[str, Entry]:
        prefix, digests = f"{self.root.as_posix()}/", self.digests
        entries = {}
        for path, (graph_path, content, key, problem, _, _) in self.sources.items():
            scanned = self.scanned[path]
            stat_key = scanned.stat_key if scanned.hash == content else ""
            target = "" if graph_path == prefix + path else graph_path
            now = content, stat_key, key, digests.get(graph_path, NO_EDGES), problem, target
            entries[path] = scanned if now == scanned else Entry(*now)
        return entries
