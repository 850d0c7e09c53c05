"""JSON lines to and from the extension: requests in, progress and answers out."""

import faulthandler
import json
import os
import queue
import signal
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from bridge.core import limits
from bridge.core.protocol import AnyRequest, Reply, decode


class Received(NamedTuple):
    id: int
    request: AnyRequest


class Channel:
    def __init__(self) -> None:
        # cgc and its drivers print. They get stderr, and nothing to read.
        self._in = os.fdopen(os.dup(0), "rb")
        self._out = os.fdopen(os.dup(1), "wb", buffering=0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._requests: list[Received] = []
        self._arrivals: queue.SimpleQueue[None] = queue.SimpleQueue()
        self.cancelled: set[int] = set()
        self.closing = False
        # Dying at a signal would leave Ladybug unopenable; all of them mean "stop at the next safe point".
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self._close())
        threading.Thread(target=self._read, daemon=True).start()

    def _close(self) -> None:
        if not self.closing:
            # Ends a bridge that reaches no safe point. This timer runs in C, so a stuck interpreter cannot block it.
            faulthandler.dump_traceback_later(limits.seconds("stuck"), exit=True, file=2)
        self.closing = True
        self._arrivals.put(None)

    def _read(self) -> None:
        try:
            for line in self._in:
                fields = json.loads(line)
                if "cancel" in fields:
                    self.cancelled.add(fields["cancel"])
                else:
                    self._requests.append(Received(fields.pop("id"), decode(fields.pop("op"), fields)))
                    self._arrivals.put(None)
        finally:
            self._close()

    def take(self, wanted: Callable[[AnyRequest], bool] = lambda _: True) -> Received | None:
        found = next((waiting for waiting in self._requests if wanted(waiting.request)), None)
        if found:
            self._requests.remove(found)
        return found

    def wait(self, timeout: float) -> Received | None:
        deadline = time.monotonic() + timeout
        while not self.closing:
            if request := self.take():
                return request
            try:
                self._arrivals.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                break
        return None

    def send(self, reply: Reply) -> None:
        data = memoryview(json.dumps(reply).encode() + b"\n")
        try:
            while data:
                data = data[self._out.write(data) :]
        except OSError:
            self._close()
