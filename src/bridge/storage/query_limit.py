"""The time that the queries of one tool call may take together."""

import threading
import time


class QueryLimit:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._deadline = time.monotonic() + seconds
        self.cancelled = threading.Event()
        # cgc's tools swallow errors, so a database that cuts a query or its result short notes that here.
        self.exceeded = False
        self.cut_at_rows: int | None = None

    def left(self) -> float:
        """The seconds that the next query may take. Raises if there are none."""
        left = self._deadline - time.monotonic()
        self.exceeded = self.exceeded or left < 0.002
        if self.exceeded or self.cancelled.is_set():
            raise TimeoutError("the query was stopped")
        return left

    def is_over(self) -> bool:
        return time.monotonic() >= self._deadline
