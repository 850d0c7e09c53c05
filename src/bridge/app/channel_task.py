"""The Task of one request: it sends progress over the channel, and hears there that the request was cancelled."""

import time
from collections.abc import Callable
from concurrent import futures
from typing import TypeVar

from bridge.app.channel import Channel, Received
from bridge.core.failures import Cancelled, Failure
from bridge.core.protocol import Phase, Progress
from bridge.core.task import POLL_INTERVAL, Task

T = TypeVar("T")

PROGRESS_INTERVAL = 0.12
WAITING_INTERVAL = 1.0


class ChannelTask:
    """`meanwhile` is called between steps: with this task while it works, and with None while it waits."""

    def __init__(self, channel: Channel, received: Received, meanwhile: Callable[[Task | None], None]) -> None:
        self._channel = channel
        self._id = received.id
        self._longest_wait = received.request.wait_ms / 1000
        self._meanwhile = meanwhile
        self._latest: Progress | None = None
        self._told: Phase | None = None
        self._told_at = time.monotonic()

    def _tell(self, progress: Progress) -> None:
        self._told, self._told_at = progress["phase"], time.monotonic()
        self._channel.send({"id": self._id, "progress": progress})

    def checkpoint(self) -> None:
        if self._channel.closing or self._id in self._channel.cancelled:
            raise Cancelled

    def progress(self, phase: Phase, done: int = 0, total: int = 0) -> None:
        self.checkpoint()
        self._latest = {"phase": phase, "done": done, "total": total}
        # A step that is over at once is not worth showing, but how many files are written always is.
        if (phase == "writing" and self._told != phase) or time.monotonic() - self._told_at >= PROGRESS_INTERVAL:
            self._tell(self._latest)
        self._meanwhile(self)

    def wait_until(self, ready: Callable[[], object], what: Callable[[], str], seconds: float | None = None) -> None:
        limit = self._longest_wait if seconds is None else seconds
        began = time.monotonic()
        while not ready():
            self.checkpoint()
            now = time.monotonic()
            if now - began >= limit:
                raise Failure("locked", f"waited {limit:g} s for {what()}")
            if now - max(began, self._told_at) >= WAITING_INTERVAL:
                self._tell({"phase": "waiting", "done": 0, "total": 0, "waitingFor": what()})
            self._meanwhile(None)
            time.sleep(POLL_INTERVAL)

    def result(self, future: "futures.Future[T]") -> T:
        while not futures.wait([future], timeout=POLL_INTERVAL).done:
            if self._latest and self._latest["phase"] != self._told:
                self.progress(self._latest["phase"], self._latest["done"], self._latest["total"])
            else:
                self.checkpoint()
                self._meanwhile(self)
        return future.result()
