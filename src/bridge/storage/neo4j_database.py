"""Neo4j and its look-alike, Nornic."""

import importlib
import random
import time

from bridge.cgc.drivers import create_schema, neo4j_driver
from bridge.core.failures import Failure
from bridge.core.protocol import Reason
from bridge.core.shapes import Driver, Record, Result, Row
from bridge.host.location import Location
from bridge.storage.database import Database
from bridge.storage.query_limit import QueryLimit

DEADLOCK_TRIES = 8
# By a part of Neo4j's status code. None of these is about the data, so no file may count as refused for one.
TROUBLES: dict[str, Reason] = {
    "Memory": "out-of-memory",
    "Security.Forbidden": "denied",
    "Security.": "misconfigured",
    "Deadlock": "timeout",
    "TimedOut": "timeout",
    "Transaction.Terminated": "server-down",
    "Transaction.LockClientStopped": "server-down",
    "TransientError.": "server-down",
    "DatabaseError.Transaction.": "server-down",
}


class _Rows(list[Record]):
    """A result that has been read whole, so that it outlives its session."""

    def single(self) -> Record | None:
        return self[0] if self else None

    def data(self) -> list[Row]:
        return [record.data() for record in self]


class Neo4jDatabase(Database):
    def __init__(self, location: Location) -> None:
        self.backend = location.backend
        self._prepared = False
        try:
            self._driver, self._close = neo4j_driver(location.backend)
        except Failure:
            raise
        except Exception as error:
            refused = "authentication" in str(error).lower() or "unauthorized" in str(error).lower()
            cause = str(getattr(error, "reason", None) or error).splitlines()[0]
            raise Failure("misconfigured" if refused else "server-down", cause) from error

    def driver(self, graph_name: str | None = None) -> Driver:
        return self._driver

    def run(self, query: str, /, **parameters: object) -> _Rows:
        tries = 0
        while True:
            try:
                with self._driver.session() as session:
                    return _Rows(session.run(query, **parameters))
            except Exception as error:
                code, tries = str(getattr(error, "code", "")), tries + 1
                # Colleagues lock the same shared nodes, and Neo4j rolls one of the statements back.
                if "Deadlock" in code and tries < DEADLOCK_TRIES:
                    time.sleep(random.uniform(0, 0.1 * tries))
                elif reason := next((reason for part, reason in TROUBLES.items() if part in code), None):
                    raise Failure(reason, str(error)) from error
                else:
                    raise

    def read(self, query: str, parameters: Row, graph_name: str | None, limit: QueryLimit) -> Result:
        timed = importlib.import_module("neo4j").Query(query, timeout=limit.left())  # noqa: TID251
        with self._driver.session(default_access_mode="READ") as session:
            return _Rows(session.run(timed, **parameters))

    def query(self, text: str, **parameters: object) -> list[list[object]]:
        return [list(record.values()) for record in self.run(text, **parameters)]

    def labels(self) -> list[str]:
        return [str(label) for (label,) in self.query("CALL db.labels() YIELD label RETURN label")]

    def id_of(self, node: str) -> str:
        return f"elementId({node})"

    def prepare_for_writes(self) -> None:
        if not self._prepared:
            create_schema(self._driver, self.backend)
            self._prepared = True

    def close(self) -> None:
        self._close()
