"""A planner on a real folder, with real workers, and what cgc's unchanged resolver makes of the same files."""

import functools
import time

from bridge.analysis.fingerprint import fingerprint
from bridge.analysis.planner import Limits, Planner
from bridge.analysis.sources import content_counts, is_indexed
from bridge.cgc.config import default_settings, use_settings
from bridge.cgc.parsing import parse
from bridge.cgc.resolution import resolve_project
from bridge.core.entry import Entry
from bridge.core.links import Links
from bridge.host.workers import Workers

LIMITS = Limits(largest_file=10_000_000, seconds_per_file=20)


@functools.cache
def shared_workers():
    use_settings(default_settings())
    return Workers(functools.partial(use_settings, default_settings()))


class RecordingTask:
    def __init__(self, on_progress=lambda phase, done, total: None):
        self.totals = {}
        self._on_progress = on_progress

    def checkpoint(self):
        pass

    def progress(self, phase, done=0, total=0):
        self.totals[phase] = total
        self._on_progress(phase, done, total)

    def wait_until(self, ready, *_):
        while not ready():
            time.sleep(0.01)


def write(root, files):
    for path, text in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        if text is not None:
            file.write_bytes(text if isinstance(text, bytes) else text.encode())


def scan(root):
    files = (file for file in root.rglob("*") if file.is_file() and is_indexed(file))
    return {f.relative_to(root).as_posix(): Entry(fingerprint(f, content_counts=content_counts(f))) for f in files}


class Planned:
    """What one plan said, and how many files each phase last worked on."""

    def __init__(self, plan, task):
        self.entries, self.nodes, self.totals = plan.entries, plan.graph_paths, task.totals
        self.edges = {file: edges for file in plan.digests if (edges := plan.store.edges(file)[0])}
        self.matching = {file: list(plan.edges_from(file)) for file in plan.digests}
        self.problems = {path: entry.problem for path, entry in self.entries.items() if entry.problem}


class Project:
    def __init__(self, folder, files=(), workers=None):
        self.root, self.cache = folder.resolve() / "app", folder / "cache" / "project"
        self.root.mkdir(parents=True, exist_ok=True)
        self.links = Links(self.root, self.root)
        self._workers = workers or shared_workers()
        write(self.root, dict(files))
        self.restart()

    def restart(self):
        self.planner = Planner(self.root, self.cache, "settings", self._workers)

    def plan(self, changes=(), *, before=None, limits=LIMITS, retry_refused=False, task=None):
        write(self.root, dict(changes))
        task, before = task or RecordingTask(), before or {}
        scanned = {p: before[p] if p in before and before[p].hash == e.hash else e for p, e in scan(self.root).items()}
        with self.planner.turn(task):
            return Planned(self.planner.plan(scanned, before, retry_refused, self.links, limits, task), task)

    def edges_by_cgc(self):
        results = {path: parse(self.root, self.root / path) for path in sorted(scan(self.root))}
        parsed = [data for data, _ in results.values() if "error" not in data]
        edges = resolve_project(parsed, {path: definitions for path, (_, definitions) in results.items()})
        # Through a symlink, Spring's edges start at a path that no node has.
        return {file: found for file, found in edges.items() if not (self.root / file).is_symlink()}
