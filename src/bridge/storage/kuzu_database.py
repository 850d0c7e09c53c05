"""Kuzu and its fork, Ladybug."""

import contextlib
import functools
import importlib
import math
import os
import queue
from collections.abc import Collection
from typing import cast

from bridge.cgc.drivers import create_kuzu_tables, knows_kuzu_keys, kuzu_buffer_pool, kuzu_driver
from bridge.core.constants import DAMAGE_SIGNS, EMBEDDED_BACKENDS, LOCK_SIGNS
from bridge.core.failures import Failure, reason_in
from bridge.core.shapes import Driver, Result, Row
from bridge.host.location import Location
from bridge.host.processes import lock_holder
from bridge.storage import kuzu_batches
from bridge.storage.database import Database, quoted
from bridge.storage.kuzu_checkpoints import Checkpoints, GuardedCheckpoints
from bridge.storage.kuzu_deletion import Deletion
from bridge.storage.kuzu_edges import EdgeReplacer
from bridge.storage.kuzu_loader import KuzuLoader
from bridge.storage.query_limit import QueryLimit

CONNECTIONS = 10


def _why_not(location: Location, said: str) -> Failure:
    if any(sign in said for sign in LOCK_SIGNS):
        return Failure("locked", said, holder=lock_holder(location.database))
    if reason := reason_in(said):
        return Failure(reason, said)
    for scope, signs in DAMAGE_SIGNS.items():
        if any(sign in said for sign in signs):
            return Failure("will-not-open", said, scope=scope)
    return Failure("not-understood", said)


class _KeepsNothing(dict[object, object]):
    def __setitem__(self, key: object, value: object) -> None:
        pass


def _pool(connections: list[object]) -> "queue.Queue[object]":
    pool: queue.Queue[object] = queue.Queue()
    for connection in connections:
        pool.put(connection)
    return pool


