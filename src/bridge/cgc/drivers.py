"""cgc's wrappers and schema for each database, without its managers.

Those retry a held lock, fall back to Kuzu in silence, and create what is missing. In per-repo mode cgc's own way of
finding the database also copies the user's passwords into the workspace.
"""

import threading
from collections.abc import Callable
from types import SimpleNamespace
from typing import cast

from bridge.cgc.loading import load
from bridge.cgc.patched import is_known
from bridge.core.failures import Failure
from bridge.core.shapes import Driver


def create_schema(driver: Driver, backend: str) -> None:
    load("tools.indexing.schema").create_graph_schema(driver, SimpleNamespace(get_backend_type=lambda: backend))


def falkor_driver(graph: object) -> Driver:
    return cast("Driver", load("core.database_falkordb").FalkorDBDriverWrapper(graph))


def falkor_port(socket: str) -> int:
    return int(load("core.falkor_worker").get_falkordb_port(socket))


def kuzu_buffer_pool() -> int:
    return int(load("core.database_embedded_kuzu").resolve_embedded_buffer_pool_size())


def kuzu_driver(database: object, connections: object, backend: str) -> Driver:
    wrapper = load("core.database_embedded_kuzu").EmbeddedDriverWrapper
    return cast("Driver", wrapper(database, connections, threading.RLock(), backend_id=backend))


def knows_kuzu_keys() -> bool:
    """Whether cgc's driver is the one whose primary keys `storage/kuzu_loader.py` reproduces."""
    return is_known("core.database_embedded_kuzu")


def create_kuzu_tables(connection: object) -> None:
    # cgc's manager is a singleton that retries a held lock; only its schema is wanted.
    manager = object.__new__(load("core.database_embedded_kuzu").EmbeddedGraphManager)
    manager._conn = connection
    manager._initialize_schema()


def neo4j_driver(backend: str) -> tuple[Driver, Callable[[], None]]:
    kind = load("core.database").DatabaseManager if backend == "neo4j" else load("core").NornicDBManager
    kind._instance = None
    try:
        manager = kind()
        return manager.get_driver(), manager.close_driver
    except ValueError as error:
        raise Failure("misconfigured", str(error)) from error
