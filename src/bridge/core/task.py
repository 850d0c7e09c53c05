"""How a step reports its progress and learns that it should stop, whoever has asked for it."""

from concurrent.futures import Future
from typing import Protocol, TypeVar

T = TypeVar("T")

# Seconds between two looks at something that a step waits for.
POLL_INTERVAL = 0.02


class Task(Protocol):
    def checkpoint(self) -> None:
        """Raises Cancelled if the work should stop."""

    def progress(self, phase: str, done: int = 0, total: int = 0) -> None:
        """Reports how far the work is. It is a checkpoint too, and the place where queries are answered."""

    def pause(self) -> None:
        """Sleeps for one turn of a wait for another process, and reports that this is no hang."""

    def result(self, future: "Future[T]") -> T:
        """Waits for work of another thread, and stays cancellable meanwhile."""
