"""The messages between the extension and the bridge. `npm run protocol` writes src/cgc/protocol.ts from this file.

Each is one line of JSON. A request has an `id`, an `op` (its class's name, in camel case) and its fields (in camel
case too). The bridge answers with any number of progress messages, then with one result or one failure.
"""

import re
from dataclasses import dataclass
from typing import Generic, Literal, TypedDict, TypeVar

from bridge.core.shapes import Row

# ---- Progress and failures ----

Phase = Literal["waiting", "parsing", "resolving", "comparing", "writing", "linking", "saving"]
RepairScope = Literal["project", "wal", "database"]
Absence = Literal["never-built", "vanished"]
Reason = Literal[
    "unsupported-version",
    "grammars",
    "server-down",
    "misconfigured",
    "fallback",
    "root-refused",
    "ignore-file",
    "too-large",
    "denied",
    "disk-full",
    "out-of-memory",
    "timeout",
    "not-understood",
    "never-built",
    "vanished",
    "locked",
    "will-not-open",
    "damaged",
    "no-symbols",
    # What the request was based on has changed meanwhile.
    "outdated",
    # This cgc cannot be driven through its internals.
    "no-bridge",
    "cancelled",
]


class _Progress(TypedDict):
    phase: Phase
    done: int
    total: int


class Progress(_Progress, total=False):
    waitingFor: str


class Holder(TypedDict):
    pid: int
    command: str


class RepairPlan(TypedDict):
    scope: RepairScope
    files: list[str]
    affects: list[str]


class _Refused(TypedDict):
    reason: Reason
    detail: str


class Refused(_Refused, total=False):
    holder: Holder
    repair: RepairPlan


class Reply(TypedDict, total=False):
    id: int
    progress: Progress
    result: object
    failure: Refused
    # With no id: the bridge has been unused for long enough, and may be ended.
    idle: bool


# ---- Results ----

ServerTrouble = Literal["fell-back", "lost-database"] | None


class Rules(TypedDict):
    parsed: list[str]
    bare: list[str]
    bareNames: list[str]
    defaultPatterns: list[str]
    buildFiles: list[str]
    parserInputs: list[str]
    ignoredFolders: list[str]
    contextIgnoreFile: str
    contextPatterns: list[str]
    settingsFiles: list[str]
    followLinks: bool


class ProjectInfo(TypedDict):
    root: str
    baselineFile: str
    rules: Rules
    # The roots of the other projects in the database. None until the bridge has opened it.
    otherRoots: list[str] | None
    # Digest of the rules, by which the bridge can tell a scan that followed other ones.
    key: str
    backend: str
    backendAsked: str
    database: str
    context: str
    version: str
    scip: bool


class Done(TypedDict):
    pass


class Probed(TypedDict):
    project: ProjectInfo
    # "known": the baseline and a scan tell the rest. "doubtful": that takes an audit.
    graph: Literal["known", "doubtful"] | Absence
    serverTrouble: ServerTrouble


class Synced(TypedDict):
    written: int
    serverTrouble: ServerTrouble


class Move(TypedDict):
    source: str
    destination: str


class Repaired(TypedDict):
    moves: list[Move]


class StoredProject(TypedDict):
    root: str
    # Whether the database has a graph of it. If not, only its cache is left.
    inDatabase: bool
    # Whether the baseline describes that graph, so that a scan can tell its state.
    verified: bool
    files: int
    symbols: int
    syncedAt: int | None
    cacheBytes: int
    layout: ProjectInfo


class Projects(TypedDict):
    projects: list[StoredProject]


class Tools(TypedDict):
    tools: list[Row]


class ToolAnswer(TypedDict):
    text: str
    failed: bool
    notes: list[str]
    # The graph that answered, compared with the baseline. "unrelated": the call was not about this project's graph.
    graph: Literal["recorded", "unverified", "replaced", "unrelated"]


# ---- Requests ----

R = TypeVar("R")


