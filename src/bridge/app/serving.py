"""Runs cgc's MCP tools on the bridge's database: within one project and a time limit, and on a graph that is known."""

from collections.abc import Iterator
from concurrent import futures
from pathlib import Path
from typing import Literal

from bridge.analysis.build_files import is_build_file
from bridge.app.tool_scope import Scope, ToolDatabase, ToolRefused, scope_of
from bridge.cgc.mcp import McpServer, folder_to_index, is_report, report_path
from bridge.cgc.parsing import discovered
from bridge.core.constants import PARSER_INPUTS, TOOLS_WITHOUT_PROJECT, WRITING_TOOLS
from bridge.core.links import Links
from bridge.core.protocol import CallTool, ToolAnswer
from bridge.core.shapes import Row
from bridge.core.task import POLL_INTERVAL, Task
from bridge.host.location import link_boundary
from bridge.storage.access import Access
from bridge.storage.database import Database
from bridge.storage.project_graph import repositories
from bridge.sync import baseline as baselines
from bridge.sync.project import Project

REFUSED = {
    "watch_directory": "Nothing to do: pi-codegraphcontext already keeps this project's graph fresh, "
    "and cgc's own watcher would damage it.",
    "switch_context": "This server stays on one database. Set cgc.context and restart to use another.",
}

GraphState = Literal["recorded", "unverified", "replaced", "unrelated"]


def _failed(text: str, graph: GraphState = "unrelated") -> ToolAnswer:
    return {"text": text, "failed": True, "notes": [], "graph": graph}


def _cause_in(result: Row) -> str | None:
    """Relationship tools put their error under `results`, and say `success: true` above it."""
    inner = result.get("results")
    found = result if "error" in result else inner if isinstance(inner, dict) and "error" in inner else None
    if found is None:
        return None
    rest = {key: value for key, value in found.items() if key not in ("error", "success", "query", "message")}
    return "\n".join([str(found["error"]), *(f"{key}: {value}" for key, value in rest.items())])


def _state_of(project: Project, roots: dict[str, str | None], before: Row | None) -> GraphState:
    """Compares the graph that answered with the baseline's header, as it was `before` and as it is now."""
    header = baselines.read_header(project.file)
    if header and (header != before or header["doubt"] == "interrupted"):
        return "unverified"
    if project.root.as_posix() not in roots:
        return "replaced"
    if header is None or project.location.is_on("SCIP_INDEXER"):
        return "unverified"
    return "recorded" if header["indexedAt"] == roots[project.root.as_posix()] else "replaced"


def _read_by_a_job(folder: Path) -> Iterator[Path]:
    """What cgc reads to index a folder. The ignore files come first, since finding the rest reads them."""
    yield from (file for file in (folder / ".cgcignore", folder / ".gitignore") if file.is_file())
    yield from (file for file in folder.rglob("*") if is_build_file(file.name) or file.name in PARSER_INPUTS)
    yield from discovered(folder)


class Serving:
    def __init__(self, access: Access, cwd: Path) -> None:
        self._access = access
        self._cwd = cwd
        self._server = McpServer(ToolDatabase(access), cwd)

    def has_jobs(self) -> bool:
        return self._server.has_jobs()

    def tools(self) -> list[Row]:
        return self._server.tools()

    def call(self, request: CallTool, project: Project, task: Task, amid_a_run: bool) -> ToolAnswer:
        try:
            self._refuse_harm(request, amid_a_run)
            if request.name in WRITING_TOOLS:
                return self._write(request, task)
            return self._read(request, project, task)
        except ToolRefused as refusal:
            return _failed(str(refusal))

    def _refuse_harm(self, request: CallTool, amid_a_run: bool) -> None:
        if request.name in REFUSED:
            raise ToolRefused(REFUSED[request.name])
        if request.name in WRITING_TOOLS and amid_a_run:
            raise ToolRefused("The graph is being synced. Try again when that has ended.")
        file = report_path(request.arguments, self._cwd)
        if request.name == "generate_report" and file.exists() and not is_report(file):
            raise ToolRefused(f"{file} exists and is not an earlier report. Give another output_path.")

    def _refuse_skipped_links(self, request: CallTool, database: Database) -> None:
        """cgc's own job would follow them all."""
        folder = folder_to_index(request.arguments, self._cwd)
        if folder is None:
            return
        others = tuple(root for root in repositories(database) if Path(root) != folder)
        links = Links(folder, None if request.follow_links else link_boundary(folder), others)
        if link := next(filter(links.skips, _read_by_a_job(folder)), None):
            raise ToolRefused(
                f"{link} is a link that leads outside {folder}, and this tool would follow it. "
                "Run pi-cgc index in that folder, which skips such links."
            )

    def _answer(self, name: str, result: Row, notes: list[str], graph: GraphState) -> ToolAnswer:
        cause = _cause_in(result)
        text = self._access.location.without_secrets(cause) if cause else self._server.text_of(name, result)
        return {"text": text, "failed": cause is not None, "notes": notes, "graph": graph}

    def _write(self, request: CallTool, task: Task) -> ToolAnswer:
        # Reopening would pull the database from under a job.
        database = (self.has_jobs() and self._access.database) or self._access.open(task, write=True, create=True)
        assert database
        if request.name == "add_code_to_graph":
            self._refuse_skipped_links(request, database)
        database.prepare_for_writes()
        return self._answer(request.name, self._server.start(request.name, request.arguments).result(), [], "unrelated")

    def _read(self, request: CallTool, project: Project, task: Task) -> ToolAnswer:
        before = baselines.read_header(project.file)
        database = (self.has_jobs() and self._access.database) or self._access.open_for_reading(task)
        about_a_project = request.name not in TOOLS_WITHOUT_PROJECT
        if database is None:
            return _failed("There is no database yet.", "replaced" if about_a_project else "unrelated")
        roots = repositories(database)
        scope = scope_of(request, self._server.parameters_of(request.name), project, database, list(roots))
        limit = scope.limit
        result = self._run(request, scope, database, task)
        graph = _state_of(project, roots, before) if about_a_project and scope.is_own else "unrelated"
        if limit.exceeded or limit.is_over():
            advice = "Bound each variable-length pattern, as in [:CALLS*1..4], or raise mcp.queryTimeoutMs."
            return _failed(f"The query was stopped after {limit.seconds:g} s. {advice}", graph)
        if limit.cut_at_rows:
            scope.notes.append(f"Note: the database cut this result at {limit.cut_at_rows} rows (RESULTSET_SIZE).")
        return self._answer(request.name, result, scope.notes, graph)

    def _run(self, request: CallTool, scope: Scope, database: Database, task: Task) -> Row:
        limit = scope.limit
        with scope.active():
            running = self._server.start(request.name, scope.arguments, request.rows)
        try:
            while not futures.wait([running], timeout=POLL_INTERVAL).done and not limit.is_over():
                task.checkpoint()
            return running.result() if running.done() else {}
        finally:
            limit.cancelled.set()
            # A query in this process must have ended before the database may be closed.
            while not running.done() and database.interrupt():
                futures.wait([running], timeout=POLL_INTERVAL)
