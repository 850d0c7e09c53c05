"""Turns the files that a scan found into a plan. It parses and resolves only what the store does not have."""

import contextlib
import functools
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bridge.analysis import store as stores
from bridge.analysis import unparsed
from bridge.analysis.background import ReadAhead
from bridge.analysis.build_files import BuildFiles, is_build_file
from bridge.analysis.catalog import Catalog
from bridge.analysis.plan import Plan
from bridge.analysis.remappings import Remappings
from bridge.analysis.resolver import resolve
from bridge.analysis.resolving_jobs import load_cgc
from bridge.analysis.sources import FAILED, LOOKUP_ENDINGS, Keys, Parser, Source, without_symbols
from bridge.analysis.store import Store
from bridge.cgc.build import Build, read_build
from bridge.cgc.parsing import grammar_trouble
from bridge.core.entry import REFUSED, Files
from bridge.core.failures import Failure
from bridge.core.links import Links
from bridge.core.shapes import digest
from bridge.core.task import Task
from bridge.host.lease import Lease
from bridge.host.workers import Died, Workers

# Parse results are committed this often, so that a run that is stopped keeps most of its work.
COMMIT_EVERY = 500
LOCK_NAME = "parses.lock"
# Between the syncs of a session. An edit mostly leads to resolving a few files, too few to start a worker for.
KEPT_WORKERS = 2


class Limits(NamedTuple):
    # In bytes.
    largest_file: int
    # Of CPU time, for parsing one file, and again for resolving it.
    seconds_per_file: float


class _Kept(NamedTuple):
    """The catalog of the store at this revision, which saves reading all its sources again."""

    revision: object
    catalog: Catalog


