"""Every file's Source and Entry, kept from one plan to the next, so that only those of changed files are worked out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from bridge.analysis.build_files import is_build_file
from bridge.analysis.resolving_jobs import NO_EDGES
from bridge.analysis.sources import LOOKUP_ENDINGS, Source
from bridge.cgc.parsing import file_rules
from bridge.core.entry import Entry, Files
from bridge.core.revising import differing, revised
from bridge.core.shapes import texts_of


class Catalog:
    def __init__(self, root: Path, sources: dict[str, Source], digests: dict[str, str]) -> None:
        self._root = root.as_posix()
        self._prefix = f"{self._root}/"
        self._endings = (*texts_of(file_rules(), "parsed"), *LOOKUP_ENDINGS)
        # By path relative to the root.
        self.sources: dict[str, Source] = {}
        # Those with a node. Of several that lead to one graph path, the last.
        self.by_graph_path: dict[str, Source] = {}
        # Of the edges that start in each file with symbols, by graph path.
        self.digests = digests
        self._notable: dict[str, Source] = {}
        self._is_in_order = True
        self._links: dict[str, set[str]] = defaultdict(set)
        self._files_in: Counter[str] = Counter()
        self._entries: Files = {}
        # The paths whose entry has to be worked out again.
        self._due: set[str] = set()
        for path, source in sources.items():
            self.put(path, source)

    def paths_at(self, graph_path: str) -> list[str]:
        """The file itself and the symlinks to it, in order."""
        own = graph_path.removeprefix(self._prefix)
        is_there = own in self.sources and self.sources[own].graph_path == graph_path
        return sorted({own, *self._links.get(graph_path, ())} if is_there else self._links.get(graph_path, ()))

    def links(self) -> Iterator[tuple[str, str]]:
        """Each symlink, with its graph path."""
        return ((path, graph_path) for graph_path, paths in self._links.items() for path in paths)

    def _choose_node(self, graph_path: str) -> None:
        with_node = [source for path in self.paths_at(graph_path) if (source := self.sources[path]).has_node]
        had_one = self.by_graph_path.pop(graph_path, None) is not None
        self._files_in[graph_path.rpartition("/")[0]] += bool(with_node) - had_one
        if with_node:
            self.by_graph_path[graph_path] = with_node[-1]

    def _forget(self, path: str) -> None:
        self._due.add(path)
        if source := self.sources.pop(path, None):
            self._links.get(source.graph_path, set()).discard(path)
            self._choose_node(source.graph_path)

    def delete(self, path: str) -> None:
        self._forget(path)
        self._notable.pop(path, None)

    def put(self, path: str, source: Source) -> None:
        self._forget(path)
        self.sources[path] = source
        if source.problem or path.endswith(self._endings) or is_build_file(path):
            self._is_in_order &= path in self._notable
            self._notable[path] = source
        else:
            self._notable.pop(path, None)
        if source.graph_path != self._prefix + path:
            self._links[source.graph_path].add(path)
        self._choose_node(source.graph_path)

    def put_digests(self, digests: Mapping[str, str | None]) -> None:
        for graph_path, digest in digests.items():
            self._due.update(self.paths_at(graph_path))
            if digest is None:
                self.digests.pop(graph_path, None)
            else:
                self.digests[graph_path] = digest

    def notable(self) -> Mapping[str, Source]:
        """In the order of their paths: all but the files that cgc only lists, which are most of some projects."""
        if not self._is_in_order:
            self._notable, self._is_in_order = {path: self._notable[path] for path in sorted(self._notable)}, True
        return self._notable

    def folders(self) -> set[str]:
        found = {self._root}
        for folder in +self._files_in:
            while folder.startswith(self._prefix) and folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return found

    def unlike(self, scanned: Files) -> set[str]:
        """The paths that a scan has found otherwise than the last `entries` had them, or has not found."""
        self._due.update(*differing(self._entries, scanned))
        return self._due.copy()

    def _entry(self, path: str, scanned: Entry) -> Entry:
        graph_path, content, key, problem, _, _ = self.sources[path]
        stat_key = scanned.stat_key if scanned.hash == content else ""
        target = "" if graph_path == self._prefix + path else graph_path
        entry = Entry(content, stat_key, key, self.digests.get(graph_path, NO_EDGES), problem, target)
        return scanned if entry == scanned else entry  # `differing` is quickest with the same object.

    def take_as_planned(self, entries: Files) -> None:
        """For a new catalog: those of a baseline's entries that it would give too need not be worked out again."""
        self._entries = entries
        planned = {p for p, e in entries.items() if p in self.sources and self._entry(p, e) is e}
        self._due = self._due.union(entries) - planned

    def entries(self, scanned: Files) -> Files:
        """For the baseline. `scanned` has the paths of `sources`."""
        due = sorted(self.unlike(scanned))
        self._entries = revised(scanned, {path: self._entry(path, scanned[path]) for path in due if path in scanned})
        self._due.clear()
        return self._entries
