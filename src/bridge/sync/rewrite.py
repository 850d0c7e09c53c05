"""Brings the graph from a baseline to a plan, touching only what differs."""

from collections.abc import Callable
from dataclasses import replace

from bridge.analysis.plan import Plan
from bridge.core.entry import Entry
from bridge.core.failures import Failure
from bridge.core.shapes import NAMED_KEYS, ResolvedEdge, rows_of
from bridge.core.task import Task
from bridge.host.location import Location
from bridge.storage.project_graph import ProjectGraph
from bridge.storage.writing import write_edges, write_file, writer_for
from bridge.sync.baseline import Baseline

SMALLEST_PART, MOST_PARTS = 20, 20
NAMED_BY_EDGES = (*NAMED_KEYS, "records", "structs", "mixins", "extensions")


class Rewrite:
    def __init__(self, plan: Plan, baseline: Baseline, graph: ProjectGraph, location: Location, task: Task) -> None:
        self.plan, self.baseline, self.graph, self.task = plan, baseline, graph, task
        self._writer = writer_for(graph.database, location.backend, plan.root, task)
        self._optional = location.is_on("ENABLE_VECTOR_RESOLVE"), location.is_on("ENABLE_INHERIT_RESOLVE")

        old, new = baseline.files, plan.sources
        self.stale = [
            path for path in {**old, **new} if path not in old or path not in new or old[path].key != new[path].key
        ]
        # Several symlinks can lead to one file, whose nodes they share.
        self.graph_paths = {self._old_graph_path(path) for path in self.stale if path in old}
        self.graph_paths |= {new[path].graph_path for path in self.stale if path in new}

    def _old_graph_path(self, path: str) -> str:
        return self.baseline.files[path].target or f"{self.graph.root}/{path}"

    def _with_changed_edges(self) -> set[str]:
        plan, old = self.plan, self.baseline.files
        if any(self._optional):  # They rewrite edges anywhere, from what they find everywhere.
            return set(plan.by_graph_path)
        digests, before_retargeting = plan.resolution.digests, plan.resolution.before_retargeting
        return {
            source.graph_path
            for path, source in plan.sources.items()
            if path in old
            and old[path].edges
            not in (digests.get(source.graph_path, "none"), before_retargeting.get(source.graph_path))
        }

    def is_needed(self) -> bool:
        passes_changed = any(self.baseline.passes.get(name) != key for name, key in self.plan.passes().items())
        return bool(self.stale or self.baseline.doubt or passes_changed or not self.graph.exists)

    def _include_last_definers(self, shared: list[list[str]]) -> None:
        """A module that several files define has the path of the last, and some edges depend on that."""
        defined = {
            source.graph_path: {module["name"] for module in rows_of(source.parsed or {}, "modules")}
            for source in self.plan.sources.values()
        }
        touched: set[object] = {name for label, name, kind in shared if (label, kind) == ("Module", "CONTAINS")}
        while True:
            touched.update(name for file in self.graph_paths for name in defined.get(file, ()))
            last = {name: file for file, names in defined.items() for name in names & touched}
            if self.graph_paths.issuperset(last.values()):
                return
            self.graph_paths.update(last.values())

    def _journal(self, orphan_candidates: list[list[str]]) -> Baseline:
        files = dict(self.baseline.files)
        for path in self.stale:
            if path in files:
                files[path] = Entry("", target=files[path].target)
        return replace(self.baseline, files=files, doubt="interrupted", orphan_candidates=orphan_candidates)

    def _delete(self, folders: set[str]) -> set[str]:
        """Deletes removed files. Returns the modified ones, which are cleared batch by batch."""
        plan, graph = self.plan, self.graph
        present = self.graph_paths & self.baseline.counts.keys()
        theirs = {file for file in present if graph.belongs_to_another(file)}
        theirs = {file for file in theirs if file not in plan.by_graph_path or not file.startswith(f"{graph.root}/")}
        kept = {file for file in present - theirs if file in plan.by_graph_path and plan.by_graph_path[file].parsed}
        graph.delete_nodes((present - theirs - kept) | folders)
        graph.disown_modules(present - theirs)
        return kept

    def _write_files(self, outdated: set[str]) -> dict[str, str]:
        """A part at a time, so that a large change never leaves the graph empty."""
        sources = self.plan.sources
        paths = [path for path, source in sources.items() if source.graph_path in self.graph_paths]
        part = max(SMALLEST_PART, len(paths) // MOST_PARTS)
        refused = {}
        for done, path in enumerate(paths):
            self.task.progress("writing", done + 1, len(paths))
            if done % part == 0 and (due := outdated & {sources[p].graph_path for p in paths[done : done + part]}):
                self.graph.empty_files(due)
                outdated = outdated - due
            if problem := write_file(self._writer, sources[path].data):
                refused[path] = problem
        return refused

    def _write_edges(self) -> set[str]:
        """Returns the paths whose outgoing edges may have changed."""
        plan = self.plan
        changed = self._with_changed_edges() - self.graph_paths
        self.graph.delete_resolved_edges(changed)
        sources = self.graph_paths | changed
        data = [plan.by_graph_path[file].parsed or {} for file in self.graph_paths if file in plan.by_graph_path]
        names = {item["name"] for parsed in data for key in NAMED_BY_EDGES for item in rows_of(parsed, key)}

        def wanted(edge: ResolvedEdge) -> bool:
            return edge.source in sources or edge.target in self.graph_paths or not names.isdisjoint(edge.target_names)

        edges = list(plan.edges(wanted))
        write_edges(self._writer, edges, lambda done, total: self.task.progress("linking", done, total))
        by_name = {edge.source for found in plan.resolution.edges.values() for edge in found if edge.target_names}
        pointing_here = {
            file for file, found in plan.resolution.edges.items() if any(k.target in self.graph_paths for k in found)
        }
        return sources | by_name | pointing_here

    def _write_project_steps(self, build_changed: bool, tables_changed: bool) -> bool:
        """Returns whether edges may have changed anywhere."""
        plan = self.plan
        cpp = plan.has_cpp_methods()
        if cpp:
            self._writer.cpp_methods()
        if build_changed:
            self.graph.delete_build_modules()
            self._writer.build_modules(plan.build())
        if tables_changed:
            self.graph.delete_table_edges(plan.by_graph_path)
            self._writer.tables(plan.table_mappings(), plan.build())
        self._writer.optional_passes(*self._optional)
        return cpp or tables_changed or any(self._optional)

    def _read_back(self, touched: set[str], whole: bool, refused: dict[str, str]) -> dict[str, list[int]]:
        plan, graph = self.plan, self.graph
        wanted = plan.graph_paths()
        counted = graph.count_by_path(wanted if whole else touched & wanted, whole=whole)
        counts = {path: found for path, found in {**self.baseline.counts, **counted}.items() if path in wanted}
        written = self.graph_paths & plan.by_graph_path.keys() - {plan.sources[path].graph_path for path in refused}
        contained = graph.contained(written) if written else {}
        for file in written:
            data = plan.by_graph_path[file].parsed or {}
            has_symbols = any(rows_of(data, key) for key in NAMED_KEYS)
            nodes, _, symbols = counted.get(file, (0, 0, 0))
            if not nodes or symbols != contained.get(file, 0) or (has_symbols and not symbols):
                raise Failure("not-understood", f"the database did not keep what was written for {file}")
        return counts

    def run(self, record: Callable[[Baseline], None], without: Callable[[dict[str, str]], Plan]) -> Baseline:
        """`record` stores the journal; `without` plans again, leaving out files that the database refused."""
        graph, baseline, passes = self.graph, self.baseline, self.plan.passes()
        build_changed = baseline.passes.get("build") != passes["build"]
        uses_tables = bool(self.plan.table_mappings() or self.plan.build().mybatis)
        tables_changed = uses_tables or build_changed or baseline.passes.get("mappings") != passes["mappings"]

        graph.database.prepare_for_writes()
        graph.refresh_labels()
        shared = graph.shared_targets(self.graph_paths | self._with_changed_edges(), whole=tables_changed)
        self._include_last_definers(shared)
        orphan_candidates = baseline.orphan_candidates + shared
        record(self._journal(orphan_candidates))

        folders = self.plan.folders()
        gone = {path for path in baseline.counts.keys() - folders - self.plan.by_graph_path.keys() - self.graph_paths}
        self._writer.repository()
        outdated = self._delete({path for path in gone if not graph.belongs_to_another(path)})
        if refused := self._write_files(outdated):
            self.plan = without(refused)
        graph.refresh_labels()
        touched = self._write_edges()
        anywhere = self._write_project_steps(build_changed, tables_changed)
        graph.refresh_labels()
        graph.drop_unused(orphan_candidates)

        self.task.progress("saving")
        graph.database.save()
        parents = {folder for folder in folders if any(file.startswith(folder) for file in self.graph_paths | gone)}
        whole = anywhere or len(touched) > len(self.plan.by_graph_path) // 2
        counts = self._read_back(touched | parents | {graph.root}, whole, refused)
        files = {path: self.plan.entry(path) for path in self.plan.sources}
        return replace(
            baseline, files=files, counts=counts, doubt=None, orphan_candidates=[], passes={**baseline.passes, **passes}
        )
