"""What workers do for the resolver. They read the store; the bridge writes their results into it."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bridge.analysis.entries import Packed, as_bytes, fetcher, pack
from bridge.analysis.store import Reader, Resolved
from bridge.cgc.file_resolution import FileResolver, prepare_resolvers
from bridge.cgc.parsing import prepare_parsers
from bridge.cgc.resolution import resolve_project
from bridge.cgc.steps import TO_SYMBOL_KINDS
from bridge.cgc.tables import Project, Tables
from bridge.core.shapes import ResolvedEdge, digest_of_text

NO_EDGES = "none"
# By graph path, the new line for each name and old line.
Moves = dict[str, dict[tuple[object, object], int]]


def edges_digest(edges: list[ResolvedEdge]) -> str:
    """Baselines keep it, so its text must stay as it is, or an upgrade would write all edges again."""
    texts = ("Link(kind=%r, row=%r, source=%r, target=%r, target_names=%r)" % edge for edge in edges)  # noqa: UP031
    return digest_of_text(f"[{', '.join(texts)}]") if edges else NO_EDGES


def target_key(graph_path: str | None) -> object:
    return "file", graph_path


def name_key(name: object) -> object:
    return "name", name


def definition_key(graph_path: str | None, name: object) -> object:
    return "definition", graph_path, name


def _target_keys(edges: list[ResolvedEdge], can_match: list[bool]) -> Iterator[object]:
    for edge, matches in zip(edges, can_match, strict=True):
        if matches:
            yield target_key(edge.target)
        if edge.row.get("called_line_number"):
            yield definition_key(edge.target, edge.row["called_name"])
        yield from map(name_key, edge.target_names)


def _by_target(edges: list[ResolvedEdge], can_match: list[bool]) -> dict[str | None, list[ResolvedEdge]]:
    """Under None are those that rewriting their target would not delete."""
    grouped = defaultdict(list)
    for edge, matches in zip(edges, can_match, strict=True):
        if matches:
            grouped[edge.target if edge.kind in TO_SYMBOL_KINDS else None].append(edge)
    return grouped


def _resolved(
    store: Reader, file: str, now: tuple[list[ResolvedEdge], list[bool]], changed: set[str | None], reads: bytes | None
) -> Resolved:
    edges, can_match = now
    return Resolved(
        edges_digest(edges),
        None if None in changed else store.digest(file),
        pickle.dumps(changed),
        reads,
        as_bytes(_target_keys(edges, can_match)),
        pickle.dumps(([tuple(edge) for edge in edges], can_match)),
    )


def _compared(store: Reader, file: str, now: tuple[list[ResolvedEdge], list[bool]], reads: bytes) -> Resolved:
    old, new = _by_target(*store.edges(file)), _by_target(*now)
    changed = {target for target in old.keys() | new.keys() if old.get(target) != new.get(target)}
    return _resolved(store, file, now, changed if old else {None}, reads)


def load_cgc() -> None:
    """What takes a new worker longest."""
    prepare_parsers()
    prepare_resolvers()


class _Job:
    def __init__(self, folder: Path, project: Project) -> None:
        self._store = Reader(folder)
        self._tables = Tables(fetcher(self._store.entries), project)
        self._resolver = FileResolver(self._tables)


class Outlining(_Job):
    def __call__(self, item: tuple[str, str]) -> tuple[Packed, bytes]:
        path, graph_path = item
        entries = self._resolver.outline(graph_path, self._store.result(path)[0] or {})
        return pack(entries, graph_path), as_bytes(self._tables.reads)


class Resolving(_Job):
    """An item is a graph path, and whether all that has happened to it is that some of its callees have moved."""

    def __init__(self, folder: Path, project: Project, moves: Moves) -> None:
        super().__init__(folder, project)
        self._moves = moves

    def _retargeted(self, file: str) -> Resolved | None:
        edges, can_match = self._store.edges(file)
        changed: set[str | None] = set()
        for edge in edges:
            row = edge.row
            if edge.target in self._moves and row.get("called_line_number"):
                line = self._moves[edge.target].get((row["called_name"], row["called_line_number"]))
                if line is None:
                    return None
                row["called_line_number"] = line
                changed.add(edge.target)
        return _resolved(self._store, file, (edges, can_match), changed, None)

    def __call__(self, item: tuple[str, bool]) -> Resolved:
        file, only_moves = item
        if only_moves and (retargeted := self._retargeted(file)):
            return retargeted
        with self._store.snapshot():
            edges = self._resolver.resolve(file, self._store.parses_at(file))
            can_match = list(map(self._resolver.can_match, edges))
        return _compared(self._store, file, (edges, can_match), as_bytes(self._tables.reads))


class ResolvingAll:
    """With a cgc that we cannot resolve by file. The one item is all paths that have a parser, in order."""

    def __init__(self, folder: Path) -> None:
        self._store = Reader(folder)

    def __call__(self, files: dict[str, str]) -> dict[str, Resolved]:
        results = {path: self._store.result(path) for path in files}
        parsed = {path: data for path, (data, _) in results.items() if data and "error" not in data}
        edges = resolve_project(list(parsed.values()), {path: found for path, (_, found) in results.items()})
        return {
            file: _compared(self._store, file, (edges[file], [True] * len(edges[file])), b"")
            for file in {files[path] for path in parsed}
        }