class KuzuDatabase(Database):
    def __init__(self, location: Location, writable: bool) -> None:
        self.backend = location.backend
        path = location.database
        has_wal = os.path.exists(f"{path}.wal")
        if has_wal and not os.path.exists(path):
            raise Failure("will-not-open", f"{path}.wal is there without its database", scope="database")
        # Only a writable database replays its WAL as cgc's would.
        self.writable = writable or has_wal
        self._location = location
        self._engine = importlib.import_module(EMBEDDED_BACKENDS[self.backend])  # noqa: TID251
        self._populated: set[str] = set()
        self._checkpoints = (
            GuardedCheckpoints(self.query, f"{path}.wal", lambda: EdgeReplacer(self.query, self._columns))
            if self.backend == "kuzudb" and self.writable
            else Checkpoints(self.query)
        )
        self.resume()
        self._file, self._inode = path, os.stat(path).st_ino

    def resume(self) -> None:
        location, path = self._location, self._location.database
        engine = self._engine
        options = self._checkpoints.engine_options()
        try:
            self._database = engine.Database(
                path, buffer_pool_size=kuzu_buffer_pool(), read_only=not self.writable, **options
            )
        except (RuntimeError, IndexError) as error:
            raise _why_not(location, str(error)) from error
        # A sync's statements are so small that sharing one out among threads costs more than it saves.
        self._connections = [engine.Connection(self._database, num_threads=1)]
        self._connections += [engine.Connection(self._database) for _ in range(CONNECTIONS)]
        for connection in self._connections:
            # Ladybug keeps a batch's plan by the types of its first row, and then cuts line 149 to the 8-bit -107.
            connection._pybind_implicit_prepared_cache = _KeepsNothing()
        self._writing_driver = kuzu_driver(self._database, _pool(self._connections[:1]), self.backend)
        self._driver = kuzu_driver(self._database, _pool(self._connections[1:]), self.backend)
        self.suspended = False

    def suspend(self) -> None:
        self.close()
        self.suspended = True

    def driver(self, graph_name: str | None = None) -> Driver:
        return self._driver

    def query(self, text: str, **parameters: object) -> list[list[object]]:
        self._checkpoints.note(text)
        return self._rows_of(text, parameters)

    def _with_rows(self, text: str, rows: list[Row]) -> list[list[object]]:
        """Given a text, Kuzu converts the parameters twice, which is most of the time of loading."""
        self._checkpoints.note(text)
        return self._rows_of(self._engine.PreparedStatement(self._connections[0], text), {"rows": rows})

    def _rows_of(self, statement: object, parameters: Row) -> list[list[object]]:
        result = self._connections[0].execute(statement, parameters)
        try:
            return cast("list[list[object]]", result.get_all())
        finally:
            result.close()

    def read(self, query: str, parameters: Row, graph_name: str | None, limit: QueryLimit) -> Result:
        for connection in self._connections[1:]:
            connection.set_query_timeout(math.ceil(limit.left() * 1000))
        with self._driver.session() as session:
            return session.run(query, **parameters)

    def interrupt(self) -> bool:
        for connection in self._connections[1:]:
            connection.interrupt()
        return True

    def run(self, query: str, /, **parameters: object) -> object:
        self._checkpoints.make_if_due()
        self._checkpoints.note(query)
        return kuzu_batches.run(self._send, self.backend, query, parameters)

    def loader(self) -> KuzuLoader | None:
        # Ladybug can miss rows of a batch; see kuzu_batches.py.
        return (
            KuzuLoader(self, self._with_rows, self._checkpoints.make_if_due)
            if self.backend == "kuzudb" and knows_kuzu_keys()
            else None
        )

    def _send(self, query: str, parameters: Row) -> object:
        with self._writing_driver.session() as session:
            return session.run(query, **parameters)

    def _tables(self, kind: str) -> list[str]:
        return [str(name) for name, found in self.query("CALL show_tables() RETURN name, type") if found == kind]

    def labels(self) -> list[str]:
        for label in set(self._tables("NODE")) - self._populated:
            if self.query(f"MATCH (a:{quoted(label)}) RETURN 1 LIMIT 1"):
                self._populated.add(label)
        return sorted(self._populated)

    def prepare_for_writes(self) -> None:
        for connection in self._connections[1:]:  # cgc's own jobs write on these.
            connection.set_query_timeout(0)
        # The migrations are some 200 statements; once for each database and process is enough.
        if (self._file, self._inode) not in _migrated or not self.labels():
            create_kuzu_tables(self._connections[0])
            _migrated.add((self._file, self._inode))

    def is_current(self) -> bool:
        return os.path.exists(self._file) and os.stat(self._file).st_ino == self._inode

    def close(self) -> None:
        # A database that takes no more writes, on a full disk say, must still be closed.
        with contextlib.suppress(RuntimeError):
            self._checkpoints.prepare()
        for connection in self._connections:
            connection.close()
        self._database.close()

    def delete(self, label: str, condition: str, **parameters: object) -> None:
        deletion = Deletion(self.query, label, condition, parameters)
        with self._checkpoints.around(deletion):
            deletion.edges()
            deletion.edges(incoming=True)
        deletion.nodes(self._checkpoints.make)

    def delete_edges(
        self, label: str, condition: str, *, target: str = "", sparing: Collection[str] = (), **parameters: object
    ) -> None:
        deletion = Deletion(self.query, label, condition, parameters)
        with self._checkpoints.around(deletion):
            deletion.edges(other=target, sparing=sparing)

    def can_connect(self, source: str, target: str) -> bool:
        return any(pair[1:] == (source, target) for pair in self._pairs)

    def label_of(self, node: str) -> str:
        return f"label({node})"

    def type_of(self, edge: str) -> str:
        return f"label({edge})"

    def properties_of(self, variable: str) -> str:
        return variable

    def plain(self, properties: object) -> Row:
        kept = cast("Row", properties).items()
        return {key: value for key, value in kept if value is not None and key != "uid" and key[0] != "_"}

    def _ask_about(self, function: str, table: str) -> list[list[object]]:
        return self.query(f"CALL {function}('{table}') RETURN *") if table.isidentifier() else []

    @functools.cached_property
    def _columns(self) -> dict[str, dict[str, object]]:
        tables = self._tables("NODE") + self._tables("REL")
        return {name: {str(row[1]): row[2] for row in self._ask_about("table_info", name)} for name in tables}

    @functools.cached_property
    def _pairs(self) -> set[tuple[object, object, object]]:
        kinds = self._tables("REL")
        return {(kind, row[0], row[1]) for kind in kinds for row in self._ask_about("show_connection", kind)}

    def _in_columns(self, table: str, properties: Row) -> Row:
        columns = self._columns.get(table, {})
        return {key: _cast(value, columns[key]) for key, value in properties.items() if key in columns}

    def stored_node(self, label: str, properties: Row) -> Row | None:
        # cgc names a table where the schema wants its `fqn`, and the write is dropped.
        return None if label == "DbTable" else self._in_columns(label, properties)

    def stored_edge(self, kind: str, source: str, target: str, properties: Row) -> Row | None:
        return self._in_columns(kind, properties) if (kind, source, target) in self._pairs else None


_migrated: set[tuple[str, int]] = set()


def _cast(value: object, column_type: object) -> object:
    if column_type != "STRING" or isinstance(value, str):
        return value
    return f"[{','.join(map(str, value))}]" if isinstance(value, list) else str(value)
