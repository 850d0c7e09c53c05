"""A process that runs jobs for the bridge, one item at a time. `workers.py` is the other end of its pipes."""

import contextlib
import faulthandler
import gc
import os
import pickle
import signal
import sys
from collections.abc import Iterator

NICENESS = 10
PR_SET_PDEATHSIG = 1


def _die_with(parent: int) -> None:
    """Elsewhere than on Linux, the end of stdin ends it, after the item in hand."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)


@contextlib.contextmanager
def _budget(seconds: float) -> Iterator[None]:
    """Ends the process past this much CPU time, even inside C code. Windows can only count time on the clock."""
    if sys.platform == "win32":
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def _sendable(error: Exception) -> Exception:
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(str(error))
    return error


def main(parent: str) -> None:
    _die_with(int(parent))
    if sys.platform != "win32":
        os.nice(NICENESS)
    # cgc prints. It gets stderr.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.set_threshold(50_000)  # Parse results are many small containers, and have no cycles.
    job, seconds = None, 0.0
    while True:
        kind, payload = pickle.load(requests)
        if kind == "load":
            with contextlib.suppress(Exception):  # A job meets the same error, and has somebody to tell.
                payload()
            continue
        try:
            if kind == "job":
                make_job, seconds = payload
                job = make_job()
                reply = "ready", None
            else:
                assert job
                with _budget(seconds):
                    reply = "done", job(payload)
        except Exception as error:
            reply = "error", _sendable(error)  # type: ignore[assignment]
        replies.write(pickle.dumps(reply))
        replies.flush()


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError, EOFError, KeyboardInterrupt):
        main(*sys.argv[1:])
    os._exit(0)
