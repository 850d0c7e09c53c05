"""Brings the graph from a baseline to a plan, touching only what differs."""

from collections.abc import Callable
from dataclasses import replace

from bridge.analysis.plan import Plan
from bridge.app.channel import Task
from bridge.core.failures import Failure
from bridge.core.shapes import NAMED_KEYS, Link, rows_of
from bridge.host.location import Location
from bridge.storage.project_graph import ProjectGraph
from bridge.storage.writing import has_cpp_methods, table_mappings, write_file, write_links, writer_for
from bridge.sync.baseline import Baseline, Entry

SMALLEST_PART, MOST_PARTS = 20, 20
NAMED_BY_LINKS = (*NAMED_KEYS, "records", "structs", "mixins", "extensions")


class Rewrite:
    def __init__(self, plan: Plan, baseline: Baseline, graph: ProjectGraph, location: Location, task: Task) -> None:
        self.plan, self.baseline, self.graph, self.task = plan, baseline, graph, task
        self._writer = writer_for(graph.database, location.backend, plan.root, task)
        self._optional = location.is_on("ENABLE_VECTOR_RESOLVE"), location.is_on("ENABLE_INHERIT_RESOLVE")

        old, new = baseline.files, plan.sources
        self.stale = [
            path for path in {**old, **new} if path not in old or path not in new or old[path].key != new[path].key
        ]
        # Several links can lead to one file, whose nodes they share.
        self.nodes = {self._old_node(path) for path in self.stale if path in old}
        self.nodes |= {new[path].node for path in self.stale if path in new}

    def _old_node(self, path: str) -> str:
        return self.baseline.files[path].target or f"{self.graph.root}/{path}"

    def _needs_relinking(self) -> set[str]:
        plan, old = self.plan, self.baseline.files
        if any(self._optional):  # They rewrite edges anywhere, from what they find everywhere.
            return set(plan.by_node)
        digests, followed = plan.resolution.digests, plan.resolution.followed
        return {
            source.node
            for path, source in plan.sources.items()
            if path in old and old[path].links not in (digests.get(source.node, "none"), followed.get(source.node))
        }

    def is_needed(self) -> bool:
        passes_changed = any(self.baseline.passes.get(name) != key for name, key in self.plan.passes().items())
        return bool(self.stale or self.baseline.doubt or passes_changed or not self.graph.exists)

    def _include_last_definers(self, neighbours: list[list[str]]) -> None:
        """A module that several files define has the path of the last, and some edges depend on that."""
        defined = {
            source.node: {module["name"] for module in rows_of(source.parsed or {}, "modules")}
            for source in self.plan.sources.values()
        }
        touched: set[object] = {name for label, name, kind in neighbours if (label, kind) == ("Module", "CONTAINS")}
        while True:
            touched.update(name for node in self.nodes for name in defined.get(node, ()))
            last = {name: node for node, names in defined.items() for name in names & touched}
            if self.nodes.issuperset(last.values()):
                return
            self.nodes.update(last.values())

    def _journal(self, loose: list[list[str]]) -> Baseline:
        files = dict(self.baseline.files)
        for path in self.stale:
            if path in files:
                files[path] = Entry("", target=files[path].target)
        return replace(self.baseline, files=files, doubt="interrupted", loose=loose)

    def _delete(self, folders: set[str]) -> set[str]:
        """Returns the files that stay for now, to be emptied when their turn comes."""
        plan, graph = self.plan, self.graph
        present = self.nodes & self.baseline.counts.keys()
        theirs = {node for node in present if graph.belongs_to_another(node)}
        theirs = {node for node in theirs if node not in plan.by_node or not node.startswith(f"{graph.root}/")}
        kept = {node for node in present - theirs if node in plan.by_node and plan.by_node[node].parsed}
        graph.delete_nodes((present - theirs - kept) | folders)
        graph.disown_modules(present - theirs)
        return kept

    def _write_files(self, outdated: set[str]) -> dict[str, str]:
        """A part at a time, so that a large change never leaves the graph empty."""
        sources = self.plan.sources
        paths = [path for path, source in sources.items() if source.node in self.nodes]
        part = max(SMALLEST_PART, len(paths) // MOST_PARTS)
        refused = {}
        for done, path in enumerate(paths):
            self.task.progress("writing", done + 1, len(paths))
            if done % part == 0 and (due := outdated & {sources[p].node for p in paths[done : done + part]}):
                self.graph.empty_files(due)
                outdated = outdated - due
            if problem := write_file(self._writer, sources[path]):
                refused[path] = problem
        return refused

    def _write_links(self) -> set[str]:
        """Returns the paths whose outgoing edges may have changed."""
        plan = self.plan
        relinked = self._needs_relinking() - self.nodes
        self.graph.delete_links(relinked)
        sources = self.nodes | relinked
        data = [plan.by_node[node].parsed or {} for node in self.nodes if node in plan.by_node]
        names = {item["name"] for parsed in data for key in NAMED_BY_LINKS for item in rows_of(parsed, key)}

        def wanted(link: Link) -> bool:
            return link.source in sources or link.target in self.nodes or not names.isdisjoint(link.target_names)

        links = list(plan.links(wanted))
        write_links(self._writer, links, lambda done, total: self.task.progress("linking", done, total))
        by_name = {link.source for found in plan.resolution.links.values() for link in found if link.target_names}
        pointing_here = {
            node for node, found in plan.resolution.links.items() if any(k.target in self.nodes for k in found)
        }
        return sources | by_name | pointing_here

    def _write_project_steps(self, build_changed: bool, tables_changed: bool) -> bool:
        """Returns whether edges may have changed anywhere."""
        plan, sources = self.plan, self.plan.sources.values()
        cpp = has_cpp_methods(sources)
        if cpp:
            self._writer.cpp_methods()
        if build_changed:
            self.graph.delete_build_modules()
            self._writer.build_modules(plan.build())
        if tables_changed:
            self.graph.delete_table_links(plan.by_node)
            self._writer.tables(table_mappings(sources), plan.build())
        self._writer.optional_passes(*self._optional)
        return cpp or tables_changed or any(self._optional)

    def _read_back(self, touched: set[str], whole: bool, refused: dict[str, str]) -> dict[str, list[int]]:
        plan, graph = self.plan, self.graph
        wanted = plan.node_paths()
        counted = graph.census(wanted if whole else touched & wanted, whole=whole)
        counts = {path: found for path, found in {**self.baseline.counts, **counted}.items() if path in wanted}
        written = self.nodes & plan.by_node.keys() - {plan.sources[path].node for path in refused}
        contained = graph.contained(written) if written else {}
        for node in written:
            data = plan.by_node[node].parsed or {}
            has_symbols = any(rows_of(data, key) for key in NAMED_KEYS)
            nodes, _, symbols = counted.get(node, (0, 0, 0))
            if not nodes or symbols != contained.get(node, 0) or (has_symbols and not symbols):
                raise Failure("not-understood", f"the database did not keep what was written for {node}")
        return counts

    def run(self, record: Callable[[Baseline], None], without: Callable[[dict[str, str]], Plan]) -> Baseline:
        """`record` stores the journal; `without` plans again, leaving out files that the database refused."""
        graph, baseline, passes = self.graph, self.baseline, self.plan.passes()
        build_changed = baseline.passes.get("build") != passes["build"]
        uses_tables = bool(table_mappings(self.plan.sources.values()) or self.plan.build().mybatis)
        tables_changed = uses_tables or build_changed or baseline.passes.get("mappings") != passes["mappings"]

        graph.database.prepare_for_writes()
        graph.refresh_labels()
        neighbours = graph.shared_neighbours(self.nodes | self._needs_relinking(), whole=tables_changed)
        self._include_last_definers(neighbours)
        loose = baseline.loose + neighbours
        record(self._journal(loose))

        folders = self.plan.folders()
        gone = {path for path in baseline.counts.keys() - folders - self.plan.by_node.keys() - self.nodes}
        self._writer.repository()
        outdated = self._delete({path for path in gone if not graph.belongs_to_another(path)})
        if refused := self._write_files(outdated):
            self.plan = without(refused)
        graph.refresh_labels()
        touched = self._write_links()
        anywhere = self._write_project_steps(build_changed, tables_changed)
        graph.refresh_labels()
        graph.drop_unused(loose)

        self.task.progress("saving")
        graph.database.save()
        parents = {folder for folder in folders if any(node.startswith(folder) for node in self.nodes | gone)}
        whole = anywhere or len(touched) > len(self.plan.by_node) // 2
        counts = self._read_back(touched | parents | {graph.root}, whole, refused)
        files = {path: self.plan.entry(path) for path in self.plan.sources}
        return replace(baseline, files=files, counts=counts, doubt=None, loose=[], passes={**baseline.passes, **passes})
