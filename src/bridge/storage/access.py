"""Opens the database, takes turns on it with our other processes, and lets the user's own cgc start first.

A writer needs two leases. The project's is kept for a whole run. The database's is passed on between batches.
A reader needs none, except on Kuzu and Ladybug, which only one process can have open.
"""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from bridge.core import limits
from bridge.core.failures import Failure
from bridge.core.shapes import digest
from bridge.core.task import POLL_INTERVAL, Task
from bridge.host.lease import Lease
from bridge.host.location import Location
from bridge.host.processes import SERVER_START_SECONDS, cgc_processes, describe
from bridge.host.queued_lease import QueuedLease
from bridge.storage import falkor_database, falkor_lite
from bridge.storage.database import Database
from bridge.storage.kuzu_database import KuzuDatabase
from bridge.storage.neo4j_database import Neo4jDatabase

# How many polls a process that has passed the lease on gives the next one to take it.
HANDOVER_POLLS = 10


class Access:
    def __init__(self, location: Location, cache: Path) -> None:
        self.location = location
        folder = Path(location.database).parent if location.embedded else cache
        self._lease = QueuedLease(folder, cache / "queues" / digest(str(folder)))
        self._leased_at = 0.0
        self._project_folder: Path | None = None
        self._project_lease: Lease | None = None
        self.database: Database | None = None
        # While this is set, no other request may open the database.
        self.connecting = False

    def exists(self) -> bool:
        location = self.location
        beside = location.socket if location.backend == "falkordb" else f"{location.database}.wal"
        return not location.embedded or os.path.exists(location.database) or os.path.exists(beside)

    # ---- Taking turns ----

    @property
    def leased(self) -> bool:
        return self._lease.held

    @property
    def in_run(self) -> bool:
        """Whether a run has opened the database, and counts on keeping it."""
        return self._project_lease is not None and self._project_lease.held

    @contextlib.contextmanager
    def run_on(self, project_folder: Path) -> Iterator[None]:
        """Within this, `open` also takes the lease of the project whose cache is in this folder."""
        self._project_folder, self._project_lease = project_folder, Lease(str(project_folder))
        try:
            yield
        finally:
            self._project_lease.release()
            self._project_folder = self._project_lease = None
            if self.database and self.database.suspended:
                self.database = None

    def _take_turn(self, task: Task) -> None:
        if not self._lease.held:
            self._lease.acquire(task, f"pi-cgc (pid {os.environ.get('PI_CGC_HOST_PID')}) in {os.getcwd()}")
            self._leased_at = time.monotonic()
        if self.database and self.database.suspended:
            self.database.resume()

    def _hand_over(self) -> None:
        self.release()
        for _ in range(HANDOVER_POLLS):
            if not self._lease.is_wanted():
                return
            time.sleep(POLL_INTERVAL)

    def share(self, task: Task | None = None) -> None:
        """Passes the database on if another process waits for it. Amid a run, `task` then waits to get it back."""
        had_its_turn = task is None or time.monotonic() - self._leased_at >= limits.seconds("turn")
        if self._lease.held and had_its_turn and self._lease.is_wanted():
            self._hand_over()
        if task and self.in_run:
            self._take_turn(task)

    def end_turn_if_due(self) -> None:
        """Called between requests, so that a stream of them shuts nobody out."""
        due = self._lease.held and time.monotonic() - self._leased_at >= limits.seconds("turn")
        if (due and self._lease.is_wanted()) or (isinstance(self.database, KuzuDatabase) and self._others_starting()):
            self._hand_over()

    def _others_starting(self) -> bool:
        return self.location.embedded and any(each.is_starting for each in cgc_processes(self.location.fixed_root))

    def _let_others_start(self, task: Task) -> None:
        """Takes the lease once no cgc of the user's is starting. Two that start together end up on two databases."""
        deadline = time.monotonic() + SERVER_START_SECONDS

        def is_free() -> bool:
            return time.monotonic() > deadline or not self._others_starting()

        self._take_turn(task)
        while not is_free():
            self._lease.release()
            task.wait_until(is_free, lambda: "a cgc command that is starting", limits.seconds("load"))
            self._take_turn(task)

    def refuse_if_written_by_another(self, root: Path) -> None:
        """FalkorDB and the servers have no lock, but a graph that cgc is writing cannot be judged."""
        for process in cgc_processes(self.location.fixed_root):
            if process.writes_to(root):
                raise Failure("locked", "cgc is writing this project's graph", holder=describe(process.pid))

    # ---- Opening ----

    def open(self, task: Task, *, write: bool, create: bool = False) -> Database | None:
        """Opens the database under the lease. None if there is no database, and none is to be created."""
        lease, folder = self._project_lease, self._project_folder
        if lease and folder and not lease.held and (create or self.exists()):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not lease.try_acquire():
                self.release()  # The run that we wait for needs the database.
                task.wait_until(lease.try_acquire, lambda: "another window's sync of this project")
        return self._open(task, write, create, leased=True)

    def open_for_reading(self, task: Task) -> Database | None:
        one_process_only = self.location.embedded and self.location.backend != "falkordb"
        if self.in_run and self.database:  # Reopening would pull the database from under the run.
            if one_process_only:
                self._take_turn(task)
            return self.database
        return self._open(task, False, False, leased=one_process_only)

    def _open(self, task: Task, write: bool, create: bool, *, leased: bool) -> Database | None:
        if leased and (create or self.exists()):
            self._take_turn(task)
        if self.database and not (self.database.is_current() and (self.database.writable or not write)):
            self._close_database()
        if self.database is None and (create or self.exists()):
            self.connecting = True
            try:
                self.database = self._connect(task, write, create, leased)
            finally:
                self.connecting = False
        return self.database

    def _connect(self, task: Task, write: bool, create: bool, leased: bool) -> Database | None:
        location = self.location
        if leased:
            self._take_turn(task)
        if location.backend == "falkordb-remote":
            return falkor_database.connect_to_server(location)
        if not location.embedded:
            return Neo4jDatabase(location)
        if location.backend != "falkordb":
            self._let_others_start(task)
            return KuzuDatabase(location, write)
        if (running := falkor_lite.attach(location, task)) and running.is_kept():
            return running
        if running:
            running.close()
        try:
            return self._start_redis(task, create)
        finally:
            if not leased:
                self._lease.release()

    def _start_redis(self, task: Task, create: bool) -> Database | None:
        """Or joins one that another process has started by now."""
        self._let_others_start(task)
        running = falkor_lite.attach(self.location, task)
        if running or not (create or os.path.exists(self.location.database)):
            return running
        return falkor_lite.start(self.location, task)

    # ---- Letting go ----

    def _close_database(self) -> None:
        database, self.database = self.database, None
        if isinstance(database, falkor_lite.FalkorLite):
            self._lease.release()  # The keeper needs it to stop redis.
        if database and not database.suspended:
            database.close()

    def release(self) -> None:
        """Lets others in. A redis of ours shuts nobody out, and is slow to load, so it stays connected."""
        if isinstance(self.database, KuzuDatabase):
            if not self.in_run:
                self._close_database()
            elif not self.database.suspended:
                self.database.suspend()
        self._lease.release()

    def close(self) -> None:
        try:
            self._close_database()
        finally:
            self._lease.release()
