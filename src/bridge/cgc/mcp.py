"""cgc's MCP tools, without its own database and its own loop over stdin."""

import asyncio
import json
import os
import threading
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace
from typing import cast

from bridge.cgc.loading import load, patch
from bridge.cgc.parsing import builder
from bridge.core.shapes import Driver, Row, rows_of, texts_of

REPORT_HEADING = b"# CGC Report"


def report_path(arguments: Row, cwd: Path) -> Path:
    """Where generate_report would write."""
    return cwd / str(arguments.get("output_path") or "CGC_REPORT.md")


def folder_to_index(arguments: Row, cwd: Path) -> Path | None:
    """What add_code_to_graph would index. None if that is a single file, or a path that cgc refuses."""
    folder = (cwd / str(arguments.get("path") or arguments.get("repo_path"))).resolve()
    return folder if folder.is_dir() and load("utils.path_sandbox").is_path_allowed(folder) else None


def is_report(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as content:
        return content.readline(100).strip() == REPORT_HEADING and b"_Generated: " in content.read(100)


def _as_json(value: object) -> object:
    """FalkorDB's nodes, edges and paths, which cgc cannot serialise, and any other value as text."""
    if hasattr(value, "properties"):
        kind = {"_label": value.relation} if hasattr(value, "relation") else {"_labels": getattr(value, "labels", [])}
        return {**kind, **value.properties}
    if hasattr(value, "nodes") and hasattr(value, "edges"):
        return {"_nodes": value.nodes(), "_rels": value.edges()}
    return str(value)


def _with_docstrings(callees: list[Row], driver: Driver) -> list[Row]:
    """The facts, which the rows come from, hold no docstrings."""
    query = (
        "MATCH (f:Function {name: $name, path: $path}) "
        "RETURN f.docstring AS docstring, abs(f.line_number - $line) AS distance ORDER BY distance LIMIT 1"
    )
    with driver.session() as session:
        for row in callees:
            name, path, line = row["called_function"], row["called_file_path"], row["called_line_number"]
            found = next(iter(session.run(query, name=name, path=path, line=line)), None)
            row["called_docstring"] = found.data()["docstring"] if found else None
    return callees


def _without_used(dead_code: Row, used: list[Row]) -> Row:
    """Depending on the language, cgc puts a function on the line of its name or of its first decorator."""
    places = {
        (row["file"], line)
        for row in used
        for line in range(cast("int", row["firstLine"]), cast("int", row["line"]) + 1)
    }
    listed = rows_of(dead_code, "potentially_unused_functions")
    kept = [row for row in listed if (row["path"], row["line_number"]) not in places]
    levels = [row.get("confidence", "high") for row in kept]
    counts = {level: levels.count(level) for level in ("high", "medium", "low")}
    return {**dead_code, "potentially_unused_functions": kept, "total_count": len(kept), "confidence_counts": counts}


def _write_no_ignore_file() -> None:
    """cgc's jobs would leave a `.cgcignore` with its defaults in each folder that has none."""
    module = load("core.cgcignore")
    find = module.find_cgcignore
    patch(module, find_cgcignore=lambda *given, **named: find(*given, **named) or Path(os.devnull))


class McpServer:
    """cgc's own server, on a database manager of ours."""

    def __init__(self, manager: object, cwd: Path) -> None:
        self._module = load("server")
        patch(
            self._module,
            resolve_context=lambda **_: SimpleNamespace(database="", db_path="", is_local=True),
            get_database_manager=lambda **_: manager,
        )
        builder()
        _write_no_ignore_file()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._server = self._module.MCPServer(self._loop, cwd)

    def tools(self) -> list[Row]:
        return list(self._server.tools.values())

    def parameters_of(self, tool: str) -> list[str]:
        return texts_of(self._server.tools.get(tool, {}).get("inputSchema", {}), "properties")

    def has_jobs(self) -> bool:
        return bool(self._server.job_manager.list_active_jobs())

    def start(self, tool: str, arguments: Row, rows: list[Row] | None = None) -> "Future[Row]":
        """`rows` stand in for what a query of calls would read from the graph. For dead code, they are what is used."""
        # A new one for each call: it would keep the `graph_name` of the last.
        finder = self._server.code_finder = self._module.CodeFinder(self._server.db_manager)
        if rows is not None:
            finder.who_calls_function = lambda *_, limit, **__: rows[:limit]
            finder.what_does_function_call = lambda *_, limit, **__: _with_docstrings(rows[:limit], finder.driver)
            finder.find_all_callers = finder.find_all_callees = finder.find_function_call_chain = lambda *_, **__: rows
            dead_code = finder.find_dead_code
            finder.find_dead_code = lambda *given, **named: _without_used(dead_code(*given, **named), rows)
        return asyncio.run_coroutine_threadsafe(self._server.handle_tool_call(tool, arguments), self._loop)

    def text_of(self, tool: str, result: Row) -> str:
        """The result as cgc's server would send it, in the user's output format and within their limit."""
        plain = self._module._strip_workspace_prefix(json.loads(json.dumps(result, default=_as_json)))
        return cast("str", self._module._apply_response_token_limit(tool, self._module.encode_response(plain)))
