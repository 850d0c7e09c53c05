"""One root in one database: the probe, the audit and the sync, with the caches that stay warm between them."""

import contextlib
import gc
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import cast

import audit
import baseline as baselines
import internals
from access import Access
from baseline import Baseline, Entry
from channel import Task
from database import Database
from failures import Failure
from location import SHAPING, Location
from plan import Plan
from project_graph import ProjectGraph, repositories
from resolver import Resolver
from rewrite import Rewrite
from shapes import Row, rows_of, texts_of
from sources import BUILD_FILES, PARSER_INPUTS, Source, Sources, build_fingerprints, digest, is_build_file
from writing import table_mappings

PARSE_BATCH = 8
NICENESS = 10
NAMED_PROBLEMS = 20
REFUSED = "not stored"


def _lower_priority() -> None:
    # Linux gives each thread its own, so redis, which the main thread starts, keeps the normal one.
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)


_background = ThreadPoolExecutor(1, initializer=_lower_priority)


def folder_for(cache: Path, location: Location, root: Path) -> Path:
    return cache / digest((root.as_posix(), location.backend, location.database, location.graph_name))


def tie_of(location: Location) -> str:
    versions = internals.checked_version(), internals.installed_version("tree-sitter-language-pack")
    return digest((versions, [location.is_on(key) for key in SHAPING]))


