"""One root in one database: the probe, the audit and the sync."""

import contextlib
import functools
import time
from collections.abc import Iterable, Iterator
from concurrent import futures
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Literal

from bridge.analysis.background import ReadAhead, in_background
from bridge.analysis.plan import Plan
from bridge.analysis.planner import Limits, Planner
from bridge.analysis.remappings import Remappings
from bridge.analysis.unparsed import MINIFIED
from bridge.cgc.config import first_run_patterns, use_settings
from bridge.cgc.parsing import file_rules
from bridge.cgc.version import checked_version, installed_version
from bridge.core.constants import BUILD_FILES, GRAPH_SETTINGS, PARSER_INPUTS
from bridge.core.entry import REFUSED, Entry
from bridge.core.failures import Failure
from bridge.core.links import Links, link_targets
from bridge.core.protocol import Absence, Audit, Probe, ProjectInfo, Rules, Sync
from bridge.core.revising import revised
from bridge.core.shapes import Row, digest, texts_of
from bridge.core.task import Task
from bridge.host.location import Location, link_boundary
from bridge.host.workers import Workers
from bridge.storage.access import Access
from bridge.storage.database import Database
from bridge.storage.linked_files import LinkedFiles
from bridge.storage.project_graph import ProjectGraph, repositories
from bridge.sync import baseline as baselines
from bridge.sync.adoption import adopt
from bridge.sync.audit import compare as audit
from bridge.sync.baseline import Baseline
from bridge.sync.rewrite import Rewrite, unlinked_files

NAMED_PROBLEMS = 20
# A grammar that does not load may be waiting for a network that does not answer.
GRAMMAR_SECONDS = 5


def folder_for(cache: Path, location: Location, root: Path) -> Path:
    return cache / digest((root.as_posix(), location.backend, location.database, location.graph_name))


def settings_digest_of(location: Location) -> str:
    versions = checked_version(), installed_version("tree-sitter-language-pack")
    # The model counts only where embeddings are made, and not at its default: older baselines name none.
    model = (
        location.settings.get("CGC_EMBEDDING_MODEL", "local") if location.is_on("ENABLE_VECTOR_RESOLVE") else "local"
    )
    return digest((versions, [location.is_on(key) for key in GRAPH_SETTINGS], *([model] if model != "local" else [])))


def all_link_targets(root: Path, baseline: Baseline | None) -> set[str]:
    """Where the project's links lead now, and where they led at its last sync."""
    recorded = (entry.target for entry in baseline.files.values() if entry.target) if baseline else ()
    return {*link_targets(root), *recorded}


def _limits(request: Probe | Audit | Sync) -> Limits:
    return Limits(request.largest_file, request.file_budget_ms / 1000)


