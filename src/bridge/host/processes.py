"""The user's own cgc processes, and the process that has a database locked."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bridge.core.protocol import Holder
from bridge.host.process_table import UNREADABLE, open_files, pids, process, socket_descriptors

# How long a command such as `cgc query`, or a server that is starting, is given to get on with it.
COMMAND_SECONDS = 10
SERVER_START_SECONDS = 60

WRITERS = {"index", "i", "update", "delete", "rm", "watch", "w"}
LONG_RUNNERS = {"mcp", "start", "api", "watch", "w", "visualize"}
OPTIONS_WITH_VALUE = {"--database", "--db", "-db", "--path", "--db-path", "--context", "-c"}


@dataclass(frozen=True)
class CgcProcess:
    pid: int
    words: list[str]
    cwd: Path
    age: float

    @property
    def command(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def has_database(self) -> bool:
        # An event loop's own pair of sockets, and the three that Node gives a child as stdio, lead to no database.
        return len(socket_descriptors(self.pid) - {0, 1, 2}) > 2 or self.has_file_open("db")

    def has_file_open(self, ending: str) -> bool:
        return any(name.endswith(ending) for name in open_files(self.pid))

    @property
    def is_starting(self) -> bool:
        """About to open the database, or about to be done with it."""
        if self.command in LONG_RUNNERS:
            return self.age < SERVER_START_SECONDS and not self.has_database
        return self.age < COMMAND_SECONDS

    def writes_to(self, root: Path) -> bool:
        targets = [(self.cwd / word).resolve() for word in self.words[1:]] or [self.cwd]
        return self.command in WRITERS and any(t.is_relative_to(root) or root.is_relative_to(t) for t in targets)


def _cgc_words(arguments: list[str]) -> list[str] | None:
    names = [os.path.basename(argument) for argument in arguments[:3]]
    start = next((at for at, name in enumerate(names) if name in ("cgc", "codegraphcontext")), None)
    if start is None or (start > 0 and not names[0].startswith("python")):
        return None
    rest = arguments[start:]
    return [word for before, word in pairwise(rest) if _is_plain(before, word)]


def _is_plain(before: str, word: str) -> bool:
    return not word.startswith("-") and before not in OPTIONS_WITH_VALUE


def cgc_processes(only_in: Path | None = None) -> Iterator[CgcProcess]:
    """Those with our HOME. `only_in` narrows them to one folder, for per-repo mode."""
    for pid in pids():
        with contextlib.suppress(*UNREADABLE):
            found = process(pid)
            words = _cgc_words(found.cmdline())
            if words is not None and found.environ().get("HOME") == os.environ.get("HOME"):
                cwd = Path(found.cwd())
                if only_in in (None, cwd):
                    yield CgcProcess(pid, words, cwd, time.time() - found.create_time())


def is_running(pid: int) -> bool:
    try:
        return process(pid).status() != "zombie"
    except UNREADABLE:
        return False


def descends_from(pid: int, ancestor: int) -> bool:
    try:
        while pid not in (0, ancestor):
            pid = process(pid).ppid()
    except UNREADABLE:
        return False
    return pid == ancestor


def describe(pid: int) -> Holder:
    """Names the program and its subcommand, never further arguments, which may contain secrets."""
    try:
        arguments = process(pid).cmdline()
    except UNREADABLE:
        arguments = []
    if not arguments:
        return {"pid": pid, "command": "a process that has ended"}
    words = _cgc_words(arguments)
    if words is None:
        return {"pid": pid, "command": os.path.basename(arguments[0])}
    return {"pid": pid, "command": " ".join(["cgc", *words[: 2 if words[:1] == ["mcp"] else 1]])}


def lock_holder(file: str) -> Holder | None:
    """Kuzu and Ladybug lock their file for as long as they have it open."""
    real = os.path.realpath(file)
    return next((describe(pid) for pid in reversed(pids()) if pid != os.getpid() and real in open_files(pid)), None)
