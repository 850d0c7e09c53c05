"""Hosts cgc's own MCP server on the bridge's database, which is open only while it is used."""

import json
import re
from pathlib import Path
from typing import cast

from bridge.cgc.mcp import McpServer
from bridge.core.failures import Failure
from bridge.core.shapes import Driver, Row, Session
from bridge.core.task import Task
from bridge.storage.access import Access

# Here `repo_path` names what to act on, and is never ours to choose.
UNSCOPED = {"add_code_to_graph", "delete_repository", "unwatch_directory", "discover_codegraph_contexts"}
WRITERS = {"add_code_to_graph", "add_package_to_graph", "delete_repository", "load_bundle"}
REFUSED = {
    "watch_directory": "Nothing to do: pi-codegraphcontext already keeps this project's graph fresh, "
    "and cgc's own watcher would damage it.",
    "switch_context": "This server stays on one database. Set cgc.context and restart to use another.",
}


def _error(message: str, data: object = None) -> Row:
    return {"error": {"code": -32000, "message": message, **({"data": data} if data else {})}}


class _Manager:
    """What cgc's server takes for a database manager, and for a driver: always the one that is open now."""

    def __init__(self, access: Access, graph_name: str | None = None) -> None:
        self._access = access
        self._graph_name = graph_name

    def get_driver(self, graph_name: str | None = None) -> Driver:
        return _Manager(self._access, graph_name)

    def session(self, **options: object) -> Session:
        if self._access.database is None:
            raise RuntimeError("The database is not open.")
        return self._access.database.driver(self._graph_name).session(**options)

    def get_backend_type(self) -> str:
        return self._access.location.backend

    def is_connected(self) -> bool:
        return self._access.database is not None

    def list_graphs(self) -> list[str]:
        return self._access.database.graph_names() if self._access.database else []


def _nested_error(answer: Row) -> object:
    """Relationship tools say `success: true` over a failed query."""
    try:
        text = cast("dict[str, list[Row]]", answer["result"])["content"][0]["text"]
        return json.loads(str(text))["results"]["error"] if re.search(r'"error"', str(text)) else None
    except (KeyError, TypeError, ValueError, IndexError):
        return None


class Serving:
    def __init__(self, access: Access, cwd: Path) -> None:
        self._access = access
        self._server = McpServer(_Manager(access), cwd)

    def has_jobs(self) -> bool:
        return self._server.has_jobs()

    def answer(self, method: str, params: Row, root: Path, task: Task, *, amid_a_run: bool) -> Row:
        if method != "tools/call":
            return self._server.answer(method, params)
        tool, arguments = str(params.get("name")), cast("Row", params.get("arguments") or {})
        if tool in REFUSED:
            return _error(REFUSED[tool])
        if tool in WRITERS and amid_a_run:
            return _error("The graph is being synced. Try again when that has ended.")
        if tool not in UNSCOPED and "repo_path" in self._server.parameters_of(tool) and not arguments.get("repo_path"):
            arguments = {**arguments, "repo_path": root.as_posix()}

        # Reopening would pull the database from under a run or a job.
        in_use = self._access.database if amid_a_run or self.has_jobs() else None
        database = in_use or self._access.open(task, write=True, create=tool in WRITERS)
        if database is None:
            raise Failure("never-built", "there is no database yet")
        if tool in WRITERS:
            database.prepare_for_writes()
        answer = self._server.answer(method, {**params, "arguments": arguments})
        if nested := _nested_error(answer):
            return _error(str(nested))
        if cause := cast("dict[str, Row]", answer.get("error", {})).get("data", {}).get("error"):
            return _error(str(cause), cast("Row", answer["error"])["data"])
        return answer
