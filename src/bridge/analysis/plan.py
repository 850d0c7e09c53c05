"""What the graph should hold: every file parsed, and every edge resolved."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bridge.analysis.resolver import Resolution
from bridge.analysis.sources import Source
from bridge.cgc.build import Build
from bridge.core.shapes import NAMED_KEYS, Link, digest, rows_of
from bridge.storage.writing import table_mappings
from bridge.sync.baseline import Entry


@dataclass
class Plan:
    root: Path
    # By path relative to the root, in cgc's order.
    sources: dict[str, Source]
    stamps: dict[str, str]
    resolution: Resolution
    build: Callable[[], Build]
    # Of the build files that the scan sees.
    build_key: str

    @functools.cached_property
    def by_node(self) -> dict[str, Source]:
        return {source.node: source for source in self.sources.values() if source.has_node}

    def folders(self) -> set[str]:
        root = self.root.as_posix()
        found = {root}
        for node in self.by_node:
            folder = node.rpartition("/")[0] if node.startswith(f"{root}/") else root
            while folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return found

    def node_paths(self) -> set[str]:
        return self.folders() | self.by_node.keys()

    def links(self, wanted: Callable[[Link], bool] = lambda _: True) -> Iterator[Link]:
        """Leaves out the calls and decorators that no file defines, which are most of them, and match nothing."""

        @functools.cache
        def names(node: str) -> set[object]:
            data = self.by_node[node].parsed or {} if node in self.by_node else {}
            functions = rows_of(data, "functions")
            return {
                node.rpartition("/")[2],
                *(item["name"] for key in NAMED_KEYS for item in rows_of(data, key)),
                *(
                    argument
                    for function in functions
                    for argument in rows_of(function, "args")
                    if isinstance(argument, str)
                ),
            }

        for node in sorted(self.resolution.links):
            for link in filter(wanted, self.resolution.links[node]):
                name = link.row.get("called_name", link.row.get("decorator_name"))
                if name is None or name in names(link.target or ""):
                    yield link

    def passes(self) -> dict[str, str]:
        """Digests of what the steps that cover the whole project depend on."""
        return {"build": self.build_key, "mappings": digest(table_mappings(self.sources.values()))}

    def entry(self, path: str) -> Entry:
        source = self.sources[path]
        target = "" if source.node == f"{self.root.as_posix()}/{path}" else source.node
        links = self.resolution.digests.get(source.node, "none")
        return Entry(source.hash, self.stamps.get(path, ""), source.key, links, source.problem, target)
