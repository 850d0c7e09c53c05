"""The system's processes, from psutil. cgc brings psutil only with FalkorDB Lite, so on Linux /proc stands in."""

import os
import stat
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

try:
    import psutil

    UNREADABLE: tuple[type[Exception], ...] = (psutil.Error, OSError, IndexError)
    _HAS_PSUTIL = True
except ImportError:
    UNREADABLE, _HAS_PSUTIL = (OSError,), False


class Process(Protocol):
    """Each method raises one of UNREADABLE for a process that has ended, or is another user's."""

    @property
    def pid(self) -> int: ...
    def cmdline(self) -> list[str]: ...
    def environ(self) -> dict[str, str]: ...
    def cwd(self) -> str: ...
    def ppid(self) -> int: ...
    def status(self) -> str: ...
    def create_time(self) -> float: ...


class _ProcFolder:
    def __init__(self, pid: int) -> None:
        self.pid = pid

    def _words(self, name: str) -> list[str]:
        return os.fsdecode(Path(f"/proc/{self.pid}/{name}").read_bytes()).split("\0")[:-1]

    def _stat(self, field: int) -> str:
        return Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[field]

    def cmdline(self) -> list[str]:
        return self._words("cmdline")

    def environ(self) -> dict[str, str]:
        return {name: value for name, _, value in (word.partition("=") for word in self._words("environ"))}

    def cwd(self) -> str:
        return os.readlink(f"/proc/{self.pid}/cwd")

    def ppid(self) -> int:
        return int(self._stat(1))

    def status(self) -> str:
        return "zombie" if self._stat(0) == "Z" else "running"

    def create_time(self) -> float:
        booted = time.time() - float(Path("/proc/uptime").read_text().split()[0])
        return booted + int(self._stat(19)) / os.sysconf("SC_CLK_TCK")


process: Callable[[int], Process] = psutil.Process if _HAS_PSUTIL else _ProcFolder


def pids() -> list[int]:
    try:
        return psutil.pids() if _HAS_PSUTIL else [int(name) for name in os.listdir("/proc") if name.isdigit()]
    except UNREADABLE:
        return []


def open_files(pid: int) -> list[str]:
    try:
        if _HAS_PSUTIL:
            return [file.path for file in psutil.Process(pid).open_files()]
        return [os.readlink(link) for link in Path(f"/proc/{pid}/fd").iterdir()]
    except UNREADABLE:
        return []


def socket_descriptors(pid: int) -> set[int]:
    try:
        if _HAS_PSUTIL:
            return {connection.fd for connection in psutil.Process(pid).net_connections("all")}
        return {int(link.name) for link in Path(f"/proc/{pid}/fd").iterdir() if stat.S_ISSOCK(link.stat().st_mode)}
    except UNREADABLE:
        return set()
