"""Runs FalkorDB Lite's redis for as long as anybody uses it, then saves and stops it.

A process of its own, so that a bridge may end or be killed without taking the database from other
clients or leaving redis behind. Prints one line: "ready", or the end of redis's log.

Usage: start.py storage.redis_keeper PACKAGE_BIN DATABASE SOCKET PORT
"""

import collections
import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from bridge.host.lease import Lease
from bridge.host.processes import cgc_processes

NAME = "pi-cgc-keeper-"
POLL_SECONDS = 0.05
LINGERING_POLL_SECONDS = 0.25


class Control:
    """Enough of redis's protocol for four commands; its client library takes longer to load than redis."""

    def __init__(self, path: str) -> None:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(path)
            self._stream = connection.makefile("rwb")

    def ask(self, command: str) -> bytes:
        self._stream.write(command.encode() + b"\r\n")
        self._stream.flush()
        line = self._stream.readline()
        return self._stream.read(int(line[1:]) + 2) if line.startswith(b"$") else line


def start(programs: Path, database: Path, socket_path: str, port: str) -> "subprocess.Popen[bytes]":
    options = {
        "dir": str(database.parent),
        "dbfilename": database.name,
        "unixsocket": socket_path,
        "unixsocketperm": "700",
        # cgc takes this port being in use to mean that the database is running, so it is the mutex with cgc.
        "port": port,
        "bind": "127.0.0.1",
        "save": "900 1 300 100 60 200",
        "crash-memcheck-enabled": "no",
        "loadmodule": str(programs / "falkordb.so"),
    }
    arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
    return subprocess.Popen(
        [str(programs / "redis-server"), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=database.parent,
        restore_signals=False,  # At a limit on file size it should fail to save, as on a full disk, and not die.
    )


def connect_when_loaded(redis: "subprocess.Popen[bytes]", socket_path: str) -> Control | None:
    while redis.poll() is None:
        with contextlib.suppress(OSError):
            control = Control(socket_path)
            if control.ask("PING").startswith(b"+") and b"process_id:%d\r" % redis.pid in control.ask("INFO server"):
                control.ask(f"CLIENT SETNAME {NAME}{os.getpid()}")
                return control
        time.sleep(0.005)
    return None


def is_wanted(control: Control) -> bool:
    attached = b"connected_clients:1\r" not in control.ask("INFO clients")
    return attached or any(process.is_starting for process in cgc_processes())


def stop_when_unused(redis: "subprocess.Popen[bytes]", control: Control, lease: Lease) -> None:
    parent = os.getppid()
    while redis.poll() is None:
        if not is_wanted(control):
            with contextlib.suppress(FileNotFoundError):
                if not lease.try_acquire():
                    time.sleep(POLL_SECONDS)
                    continue
            if not is_wanted(control):
                # Saving what nobody changed would bring back a database that the user has deleted.
                if b"rdb_changes_since_last_save:0\r" not in control.ask("INFO persistence"):
                    control.ask("SHUTDOWN SAVE")
                control.ask("SHUTDOWN NOSAVE")
                return
            lease.release()
        time.sleep(POLL_SECONDS if os.getppid() == parent else LINGERING_POLL_SECONDS)


def main(programs: str, database: str, socket_path: str, port: str) -> None:
    redis = start(Path(programs), Path(database), socket_path, port)
    signal.signal(signal.SIGTERM, lambda *_: redis.terminate())
    log: collections.deque[bytes] = collections.deque(maxlen=4000)
    reader = threading.Thread(target=log.extend, args=(redis.stdout,), daemon=True)
    reader.start()
    control = connect_when_loaded(redis, socket_path)
    if control is None:
        reader.join()
    with contextlib.suppress(OSError):
        os.write(1, b"ready\n" if control else b"".join(log))
        os.close(1)
    if control:
        with contextlib.suppress(OSError):
            stop_when_unused(redis, control, Lease(os.path.dirname(database)))
    redis.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
