"""The bridge's main loop: serves the extension's requests inside cgc's interpreter, until its stdin ends.

Mechanism only. What to do, and when, is decided in machines/lifecycle.ts.
The end of stdin covers every way in which Pi can die, and lets a write finish: a kill can leave Ladybug unopenable.
"""

import gc
import os
import time
import traceback
from pathlib import Path

from bridge.app.channel import Channel, Received
from bridge.app.channel_task import ChannelTask
from bridge.app.operations import Operations
from bridge.cgc.version import checked_version
from bridge.core import limits
from bridge.core.failures import Cancelled, Failure, as_failure
from bridge.core.protocol import (
    AnyRequest,
    Interjection,
    ListProjects,
    ListTools,
    McpRequest,
    Refused,
    Remove,
    Reply,
    WarmUp,
)
from bridge.core.task import POLL_INTERVAL, Task
from bridge.host.location import locate


class Server:
    def __init__(self) -> None:
        self._channel = Channel()
        self._operations: Operations | None = None

    def _operations_for(self, request: AnyRequest) -> Operations:
        checked_version()
        if self._operations and self._operations.has_jobs():
            return self._operations
        cwd = Path(request.cwd).resolve()
        root = request.root or request.cwd
        if not os.path.lexists(root) and not isinstance(request, ListProjects | Remove | ListTools):
            raise Failure("root-refused", f"{root} no longer exists")
        # A query follows a scan, which would have noticed a change to cgc's settings.
        known = self._operations.location if self._operations and isinstance(request, McpRequest) else None
        location = known or locate(cwd, request.context)
        if self._operations is None or self._operations.location != location:
            self.close()
            # Only now: Python has made its search path absolute, so nothing is imported from here.
            os.chdir(next(folder for folder in (cwd, *cwd.parents) if folder.is_dir()))
            self._operations = Operations(cwd, location, Path(request.cache))
        self._operations.access.end_turn_if_due()
        return self._operations

    def _between_steps(self, working: Task | None) -> None:
        """Answers the interjections that have come, and lets other projects have their turn."""
        if self._operations is None:
            return
        access = self._operations.access
        answerable = ListTools | WarmUp if access.connecting else Interjection
        while received := self._channel.take(lambda request: isinstance(request, answerable)):
            self._handle(received, amid_a_run=True)
        if not (access.connecting or self._operations.has_jobs()):
            access.share(working)

    def _refusal(self, error: Exception, request: AnyRequest) -> Refused:
        failure = as_failure(error)
        if failure.reason == "not-understood" and os.environ.get("PI_CGC_DEBUG"):
            failure.detail = traceback.format_exc()[-1000:]
        if self._operations:
            return self._operations.explain(failure, error, request)
        return {"reason": failure.reason, "detail": failure.detail}

    def _handle(self, received: Received, amid_a_run: bool = False) -> None:
        request = received.request
        meanwhile = (lambda _: None) if isinstance(request, Interjection) else self._between_steps
        task = ChannelTask(self._channel, received, meanwhile)
        reply: Reply = {"id": received.id}
        try:
            task.checkpoint()
            operations = self._operations if amid_a_run and self._operations else self._operations_for(request)
            reply["result"] = operations.serve(request, task, amid_a_run)
        except Cancelled:
            reply["failure"] = {"reason": "cancelled", "detail": ""}
        except Exception as error:
            reply["failure"] = self._refusal(error, request)
        self._channel.cancelled.discard(received.id)
        self._channel.send(reply)

    def run(self) -> None:
        used_at = time.monotonic()
        while not self._channel.closing:
            access = self._operations.access if self._operations else None
            leased = access is not None and access.leased
            if received := self._channel.wait(POLL_INTERVAL * 2 if leased else limits.seconds("exit")):
                self._handle(received)
                used_at = time.monotonic()
            elif self._channel.closing or (self._operations and self._operations.has_jobs()):
                continue
            elif access and leased:
                access.share()
                if time.monotonic() - used_at >= limits.seconds("release"):
                    access.release()
            else:
                # The extension ends our stdin, unless it has just sent a request.
                self._channel.send({"idle": True})

    def close(self) -> None:
        operations, self._operations = self._operations, None
        if operations:
            operations.close_project()
            operations.access.close()


def main() -> None:
    gc.set_threshold(50_000)  # A sync makes several small containers for each file, and they have no cycles.
    server = Server()
    try:
        server.run()
    finally:
        server.close()
    # One of cgc's threads may still be running, and has nothing worth waiting for.
    os._exit(0)


if __name__ == "__main__":
    main()