@dataclass(frozen=True, kw_only=True)
class Request(Generic[R]):
    cwd: str
    cache: str
    context: str | None = None
    # The project's root, once it is known.
    root: str | None = None
    # Whether links may lead out of the project and its git repository.
    follow_links: bool = False
    # How long the request may wait for another process before it fails as "locked".
    wait_ms: int

    def reply(self, result: R) -> R:
        """Lets the type checker see that a result is of the kind that this request asks for."""
        return result


@dataclass(frozen=True, kw_only=True)
class Locate(Request[ProjectInfo]):
    """Finds the root, the database and the rules. Opens no database."""


@dataclass(frozen=True, kw_only=True)
class Limited(Request[R]):
    """A request whose outcome depends on which files are too much for the parser."""

    # In bytes.
    largest_file: int
    # CPU time for parsing one file, and again for resolving it.
    file_budget_ms: int


@dataclass(frozen=True, kw_only=True)
class Probe(Limited[Probed]):
    """Finds out whether there is a graph, and whether the baseline describes it."""


@dataclass(frozen=True, kw_only=True)
class WarmUp(Request[Done]):
    """Says that a run is likely to follow, so that the bridge can get ready while a probe waits. It writes no graph."""


@dataclass(frozen=True, kw_only=True)
class Prepare(Request[Done]):
    """Creates the project's own context, in per-repo mode."""


@dataclass(frozen=True, kw_only=True)
class Release(Request[Done]):
    """Closes the database, so that the cgc CLI can open it."""


@dataclass(frozen=True, kw_only=True)
class Scanned(Limited[R]):
    """A request that gives the files as changes to the baseline of this `revision`."""

    key: str
    revision: str | None
    # Path, hash and stat key of each file that is new or differs.
    present: list[tuple[str, str, str]]
    absent: list[str]
    # The projects that the scan followed no link into.
    other_roots: list[str]


@dataclass(frozen=True, kw_only=True)
class Audit(Scanned[Done]):
    """Compares a graph of unknown history with the files, and records the result as the baseline."""


@dataclass(frozen=True, kw_only=True)
class Sync(Scanned[Synced]):
    """Makes the graph equal to the files. "create" allows a first index; "rebuild" deletes the graph first."""

    mode: Literal["update", "create", "rebuild"]
    # Whether to write again the unchanged files that the database refused before.
    retry_refused: bool


@dataclass(frozen=True, kw_only=True)
class Repair(Request[Repaired]):
    """Moves aside the files of a database that will not open."""

    scope: RepairScope


@dataclass(frozen=True, kw_only=True)
class ListProjects(Request[Projects]):
    """Lists the projects that have a graph in this database, or a cache for it."""


@dataclass(frozen=True, kw_only=True)
class Remove(Request[Done]):
    """Deletes the graph and the cache of another project, or of this one."""

    target: str


@dataclass(frozen=True, kw_only=True)
class ListTools(Request[Tools]):
    """Gives the definitions of cgc's MCP tools."""


@dataclass(frozen=True, kw_only=True)
class CallTool(Request[ToolAnswer]):
    """Runs one of cgc's MCP tools."""

    name: str
    arguments: Row
    # How long the database may work on one query.
    time_limit_ms: int
    # For a query of calls, the rows to give in place of the graph's. For dead code, the functions that are used.
    rows: list[Row] | None = None


AnyRequest = (
    Locate | Probe | WarmUp | Prepare | Release | Audit | Sync | Repair | ListProjects | Remove | ListTools | CallTool
)
McpRequest = ListTools | CallTool
# These are answered between the steps of another.
Interjection = McpRequest | WarmUp


def op_of(kind: type) -> str:
    return kind.__name__[0].lower() + kind.__name__[1:]


def decode(op: str, fields: Row) -> AnyRequest:
    """Raises KeyError for an unknown `op`, and TypeError for a missing or unknown field."""
    kind = {op_of(kind): kind for kind in AnyRequest.__args__}[op]
    request: AnyRequest = kind(**{re.sub("(?=[A-Z])", "_", name).lower(): value for name, value in fields.items()})
    return request
