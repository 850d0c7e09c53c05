"""Writes files, and then their edges: in bulk where that is sure to equal cgc's writer, and else through it."""

import contextlib
import functools
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from bridge.analysis.plan import Plan
from bridge.analysis.store import DAMAGE, Reader
from bridge.cgc.steps import ends_of
from bridge.cgc.writer import can_write_in_bulk, remember_paths
from bridge.core.failures import Failure, as_failure, is_about_the_data, is_lost_connection
from bridge.core.shapes import ResolvedEdge
from bridge.core.task import Task
from bridge.storage.bulk import BulkWriter
from bridge.storage.fragment import Fragment, fragment_of
from bridge.storage.project_graph import ProjectGraph
from bridge.storage.writing import write_edges, write_file, writer_for

# Files are replaced a part at a time, so that a large change never leaves the graph empty.
FILES_PER_PART_WITHOUT_BULK = 20
EDGES_PER_PART_WITHOUT_BULK = 2_000


@contextlib.contextmanager
def naming(paths: list[str]) -> Iterator[None]:
    """Adds to an error of the database which files were being written."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (Failure, *DAMAGE)) or is_lost_connection(error):
            raise
        failure = as_failure(error)
        more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        raise Failure(failure.reason, f"while writing {paths[0]}{more}: {failure.detail}") from error


class Fragments:
    """A worker's job. An item is the paths that lead to one graph path."""

    def __init__(self, folder: Path, root: Path) -> None:
        remember_paths()
        self._store, self._root = Reader(folder), root

    def __call__(self, paths: list[str]) -> Fragment | None:
        files = [data for path in paths if (data := self._store.result(path)[0])]
        return fragment_of(self._root, files)


class FileWriter:
    def __init__(self, root: Path, graph: ProjectGraph, backend: str, task: Task) -> None:
        self._graph, self._task = graph, task
        self.writer = writer_for(graph.database, backend, root, task)
        self._loader = graph.database.loader() if can_write_in_bulk() else None
        self._bulk = self._loader and BulkWriter(self._loader, root, task)

    def _parts(self, plan: Plan, items: list[list[str]]) -> Iterator[dict[str, Fragment | None]]:
        """By graph path. A file without a fragment goes through cgc's writer."""
        files = [plan.sources[paths[0]].graph_path for paths in items]
        if not self._loader:
            step = FILES_PER_PART_WITHOUT_BULK
            yield from (dict.fromkeys(files[at : at + step]) for at in range(0, len(files), step))
            return
        fragments = plan.workers.map(
            functools.partial(Fragments, plan.store.folder, plan.root), items, self._task, "writing"
        )
        part: dict[str, Fragment | None] = {}
        nodes = 0
        for file, (_, fragment) in zip(files, fragments, strict=True):
            part[file] = fragment if isinstance(fragment, Fragment) else None
            nodes += len(fragment.nodes) if isinstance(fragment, Fragment) else 1
            if nodes >= self._loader.rows_per_part or file == files[-1]:
                yield part
                part, nodes = {}, 0

    def _succeeds(self, write: Callable[[], object]) -> bool:
        try:
            write()
        except Exception as error:
            if not is_about_the_data(error):
                raise
            return False
        return True

    def _load(self, fragments: dict[str, Fragment]) -> set[str]:
        """Returns the graph paths that are complete. cgc's writer finds out what the database dislikes in the rest."""
        bulk, run = self._bulk, self._graph.database.run
        if not (bulk and fragments):
            return set()
        if not self._succeeds(lambda: bulk.files(list(fragments.values()))):
            self._graph.refresh_labels()
            self._graph.empty_files(fragments.keys())
            return set()

        def finish(fragment: Fragment) -> None:
            for query, parameters in fragment.statements:
                self._task.checkpoint()
                run(query, **parameters)

        return {file for file, fragment in fragments.items() if self._succeeds(functools.partial(finish, fragment))}

    def files(self, plan: Plan, graph_paths: Collection[str], outdated: set[str], taken: set[str]) -> dict[str, str]:
        """`outdated` files are emptied first. Those `taken` by another project have nodes that must be merged with.

        Returns the problem of each file that the database refused.
        """
        by_graph_path = {
            file: [path for path in plan.catalog.paths_at(file) if plan.sources[path].has_node]
            for file in graph_paths
            if file in plan.by_graph_path
        }
        items = sorted(by_graph_path.values(), key=lambda paths: paths[-1])
        refused = {}
        done = 0
        for part in self._parts(plan, items):
            self._task.progress("writing", done + (len(part) if self._bulk else 1), len(items))
            with naming([by_graph_path[file][0] for file in part]):
                if due := outdated & part.keys():
                    self._graph.empty_files(due)
                loaded = self._load(
                    {file: fragment for file, fragment in part.items() if fragment and file not in taken}
                )
            for file in part:
                done += 1
                for path in by_graph_path[file] if file not in loaded else ():
                    self._task.progress("writing", done, len(items))
                    with naming([path]):
                        if problem := write_file(self.writer, plan.data(path)):
                            refused[path] = problem
        return refused

    def edges(self, by_file: Iterable[list[ResolvedEdge]], total: int, is_new: Callable[[ResolvedEdge], bool]) -> None:
        """`is_new` says whether the graph is sure not to contain an edge."""
        part: list[ResolvedEdge] = []
        size = self._loader.rows_per_part if self._loader else EDGES_PER_PART_WITHOUT_BULK
        for done, edges in enumerate(by_file, 1):
            self._task.progress("linking", done, total)
            part += edges
            if len(part) >= size or done == total:
                self._write_part(part, is_new, functools.partial(self._task.progress, "linking", done, total))
                part = []

    def _write_part(
        self, part: list[ResolvedEdge], is_new: Callable[[ResolvedEdge], bool], report: Callable[[], None]
    ) -> None:
        new: list[ResolvedEdge] = []
        rest: list[ResolvedEdge] = []
        for edge in part:
            (new if self._bulk and is_new(edge) and ends_of(edge) else rest).append(edge)
        bulk = self._bulk
        # cgc's writer merges, so it can follow a load that has failed half way.
        is_loaded = bulk and new and self._succeeds(lambda: bulk.edges(new))
        write_edges(self.writer, rest if is_loaded else part, report)
