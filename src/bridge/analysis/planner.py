"""Turns the files that a scan found into a plan, at low priority, with caches that stay warm between runs."""

import gc
from dataclasses import replace
from pathlib import Path

from bridge.analysis.background import in_background
from bridge.analysis.build_files import build_fingerprints, is_build_file
from bridge.analysis.plan import Plan
from bridge.analysis.resolver import Resolver
from bridge.analysis.sources import Source, Sources
from bridge.cgc.build import Build, read_build
from bridge.core.entry import REFUSED, Entry
from bridge.core.shapes import digest
from bridge.core.task import Task

PARSE_BATCH = 8


def _refused(source: Source, problem: str) -> Source:
    """cgc keeps what it managed to write of such a file, and resolves no edge from or through it."""
    return replace(source, data={"path": source.graph_path, "error": problem}, problem=problem)


class Planner:
    def __init__(self, root: Path, cache: Path, settings_digest: str) -> None:
        self._root = root
        self._sources = Sources(root, cache, settings_digest)
        self._resolver = Resolver()
        self._build: tuple[str, Build] | None = None

    def plan(self, scanned: dict[str, Entry], before: dict[str, Entry], task: Task) -> Plan:
        """A file that the database refused `before` is not tried again until it changes."""
        hashes = {path: entry.hash for path, entry in scanned.items()}
        missing = task.result(in_background(self._sources.missing, hashes))
        for done in range(0, len(missing), PARSE_BATCH):
            task.progress("parsing", done + 1, len(missing))
            task.result(in_background(self._sources.parse, missing[done : done + PARSE_BATCH]))
        sources = self._sources.all()
        for path, entry in before.items():
            if entry.problem.startswith(REFUSED) and path in sources and sources[path].key == entry.key:
                sources[path] = _refused(sources[path], entry.problem)
        stat_keys = {path: entry.stat_key for path, entry in scanned.items() if sources[path].hash == entry.hash}
        plan = self._resolve(sources, stat_keys, task)
        gc.freeze()  # What is cached now is long-lived, and walking it again and again is slow.
        return plan

    def without(self, plan: Plan, refused: dict[str, str], task: Task) -> Plan:
        sources = {path: _refused(s, refused[path]) if path in refused else s for path, s in plan.sources.items()}
        return self._resolve(sources, plan.stat_keys, task)

    def forget_build(self) -> None:
        self._build = None

    def _read_build(self, key: str) -> Build:
        if self._build is None or self._build[0] != key:
            self._build = key, read_build(self._root) if build_fingerprints(self._root) else Build({}, {}, [])
        return self._build[1]

    def _resolve(self, sources: dict[str, Source], stat_keys: dict[str, str], task: Task) -> Plan:
        task.progress("resolving")
        resolution = task.result(in_background(self._resolver.update, sources))
        key = digest([(path, source.hash) for path, source in sources.items() if is_build_file(path)])
        return Plan(self._root, sources, stat_keys, resolution, lambda: self._read_build(key), key)
