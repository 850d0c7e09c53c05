"""A pool of processes for parsing and resolving: they use every core, and one that is stuck can be killed.

`concurrent.futures` cannot say which item a process died of, and fails all the others with it.
"""

import contextlib
import functools
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from bridge.core.failures import Failure
from bridge.core.protocol import Phase
from bridge.core.task import POLL_INTERVAL, Task

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 8
# Starting a worker takes as long as this many items do.
ITEMS_PER_WORKER = 40
# How many items may be sent or finished, and not yet taken by the caller. They must fit into a pipe.
WINDOW = 200
# The same while the caller waits for a slow item, so that the other workers go on.
WIDEST_WINDOW = 800
FEWEST_PENDING = 4
# So that a worker goes on while the bridge is too busy to read.
PIPE_BYTES = 1 << 20
# A budget counts CPU time, so that a busy machine fails no file. An item that only waits gets this many budgets.
CLOCK_FACTOR = 10
_OVER_BUDGET = 1 if sys.platform == "win32" else -signal.SIGPROF


class Died(NamedTuple):
    """In place of the result of an item that ended its worker: by taking too long, or else twice in a row."""

    over_budget: bool
    exit_code: int


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self, replies: "queue.SimpleQueue[tuple[_Worker, str, object]]") -> None:
        script = Path(__file__).parents[1] / "start.py"
        # Never in the workspace, so that no relative entry of a search path can lead there.
        self.process = subprocess.Popen(
            [sys.executable, script, "host.worker", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=script.parent,
        )
        if sys.platform == "linux" and self.process.stdout:
            import fcntl

            with contextlib.suppress(OSError):  # The user's allowance for pipes is used up.
                fcntl.fcntl(self.process.stdout, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        # The positions of the items that it has been sent. None stands for a job.
        self.pending: deque[int | None] = deque()
        self.job: object = None
        threading.Thread(target=self._read, args=(replies,), daemon=True).start()

    def _read(self, replies: "queue.SimpleQueue[tuple[_Worker, str, object]]") -> None:
        assert self.process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self.process.stdout as stream:
            while True:
                kind, payload = pickle.load(stream)
                replies.put((self, kind, payload))
        replies.put((self, "died", None))

    def send(self, position: int | None, payload: object) -> None:
        self.pending.append(position)
        self.write("job" if position is None else "item", payload)

    def write(self, kind: str, payload: object) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # Its reader reports that it has died.
            self.process.stdin.write(pickle.dumps((kind, payload)))
            self.process.stdin.flush()

    def kill(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


def _prepared(prepare: Callable[[], None], make_job: Callable[[], object]) -> object:
    prepare()
    return make_job()


class Workers:
    """`prepare`, jobs, items and results are pickled. `prepare` runs in a worker before each job."""

    def __init__(self, prepare: Callable[[], None]) -> None:
        self._prepare = prepare
        self._workers: list[_Worker] = []
        self._replies: queue.SimpleQueue[tuple[_Worker, str, object]] = queue.SimpleQueue()

    def _drop(self, workers: list[_Worker]) -> None:
        for worker in workers:
            worker.kill()
            self._workers.remove(worker)

    def _drop_unusable(self) -> None:
        self._drop([worker for worker in self._workers if worker.pending or worker.process.poll() is not None])

    def start(self, load: Callable[[], None], count: int = 1) -> None:
        """Until there are this many, or one for each core. A new one calls `load` while the caller goes on."""
        while len(self._workers) < min(count, _cores()):
            self._workers.append(_Worker(self._replies))
            self._workers[-1].write("load", functools.partial(_prepared, self._prepare, load))

    def rest(self, kept: int) -> None:
        """Keeps some workers, so that the next edit need not wait for them to start."""
        self._drop_unusable()
        self._drop(self._workers[kept:])

    def close(self) -> None:
        self._drop(self._workers[:])

    def map(
        self,
        make_job: Callable[[], Callable[[Item], Result]],
        items: Sequence[Item],
        task: Task,
        phase: Phase,
        seconds: float = 0,
    ) -> Iterator[tuple[Item, Result | Died]]:
        """In the order of the items. Each worker calls `make_job` once. `seconds` is the budget of one item."""
        if not items:
            return
        self._drop_unusable()
        job = functools.partial(_prepared, self._prepare, make_job), seconds
        wanted = max(len(self._workers), min(_cores(), MOST_WORKERS, 1 + len(items) // ITEMS_PER_WORKER))
        unsent = deque(range(len(items)))
        finished: dict[int, object] = {}
        crashed: set[int | None] = set()
        for position, item in enumerate(items):
            task.progress(phase, position + 1, len(items))
            deadline = time.monotonic() + seconds * CLOCK_FACTOR
            while True:
                while unsent and len(self._workers) < wanted:
                    self._workers.append(_Worker(self._replies))
                self._hand_out(job, items, unsent, position + (WINDOW if position in finished else WIDEST_WINDOW))
                if not self._receive(finished, unsent, crashed, wait=position not in finished):
                    if position in finished:
                        break
                    task.progress(phase, position + 1, len(items))
                    if seconds and time.monotonic() > deadline:
                        for worker in (worker for worker in self._workers if position in worker.pending):
                            worker.process.kill()
                        deadline = time.monotonic() + seconds * CLOCK_FACTOR
            yield item, cast("Result | Died", finished.pop(position))

    def _hand_out(self, job: object, items: Sequence[object], unsent: deque[int], end: int) -> None:
        """Fewer at a time as they run out, so that all workers finish together."""
        while unsent and unsent[0] < end:
            worker = min(self._workers, key=lambda worker: len(worker.pending))
            if len(worker.pending) >= max(FEWEST_PENDING, min(WINDOW, len(unsent) // (2 * len(self._workers)))):
                return
            if worker.job is not job:
                worker.job = job
                worker.send(None, job)
            worker.send(unsent[0], items[unsent.popleft()])

    def _receive(self, finished: dict[int, object], unsent: deque[int], crashed: set[int | None], wait: bool) -> bool:
        """Takes one reply, if there is one."""
        try:
            worker, kind, payload = self._replies.get(wait, POLL_INTERVAL)
        except queue.Empty:
            return False
        if worker not in self._workers:
            return True
        if kind == "error":
            raise cast("Exception", payload)
        position = worker.pending.popleft() if worker.pending else None
        if kind == "died":
            code = worker.process.wait()
            self._drop([worker])
            unsent.extendleft(later for later in reversed(worker.pending) if later is not None)
            if position is None and None in crashed:
                raise Failure("not-understood", f"a worker process ends as it starts, with code {code}")
            if position is not None and (code == _OVER_BUDGET or position in crashed):
                finished[position] = Died(code == _OVER_BUDGET, code)
            elif position is not None:
                unsent.appendleft(position)
            crashed.add(position)
        elif position is not None:
            finished[position] = payload
        return True
