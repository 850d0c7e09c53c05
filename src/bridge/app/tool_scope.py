"""Keeps a tool call within one project.

cgc's tools filter by the start of a path. So "app" also finds "app2", and a checkout finds the worktrees inside it.
"""

import contextlib
import re
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from bridge.core.constants import TOOLS_WITHOUT_PROJECT
from bridge.core.protocol import CallTool
from bridge.core.shapes import Driver, Result, Row, Session
from bridge.storage.access import Access
from bridge.storage.database import Database
from bridge.storage.query_limit import QueryLimit
from bridge.sync.project import Project

PATH_FILTER = re.compile(r"([\w\[\]]+\.path) (?:STARTS WITH|CONTAINS) \$repo_path\b")
# Kuzu counts from 1, so there this is the last but one, and a call chain ends at the wrong function.
LAST_OF_LIST = re.compile(r"\[size\(\w+\)-1\]")
# The Java sections of generate_report have no filter at all.
UNFILTERED = re.compile(
    r"MATCH \((fn|c|m):(?:Function|Class|MavenModule)\)\s+(?:WHERE (?=\1\.(?:http|spring)_)|(?=OPT))"
)


class ToolRefused(Exception):
    """The call cannot be served as it was made. The message tells the caller what to do."""


@dataclass
class Scope:
    arguments: Row
    limit: QueryLimit
    # Whether the call is about the session's own project.
    is_own: bool = True
    # What the paths in the answer start with, and do not start with. None for Cypher of the caller's own.
    prefix: str | None = None
    excluded: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_report: bool = False

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """A tool that is started within this has the scope for as long as it runs, on whichever thread."""
        token = _scope.set(self)
        try:
            yield
        finally:
            _scope.reset(token)

    def narrowed(self, query: str, parameters: Row) -> tuple[str, Row]:
        if self.prefix is None:
            return query, parameters
        query = LAST_OF_LIST.sub("[-1]", query)
        if self.is_report and "$repo_path" not in query:
            query = UNFILTERED.sub(_with_filter, query, count=1)
        if not PATH_FILTER.search(query):
            return query, parameters
        names = {f"excluded{at}": prefix for at, prefix in enumerate(self.excluded)}
        condition = "".join([r"(\1 STARTS WITH $repo_path", *(rf" AND NOT \1 STARTS WITH ${name}" for name in names)])
        return PATH_FILTER.sub(f"{condition})", query), {**parameters, **names, "repo_path": self.prefix}


_scope: ContextVar[Scope | None] = ContextVar("scope", default=None)


def _with_filter(found: "re.Match[str]") -> str:
    condition = f"{found[1]}.path STARTS WITH $repo_path"
    return f"{found[0]}{condition} AND " if "WHERE" in found[0] else f"{found[0]}WHERE {condition} "


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def _folder_meant(given: str, own_root: Path, roots: list[str]) -> str:
    """`given` may be absolute, relative to the root, a symlink, or the name of a project as cgc lists it."""
    path = own_root / given.strip()
    named = [root for root in roots if root.lower().endswith(f"/{given.strip().strip('/').lower()}")]
    if len(named) == 1 and not Path(given).is_absolute() and (not path.exists() or named == [own_root.as_posix()]):
        return named[0]
    folder = path.resolve().as_posix()
    if folder not in roots and not path.exists():
        raise ToolRefused(f"repo_path {given!r} does not exist. Leave it out to ask about this project.")
    if not any(_is_within(folder, root) or _is_within(root, folder) for root in [*roots, own_root.as_posix()]):
        raise ToolRefused(f"{folder} has never been indexed. list_indexed_repositories names the projects that are.")
    return folder


def scope_of(request: CallTool, parameters: list[str], project: Project, database: Database, roots: list[str]) -> Scope:
    """`parameters` are those that the tool has; `roots` are the projects in the database."""
    scope = Scope(dict(request.arguments), QueryLimit(request.time_limit_ms / 1000))
    graph_name = request.arguments.get("graph_name")
    if graph_name and database.has_named_graphs and graph_name != project.location.graph_name:
        if graph_name not in (names := database.graph_names()):
            raise ToolRefused(f"There is no graph named {graph_name!r}. The graphs are: {', '.join(names)}.")
        scope.notes.append(f"Note: the graph {graph_name!r} is not kept fresh by this session, and may be stale.")
        scope.is_own = False
        return scope
    scope.is_report = request.name == "generate_report"
    if request.name in TOOLS_WITHOUT_PROJECT or not ("repo_path" in parameters or scope.is_report):
        return scope

    own = project.root.as_posix()
    # cgc takes `path` for `repo_path`, unless the tool has both.
    given = request.arguments.get("repo_path") or ("path" not in parameters and request.arguments.get("path"))
    folder = _folder_meant(str(given), project.root, roots) if given else own
    scope.arguments["repo_path"] = folder
    scope.prefix = folder if Path(folder).is_file() else f"{folder.rstrip('/')}/"

    inner = [root for root in roots if root != own and _is_within(root, own)]
    baseline = project.load_baseline() if inner else None
    separate = [root for root in inner if baseline and root not in baseline.counts]
    scope.is_own = _is_within(folder, own) and not any(_is_within(folder, root) for root in separate)
    if scope.is_own:
        scope.excluded = [f"{root}/" for root in separate]
    else:
        scope.notes.append(f"Note: {folder} is not this session's project, so its graph may be stale.")
    return scope


class ToolDatabase:
    """What cgc's server takes for a database manager, a driver and a session: the database that is open now."""

    def __init__(self, access: Access, graph_name: str | None = None) -> None:
        self._access = access
        self._graph_name = graph_name

    def _database(self) -> Database:
        if self._access.database is None:
            raise RuntimeError("The database is not open.")
        return self._access.database

    def get_driver(self, graph_name: str | None = None) -> Driver:
        return ToolDatabase(self._access, graph_name)

    def session(self, **options: object) -> Session:
        """Only a tool that writes runs without a scope."""
        return self if _scope.get() else self._database().driver(self._graph_name).session(**options)

    def run(self, query: str, /, **parameters: object) -> Result:
        scope = _scope.get()
        assert scope
        return self._database().read(*scope.narrowed(query, parameters), self._graph_name, scope.limit)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *details: object) -> None:
        pass

    def get_backend_type(self) -> str:
        return self._access.location.backend

    def is_connected(self) -> bool:
        return self._access.database is not None

    def list_graphs(self) -> list[str]:
        return self._access.database.graph_names() if self._access.database else []
