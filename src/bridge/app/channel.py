"""JSON lines to and from the extension: requests in, progress and answers out."""

import json
import os
import queue
import signal
import threading
import time
from collections.abc import Callable
from concurrent import futures
from typing import TypeVar

from bridge.core.failures import Cancelled
from bridge.core.task import POLL_INTERVAL

Message = dict[str, object]
T = TypeVar("T")

PROGRESS_INTERVAL = 0.12


class Channel:
    def __init__(self) -> None:
        # cgc and its drivers print. They get stderr, and nothing to read.
        self._in = os.fdopen(os.dup(0), "rb")
        self._out = os.fdopen(os.dup(1), "wb", buffering=0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._requests: list[Message] = []
        self._arrivals: queue.SimpleQueue[None] = queue.SimpleQueue()
        self.cancelled: set[object] = set()
        self.closing = False
        # Dying at a signal would leave Ladybug unopenable; all of them mean "stop at the next safe point".
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self._close())
        threading.Thread(target=self._read, daemon=True).start()

    def _close(self) -> None:
        self.closing = True
        self._arrivals.put(None)

    def _read(self) -> None:
        try:
            for line in self._in:
                message = json.loads(line)
                if "cancel" in message:
                    self.cancelled.add(message["cancel"])
                else:
                    self._requests.append(message)
                    self._arrivals.put(None)
        finally:
            self._close()

    def take(self, op: str | None = None) -> Message | None:
        request = next((waiting for waiting in self._requests if op in (None, waiting["op"])), None)
        if request:
            self._requests.remove(request)
        return request

    def wait(self, timeout: float) -> Message | None:
        deadline = time.monotonic() + timeout
        while not self.closing:
            if request := self.take():
                return request
            try:
                self._arrivals.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                break
        return None

    def send(self, message: Message) -> None:
        data = memoryview(json.dumps(message).encode() + b"\n")
        try:
            while data:
                data = data[self._out.write(data) :]
        except OSError:
            self._close()


class ChannelTask:
    """One request being served: where it reports progress, and learns that it should stop."""

    def __init__(self, channel: Channel, request_id: object, meanwhile: Callable[[bool], None]) -> None:
        self._channel = channel
        self._id = request_id
        self._meanwhile = meanwhile
        self._phase = ""
        self._latest = self._phase, 0, 0
        self._told_at = time.monotonic()

    def checkpoint(self) -> None:
        if self._channel.closing or self._id in self._channel.cancelled:
            raise Cancelled

    def progress(self, phase: str, done: int = 0, total: int = 0) -> None:
        self.checkpoint()
        self._latest = phase, done, total
        now = time.monotonic()
        # A step that is over at once is not worth showing, but how many files are written always is.
        if (phase == "writing" and self._phase != phase) or now - self._told_at >= PROGRESS_INTERVAL:
            self._phase, self._told_at = phase, now
            self._channel.send({"id": self._id, "progress": {"phase": phase, "done": done, "total": total}})
        self._meanwhile(phase == "waiting")

    def pause(self) -> None:
        """One turn of a wait for somebody else, which is not a hang."""
        self.checkpoint()
        self._meanwhile(True)
        if time.monotonic() - self._told_at >= 1:
            self.progress("waiting")
        time.sleep(POLL_INTERVAL)

    def result(self, future: "futures.Future[T]") -> T:
        while not futures.wait([future], timeout=POLL_INTERVAL).done:
            if self._latest[0] == self._phase:
                self.checkpoint()
                self._meanwhile(False)
            else:
                self.progress(*self._latest)
        return future.result()
