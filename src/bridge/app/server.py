"""The bridge: serves the extension's requests inside cgc's interpreter, until its stdin ends.

Mechanism only. What to do, and when, is decided in machines/lifecycle.ts.
"""

import os
import time
import traceback
from pathlib import Path
from typing import cast

from bridge.app.channel import Channel, ChannelTask, Message
from bridge.app.operations import MCP_OPS, Operations
from bridge.cgc.version import checked_version
from bridge.core.failures import Cancelled, Failure, as_failure, is_lost_connection
from bridge.core.shapes import Row
from bridge.host.location import locate


class Server:
    def __init__(self) -> None:
        self._channel = Channel()
        self._operations: Operations | None = None

    def _operations_for(self, request: Message) -> Operations:
        checked_version()
        if self._operations and self._operations.has_jobs():
            return self._operations
        cwd = Path(str(request["cwd"])).resolve()
        # A query follows a scan, which would have noticed a change to cgc's settings.
        known = self._operations.location if self._operations and request["op"] in MCP_OPS else None
        location = known or locate(cwd, cast("str | None", request.get("context")))
        if self._operations is None or self._operations.location != location:
            self.close()
            os.chdir(cwd)  # Only now: Python has made its search path absolute, so nothing is imported from here.
            self._operations = Operations(cwd, location, Path(str(request["cache"])))
        self._operations.access.end_turn_if_due()
        return self._operations

    def _meanwhile(self, waiting: bool) -> None:
        """MCP requests are answered between the steps of a run; queries not while it waits for the database."""
        can_query = not waiting or (self._operations is not None and self._operations.has_jobs())
        while request := self._channel.take("handshake") or (can_query and self._channel.take("query")):
            self._handle(request, amid_a_run=True)

    def _handle(self, request: Message, amid_a_run: bool = False) -> None:
        task = ChannelTask(
            self._channel, request["id"], (lambda _: None) if request["op"] in MCP_OPS else self._meanwhile
        )
        try:
            task.checkpoint()
            operations = self._operations if amid_a_run and self._operations else self._operations_for(request)
            reply: Row = {"result": operations.serve(request, task, amid_a_run)}
        except Cancelled:
            reply = {"failure": {"reason": "cancelled", "detail": ""}}
        except Exception as error:
            failure = as_failure(error)
            if self._operations and self._operations.location.embedded and is_lost_connection(error):
                failure = Failure("outdated", "the process that ran FalkorDB has ended")
            if failure.reason == "not-understood" and os.environ.get("PI_CGC_DEBUG"):
                failure.detail = traceback.format_exc()[-1000:]
            plain = {"reason": failure.reason, "detail": failure.detail}
            reply = {"failure": self._operations.explain(failure, request) if self._operations else plain}
        self._channel.cancelled.discard(request["id"])
        self._channel.send({"id": request["id"], **reply})

    def run(self) -> None:
        release_after, exit_after = (float(os.environ[f"PI_CGC_{name}_MS"]) / 1000 for name in ("RELEASE", "EXIT"))
        used_at, released = time.monotonic(), True
        while not self._channel.closing:
            if request := self._channel.wait(exit_after if released else release_after):
                self._handle(request)
                used_at, released = time.monotonic(), False
            elif self._channel.closing or (self._operations and self._operations.has_jobs()):
                continue
            elif self._operations and not released:
                self._operations.access.release()
                released = True
            elif time.monotonic() - used_at >= exit_after:
                # The extension ends our stdin, unless it has just sent a request.
                self._channel.send({"idle": True})

    def close(self) -> None:
        operations, self._operations = self._operations, None
        if operations:
            operations.access.close()


def main() -> None:
    server = Server()
    try:
        server.run()
    finally:
        server.close()
    # A parse or one of cgc's threads may still be running, and holds nothing worth waiting for.
    os._exit(0)


if __name__ == "__main__":
    main()
