"""Runs cgc's writer on a database, or in a dry run, keeping it inside one project."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from bridge.cgc.steps import EDGE_KINDS
from bridge.cgc.writer import Writer
from bridge.core.entry import REFUSED
from bridge.core.failures import is_about_the_data
from bridge.core.shapes import ResolvedEdge, Row, Statements
from bridge.core.task import Task
from bridge.storage.redundant import WithoutRedundant

EDGE_BATCH = 1000
BY_NAME_ALONE = re.compile(r"MATCH \((\w+):`?(?!Module\b)\w+`? \{(?:name|artifact_id): [^,}]+\}\)")


@functools.cache
def _scoped(query: str) -> str:
    """Spring, C#, MyBatis and build edges find their ends by name, which would reach into other projects."""
    matches = list(BY_NAME_ALONE.finditer(query))
    if not matches:
        return query
    end = query.index("MERGE", matches[-1].end())
    joint = "AND" if "WHERE" in query[matches[-1].end() : end] else "WHERE"
    condition = " AND ".join(f"{match[1]}.path STARTS WITH $own_prefix" for match in matches)
    return f"{query[:end]}{joint} {condition}\n{query[end:]}"


class _WithinProject:
    def __init__(self, statements: Statements, root: Path, task: Task) -> None:
        self._statements = statements
        self._prefix = f"{root.as_posix()}/"
        self._task = task

    def run(self, query: str, /, **parameters: object) -> object:
        self._task.checkpoint()
        query = _scoped(query)
        if "$own_prefix" in query:
            parameters["own_prefix"] = self._prefix
        if "STARTS WITH $repo_path\n" in query:  # A bare prefix, by which "app" would claim "app2".
            parameters["repo_path"] = self._prefix
        return self._statements.run(query, **parameters)


def writer_for(statements: Statements, backend: str, root: Path, task: Task) -> Writer:
    return Writer(WithoutRedundant(_WithinProject(statements, root, task)), backend, root)


def write_file(writer: Writer, data: Row | None) -> str:
    """Returns why the database refused the file, if it did. cgc goes on with the rest then, too."""
    try:
        if data:
            writer.file(data)
    except Exception as error:
        if not is_about_the_data(error):
            raise
        has_nul = "\\x00" in repr(data)
        return f"{REFUSED}: {'it is binary or UTF-16, or has a NUL character' if has_nul else error}"[:200]
    return ""


def write_edges(writer: Writer, edges: Iterable[ResolvedEdge], report: Callable[[], None] = lambda: None) -> None:
    by_kind = defaultdict(list)
    for edge in edges:
        by_kind[edge.kind].append(edge.row)
    for kind in EDGE_KINDS:
        for batch in _batches(by_kind[kind]):
            report()
            writer.edges(kind, batch)


def _batches(rows: list[Row]) -> Iterable[list[Row]]:
    """Never parts one file's calls: cgc keeps the first of two that look alike, but only within a batch."""
    batch: list[Row] = []
    for row in rows:
        if len(batch) >= EDGE_BATCH and row.get("caller_file_path", 0) != batch[-1].get("caller_file_path", 0):
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
