"""How a step reports its progress and learns that it should stop, whoever has asked for it."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

from bridge.core.protocol import Phase

T = TypeVar("T")

# Seconds between two looks at something that a step waits for.
POLL_INTERVAL = 0.02


class Task(Protocol):
    def checkpoint(self) -> None:
        """Raises Cancelled if the work should stop."""

    def progress(self, phase: Phase, done: int = 0, total: int = 0) -> None:
        """Reports how far the work is. Here queries are answered, and other projects get their turn."""

    def wait_until(self, ready: Callable[[], object], what: Callable[[], str], seconds: float | None = None) -> None:
        """Waits for another process, and says `what` for. Fails as "locked" after the request's limit, or `seconds`."""

    def result(self, future: "Future[T]") -> T:
        """Waits for work of another thread, and stays cancellable meanwhile."""
