"""What the extension can ask for."""

import os
from pathlib import Path
from typing import cast

from bridge.app.channel import Message
from bridge.app.serving import Serving
from bridge.core.failures import Failure
from bridge.core.shapes import Row
from bridge.core.task import Task
from bridge.host.location import Location, create_local_context, default_root, root_candidates
from bridge.host.processes import cgc_processes, descends_from
from bridge.storage.access import Access
from bridge.storage.project_graph import repositories
from bridge.sync import repair
from bridge.sync.project import Project, folder_for, settings_digest_of

MCP_OPS = ("handshake", "query")


class Operations:
    """For one location. A change to cgc's settings replaces it."""

    def __init__(self, cwd: Path, location: Location, cache: Path) -> None:
        self.cwd, self.location, self.cache = cwd, location, cache
        self.access = Access(location, cache)
        self.serving: Serving | None = None
        self._project: Project | None = None

    def project(self, root: Path) -> Project:
        if self._project is None or (self._project.root, self._project.settings_digest) != (
            root,
            settings_digest_of(self.location),
        ):
            self._project = Project(root, self.location, self.cache)
        return self._project

    def _candidates(self) -> list[Path]:
        return [self.location.fixed_root] if self.location.fixed_root else root_candidates(self.cwd)

    def remembered_root(self) -> Path:
        """Good enough for when the database is held, and cannot be asked."""
        known = (
            r for r in self._candidates() if (folder_for(self.cache, self.location, r) / "baseline.jsonl").exists()
        )
        return next(known, self.location.fixed_root or default_root(self.cwd))

    def _server_trouble(self) -> str | None:
        """Of a `cgc mcp start` that Pi runs."""
        if self.location.backend != "falkordb":
            return None
        for server in cgc_processes(self.location.fixed_root):
            if server.command == "mcp" and descends_from(server.pid, int(os.environ["PI_CGC_HOST_PID"])):
                if server.has_file_open("kuzudb"):
                    return "fell-back"
                if not server.is_starting and not os.path.exists(self.location.socket):
                    return "lost-database"
        return None

    def probe(self, task: Task) -> Row:
        trouble = self._server_trouble()
        database = self.access.open(task, write=False)
        indexed = repositories(database) if database else {}
        root = next((folder for folder in self._candidates() if folder.as_posix() in indexed), None)
        project = self.project(root or self.remembered_root())
        self.access.refuse_if_written_by_another(project.root)
        graph = project.probe(database) if database and root else project.absence()
        return {"project": project.describe(), "graph": graph, "serverTrouble": trouble or self._server_trouble()}

    def repair(self, scope: str, task: Task) -> Row:
        """Looks again first: since the question, somebody may have taken or mended the database."""
        self.access.close()
        try:
            self.access.open(task, write=False)
        except Failure as failure:
            if failure.reason != "will-not-open" or failure.extra["scope"] != scope:
                raise
            return {"movedAside": repair.move_aside(self.location, scope)}
        return {}

    def serve(self, request: Message, task: Task, amid_a_run: bool) -> Row:
        op = request["op"]
        # A graph that one of cgc's own jobs is writing can be neither judged nor synced.
        while op not in MCP_OPS and self.has_jobs():
            task.pause()
        if op == "release":
            self.access.close()
            return {}
        if op == "probe":
            return self.probe(task)
        project = self.project(Path(str(request["root"])) if request.get("root") else self.remembered_root())
        if op == "locate":
            return {"project": project.describe()}
        if op == "prepare":
            create_local_context(self.location)
            return {}
        if op == "audit":
            return project.audit(request, self.access, task)
        if op == "sync":
            trouble = self._server_trouble()  # Before a redis of ours hides that the server's own has gone.
            return {**project.sync(request, self.access, task), "serverTrouble": trouble}
        if op == "repair":
            return self.repair(str(request["scope"]), task)
        self.serving = self.serving or Serving(self.access, self.cwd)
        params = cast("Row", request.get("params") or {})
        return self.serving.answer(str(request["method"]), params, project.root, task, amid_a_run=amid_a_run)

    def has_jobs(self) -> bool:
        return self.serving is not None and self.serving.has_jobs()

    def explain(self, failure: Failure, request: Message) -> Row:
        extra = dict(failure.extra)
        if scope := extra.pop("scope", None):
            root = Path(str(request.get("root") or self.remembered_root()))
            extra["repair"] = repair.describe(self.location, str(scope), self.cache, root)
        return {"reason": failure.reason, "detail": self.location.without_secrets(failure.detail)[:1000], **extra}
