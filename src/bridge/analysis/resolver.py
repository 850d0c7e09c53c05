"""The edges between files, as cgc resolves them over the whole project.

An edit that leaves a file's outline alone cannot change how other files resolve, except through the
functions that it passes as callbacks. Only then is less than the whole project resolved.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from bridge.analysis.sources import Source
from bridge.cgc.resolution import remember_paths_afresh, resolve_calls, resolve_structure
from bridge.core.shapes import NAMED_KEYS, Definitions, ResolvedEdge, Row, digest, rows_of, texts_of

BODY_KEYS = {"source", "docstring", "cyclomatic_complexity", "value"}
POSITION_KEY = re.compile(r"(^|_)line(_number)?$|_(start|end)_(line|byte)$")
# Kotlin's resolution reads the calls and local variables of other files too.
WHOLE_PROJECT_LANGUAGES = {"kotlin"}


@dataclass
class Resolution:
    edges: dict[str, list[ResolvedEdge]] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    # The previous digests of files whose edges changed only because a callee moved. They need no rewriting.
    before_retargeting: dict[str, str] = field(default_factory=dict)


def merged_definitions(sources: dict[str, Source]) -> Definitions:
    """In cgc's order, extension by extension: resolution takes the first match."""
    groups = defaultdict(list)
    for path, source in sources.items():
        groups[".d.ts" if path.endswith(".d.ts") else path[path.rfind(".") :]].append(source)
    merged: dict[str, dict[str, None]] = defaultdict(dict)
    for source in (source for group in groups.values() for source in group):
        for name, paths in source.definitions.items():
            merged[name].update(dict.fromkeys(paths))
    return {name: list(paths) for name, paths in merged.items()}


def _without_bodies(value: object) -> object:
    if isinstance(value, dict):
        return {k: _without_bodies(v) for k, v in value.items() if k not in BODY_KEYS and not POSITION_KEY.search(k)}
    if isinstance(value, tuple):  # A context: name, kind, line.
        return [part for part in value if not isinstance(part, int)]
    return [_without_bodies(item) for item in value] if isinstance(value, list) else value


def _seen_from_outside(data: Row) -> Row:
    return {**data, "function_calls": [], "variables": [v for v in rows_of(data, "variables") if not v.get("context")]}


def _outline(source: Source) -> object:
    return source.graph_path, source.definitions, source.parsed and _without_bodies(_seen_from_outside(source.parsed))


def _new_lines(old: Row, new: Row) -> dict[tuple[object, object], object] | None:
    """Where each definition has moved. None if two that shared a line have parted, or two have met."""
    moves = {
        (before["name"], before.get("line_number"), after.get("line_number"))
        for key in NAMED_KEYS
        for before, after in zip(rows_of(old, key), rows_of(new, key), strict=True)
    }
    lines: dict[tuple[object, object], object] = {(name, before): after for name, before, after in moves}
    return lines if len(lines) == len(moves) == len({(name, after) for name, _, after in moves}) else None


def _by_source(edges: Iterable[ResolvedEdge]) -> dict[str, list[ResolvedEdge]]:
    grouped = defaultdict(list)
    for edge in edges:
        grouped[edge.source].append(edge)
    return grouped


class Resolver:
    def __init__(self) -> None:
        self._sources: dict[str, Source] = {}
        self._resolution = Resolution()
        self._definitions: Definitions = {}
        self._defined_in: dict[object, set[str]] = {}
        self._reduced: dict[str, Row] = {}

    def update(self, sources: dict[str, Source]) -> Resolution:
        edited = [path for path, source in sources.items() if source is not self._sources.get(path)]
        previous, self._sources = self._sources, {}  # Should this be cut short, the next update starts afresh.
        partial = self._resolve_bodies(previous, sources, edited) if sources.keys() == previous.keys() else None
        self._resolution = partial or self._resolve_all(sources)
        self._sources = sources
        return self._resolution

    def _resolve(self, files: list[Row]) -> dict[str, list[ResolvedEdge]]:
        return _by_source([*resolve_structure(files, self._definitions), *resolve_calls(files, self._definitions)])

    def _resolve_all(self, sources: dict[str, Source]) -> Resolution:
        remember_paths_afresh()
        self._definitions = merged_definitions(sources)
        self._defined_in, self._reduced = defaultdict(set), {}
        for path, source in sources.items():
            for function in rows_of(source.parsed or {}, "functions"):
                self._defined_in[function["name"]].add(path)
        edges = self._resolve([source.parsed for source in sources.values() if source.parsed])
        return Resolution(edges, {file: digest(found) for file, found in edges.items()})

    def _callback_passes(self, data: Row) -> list[Row]:
        return [
            call
            for call in rows_of(data, "function_calls")
            if call.get("name") in self._defined_in
            and any(str(argument).strip() in self._defined_in for argument in texts_of(call, "args"))
        ]

    def _reduce(self, path: str, data: Row, callees: set[object]) -> Row:
        """What resolving other files needs of this one: its outline, and the callbacks that it passes to them."""
        if path not in self._reduced:
            self._reduced[path] = {**_seen_from_outside(data), "function_calls": self._callback_passes(data)}
        reduced = self._reduced[path]
        return {**reduced, "function_calls": [c for c in rows_of(reduced, "function_calls") if c["name"] in callees]}

    def _resolve_bodies(self, old: dict[str, Source], new: dict[str, Source], edited: list[str]) -> Resolution | None:
        before = self._resolution
        if not edited:
            return Resolution(before.edges, before.digests)
        parsed = {path: source.parsed for path, source in new.items() if source.parsed}
        has_symlinks = len({source.graph_path for source in new.values()}) < len(new)
        if has_symlinks or any(data.get("lang") in WHOLE_PROJECT_LANGUAGES for data in parsed.values()):
            return None

        again, moves = set(edited), {}
        for path in edited:
            was, now = old[path].parsed or {}, new[path].parsed or {}
            if _outline(old[path]) != _outline(new[path]) or (lines := _new_lines(was, now)) is None:
                return None
            moves[new[path].graph_path] = lines
            passes = [[(call["name"], repr(call["args"])) for call in self._callback_passes(d)] for d in (was, now)]
            if passes[0] != passes[1]:
                again.update(path for name, _ in passes[0] + passes[1] for path in self._defined_in[name])
            self._reduced.pop(path, None)

        callees = {function["name"] for path in again for function in rows_of(parsed.get(path, {}), "functions")}
        fresh = self._resolve([data if p in again else self._reduce(p, data, callees) for p, data in parsed.items()])
        result = Resolution(dict(before.edges), dict(before.digests))
        redone = {new[path].graph_path for path in again}
        for file in redone:
            result.edges.pop(file, None)
            result.digests.pop(file, None)
            if file in fresh:
                result.edges[file], result.digests[file] = fresh[file], digest(fresh[file])
        for file, edges in before.edges.items():
            if file not in redone and any(edge.target in moves for edge in edges):
                result.edges[file] = [_retarget(edge, moves.get(edge.target or "", {})) for edge in edges]
                result.digests[file], result.before_retargeting[file] = (
                    digest(result.edges[file]),
                    before.digests[file],
                )
        return result


def _retarget(edge: ResolvedEdge, lines: dict[tuple[object, object], object]) -> ResolvedEdge:
    line = lines.get((edge.row.get("called_name"), edge.row.get("called_line_number")))
    return edge if line is None else edge._replace(row={**edge.row, "called_line_number": line})
