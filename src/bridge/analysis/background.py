"""A thread for looking at the disk while the database is asked, at a priority that leaves the machine to the user."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

T = TypeVar("T")

NICENESS = 10


def _lower_priority() -> None:
    # Linux gives each thread its own, so redis, which the main thread starts, keeps the normal one.
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)


in_background = ThreadPoolExecutor(1, initializer=_lower_priority).submit


class ReadAhead(Generic[T]):
    """Reading that is done in the background if there is time, and otherwise left to whoever needs the result."""

    def __init__(self) -> None:
        self._future: Future[T | None] | None = None

    def begin(self, read: Callable[[], T | None]) -> None:
        self._future = self._future or in_background(read)

    def take(self) -> T | None:
        """None if it has not begun: the thread may be held up by other work, such as a grammar's download."""
        future, self._future = self._future, None
        return future.result() if future and not future.cancel() else None
