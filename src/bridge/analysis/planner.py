"""Turns the files that a scan found into a plan. It parses and resolves only what the store does not have."""

import contextlib
import functools
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bridge.analysis import store as stores
from bridge.analysis import unparsed
from bridge.analysis.build_files import BuildFiles, is_build_file
from bridge.analysis.plan import Plan
from bridge.analysis.resolver import resolve
from bridge.analysis.sources import FAILED, Keys, Parser, Source, without_symbols
from bridge.analysis.store import Store
from bridge.cgc.build import Build, read_build
from bridge.cgc.parsing import grammar_trouble
from bridge.core.entry import REFUSED, Entry
from bridge.core.failures import Failure
from bridge.core.shapes import digest
from bridge.core.task import Task
from bridge.host.lease import Lease
from bridge.host.workers import Died, Workers

# Parse results are committed this often, so that a run that is stopped keeps most of its work.
COMMIT_EVERY = 500
LOCK_NAME = "parses.lock"


class Limits(NamedTuple):
    # In bytes.
    largest_file: int
    # Of CPU time, for parsing one file, and again for resolving it.
    seconds_per_file: float


class Planner:
    def __init__(self, root: Path, folder: Path, settings_digest: str, workers: Workers) -> None:
        self._root, self._folder, self._settings_digest = root, folder, settings_digest
        self._workers = workers
        self.build_files = BuildFiles(root, folder)
        self._build: tuple[str, Build] | None = None
        self._store: Store | None = None
        # The store's revision and its sources after the last plan, which saves reading them all again.
        self._last_sources: tuple[object, dict[str, Source]] = None, {}
        # The keys of the files that this process has tried. One that failed for a passing cause is tried by the next.
        self._tried: set[tuple[str, str]] = set()

    @contextlib.contextmanager
    def turn(self, task: Task, *, afresh: bool = False) -> Iterator[None]:
        """Plans are made and used inside this. Other processes that work on the same project wait for their turn."""
        # The folder itself is the project's lease, which only a run that has opened the database takes.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._folder / LOCK_NAME).mkdir(exist_ok=True)
        with contextlib.ExitStack() as cleanup:
            lock = Lease(str(self._folder / LOCK_NAME))
            task.wait_until(lock.try_acquire, lambda: "another window's sync of this project")
            cleanup.callback(lock.release)
            try:
                if afresh:
                    self._workers.close()  # One may have the file open.
                    stores.remove(self._folder)
                with contextlib.closing(Store(self._folder)) as self._store:
                    try:
                        yield
                    finally:
                        self._workers.rest()
            except stores.DAMAGE as error:
                self._workers.close()
                stores.remove(self._folder)
                if isinstance(error, sqlite3.OperationalError) and "disk" in str(error):
                    raise Failure("disk-full", f"{self._folder / stores.FILE_NAME}: {error}") from error
                raise Failure("outdated", f"{stores.FILE_NAME} was damaged: {error}") from error
            finally:
                self._store = None

    def _is_current(self, path: str, source: Source, refusal: str, limits: Limits) -> bool:
        """Of a stored result for the file's present content."""
        if not source.problem or source.problem == refusal:
            return True
        if source.problem.startswith(REFUSED) or unparsed.missing_grammar(path, source.problem):
            return False
        if unparsed.is_past_another_limit(source.problem, limits.largest_file):
            return False
        return unparsed.is_lasting(source.problem, limits.largest_file) or (path, source.key) in self._tried

    def _parse(
        self, scanned: dict[str, Entry], before: dict[str, Entry], refused: dict[str, Entry], limits: Limits, task: Task
    ) -> dict[str, Source]:
        store = self._store
        assert store
        revision, last = self._last_sources
        are_ours = bool(revision) and revision == store.revision()
        sources = last.copy() if are_ours else store.sources()
        keys = Keys(self._settings_digest, scanned)
        for path in [path for path in sources if path not in scanned]:
            store.delete(path)
            del sources[path]
        is_sorted = are_ours and len(sources) == len(scanned)
        missing = []
        for path, entry in scanned.items():
            source = sources.get(path)
            # Our last plan has checked its key, which is much slower.
            is_same = are_ours and source and source.hash == entry.hash and not source.problem
            if is_same and path not in keys.with_lookups:
                continue
            key = keys.of(path, entry.hash)
            if source and source.key == key and not source.problem:
                continue
            # The limits keep files out of the graph. They do not take out one that is in it, as it is.
            in_graph = path in before and before[path].key == key
            refusal = refused[path].problem if path in refused and refused[path].key == key else ""
            if not (source and source.key.rstrip(FAILED) == key and self._is_current(path, source, refusal, limits)):
                missing.append((path, not in_graph))

        parser = functools.partial(Parser, self._root, keys, limits.largest_file)
        results = self._workers.map(parser, sorted(missing), task, "parsing", limits.seconds_per_file)
        for done, ((path, _), parsed) in enumerate(results, 1):
            if isinstance(parsed, Died):
                key = keys.of(path, scanned[path].hash) + FAILED
                source = Source((self._root / path).resolve().as_posix(), scanned[path].hash, key, "", True, None)
                problem = unparsed.gave_up("parsing", parsed, limits.seconds_per_file)
                parsed = without_symbols(self._root, path, source, problem, {})
            sources[path] = parsed.source
            store.put(path, parsed)
            if parsed.source.problem:
                self._tried.add((path, parsed.source.key))
                # Without any grammar, a graph would be nothing but a list of such problems.
                if unparsed.missing_grammar(path, parsed.source.problem) and (trouble := grammar_trouble("python")):
                    raise Failure("grammars", trouble)
            if done % COMMIT_EVERY == 0:
                store.commit()
        store.commit()
        return sources if is_sorted else {path: sources[path] for path in sorted(sources)}

    def plan(
        self, scanned: dict[str, Entry], before: dict[str, Entry], retry_refused: bool, limits: Limits, task: Task
    ) -> Plan:
        """Unless `retry_refused`, a file that the database refused `before` is not tried again until it changes."""
        refused = (
            {} if retry_refused else {p: e for p, e in before.items() if e.problem and e.problem.startswith(REFUSED)}
        )
        sources = self._parse(scanned, before, refused, limits, task)
        problems = {path: e.problem for path, e in refused.items() if path in sources and sources[path].key == e.key}
        return self._resolve(sources, scanned, problems, limits, task)

    def without(self, plan: Plan, refused: dict[str, str], limits: Limits, task: Task) -> Plan:
        """cgc keeps what it managed to write of a file that the database refused, and resolves no edge through it."""
        return self._resolve(dict(plan.sources), plan.scanned, refused, limits, task)

    def _resolve(
        self,
        sources: dict[str, Source],
        scanned: dict[str, Entry],
        problems: dict[str, str],
        limits: Limits,
        task: Task,
    ) -> Plan:
        store = self._store
        assert store
        while True:
            for path, problem in problems.items():
                if sources[path].problem != problem:
                    parsed = without_symbols(self._root, path, sources[path], problem, store.result(path)[1])
                    sources[path] = parsed.source
                    store.put(path, parsed)
            died = resolve(store, self._workers, sources, task, limits.seconds_per_file)
            if not died:
                break
            problems = {
                path: unparsed.gave_up("resolving", died[source.graph_path], limits.seconds_per_file)
                for path, source in sources.items()
                if source.graph_path in died
            }
        self._last_sources = store.revision(), sources
        key = digest([(path, source.hash) for path, source in sources.items() if is_build_file(path)])
        build, has_mappers = functools.partial(self._read_build, key), self.build_files.has_mappers
        return Plan(self._root, sources, scanned, store, self._workers, build, has_mappers, key)

    @staticmethod
    def parsable_now(before: dict[str, Entry], limits: Limits) -> list[str]:
        """The unparsed files whose grammar has come, or that were too large for another limit."""
        trouble_of = functools.cache(grammar_trouble)
        return [
            path
            for path, entry in before.items()
            if entry.problem
            and (
                unparsed.is_past_another_limit(entry.problem, limits.largest_file)
                or ((language := unparsed.missing_grammar(path, entry.problem)) and not trouble_of(language))
            )
        ]

    def forget_build(self) -> None:
        self._build = None

    def _read_build(self, key: str) -> Build:
        if self._build is None or self._build[0] != key:
            self._build = key, read_build(self._root) if self.build_files.fingerprints() else Build({}, {}, [])
        return self._build[1]
