"""A thread for looking at the disk while the database is asked, at a priority that leaves the machine to the user."""

import contextlib
import os
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

NICENESS = 10


def _lower_priority() -> None:
    # Linux gives each thread its own, so redis, which the main thread starts, keeps the normal one.
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)


in_background = ThreadPoolExecutor(1, initializer=_lower_priority).submit


def result_if_begun(future: "Future[T]") -> T | None:
    """For work that is only done ahead. The thread may be held up by other work, such as a grammar's download."""
    return None if future.cancel() else future.result()
