"""cgc's resolvers, with each edge that they find as a ResolvedEdge."""

import functools
from collections.abc import Iterator
from pathlib import Path

from bridge.cgc.loading import load, patch
from bridge.cgc.steps import CALL_KINDS, SIMPLE_EDGES
from bridge.core.shapes import Definitions, ResolvedEdge, Row, rows_of

_CSHARP_TYPES = ("classes", "structs", "records", "interfaces")


def remember_paths_afresh() -> None:
    """cgc's resolvers parse and resolve the same paths again and again. Call this when a symlink may have changed."""

    class KnownPath(type(Path())):  # type: ignore[misc]
        resolve = functools.cache(Path.resolve)

    for name in ("calls", "inheritance"):
        patch(load(f"tools.indexing.resolution.{name}"), Path=functools.cache(KnownPath))


def resolve_calls(files: list[Row], definitions: Definitions) -> Iterator[ResolvedEdge]:
    groups = load("tools.indexing.resolution.calls").build_function_call_groups(files, definitions, None)
    for kind, rows in zip(CALL_KINDS, groups, strict=True):
        for row in rows:
            yield ResolvedEdge(kind, row, row.get("caller_file_path"), row.get("called_file_path"))


def resolve_structure(files: list[Row], definitions: Definitions) -> Iterator[ResolvedEdge]:
    module = load("tools.indexing.resolution.inheritance")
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
    for kind, (names, takes_definitions, (source, target)) in SIMPLE_EDGES.items():
        for name in names:
            resolver = getattr(module, f"build_{name}_links")
            for row in resolver(files, definitions) if takes_definitions else resolver(files):
                yield ResolvedEdge(
                    kind, row, Path(row[source]).as_posix(), row[target] and Path(row[target]).as_posix()
                )
    for data in files:
        for row in rows_of(data, "spring_injections"):
            yield ResolvedEdge("injects", row, str(row["injector_path"]), None, (str(row["injected_class"]),))
        for function in rows_of(data, "functions"):
            if function.get("http_method"):
                row = {key: function.get(key) for key in ("path", "line_number", "http_method", "http_path")}
                yield ResolvedEdge("endpoints", {**row, "func_name": function["name"]}, str(function["path"]))
