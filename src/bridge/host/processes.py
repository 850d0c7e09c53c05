"""The user's own cgc processes, as far as /proc shows them. Elsewhere there seem to be none."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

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
        return any(name.startswith("socket:") for name in self._connections()) or self.has_file_open("db")

    def _open_files(self) -> list[str]:
        try:
            return [os.readlink(link) for link in Path(f"/proc/{self.pid}/fd").iterdir()]
        except OSError:
            return []

    def _connections(self) -> list[str]:
        # An event loop's own pair of sockets, and the three that Node gives a child as stdio, lead to no database.
        try:
            folder = Path(f"/proc/{self.pid}/fd")
            sockets = [
                name for link in folder.iterdir() if int(link.name) > 2 if "socket:" in (name := os.readlink(link))
            ]
        except OSError:
            return []
        return sockets[2:]

    def has_file_open(self, ending: str) -> bool:
        return any(name.endswith(ending) for name in self._open_files())

    @property
    def is_starting(self) -> bool:
        """About to open the database, or about to be done with it."""
        if self.command in LONG_RUNNERS:
            return self.age < SERVER_START_SECONDS and not self.has_database
        return self.age < COMMAND_SECONDS

    def writes_to(self, root: Path) -> bool:
        targets = [(self.cwd / word).resolve() for word in self.words[1:]] or [self.cwd]
        return self.command in WRITERS and any(t.is_relative_to(root) or root.is_relative_to(t) for t in targets)


def _stat_fields(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def _arguments(pid: int) -> list[str]:
    return os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).rstrip("\0").split("\0")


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
    home = b"HOME=" + os.fsencode(os.environ.get("HOME", ""))
    for name in os.listdir("/proc") if os.path.isdir("/proc/self") else []:
        try:
            words = _cgc_words(_arguments(int(name))) if name.isdigit() else None
            if words is None or home not in Path(f"/proc/{name}/environ").read_bytes().split(b"\0"):
                continue
            cwd = Path(os.readlink(f"/proc/{name}/cwd"))
            started = int(_stat_fields(int(name))[19]) / os.sysconf("SC_CLK_TCK")
            age = float(Path("/proc/uptime").read_text().split()[0]) - started
        except OSError:
            continue
        if only_in in (None, cwd):
            yield CgcProcess(int(name), words, cwd, age)


def is_running(pid: int) -> bool:
    try:
        if os.path.isdir("/proc/self"):
            return _stat_fields(pid)[0] != "Z"
        os.kill(pid, 0)
        return True
    except OSError:
        return False


def descends_from(pid: int, ancestor: int) -> bool:
    try:
        while pid not in (0, ancestor):
            pid = int(_stat_fields(pid)[1])
    except OSError:
        return False
    return pid == ancestor


def describe(pid: int) -> dict[str, object]:
    """Names the program and its subcommand, never further arguments, which may hold secrets."""
    try:
        arguments = _arguments(pid)
    except OSError:
        return {"pid": pid, "command": "a process that has ended"}
    words = _cgc_words(arguments)
    if words is None:
        return {"pid": pid, "command": os.path.basename(arguments[0])}
    return {"pid": pid, "command": " ".join(["cgc", *words[: 2 if words[:1] == ["mcp"] else 1]])}


def lock_holder(file: str) -> int | None:
    try:
        found = os.stat(file)
        lines = [line.split() for line in Path("/proc/locks").read_text().splitlines()]
    except OSError:
        return None
    # Overlay filesystems report another device than stat does, so the holder's own descriptors decide.
    pids = [int(line[-4]) for line in lines if line[-3].endswith(f":{found.st_ino}") and "->" not in line]
    return next((pid for pid in pids if CgcProcess(pid, [], Path(), 0).has_file_open(os.path.basename(file))), None)
