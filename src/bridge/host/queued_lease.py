"""A lease that tells its holder when somebody is waiting, and tells those who wait who has it."""

import contextlib
from pathlib import Path

from bridge.core.task import Task
from bridge.host.lease import Lease


class QueuedLease(Lease):
    """One of those who wait locks `waiting_room`, a folder in our cache. The holder sees that by trying that lock."""

    def __init__(self, folder: Path, waiting_room: Path) -> None:
        super().__init__(str(folder))
        self._folders = folder, waiting_room
        self._waiting = Lease(str(waiting_room))
        self._holder_file = waiting_room / "holder"

    def _holder(self) -> str:
        with contextlib.suppress(OSError):
            return self._holder_file.read_text(encoding="utf-8", errors="replace")
        return "another window"

    def _take_or_queue(self) -> bool:
        if not self.try_acquire():
            self._waiting.try_acquire()
        return self.held

    def acquire(self, task: Task, name: str) -> None:
        """`name` is what others are told that they wait for."""
        self._folders[0].mkdir(parents=True, exist_ok=True)
        self._folders[1].mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            task.wait_until(self._take_or_queue, self._holder)
        finally:
            self._waiting.release()
        with contextlib.suppress(OSError):
            self._holder_file.write_text(name, encoding="utf-8", errors="replace")

    def is_wanted(self) -> bool:
        try:
            return not self._waiting.try_acquire()
        except FileNotFoundError:  # The cache was cleared.
            return False
        finally:
            self._waiting.release()