class Planner:
    def __init__(self, root: Path, folder: Path, settings_digest: str, workers: Workers) -> None:
        self._root, self._folder, self._settings_digest = root, folder, settings_digest
        self._workers = workers
        self.build_files = BuildFiles(root, folder)
        self._build: tuple[str, Build] | None = None
        self._store: Store | None = None
        self._kept: _Kept | None = None
        # One at first, since a first turn is often a command's only one.
        self._kept_workers = 1
        self._reading: ReadAhead[_Kept] = ReadAhead()
        # The keys of the files that this process has tried. One that failed for a passing cause is tried by the next.
        self._tried: set[tuple[str, str]] = set()

    def _read_catalog(self, before: Files) -> _Kept | None:
        """None if the store is missing, in use or damaged: a turn deals with each of those."""
        lock = Lease(str(self._folder / LOCK_NAME))
        with contextlib.suppress(OSError, *stores.DAMAGE), contextlib.ExitStack() as cleanup:
            cleanup.callback(lock.release)
            if (self._folder / stores.FILE_NAME).exists() and lock.try_acquire():
                store = cleanup.enter_context(contextlib.closing(Store(self._folder)))
                catalog = Catalog(self._root, store.sources(), store.digests())
                catalog.take_as_planned(before)
                return _Kept(store.revision(), catalog)
        return None

    def warm_up(self, before: Files) -> None:
        """Begins, in the background, with what any plan needs first. `before` was planned with the same settings."""
        self._workers.start(load_cgc)
        if not self._kept:
            self._reading.begin(lambda: self._read_catalog(before))

    @contextlib.contextmanager
    def turn(self, task: Task, *, afresh: bool = False) -> Iterator[None]:
        """Plans are made and used inside this. Other processes that work on the same project wait for their turn."""
        if not afresh:
            self._workers.start(load_cgc)
        self._kept = self._reading.take() or self._kept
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
                    self._workers.start(load_cgc)
                with contextlib.closing(Store(self._folder)) as self._store:
                    try:
                        yield
                    finally:
                        self._workers.rest(self._kept_workers)
                self._workers.start(load_cgc, self._kept_workers)
                self._kept_workers = KEPT_WORKERS
            except Failure as failure:
                if failure.reason == "never-built":
                    # The project has been removed meanwhile, and its source text must not stay behind.
                    self._workers.close()
                    stores.remove(self._folder)
                raise
            except stores.DAMAGE as error:
                # SQLite reports a file that was deleted under it as a disk's fault.
                was_deleted = not (self._folder / stores.FILE_NAME).exists()
                self._workers.close()
                stores.remove(self._folder)
                if isinstance(error, sqlite3.OperationalError) and "disk" in str(error) and not was_deleted:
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

    def _take_catalog(self) -> Catalog:
        """It is kept again once a plan is complete. After a failure it may be ahead of the store."""
        store = self._store
        assert store
        kept, self._kept = self._kept, None
        if kept and kept.revision == store.revision():
            return kept.catalog
        return Catalog(self._root, store.sources(), store.digests())

    def _parse(
        self,
        catalog: Catalog,
        scanned: Files,
        before: Files,
        refused: Files,
        links: Links,
        limits: Limits,
        task: Task,
    ) -> None:
        store = self._store
        assert store
        due = catalog.unlike(scanned)
        due.update(p for p, source in catalog.notable().items() if source.problem or p.endswith(LOOKUP_ENDINGS))
        for path in [path for path in due if path not in scanned]:
            store.delete(path)
            catalog.delete(path)
            due.remove(path)
        keys = Keys(self._settings_digest, {path: scanned[path].hash for path in due if path.endswith(LOOKUP_ENDINGS)})
        missing, remappings = [], Remappings(links)
        for path in due:
            source, key = catalog.sources.get(path), keys.of(path, scanned[path].hash)
            if source and remappings.have_changed(path, source.problem):
                source = None
            if source and source.key == key and not source.problem:
                continue
            # The limits keep files out of the graph. They do not take out one that is in it, as it is.
            in_graph = path in before and before[path].key == key
            refusal = refused[path].problem if path in refused and refused[path].key == key else ""
            if not (source and source.key.rstrip(FAILED) == key and self._is_current(path, source, refusal, limits)):
                missing.append((path, not in_graph))

        parser = functools.partial(Parser, links, keys, limits.largest_file)
        results = self._workers.map(parser, sorted(missing), task, "parsing", limits.seconds_per_file)
        for done, ((path, _), parsed) in enumerate(results, 1):
            if isinstance(parsed, Died):
                key = keys.of(path, scanned[path].hash) + FAILED
                source = Source((self._root / path).resolve().as_posix(), scanned[path].hash, key, "", True, None)
                problem = unparsed.gave_up("parsing", parsed, limits.seconds_per_file)
                parsed = without_symbols(self._root, path, source, problem, {})
            catalog.put(path, parsed.source)
            store.put(path, parsed)
            if parsed.source.problem:
                self._tried.add((path, parsed.source.key))
                # Without any grammar, a graph would be nothing but a list of such problems.
                if unparsed.missing_grammar(path, parsed.source.problem) and (trouble := grammar_trouble("python")):
                    raise Failure("grammars", trouble)
            if done % COMMIT_EVERY == 0:
                store.commit()
        store.commit()

    def plan(
        self, scanned: Files, before: Files, retry_refused: bool, links: Links, limits: Limits, task: Task
    ) -> Plan:
        """Unless `retry_refused`, a file that the database refused `before` is not tried again until it changes."""
        refused = (
            {} if retry_refused else {p: e for p, e in before.items() if e.problem and e.problem.startswith(REFUSED)}
        )
        catalog = self._take_catalog()
        self._parse(catalog, scanned, before, refused, links, limits, task)
        sources = catalog.sources
        problems = {path: e.problem for path, e in refused.items() if path in sources and sources[path].key == e.key}
        return self._resolve(catalog, scanned, problems, links, limits, task)

    def without(self, plan: Plan, refused: dict[str, str], limits: Limits, task: Task) -> Plan:
        """cgc keeps what it managed to write of a file that the database refused, and resolves no edge through it."""
        return self._resolve(self._take_catalog(), plan.scanned, refused, plan.links, limits, task)

    def _resolve(
        self,
        catalog: Catalog,
        scanned: Files,
        problems: dict[str, str],
        links: Links,
        limits: Limits,
        task: Task,
    ) -> Plan:
        store = self._store
        assert store
        while True:
            for path, problem in problems.items():
                if catalog.sources[path].problem != problem:
                    parsed = without_symbols(self._root, path, catalog.sources[path], problem, store.result(path)[1])
                    catalog.put(path, parsed.source)
                    store.put(path, parsed)
            sources = catalog.notable()
            died = resolve(store, self._workers, sources, task, limits.seconds_per_file)
            if not died:
                break
            problems = {
                path: unparsed.gave_up("resolving", died[source.graph_path], limits.seconds_per_file)
                for path, source in sources.items()
                if source.graph_path in died
            }
        catalog.put_digests(store.new_digests)
        entries = catalog.entries(scanned)
        self._kept = _Kept(store.revision(), catalog)
        key = digest([(path, source.hash) for path, source in sources.items() if is_build_file(path)])
        build = functools.partial(self._read_build, key, links)
        has_mappers = functools.partial(self.build_files.has_mappers, links)
        return Plan(self._root, links, catalog, scanned, entries, store, self._workers, build, has_mappers, key)

    @staticmethod
    def parsable_now(before: Files, limits: Limits) -> list[str]:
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

    def _read_build(self, key: str, links: Links) -> Build:
        if self._build is None or self._build[0] != key:
            self._build = key, read_build(links) if self.build_files.fingerprints(links) else Build({}, {}, [])
        return self._build[1]
