"""Takes the database under the lease, gives way to the user's own cgc processes, and lets go again."""

import contextlib
import os
import time
from pathlib import Path

from bridge.core.failures import Failure
from bridge.core.task import Task
from bridge.host.lease import Lease
from bridge.host.location import Location
from bridge.host.processes import SERVER_START_SECONDS, cgc_processes, describe
from bridge.storage import falkor_database
from bridge.storage.database import Database
from bridge.storage.falkor_database import FalkorLite
from bridge.storage.kuzu_database import KuzuDatabase
from bridge.storage.neo4j_database import Neo4jDatabase

# After this long, a stream of requests lets a waiting sibling have its turn.
LONGEST_TURN_SECONDS = 2
KEEPER_EXIT_SECONDS = 3


class Access:
    def __init__(self, location: Location, cache: Path) -> None:
        self.location = location
        self._folder = Path(location.database).parent if location.embedded else cache
        self._lease = Lease(str(self._folder))
        self._leased_at = 0.0
        self.database: Database | None = None

    def exists(self) -> bool:
        location = self.location
        beside = location.socket if location.backend == "falkordb" else f"{location.database}.wal"
        return not location.embedded or os.path.exists(location.database) or os.path.exists(beside)

    def lease(self, task: Task) -> None:
        if self._lease.held:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        while not self._lease.try_acquire():
            task.pause()
        self._leased_at = time.monotonic()

    def _others_starting(self) -> bool:
        return self.location.embedded and any(n.is_starting for n in cgc_processes(self.location.fixed_root))

    def _let_others_start(self, task: Task) -> None:
        """Two that open an embedded database together end up on different ones, so theirs goes first."""
        deadline = time.monotonic() + SERVER_START_SECONDS
        while self._others_starting() and time.monotonic() < deadline:
            task.pause()

    def end_turn_if_due(self) -> None:
        """Called between requests."""
        overdue = self._lease.held and time.monotonic() - self._leased_at > LONGEST_TURN_SECONDS
        if overdue or (isinstance(self.database, KuzuDatabase) and self._others_starting()):
            self.release()
            time.sleep(0.03)

    def open(self, task: Task, *, write: bool, create: bool = False) -> Database | None:
        """None if there is no database, and none is to be created."""
        if self.database and not (self.database.is_current() and (self.database.writable or not write)):
            self._close_database()
        if not (self.database or create or self.exists()):
            return None
        self.lease(task)
        self.database = self.database or self._connect(task, write, create)
        return self.database

    def _connect(self, task: Task, write: bool, create: bool) -> Database | None:
        location = self.location
        if location.backend == "falkordb-remote":
            return falkor_database.connect_to_server(location)
        if not location.embedded:
            return Neo4jDatabase(location)
        if location.backend == "falkordb":
            return self._connect_to_redis(task, create)
        self._let_others_start(task)
        return KuzuDatabase(location, write)

    def _connect_to_redis(self, task: Task, create: bool) -> Database | None:
        running = falkor_database.attach(self.location, task)
        if running and running.keeper()[0]:
            return running
        if running:
            running.close()
        self._let_others_start(task)
        running = falkor_database.attach(self.location, task)
        if running or not (create or os.path.exists(self.location.database)):
            return running
        return falkor_database.start(self.location, task)

    def refuse_if_written_by_another(self, root: Path) -> None:
        """FalkorDB and the servers have no lock, but a graph that cgc is writing cannot be judged."""
        for process in cgc_processes(self.location.fixed_root):
            if process.writes_to(root):
                raise Failure("locked", "cgc is writing this project's graph", holder=describe(process.pid))

    def _close_database(self) -> None:
        database, self.database = self.database, None
        if database is None:
            return
        keeper, shared = None, True
        if isinstance(database, FalkorLite):
            with contextlib.suppress(Exception):
                keeper, shared = database.keeper()
        database.close()
        if keeper and not shared:
            self._lease.release()
            falkor_database.wait_for_keeper(keeper, KEEPER_EXIT_SECONDS)

    def release(self) -> None:
        """Lets others in. A redis of ours shuts nobody out, and is slow to load, so it stays connected."""
        if isinstance(self.database, KuzuDatabase):
            self._close_database()
        self._lease.release()

    def close(self) -> None:
        try:
            self._close_database()
        finally:
            self._lease.release()
