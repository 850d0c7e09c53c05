"""What the graph should contain: every file parsed, and every edge resolved. The details stay in the store."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from bridge.analysis.catalog import Catalog
from bridge.analysis.entries import number_of
from bridge.analysis.resolving_jobs import name_key, target_key
from bridge.analysis.sources import Source, Summary
from bridge.analysis.store import Reader
from bridge.cgc.build import Build
from bridge.core.entry import Files
from bridge.core.links import Links
from bridge.core.shapes import ResolvedEdge, Row, digest, rows_of
from bridge.host.workers import Workers


@dataclass
class Plan:
    root: Path
    links: Links
    # The next plan changes it.
    catalog: Catalog
    # What the scan found; for an unchanged file, its entry in the baseline.
    scanned: Files
    entries: Files
    store: Reader
    workers: Workers
    build: Callable[[], Build]
    has_mappers: Callable[[], bool]
    # Of the build files that the scan sees.
    build_key: str

    @property
    def sources(self) -> dict[str, Source]:
        return self.catalog.sources

    @property
    def by_graph_path(self) -> dict[str, Source]:
        return self.catalog.by_graph_path

    @property
    def notable(self) -> Mapping[str, Source]:
        """In cgc's order."""
        return self.catalog.notable()

    @property
    def digests(self) -> dict[str, str]:
        return self.catalog.digests

    @functools.cached_property
    def summaries(self) -> dict[str, Summary]:
        """By graph path."""
        return {source.graph_path: source.summary for source in self.notable.values() if source.summary}

    @functools.cached_property
    def folders(self) -> set[str]:
        return self.catalog.folders()

    @functools.cached_property
    def graph_paths(self) -> set[str]:
        return self.folders.union(self.by_graph_path)

    def without_nodes(self, paths: Iterable[str]) -> set[str]:
        """Those that are not in `graph_paths`."""
        return {path for path in paths if path not in self.by_graph_path and path not in self.folders}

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
        paths = (path for path, source in self.notable.items() if source.summary and source.summary.has_table_mappings)
        return [row for path in paths for row in rows_of(self.data(path) or {}, "orm_mappings")]

    def passes(self) -> dict[str, str]:
        """Digests of what the steps that cover the whole project depend on."""
        return {"build": self.build_key, "mappings": digest(self.table_mappings)}
