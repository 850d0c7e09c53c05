"""FalkorDB, through its client library. falkor_lite.py adds what the embedded one needs."""

import functools
import importlib
import math
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import cast

from bridge.cgc.drivers import create_schema, falkor_driver
from bridge.core.failures import Failure, is_lost_connection
from bridge.core.shapes import Driver, Result, Row
from bridge.core.task import POLL_INTERVAL
from bridge.host.location import Location
from bridge.storage import falkor_padding
from bridge.storage.database import Database, quoted
from bridge.storage.falkor_loader import FalkorLoader
from bridge.storage.query_limit import QueryLimit

CONNECT_SECONDS = 10
# FalkorDB cannot interrupt a query. So a tool's query gets this long first, and twice as long at each further try.
FIRST_TRY_SECONDS = 1.0
# Our own reads are as long as the project is large, whatever limit the server has as its default.
OWN_READ_MS = 3_600_000


def _as_one_row(query: str, columns: list[str]) -> str:
    """The query with all its rows collected in one, which the server's limit on rows does not cut."""
    body, _, returned = query.rpartition("RETURN")
    distinct = "DISTINCT " if returned.lstrip().startswith("DISTINCT") else ""
    named = {f"column{at}": column for at, column in enumerate(columns)}
    projection = ", ".join(f"{column} AS {name}" for name, column in named.items())
    return f"{body}WITH {distinct}{projection} RETURN collect([{', '.join(named)}])"


class FalkorDatabase(Database):
    has_named_graphs = True

    def __init__(self, location: Location, **address: object) -> None:
        self.backend = location.backend
        self._name = location.graph_name
        self._client = importlib.import_module("falkordb").FalkorDB(**address)  # noqa: TID251
        self._redis = self._client.connection
        self._graph = self._client.select_graph(self._name)
        self._prepared = False

    def driver(self, graph_name: str | None = None) -> Driver:
        return falkor_driver(self._client.select_graph(graph_name) if graph_name else self._graph)

    @functools.cached_property
    def _server_limits(self) -> dict[str, int]:
        """Those that are set. A user who may not read them gets the stock limit on rows assumed."""
        try:
            found = dict(self._redis.execute_command("GRAPH.CONFIG", "GET", "*"))
        except Exception as error:
            if is_lost_connection(error):
                raise
            found = {"RESULTSET_SIZE": 10_000}
        return {key: int(found[key]) for key in ("RESULTSET_SIZE", "TIMEOUT_MAX") if int(found.get(key, 0)) > 0}

    def _allowed_ms(self, wanted: int) -> int:
        return min(wanted, self._server_limits.get("TIMEOUT_MAX", wanted))

    def query(self, text: str, **parameters: object) -> list[list[object]]:
        text = falkor_padding.own_query(text, parameters)
        # Only a write may create the graph.
        run = self._graph.query if self._prepared else self._graph.ro_query
        result = run(text, parameters, timeout=self._allowed_ms(OWN_READ_MS))
        rows = cast("list[list[object]]", result.result_set or [])
        if len(rows) != self._server_limits.get("RESULTSET_SIZE"):
            return rows
        whole = _as_one_row(text, [name for _, name in result.header])
        return cast(
            "list[list[object]]", run(whole, parameters, timeout=self._allowed_ms(OWN_READ_MS)).result_set[0][0]
        )

    def queries(self, scoped: list[tuple[str, object]]) -> Iterator[list[list[object]]]:
        """Two at a time, so that the server works on one while the answer to the other is decoded."""
        with ThreadPoolExecutor(2) as pool:
            return iter(list(pool.map(lambda each: self.query(each[0], scope=each[1]), scoped)))

    def run(self, query: str, /, **parameters: object) -> object:
        return super().run(falkor_padding.cgc_statement(query, parameters, self), **parameters)

    def read(self, query: str, parameters: Row, graph_name: str | None, limit: QueryLimit) -> Result:
        graph = self._client.select_graph(graph_name) if graph_name else self._graph

        def within_limit(text: str, values: Row) -> object:
            seconds = FIRST_TRY_SECONDS
            while True:
                wanted = math.ceil(min(seconds, limit.left()) * 1000)
                try:
                    result = graph.ro_query(text, values, timeout=self._allowed_ms(wanted))
                except Exception as error:
                    if "timed out" not in str(error) or self._allowed_ms(wanted) < wanted:
                        raise
                    seconds *= 2
                    continue
                if len(result.result_set or []) == self._server_limits.get("RESULTSET_SIZE"):
                    limit.cut_at_rows = len(result.result_set)
                return result

        session = falkor_driver(SimpleNamespace(ro_query=within_limit)).session(default_access_mode="READ")
        return session.run(query, **parameters)

    def loader(self) -> FalkorLoader:
        timeout = self._allowed_ms(OWN_READ_MS)
        return FalkorLoader(lambda query, rows: self._graph.query(query, {"rows": rows}, timeout=timeout).result_set)

    def graph_names(self) -> list[str]:
        return list(self._client.list_graphs())

    def labels(self) -> list[str]:
        exists = self._name in self.graph_names()
        return [str(label) for (label,) in self.query("CALL db.labels() YIELD label RETURN label")] if exists else []

    def out_degree_of(self, node: str) -> str:
        return f"outdegree({node})"

    def _drop_index(self, label: str, key: str) -> None:
        """It may be gone: one that is still being built is listed twice, and a colleague may drop it first."""
        try:
            self.query(f"DROP INDEX FOR (n:{quoted(label)}) ON (n.{key})")
        except Exception as error:
            if "no such index" not in str(error):
                raise

    def prepare_for_writes(self) -> None:
        if self._prepared:
            return
        self._prepared = True
        create_schema(self.driver(), self.backend)
        # Once saved and loaded, this index matches nothing, and cgc's writes are silently lost (its issue 1721).
        for label, properties in self.query("CALL db.indexes() YIELD label, properties RETURN label, properties"):
            if "occurrence_index" in cast("list[str]", properties):
                self._drop_index(str(label), "occurrence_index")
        while any(status != "OPERATIONAL" for (status,) in self.query("CALL db.indexes() YIELD status RETURN status")):
            time.sleep(POLL_INTERVAL)

    def is_current(self) -> bool:
        try:
            return bool(self._redis.ping())
        except Exception as error:
            if is_lost_connection(error):
                return False
            raise

    def close(self) -> None:
        self._redis.connection_pool.disconnect()


def connect_to_server(location: Location) -> FalkorDatabase:
    settings = location.settings
    try:
        return FalkorDatabase(
            location,
            host=settings["FALKORDB_HOST"],
            port=int(settings.get("FALKORDB_PORT") or 6379),
            username=settings.get("FALKORDB_USERNAME") or None,
            password=settings.get("FALKORDB_PASSWORD") or None,
            ssl=settings.get("FALKORDB_SSL", "").lower() in ("true", "1", "yes"),
            socket_connect_timeout=CONNECT_SECONDS,
        )
    except Exception as error:
        refused = isinstance(error, ValueError) or "Authentication" in type(error).__name__
        raise Failure("misconfigured" if refused else "server-down", f"{location.database}: {error}") from error
