"""Passes each request to the code that serves it, for one location. A change to cgc's settings replaces it."""

import os
import shutil
from pathlib import Path

from bridge.app.serving import Serving
from bridge.core import protocol
from bridge.core.failures import Failure, is_lost_connection
from bridge.core.protocol import AnyRequest, Interjection, Move, Probed, Refused, RepairScope, ServerTrouble
from bridge.core.task import Task
from bridge.host.location import Location, create_local_context, default_root, root_candidates
from bridge.host.processes import cgc_processes, descends_from
from bridge.storage.access import Access
from bridge.storage.project_graph import repositories
from bridge.sync import repair
from bridge.sync.housekeeping import list_projects, remove_project
from bridge.sync.project import Project, folder_for, settings_digest_of

# With less space than this left, a database's obscure error is put down to the disk.
NEARLY_FULL_BYTES = 4 << 20


class Operations:
    def __init__(self, cwd: Path, location: Location, cache: Path) -> None:
        self.cwd, self.location, self.cache = cwd, location, cache
        self.access = Access(location, cache)
        self._serving: Serving | None = None
        self._project: Project | None = None

    def _project_at(self, root: Path, request: AnyRequest) -> Project:
        known, wanted = self._project, (root, settings_digest_of(self.location), request.follow_links)
        if known is None or (known.root, known.settings_digest, known.follow_links) != wanted:
            self.close_project()
            known = self._project = Project(root, self.location, self.cache, follow_links=request.follow_links)
        return known

    def _project_of(self, request: AnyRequest) -> Project:
        return self._project_at(Path(request.root) if request.root else self._remembered_root(), request)

    def close_project(self) -> None:
        if self._project:
            self._project.close()
        self._project = None

    def _candidates(self) -> list[Path]:
        return [self.location.fixed_root] if self.location.fixed_root else root_candidates(self.cwd)

    def _remembered_root(self) -> Path:
        """The root according to the cache, for when the database is locked and cannot be asked."""
        known = (
            r for r in self._candidates() if (folder_for(self.cache, self.location, r) / "baseline.jsonl").exists()
        )
        return next(known, self.location.fixed_root or default_root(self.cwd))

    def _server_trouble(self) -> ServerTrouble:
        """What is wrong with a `cgc mcp start` that Pi runs."""
        if self.location.backend != "falkordb":
            return None
        for server in cgc_processes(self.location.fixed_root):
            if server.command == "mcp" and descends_from(server.pid, int(os.environ["PI_CGC_HOST_PID"])):
                if server.has_file_open("kuzudb"):
                    return "fell-back"
                if not server.is_starting and not os.path.exists(self.location.socket):
                    return "lost-database"
        return None

    def _probe(self, request: protocol.Probe, task: Task) -> Probed:
        trouble = self._server_trouble()
        self._project_of(request).read_ahead()
        database = self.access.open_for_reading(task)
        indexed = repositories(database) if database else {}
        root = next((folder for folder in self._candidates() if folder.as_posix() in indexed), None)
        project = self._project_at(root or self._remembered_root(), request)
        project.other_roots = sorted(indexed.keys() - {project.root.as_posix()})
        self.access.refuse_if_written_by_another(project.root)
        graph = project.probe(request, database, self.access, task) if database and root else project.absence()
        return {"project": project.describe(), "graph": graph, "serverTrouble": trouble or self._server_trouble()}

    def _repair(self, scope: RepairScope, task: Task) -> list[Move]:
        """Looks again first: since the question, somebody may have taken or mended the database."""
        self.access.close()
        try:
            self.access.open(task, write=False)
        except Failure as failure:
            if failure.reason != "will-not-open" or failure.scope != scope:
                raise
            return repair.move_aside(self.location, scope)
        return []

    def _server(self) -> Serving:
        self._serving = self._serving or Serving(self.access, self.cwd)
        return self._serving

    def serve(self, request: AnyRequest, task: Task, amid_a_run: bool) -> object:
        if not isinstance(request, Interjection):
            # A graph that one of cgc's own jobs is writing can be neither judged nor synced.
            task.wait_until(lambda: not self.has_jobs(), lambda: "an indexing job that was started through MCP")
        match request:
            case protocol.Locate():
                return request.reply(self._project_of(request).describe())
            case protocol.Probe():
                return request.reply(self._probe(request, task))
            case protocol.WarmUp():
                if self._project:
                    self._project.warm_up()
                return request.reply({})
            case protocol.Prepare():
                create_local_context(self.location)
                return request.reply({})
            case protocol.Release():
                self.access.close()
                return request.reply({})
            case protocol.Audit():
                self._project_of(request).audit(request, self.access, task)
                return request.reply({})
            case protocol.Sync():
                project = self._project_of(request)
                trouble = self._server_trouble()  # Before a redis of ours hides that the server's own has gone.
                return request.reply({"written": project.sync(request, self.access, task), "serverTrouble": trouble})
            case protocol.Repair():
                return request.reply({"moves": self._repair(request.scope, task)})
            case protocol.ListProjects():
                projects = list_projects(self.access, self.cache, task, follow_links=request.follow_links)
                return request.reply({"projects": projects})
            case protocol.Remove():
                self.close_project()
                remove_project(Path(request.target), self.access, self.cache, task)
                return request.reply({})
            case protocol.ListTools():
                return request.reply({"tools": self._server().tools()})
            case protocol.CallTool():
                return request.reply(self._server().call(request, self._project_of(request), task, amid_a_run))

    def has_jobs(self) -> bool:
        return self._serving is not None and self._serving.has_jobs()

    def _disk_is_full(self) -> bool:
        folder = Path(self.location.database).parent
        return self.location.embedded and folder.is_dir() and shutil.disk_usage(folder).free < NEARLY_FULL_BYTES

    def explain(self, failure: Failure, error: Exception, request: AnyRequest) -> Refused:
        """Adds what only the location can tell."""
        if self.location.embedded and is_lost_connection(error):
            return {"reason": "outdated", "detail": "the process that ran FalkorDB has ended"}
        if isinstance(error, FileNotFoundError) and Path(str(error.filename)).is_relative_to(self.cache):
            return {"reason": "outdated", "detail": "the cache was deleted meanwhile"}
        reason = "disk-full" if failure.reason == "not-understood" and self._disk_is_full() else failure.reason
        refused: Refused = {"reason": reason, "detail": self.location.without_secrets(failure.detail)[:1000]}
        if failure.holder:
            refused["holder"] = failure.holder
        if failure.scope:
            refused["repair"] = repair.describe(
                self.location, failure.scope, self.cache, Path(request.root or self.cwd)
            )
        return refused
