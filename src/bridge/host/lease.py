"""The queue between our own processes: one lock per database, which the system frees when its holder dies."""

import os
import sys


class Lease:
    """Locks a folder, so that looking creates no file. Windows cannot, and gets a file in it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._descriptor: int | None = None

    @property
    def held(self) -> bool:
        return self._descriptor is not None

    def try_acquire(self) -> bool:
        if not self.held:
            self._descriptor = _lock(self._folder)
        return self.held

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


def _lock(folder: str) -> int | None:
    if sys.platform == "win32":
        import msvcrt

        try:
            descriptor = os.open(os.path.join(folder, "pi-cgc.lease"), os.O_RDWR | os.O_CREAT)
        except PermissionError:
            return None
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            return descriptor
        except OSError:
            os.close(descriptor)
            return None
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return descriptor
        except BlockingIOError:
            os.close(descriptor)
            return None
