"""Runs FalkorDB Lite's redis for as long as anybody uses it, then saves and stops it.

A process of its own, so that a bridge may end or be killed without taking the database from other
clients or leaving redis behind. Prints "ready", or why redis has not started.

Usage: start.py storage.redis_keeper DATABASE SOCKET [PACKAGE_BIN PORT]
Without the last two, it takes over a running redis whose keeper was killed.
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
# A setting of redis that does nothing here, and its value, by which a redis that we started is known.
MARK = ("syslog-ident", "pi-cgc")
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
        if not line:
            raise ConnectionResetError("redis has ended")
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
        # A sync reports a failed save. Left to itself, redis would refuse even a PING after one.
        "stop-writes-on-bgsave-error": "no",
        MARK[0]: MARK[1],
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
                return control
        time.sleep(0.005)
    return None


def is_wanted(control: Control) -> bool:
    attached = any(f"name={NAME}".encode() not in client for client in control.ask("CLIENT LIST").strip().splitlines())
    return attached or any(process.is_starting for process in cgc_processes())


def stop_when_unused(control: Control, lease: Lease) -> None:
    parent = os.getppid()
    while True:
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


def report(text: bytes) -> None:
    """Closes both outputs afterwards: the bridge reads to their end."""
    with contextlib.suppress(OSError):
        os.write(1, text)
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def keep(control: Control, database: str) -> None:
    control.ask(f"CLIENT SETNAME {NAME}{os.getpid()}")
    report(b"ready\n")
    stop_when_unused(control, Lease(os.path.dirname(database)))


def start_and_keep(database: str, socket_path: str, programs: str, port: str) -> None:
    try:
        redis = start(Path(programs), Path(database), socket_path, port)
    except OSError as error:  # A program for another processor, say.
        return report(str(error).encode())
    signal.signal(signal.SIGTERM, lambda *_: redis.terminate())
    log: collections.deque[bytes] = collections.deque(maxlen=4000)
    reader = threading.Thread(target=log.extend, args=(redis.stdout,), daemon=True)
    reader.start()
    if control := connect_when_loaded(redis, socket_path):
        with contextlib.suppress(OSError):
            keep(control, database)
    else:
        reader.join()
        report(b"".join(log) or b"redis ended with code %d" % redis.returncode)
    redis.wait()


def main(database: str, socket_path: str, *to_start: str) -> None:
    if to_start:
        return start_and_keep(database, socket_path, *to_start)
    with contextlib.suppress(OSError):
        keep(Control(socket_path), database)


if __name__ == "__main__":
    main(*sys.argv[1:])
