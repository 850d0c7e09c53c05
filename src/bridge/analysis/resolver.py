"""Brings the stored edges up to date with the stored parse results, as if cgc had resolved the whole project.

A file is resolved again if it has changed, or an entry that it read has (see `cgc/tables.py`). If its callees
have only moved, their lines are corrected in its edges.
"""

import functools
from collections.abc import Iterable, Mapping

from bridge.analysis.entries import number_of
from bridge.analysis.resolving_jobs import Moves, Outlining, Resolving, ResolvingAll, definition_key
from bridge.analysis.sources import Source
from bridge.analysis.store import Store
from bridge.cgc.file_resolution import can_resolve_by_file
from bridge.cgc.parsing import file_rules
from bridge.cgc.tables import EXTENSION_ORDER, MEMBER_TYPES, Project, extension_of
from bridge.core.failures import Failure
from bridge.core.shapes import texts_of
from bridge.core.task import Task
from bridge.host.workers import Died, Workers


def _with_parser(paths: Iterable[str]) -> Iterable[str]:
    endings = tuple(texts_of(file_rules(), "parsed"))
    return (path for path in paths if path.endswith(endings))


def _project(sources: Mapping[str, Source]) -> Project:
    summaries = [source.summary for source in sources.values() if source.summary]
    return Project(
        tuple(_with_parser(dict.fromkeys(map(extension_of, sources)))),
        any(summary.is_kotlin for summary in summaries) and any(summary.needs_member_types for summary in summaries),
    )


def _moves(store: Store) -> Moves:
    """The nth definition of a name stays the nth. Where that is not so, its entry has changed too."""
    return {
        file: {
            (name, old): new
            for name in before.keys() & after.keys()
            for old, new in zip(before[name], after[name], strict=False)
        }
        for file, before, after in store.moves()
    }


def _resolve_all(store: Store, workers: Workers, sources: Mapping[str, Source], task: Task) -> None:
    files = {path: sources[path].graph_path for path in _with_parser(sources)}
    for _, results in workers.map(functools.partial(ResolvingAll, store.folder), [files], task, "resolving"):
        if isinstance(results, Died):
            raise Failure("out-of-memory", f"the process that resolved the project ended with code {results.exit_code}")
        for file, resolved in results.items():
            store.put_resolved(file, resolved)


def resolve(
    store: Store, workers: Workers, sources: Mapping[str, Source], task: Task, seconds: float
) -> dict[str, Died]:
    """`sources` are in the order of their paths. Returns the graph paths that ended a worker: then it is not done."""
    with_symbols = {source.graph_path for source in sources.values() if source.summary}
    if not can_resolve_by_file():
        if (
            store.swap("files", keys := [(path, source.key, source.problem) for path, source in sources.items()])
            != keys
        ):
            store.to_resolve(with_symbols)
            _resolve_all(store, workers, sources, task)
        store.finish_resolving()
        return {}

    project = _project(sources)
    for key, value in (EXTENSION_ORDER, project.extensions), (MEMBER_TYPES, project.has_member_types):
        if store.swap(str(key[1]), value) != value:
            store.note_changed([number_of(key)])
    store.commit()

    died = {}
    outlining = functools.partial(Outlining, store.folder, project)
    for (path, file), outline in workers.map(outlining, store.to_outline(), task, "resolving", seconds):
        if isinstance(outline, Died):
            died[file] = outline
        else:
            store.put_outline(path, *outline)
    store.commit()
    if died:
        return died

    moves, again = _moves(store), store.to_resolve(with_symbols)
    moved = {definition_key(file, name) for file in moves for (name, old), new in moves[file].items() if old != new}
    items = [(file, file not in again) for file in sorted(again | store.pointing_at(set(map(number_of, moved))))]
    resolving = functools.partial(Resolving, store.folder, project, moves)
    for (file, _), resolved in workers.map(resolving, items, task, "resolving", seconds):
        if isinstance(resolved, Died):
            died[file] = resolved
        else:
            store.put_resolved(file, resolved)
    store.finish_resolving(died)
    return died
