"""Brings the graph from a baseline to a plan, touching only what differs."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace

from bridge.analysis.plan import Plan
from bridge.core.entry import Counts, Entry
from bridge.core.failures import Failure
from bridge.core.links import link_targets
from bridge.core.revising import differing, revised
from bridge.core.shapes import NAMED_KEYS, ResolvedEdge, rows_of
from bridge.core.task import Task
from bridge.host.location import Location
from bridge.storage.linked_files import LinkedFiles
from bridge.storage.project_graph import ProjectGraph
from bridge.sync.baseline import Baseline
from bridge.sync.file_writing import FileWriter

NAMED_BY_EDGES = (*NAMED_KEYS, "records", "structs", "mixins", "extensions")
# Past this many paths, reading all under the root is quicker than listing them.
MOST_LISTED = 1_500
# A run that has written more files than this is always saved before it ends.
MOST_UNSAVED = 200

# Plans again without the files that the database refused.
Replan = Callable[[dict[str, str]], Plan]


def _version(entry: Entry) -> tuple[str, bool]:
    """What a file's nodes depend on. With the same parse result, one that resolving gave up on has no symbols."""
    return entry.key, bool(entry.problem)


def unlinked_files(graph: ProjectGraph, plan: Plan, suspects: Iterable[str] = (), *, thorough: bool) -> set[str]:
    """The files outside the root that links have brought into the database, and that the plan does not have.

    One that has lost its edge from the Repository node is found if it is a suspect or, if `thorough`, by its link.
    """
    targets = link_targets(plan.root) if thorough else ()
    return {file for file in LinkedFiles(graph).find({*suspects, *targets}) if file not in plan.by_graph_path}