class Project:
    def __init__(self, root: Path, location: Location, cache: Path, *, follow_links: bool) -> None:
        self.root, self.location, self.follow_links = root, location, follow_links
        # The other projects in the database, as of the last look at it.
        self.other_roots: list[str] | None = None
        self.settings_digest = settings_digest_of(location)
        self.file = folder_for(cache, location, root) / "baseline.jsonl"
        self._workers = Workers(functools.partial(use_settings, location.settings))
        self._planner = Planner(root, self.file.parent, self.settings_digest, self._workers)
        self._baseline: Baseline | None = None
        self._reading: ReadAhead[Baseline] = ReadAhead()
        # The baseline's revision and the database's totals when a count last found them to agree.
        self._agreed: tuple[object, ...] = ()

    def close(self) -> None:
        self._workers.close()

    def warm_up(self) -> None:
        baseline = self.load_baseline()
        self._planner.warm_up(baseline.files if baseline and baseline.settings_digest == self.settings_digest else {})

    def _links(self, other_roots: Iterable[str]) -> Links:
        return Links(self.root, None if self.follow_links else link_boundary(self.root), tuple(other_roots))

    def describe(self) -> ProjectInfo:
        location = self.location
        folders = [name.strip().lower() for name in location.settings["IGNORE_DIRS"].split(",") if name.strip()]
        known = file_rules()
        rules: Rules = {
            "parsed": texts_of(known, "parsed"),
            "bare": texts_of(known, "bare"),
            "bareNames": texts_of(known, "bareNames"),
            "defaultPatterns": texts_of(known, "defaultPatterns"),
            "buildFiles": BUILD_FILES,
            "parserInputs": PARSER_INPUTS,
            "ignoredFolders": folders,
            "contextIgnoreFile": location.ignore_file,
            "contextPatterns": first_run_patterns() if location.context == "global" else [],
            "settingsFiles": list(location.settings_files),
            "followLinks": self.follow_links,
        }
        return {
            "root": str(self.root),
            "baselineFile": str(self.file),
            "rules": rules,
            "otherRoots": self.other_roots,
            "key": digest((folders, location.ignore_file, str(self.file))),
            "backend": location.backend,
            "backendAsked": location.backend_asked,
            "database": location.database,
            "context": location.context,
            "version": checked_version(),
            "scip": location.is_on("SCIP_INDEXER"),
        }

    # ---- The baseline ----

    def read_ahead(self) -> None:
        """Reads the baseline in the background, for a probe that first has to wait for the database."""
        if not self._baseline:
            self._reading.begin(lambda: baselines.load(self.file))

    def load_baseline(self) -> Baseline | None:
        self._baseline = self._reading.take() or self._baseline
        header = baselines.read_header(self.file)
        if not (header and self._baseline and header.get("revision") == self._baseline.revision):
            self._baseline = baselines.load(self.file)
        return self._baseline

    def _record(self, baseline: Baseline) -> None:
        baseline.save(self.file)
        self._baseline = baseline

    def _blank(self) -> Baseline:
        return Baseline(self.root.as_posix(), self.location.database, self.settings_digest)

    def _summary(self, plan: Plan, baseline: Baseline) -> Row:
        entries = ((path, baseline.files.get(path)) for path, source in plan.notable.items() if source.problem)
        problems = [{"path": path, "problem": entry.problem} for path, entry in entries if entry and entry.problem]
        # Nobody will mend a minified file, so those must not take the place of one that somebody can.
        problems.sort(key=lambda row: row["problem"] == MINIFIED)
        counted = baseline.counts.keys()
        # Only an audit counts paths that the plan does not have.
        no_files = (counted & plan.folders) | plan.without_nodes(counted if baseline.doubt else ())
        return {
            "files": len(counted) - len(no_files),
            "symbols": sum(map(itemgetter(2), baseline.counts.values())),
            "functions": sum(summary.functions for summary in plan.summaries.values()),
            "unparsed": problems[:NAMED_PROBLEMS],
            "unparsedCount": len(problems),
        }

    def _doubt(self, baseline: Baseline | None, graph: ProjectGraph, *, thorough: bool) -> str | None:
        """Why the baseline does not describe this graph, if it does not."""
        if baseline and baseline.doubt == "interrupted":
            return "interrupted"
        if baseline is None or baseline.settings_digest != self.settings_digest:
            return "unverified"
        if baseline.indexed_at != graph.indexed_at:
            return "foreign-write"
        totals = graph.totals()
        now = baseline.revision, totals
        if thorough or not (now == self._agreed or totals == baseline.totals):
            counts = graph.count_by_path(baseline.counts, whole=True)
            own = {
                path: c for path, c in counts.items() if path in baseline.counts or not graph.belongs_to_another(path)
            }
            if own != baseline.counts:
                return "foreign-write"
            self._agreed = now
        return None

    # ---- Looking ----

    def absence(self) -> Absence:
        header = baselines.read_header(self.file)
        never_built = header["indexedAt"] is None if header else not self.file.exists()
        return "never-built" if never_built else "vanished"

    def probe(self, request: Probe, database: Database, access: Access, task: Task) -> Literal["known", "doubtful"]:
        """Returns "known" if the baseline and a scan tell the rest, else "doubtful", which takes an audit."""
        graph = ProjectGraph(database, self.root)
        links = self._links(graph.other_roots)
        build_files = in_background(self._planner.build_files.fingerprints, links)
        baseline = self.load_baseline()
        parsable = in_background(Planner.parsable_now, baseline.files if baseline else {}, _limits(request))
        doubt = self._doubt(baseline, graph, thorough=True)
        if baseline is None or doubt not in (None, "interrupted"):
            return "doubtful"
        # An interrupted run, which may be another window's and still going, is followed by a sync anyway.
        if doubt is None:
            marked = baseline
            if baseline.passes.get("buried") != self._ignored_build_digest(baseline, build_files.result()):
                self._planner.forget_build()
                marked = replace(marked, doubt=baseline.doubt or "files", passes={})
            if (linked := LinkedFiles(graph).find()) and linked - {entry.target for entry in baseline.files.values()}:
                marked = replace(marked, doubt=baseline.doubt or "files")
            if remapped := Remappings(links).changed_since(baseline.files):
                marked = marked.with_stale(remapped)
            if futures.wait([parsable], GRAMMAR_SECONDS).done and parsable.result():
                marked = marked.with_stale(parsable.result())
            if marked is not baseline:
                with access.run_on(self.file.parent):
                    access.open(task, write=False)
                    if self.load_baseline() is not baseline:
                        raise Failure("outdated", "another process has synced meanwhile")
                    self._record(marked)
        return "known"

    @staticmethod
    def _ignored_build_digest(baseline: Baseline, found: dict[str, str]) -> str:
        return digest(sorted((path, content) for path, content in found.items() if path not in baseline.files))

    # ---- Planning ----

    def _plan(self, request: Audit | Sync, task: Task) -> Plan:
        """`request` gives the files as changes to the baseline that the scan was compared with."""
        known = self.load_baseline()
        if request.revision != (known and known.revision) or request.key != self.describe()["key"]:
            raise Failure("outdated", "the baseline has changed since the scan")
        files = known.files if known else {}
        present = {path: Entry(content, stat_key) for path, content, stat_key in request.present}
        scanned = revised(files, present, request.absent)
        rebuild = isinstance(request, Sync) and request.mode == "rebuild"
        retry_refused = isinstance(request, Sync) and request.retry_refused
        links = self._links(request.other_roots)
        return self._planner.plan(scanned, {} if rebuild else files, retry_refused, links, _limits(request), task)

    def _refuse_links_into_new_projects(self, plan: Plan, graph: ProjectGraph) -> None:
        """The scan leaves out the links into the projects that it knows of. Another may have been indexed since."""
        self.other_roots = graph.other_roots
        links = self._links(graph.other_roots)
        if any(links.leads_into_another_project(self.root / path, Path(to)) for path, to in plan.catalog.links()):
            raise Failure("outdated", "a link leads into a project that has been indexed meanwhile")

    def _still_current(self, request: Audit | Sync) -> Baseline | None:
        """Under the lease: a sibling may have synced while this process was parsing."""
        known = self.load_baseline()
        if request.revision != (known and known.revision):
            raise Failure("outdated", "another process has synced meanwhile")
        return known

    def _audited(self, plan: Plan, known: Baseline | None, doubt: str, graph: ProjectGraph, task: Task) -> Baseline:
        unlinked = unlinked_files(graph, plan, thorough=True)
        found = audit.compare(plan, graph, unlinked, task, damage_is_ours=doubt == "interrupted")
        blank = replace(self._blank(), orphan_candidates=known.orphan_candidates if known else [])
        baseline = adopt(blank, plan, found, graph, doubt if doubt == "foreign-write" else "files")
        return self._completed(plan, baseline, known.summary.get("syncedAt") if known else None)

    def _completed(self, plan: Plan, baseline: Baseline, synced_at: object) -> Baseline:
        if "buried" not in baseline.passes:
            build_files = self._planner.build_files.fingerprints(plan.links)
            baseline.passes["buried"] = self._ignored_build_digest(baseline, build_files)
        baseline.summary = {**self._summary(plan, baseline), **({"syncedAt": synced_at} if synced_at else {})}
        return baseline

    def _existing_graph(self, database: Database | None) -> ProjectGraph:
        """Called under the project's lease, so any removal by another process has ended."""
        if database is None or not (graph := ProjectGraph(database, self.root)).exists:
            raise Failure(self.absence(), "the graph has gone")
        return graph

    @contextlib.contextmanager
    def _run(self, request: Audit | Sync, access: Access, task: Task) -> Iterator[None]:
        """The turn in which a plan is made and used."""
        mode = request.mode if isinstance(request, Sync) else "update"
        if mode == "update" and request.revision is None:
            # A removal deletes the baseline first. Without this look, all files would be parsed for no graph.
            with access.run_on(self.file.parent):
                self._existing_graph(access.open(task, write=False))
        with access.run_on(self.file.parent):
            access.release()  # Parsing needs no database.
            with self._planner.turn(task, afresh=mode == "rebuild"):
                yield

    def audit(self, request: Audit, access: Access, task: Task) -> None:
        with self._run(request, access, task):
            self._audit(self._plan(request, task), request, access, task)

    def _audit(self, plan: Plan, request: Audit, access: Access, task: Task) -> None:
        database = access.open(task, write=False)
        known = self._still_current(request)
        graph = self._existing_graph(database)
        access.refuse_if_written_by_another(self.root)
        self._refuse_links_into_new_projects(plan, graph)
        if doubt := self._doubt(known, graph, thorough=True):
            self._record(self._audited(plan, known, doubt, graph, task))

    # ---- Writing ----

    def _cleared(self, plan: Plan, known: Baseline | None, graph: ProjectGraph) -> Baseline:
        """Deletes this project's graph, which a user has agreed to, or what a deleted repository left behind."""
        wanted, linked = plan.graph_paths, LinkedFiles(graph).find(all_link_targets(self.root, known))
        shared = graph.shared_targets(wanted | linked, whole=True)
        orphan_candidates = (known.orphan_candidates if known else []) + shared
        blank = replace(
            self._blank(),
            indexed_at=known.indexed_at if known else None,
            doubt="interrupted",
            orphan_candidates=orphan_candidates,
        )
        self._record(blank)
        LinkedFiles(graph).release(linked)
        inside = {path for path in graph.count_by_path([], whole=True) if path != graph.root}
        graph.delete_nodes({path for path in inside if path in wanted or not graph.belongs_to_another(path)})
        graph.delete_repository_edges()
        return replace(blank)

    def sync(self, request: Sync, access: Access, task: Task) -> int:
        """Returns how many files were written."""
        with self._run(request, access, task):
            return self._sync(self._plan(request, task), request, access, task)

    def _sync(self, plan: Plan, request: Sync, access: Access, task: Task) -> int:
        may_create = request.mode != "update"
        database = access.open(task, write=True, create=may_create)
        known = self._still_current(request)
        graph = ProjectGraph(database, self.root) if database and may_create else self._existing_graph(database)
        access.refuse_if_written_by_another(self.root)
        self._refuse_links_into_new_projects(plan, graph)

        if request.mode == "rebuild" or not graph.exists:
            graph.database.prepare_for_writes()
            graph.refresh_labels()
            baseline = self._cleared(plan, known, graph)
        elif doubt := self._doubt(known, graph, thorough=False):
            baseline = self._audited(plan, known, doubt, graph, task)
        else:
            assert known
            baseline = known

        if request.retry_refused:
            baseline = baseline.with_stale(p for p, e in baseline.files.items() if e.problem.startswith(REFUSED))
        rewrite = Rewrite(plan, baseline, graph, self.location, task)
        if rewrite.is_needed() or baseline.orphan_candidates:
            if baseline.passes.get("build") != plan.build_key:
                baseline.passes.pop("buried", None)
            baseline = rewrite.run(
                self._record, lambda refused: self._planner.without(plan, refused, _limits(request), task)
            )
            baseline.indexed_at = repositories(graph.database)[graph.root]
        elif known and known.doubt == "interrupted":
            graph.database.save(task)
        baseline.totals = graph.totals()
        self._record(self._completed(rewrite.plan, baseline, round(time.time() * 1000)))
        return len(rewrite.stale)