class Project:
    def __init__(self, root: Path, location: Location, cache: Path) -> None:
        self.root, self.location = root, location
        self.tie = tie_of(location)
        self.file = folder_for(cache, location, root) / "baseline.jsonl"
        self._sources = Sources(root, self.file.parent, self.tie)
        self._resolver = Resolver()
        self._baseline: Baseline | None = None
        self._build: tuple[str, internals.Build] | None = None
        # The baseline's revision and the database's totals when they last agreed.
        self._agreed: tuple[object, ...] = ()

    def describe(self) -> Row:
        location = self.location
        folders = [name.strip().lower() for name in location.settings["IGNORE_DIRS"].split(",") if name.strip()]
        rules = {
            **internals.file_rules(),
            "buildFiles": BUILD_FILES,
            "parserInputs": PARSER_INPUTS,
            "ignoredFolders": folders,
            "contextIgnoreFile": location.ignore_file,
            "contextPatterns": internals.first_run_patterns() if location.context == "global" else [],
            "settingsFiles": location.settings_files,
        }
        return {
            "root": str(self.root),
            "baselineFile": str(self.file),
            "rules": rules,
            "key": digest((folders, location.ignore_file, str(self.file))),
            "backend": location.backend,
            "backendAsked": location.backend_asked,
            "database": location.database,
            "context": location.context,
            "version": internals.checked_version(),
            "scip": location.is_on("SCIP_INDEXER"),
        }

    # ---- The baseline ----

    def _load(self) -> Baseline | None:
        header = baselines.read_header(self.file)
        if not (header and self._baseline and header.get("revision") == self._baseline.revision):
            self._baseline = baselines.load(self.file)
        return self._baseline

    def _record(self, baseline: Baseline) -> None:
        baseline.save(self.file)
        self._baseline = baseline

    def _blank(self) -> Baseline:
        return Baseline(self.root.as_posix(), self.location.database, self.tie)

    def _summary(self, plan: Plan, baseline: Baseline) -> Row:
        problems = [{"path": path, "problem": entry.problem} for path, entry in baseline.files.items() if entry.problem]
        functions = (f for source in plan.by_node.values() for f in rows_of(source.parsed or {}, "functions"))
        return {
            "files": len(plan.by_node.keys() & baseline.counts.keys()),
            "symbols": sum(counts[2] for counts in baseline.counts.values()),
            "functions": sum(function["name"] != "<module>" for function in functions),
            "unparsed": problems[:NAMED_PROBLEMS],
            "unparsedCount": len(problems),
        }

    def _doubt(self, baseline: Baseline | None, graph: ProjectGraph, *, thorough: bool) -> str | None:
        """Why the baseline does not describe this graph, if it does not."""
        if baseline and baseline.doubt == "interrupted":
            return "interrupted"
        if baseline is None or baseline.tie != self.tie:
            return "unverified"
        if baseline.indexed_at != graph.indexed_at:
            return "foreign-write"
        now = baseline.revision, graph.totals()
        if thorough or now != self._agreed:
            counts = graph.census(baseline.counts, whole=True)
            if {
                p: c for p, c in counts.items() if p in baseline.counts or not graph.belongs_to_another(p)
            } != baseline.counts:
                return "foreign-write"
            self._agreed = now
        return None

    # ---- Looking ----

    def absence(self) -> str:
        header = baselines.read_header(self.file)
        never_built = header["indexedAt"] is None if header else not self.file.exists()
        return "never-built" if never_built else "vanished"

    def probe(self, database: Database) -> str:
        """Returns "known" if the baseline and a scan tell the rest, else "doubtful", which takes an audit."""
        buried = _background.submit(build_fingerprints, self.root)
        baseline = self._load()
        doubt = self._doubt(baseline, ProjectGraph(database, self.root), thorough=True)
        if baseline is None or doubt not in (None, "interrupted"):
            return "doubtful"
        if baseline.passes.get("buried") != self._buried_key(baseline, buried.result()):
            self._build = None
            self._record(replace(baseline, doubt=baseline.doubt or "files", passes={}))
        return "known"

    @staticmethod
    def _buried_key(baseline: Baseline, found: dict[str, str]) -> str:
        return digest(sorted((path, content) for path, content in found.items() if path not in baseline.files))

    # ---- Planning ----

    def _read_build(self, key: str) -> internals.Build:
        if self._build is None or self._build[0] != key:
            has_any = bool(build_fingerprints(self.root))
            self._build = key, internals.read_build(self.root) if has_any else internals.Build({}, {}, [])
        return self._build[1]

    def _resolve(self, sources: dict[str, Source], stamps: dict[str, str], task: Task) -> Plan:
        task.progress("resolving")
        resolution = task.result(_background.submit(self._resolver.update, sources))
        key = digest(
            [
                (path, s.hash)
                for path, s in sources.items()
                if ("xml" in path or "gradle" in path) and is_build_file(path.rpartition("/")[2])
            ]
        )
        return Plan(self.root, sources, stamps, resolution, lambda: self._read_build(key), key)

    def _plan(self, request: Row, task: Task) -> Plan:
        """`request` gives the files as changes to the baseline that the scan was compared with."""
        known = self._load()
        if request["revision"] != (known and known.revision) or request["key"] != self.describe()["key"]:
            raise Failure("outdated", "the baseline has changed since the scan")
        files = known.files if known else {}
        scanned = {path: (entry.hash, entry.stamp) for path, entry in files.items()}
        for path in texts_of(request, "absent"):
            scanned.pop(path, None)
        present = cast("list[list[str]]", request["present"])
        scanned.update((path, (content, stamp)) for path, content, stamp in present)

        missing = task.result(_background.submit(self._sources.missing, {p: c for p, (c, _) in scanned.items()}))
        for done in range(0, len(missing), PARSE_BATCH):
            task.progress("parsing", done + 1, len(missing))
            task.result(_background.submit(self._sources.parse, missing[done : done + PARSE_BATCH]))
        sources = self._sources.all()
        for path, entry in files.items():
            if entry.problem.startswith(REFUSED) and path in sources and sources[path].key == entry.key:
                sources[path] = _refused(sources[path], entry.problem) if not request.get("rebuild") else sources[path]
        stamps = {path: stamp for path, (content, stamp) in scanned.items() if sources[path].hash == content}
        plan = self._resolve(sources, stamps, task)
        gc.freeze()  # What is cached now is long-lived, and walking it again and again is slow.
        return plan

    def _still_current(self, request: Row) -> Baseline | None:
        """Under the lease: a sibling may have synced while this process was parsing."""
        known = self._load()
        if request["revision"] != (known and known.revision):
            raise Failure("outdated", "another process has synced meanwhile")
        return known

    def _audited(self, plan: Plan, known: Baseline | None, doubt: str, graph: ProjectGraph, task: Task) -> Baseline:
        found = audit.compare(plan, graph, task, damage_is_ours=doubt == "interrupted")
        folders, prefix = plan.folders(), f"{graph.root}/"
        wrong_folders = tuple(f"{folder}/" for folder in found.wrong & folders & found.present)
        missing_folders = tuple(f"{folder}/" for folder in folders - found.present)
        files = {}
        for path, source in plan.sources.items():
            entry = plan.entry(path)
            if source.node in found.wrong or source.node.startswith(wrong_folders + missing_folders):
                if source.node in found.present:
                    files[path] = Entry("", target=entry.target)
            else:
                files[path] = entry._replace(links="") if source.node in found.unlinked else entry
        counts = {path: c for path, c in graph.census(found.present, whole=True).items() if path in found.present}
        nodes = {source.node for source in plan.sources.values()}
        left_over = found.present - nodes - folders
        parents = {path.rpartition("/")[0] for path in found.present}
        files.update({path.removeprefix(prefix): Entry("") for path in left_over - parents if path.startswith(prefix)})

        agrees = not (found.wrong or found.unlinked)
        passes = {"build": plan.build_key, "mappings": digest(table_mappings(plan.sources.values()))}
        build_is_wrong = any(is_build_file(path.rpartition("/")[2]) for path in found.wrong)
        if build_is_wrong or (not agrees and (table_mappings(plan.sources.values()) or graph.has_table_links())):
            passes = {}
        baseline = replace(
            self._blank(),
            indexed_at=graph.indexed_at,
            doubt=None if agrees else "foreign-write" if doubt == "foreign-write" else "files",
            files=files,
            counts=counts,
            loose=known.loose if known else [],
            passes=passes,
        )
        return self._completed(plan, baseline, known.summary.get("syncedAt") if known else None)

    def _completed(self, plan: Plan, baseline: Baseline, synced_at: object) -> Baseline:
        if "buried" not in baseline.passes:
            baseline.passes["buried"] = self._buried_key(baseline, build_fingerprints(self.root))
        baseline.summary = {**self._summary(plan, baseline), **({"syncedAt": synced_at} if synced_at else {})}
        return baseline

    def audit(self, request: Row, access: Access, task: Task) -> Row:
        access.release()  # Parsing needs no database.
        plan = self._plan(request, task)
        database = access.open(task, write=False)
        known = self._still_current(request)
        if database is None or not (graph := ProjectGraph(database, self.root)).exists:
            raise Failure("outdated", "the graph has gone meanwhile")
        access.refuse_if_written_by_another(self.root)
        if doubt := self._doubt(known, graph, thorough=True):
            self._record(self._audited(plan, known, doubt, graph, task))
        return {}

    # ---- Writing ----

    def _cleared(self, plan: Plan, known: Baseline | None, graph: ProjectGraph) -> Baseline:
        """Deletes this project's graph, which a user has agreed to, or what a deleted repository left behind."""
        wanted = plan.node_paths()
        loose = (known.loose if known else []) + graph.shared_neighbours(wanted, whole=True)
        blank = replace(self._blank(), indexed_at=known.indexed_at if known else None, doubt="interrupted", loose=loose)
        self._record(blank)
        inside = {path for path in graph.census([], whole=True) if path != graph.root}
        graph.delete_nodes({path for path in inside if path in wanted or not graph.belongs_to_another(path)})
        graph.delete_repository_edges()
        return replace(blank)

    def sync(self, request: Row, access: Access, task: Task) -> Row:
        may_create = bool(request.get("create") or request.get("rebuild"))
        plan = self._plan(request, task)
        database = access.open(task, write=True, create=may_create)
        known = self._still_current(request)
        if database is None or not ((graph := ProjectGraph(database, self.root)).exists or may_create):
            raise Failure(self.absence(), "there is no graph to sync")
        access.refuse_if_written_by_another(self.root)

        if request.get("rebuild") or not graph.exists:
            database.prepare_for_writes()
            graph.refresh_labels()
            baseline = self._cleared(plan, known, graph)
        elif doubt := self._doubt(known, graph, thorough=False):
            baseline = self._audited(plan, known, doubt, graph, task)
        else:
            assert known
            baseline = known

        def without(refused: dict[str, str]) -> Plan:
            sources = {path: _refused(s, refused[path]) if path in refused else s for path, s in plan.sources.items()}
            return self._resolve(sources, plan.stamps, task)

        rewrite = Rewrite(plan, baseline, graph, self.location, task)
        if rewrite.is_needed() or baseline.loose:
            if baseline.passes.get("build") != plan.build_key:
                baseline.passes.pop("buried", None)
            baseline = rewrite.run(self._record, without)
            baseline.indexed_at = repositories(database)[graph.root]
        elif known and known.doubt == "interrupted":
            database.save()
        self._record(self._completed(rewrite.plan, baseline, round(time.time() * 1000)))
        self._agreed = baseline.revision, graph.totals()
        return {"written": len(rewrite.stale)}


def _refused(source: Source, problem: str) -> Source:
    """cgc keeps what it managed to write of such a file, and resolves no edge from or through it."""
    return replace(source, data={"path": source.node, "error": problem}, problem=problem)