class Rewrite:
    def __init__(self, plan: Plan, baseline: Baseline, graph: ProjectGraph, location: Location, task: Task) -> None:
        self.plan, self.baseline, self.graph, self.task = plan, baseline, graph, task
        self._backend = location.backend
        self._optional = location.is_on("ENABLE_VECTOR_RESOLVE"), location.is_on("ENABLE_INHERIT_RESOLVE")

        old, new = baseline.files, plan.entries
        self._changed, removed = differing(old, plan.entries)
        self.stale = [path for path in self._changed if path not in old or _version(old[path]) != _version(new[path])]
        self.stale += removed
        # Several symlinks can lead to one file, whose nodes they share.
        self.graph_paths = {self._old_graph_path(path) for path in self.stale if path in old}
        self.graph_paths |= {plan.sources[path].graph_path for path in self.stale if path in new}
        # Those of them whose symbols are not ours to delete, since another project has written them too.
        self._taken: set[str] = set()

    @functools.cached_property
    def _unlinked(self) -> set[str]:
        return unlinked_files(self.graph, self.plan, self.graph_paths, thorough=self.baseline.doubt is not None)

    def _old_graph_path(self, path: str) -> str:
        return self.baseline.files[path].target or f"{self.graph.root}/{path}"

    def _with_other_edges(self) -> dict[str, str]:
        """The files that stay, but resolve differently; each with the digest of the edges that the graph has."""
        plan, old = self.plan, self.baseline.files
        other = (path for path in self._changed if path in old and old[path].edges != plan.entries[path].edges)
        files = ((plan.sources[path].graph_path, old[path].edges) for path in other)
        return {file: digest for file, digest in files if file not in self.graph_paths}

    def _to_relink(self, other_edges: dict[str, str]) -> set[str]:
        """Not those that differ only in edges into rewritten files, which are replaced anyway."""
        if any(self._optional):  # They rewrite edges anywhere, from what they find everywhere.
            return self.plan.by_graph_path.keys() - self.graph_paths
        replaced = self.graph_paths - self._taken
        changes = {file: self.plan.store.last_change(file) for file in other_edges}
        return {
            file
            for file, (digest, targets) in changes.items()
            if digest != other_edges[file] or not targets <= replaced
        }

    def is_needed(self) -> bool:
        passes_changed = any(self.baseline.passes.get(name) != key for name, key in self.plan.passes().items())
        return bool(self.stale or self._unlinked or self.baseline.doubt or passes_changed or not self.graph.exists)

    def _include_last_definers(self, shared: list[list[str]]) -> None:
        """A module that several files define has the path of the last, and some edges depend on that."""
        defined = {file: set(summary.modules) for file, summary in self.plan.summaries.items() if summary.modules}
        touched: set[object] = {name for label, name, kind in shared if (label, kind) == ("Module", "CONTAINS")}
        while True:
            touched.update(name for file in self.graph_paths for name in defined.get(file, ()))
            last = {name: file for file, names in defined.items() for name in names & touched}
            if self.graph_paths.issuperset(last.values()):
                return
            self.graph_paths.update(last.values())

    def _shared_targets(self, paths: set[str], whole: bool) -> list[list[str]]:
        present = paths & self.baseline.counts.keys()
        return self.graph.shared_targets(present, whole=whole or len(present) > MOST_LISTED)

    def _journal(self, orphan_candidates: list[list[str]]) -> Baseline:
        marked = self.baseline.with_stale(path for path in self.stale if path in self.baseline.files)
        return replace(marked, doubt="interrupted", orphan_candidates=orphan_candidates)

    def _left_over(self) -> set[str]:
        """The other paths whose nodes must go: emptied folders, and whatever an audit has found."""
        counted = self.baseline.counts.keys()
        suspects = counted if self.baseline.doubt else counted & _folders_of(self.graph_paths)
        return self.plan.without_nodes(suspects) - self.graph_paths

    def _delete(self, folders: set[str]) -> set[str]:
        """Deletes removed files. Returns the modified ones, which are cleared batch by batch."""
        plan, graph = self.plan, self.graph
        present = self.graph_paths & self.baseline.counts.keys()
        LinkedFiles(graph).release(self._unlinked)
        # Of the files that leave the graph, only those under the root, and in no inner project, are sure to be ours.
        leaving = {file for file in present if file not in plan.by_graph_path}
        theirs = {file for file in leaving if graph.belongs_to_another(file) or not graph.is_under_root(file)}
        kept = {file for file in present - theirs if file in plan.by_graph_path and plan.by_graph_path[file].summary}
        graph.delete_nodes((present - theirs - kept) | folders)
        graph.disown_modules(present - theirs)
        new = self.graph_paths - present
        self._taken = theirs | (new & graph.count_by_path(new, whole=len(new) > MOST_LISTED).keys())
        return kept

    def _write_edges(self, writer: FileWriter, relinked: set[str]) -> set[str]:
        """Returns the files that it wrote edges from."""
        plan, rewritten = self.plan, self.graph_paths
        self.graph.delete_resolved_edges(relinked)
        whole = rewritten | relinked
        names: set[object] = set()
        files = whole & plan.digests.keys()
        if len(files) < len(plan.digests):
            parses = (data for file in rewritten & plan.digests.keys() for data in plan.store.parses_at(file))
            names = {item["name"] for data in parses for key in NAMED_BY_EDGES for item in rows_of(data, key)}
            files |= plan.pointing_at(rewritten, names)

        def wanted(edge: ResolvedEdge) -> bool:
            return edge.source in whole or edge.target in rewritten or not names.isdisjoint(edge.target_names)

        without_edges, replaced = whole - self._taken, rewritten - self._taken
        edges = (list(filter(wanted, plan.edges_from(file))) for file in sorted(files))
        writer.edges(edges, len(files), lambda edge: edge.source in without_edges or edge.target in replaced)
        return files

    def _write_project_steps(self, files: FileWriter, build_changed: bool, tables_changed: bool) -> bool:
        """Returns whether edges may have changed anywhere."""
        plan, writer = self.plan, files.writer
        cpp = plan.has_cpp_methods()
        if cpp:
            writer.cpp_methods()
        if build_changed:
            self.graph.delete_build_modules()
            writer.build_modules(plan.build())
        if tables_changed:
            self.graph.delete_table_edges(plan.digests.keys() | self.graph_paths & self.baseline.counts.keys())
            writer.tables(plan.table_mappings, plan.build())
        writer.optional_passes(*self._optional)
        return cpp or tables_changed or any(self._optional)

    def _read_back(self, touched: set[str], whole: bool, refused: dict[str, str]) -> Counts:
        """`touched` includes what has been deleted."""
        plan, graph = self.plan, self.graph
        deleted = plan.without_nodes(touched)
        found = graph.count_by_path(plan.graph_paths if whole else touched - deleted, whole=whole)
        deleted |= plan.without_nodes(found)
        counted = {path: figures for path, figures in found.items() if path not in deleted}
        written = (plan.by_graph_path.keys() & self.graph_paths) - {plan.sources[path].graph_path for path in refused}
        contained = graph.contained(written, whole=len(written) > MOST_LISTED) if written else {}
        for file in written:
            summary = plan.by_graph_path[file].summary
            nodes, _, symbols = counted.get(file, (0, 0, 0))
            if not nodes or symbols != contained.get(file, 0) or (summary and summary.has_symbols and not symbols):
                raise Failure("not-understood", f"the database did not keep what was written for {file}")
        return revised(self.baseline.counts, counted, deleted)

    def run(self, record: Callable[[Baseline], None], replan: Replan) -> Baseline:
        """`record` stores the journal."""
        baseline, passes = self.baseline, self.plan.passes()
        build_changed = baseline.passes.get("build") != passes["build"]
        tables_changed = build_changed or baseline.passes.get("mappings") != passes["mappings"]
        tables_changed = tables_changed or bool(self.plan.table_mappings) or self.plan.has_mappers()

        self.graph.database.prepare_for_writes()
        self.graph.refresh_labels()
        other_edges = self._with_other_edges()
        shared = self._shared_targets(self.graph_paths | self._to_relink(other_edges), tables_changed)
        self._include_last_definers(shared)
        orphan_candidates = baseline.orphan_candidates + shared + self.graph.shared_targets(self._unlinked)
        record(self._journal(orphan_candidates))

        gone = self._left_over()
        writer = FileWriter(self.plan.root, self.graph, self._backend, self.task)
        writer.writer.repository()
        ours = {path for path in gone if self.graph.is_under_root(path) and not self.graph.belongs_to_another(path)}
        outdated = self._delete(ours)
        if refused := writer.files(self.plan, self.graph_paths, outdated, self._taken):
            self.plan = replan(refused)
            self._changed, _ = differing(baseline.files, self.plan.entries)
            other_edges = self._with_other_edges()
            orphan_candidates = orphan_candidates + self._shared_targets(set(other_edges), False)
        self.graph.refresh_labels()
        linked = self._write_edges(writer, self._to_relink(other_edges) - self.graph_paths)
        anywhere = self._write_project_steps(writer, build_changed, tables_changed)
        self.graph.refresh_labels()
        self.graph.drop_unused(orphan_candidates)

        # A snapshot that redis took during the run must not have the `indexed_at` of the finished graph.
        writer.writer.repository()
        self.task.progress("saving")
        urgent = len(self.graph_paths) > MOST_UNSAVED or bool(self._unlinked)
        await_save = self.graph.database.start_saving(self.task, urgent=urgent)
        touched = self.graph_paths | gone | linked | other_edges.keys() | _folders_of(self.graph_paths | gone)
        counts = self._read_back(touched | {self.graph.root}, anywhere or len(touched) > MOST_LISTED, refused)
        await_save()
        passes = {**baseline.passes, **passes}
        return replace(
            baseline, files=self.plan.entries, counts=counts, doubt=None, orphan_candidates=[], passes=passes
        )


def _folders_of(paths: set[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders
