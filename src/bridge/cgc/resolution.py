"""cgc's resolvers, unchanged and over a whole project, with each edge that they find as a ResolvedEdge."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType

from bridge.cgc.loading import load, patch
from bridge.cgc.steps import CALL_KINDS, SIMPLE_EDGES
from bridge.cgc.tables import extension_of
from bridge.core.shapes import Definitions, ResolvedEdge, Row, rows_of

_CSHARP_TYPES = ("classes", "structs", "records", "interfaces")


def known_paths() -> Callable[[str], Path]:
    """In place of `Path`, for one run: cgc parses and resolves the same paths again and again."""

    class KnownPath(type(Path())):  # type: ignore[misc]
        resolve = functools.cache(Path.resolve)

    return functools.cache(KnownPath)


def as_call_edges(groups: Iterable[list[Row]]) -> Iterator[ResolvedEdge]:
    for kind, rows in zip(CALL_KINDS, groups, strict=True):
        for row in rows:
            yield ResolvedEdge(kind, row, str(row["caller_file_path"]), str(row["called_file_path"]))


def as_simple_edges(kind: str, rows: list[Row]) -> Iterator[ResolvedEdge]:
    source, target = SIMPLE_EDGES[kind][2]
    for row in rows:
        yield ResolvedEdge(kind, row, Path(str(row[source])).as_posix(), Path(str(row[target])).as_posix())


def resolve_structure(
    files: list[Row], definitions: object, module: ModuleType, given: Mapping[str, list[Row]]
) -> Iterator[ResolvedEdge]:
    """All but the calls. `given` has the rows of kinds that need no resolving."""
    inherits, csharp_files = module.build_inheritance_and_csharp_files(files, definitions)
    for row in inherits:
        yield ResolvedEdge("inherits", row, row["path"], row["resolved_parent_file_path"])
    for data in csharp_files:
        types = {
            key: [{"name": t["name"], "bases": t.get("bases")} for t in data.get(key, [])] for key in _CSHARP_TYPES
        }
        bases = [base.split("<")[0].strip() for found in types.values() for t in found for base in t["bases"] or []]
        if bases:
            row = {"lang": data["lang"], "path": data["path"], **types}
            yield ResolvedEdge("csharp", row, Path(data["path"]).resolve().as_posix(), None, tuple(bases))
    for kind, (names, takes_definitions, _) in SIMPLE_EDGES.items():
        arguments = (files, definitions) if takes_definitions else (files,)
        for name in names:
            rows = given[kind] if kind in given else getattr(module, f"build_{name}_links")(*arguments)
            yield from as_simple_edges(kind, rows)
    for data in files:
        for row in rows_of(data, "spring_injections"):
            yield ResolvedEdge("injects", row, str(row["injector_path"]), None, (str(row["injected_class"]),))
        for function in rows_of(data, "functions"):
            if function.get("http_method"):
                row = {key: function.get(key) for key in ("path", "line_number", "http_method", "http_path")}
                yield ResolvedEdge("endpoints", {**row, "func_name": function["name"]}, str(function["path"]))


def _merged(definitions: Mapping[str, Definitions]) -> Definitions:
    """In cgc's order, extension by extension: resolution takes the first match."""
    groups = defaultdict(list)
    for path, found in definitions.items():
        groups[extension_of(path)].append(found)
    merged: dict[str, dict[str, None]] = defaultdict(dict)
    for found in (found for group in groups.values() for found in group):
        for name, paths in found.items():
            merged[name].update(dict.fromkeys(paths))
    return {name: list(paths) for name, paths in merged.items()}


def resolve_project(files: list[Row], definitions: Mapping[str, Definitions]) -> dict[str, list[ResolvedEdge]]:
    """The edges by where they start. Both arguments are in the order of the files' paths."""
    calls, inheritance = (load(f"tools.indexing.resolution.{name}") for name in ("calls", "inheritance"))
    for module in calls, inheritance:
        patch(module, Path=known_paths())
    merged = _merged(definitions)
    edges = defaultdict(list)
    for edge in resolve_structure(files, merged, inheritance, {}):
        edges[edge.source].append(edge)
    for edge in as_call_edges(calls.build_function_call_groups(files, merged, None)):
        edges[edge.source].append(edge)
    return edges
