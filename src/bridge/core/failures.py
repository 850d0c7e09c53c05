"""Why a request cannot be served, in the words of machines/report.ts."""

import errno


class Failure(Exception):
    def __init__(self, reason: str, detail: str, **extra: object) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
        self.extra = extra


class Cancelled(BaseException):
    """Not an Exception, so that cgc's own handlers cannot swallow it."""


_SIGNS = {
    "denied": ("Permission denied", "Read-only file system", "Operation not permitted"),
    # Kuzu and Ladybug report a short write with whatever error came before it.
    "disk-full": ("No space left on device", "File too large", "Disk quota exceeded", "numBytesWritten: "),
    "out-of-memory": ("Buffer manager exception", "bad_alloc", "Cannot allocate memory", "Out Of Memory"),
}


def reason_in(text: str) -> str | None:
    """Names a trouble of the machine, which says nothing about the data."""
    return next((reason for reason, signs in _SIGNS.items() if any(sign in text for sign in signs)), None)


def is_lost_connection(error: BaseException) -> bool:
    # By name: the drivers are imported only for the backend in use.
    names = {kind.__name__ for kind in type(error).__mro__}
    return bool(names & {"ConnectionError", "ServiceUnavailable", "SessionExpired", "Neo4jConnectionError"})


def is_about_the_data(error: Exception) -> bool:
    """Whether a write failed for what it held, and so would fail in `cgc index` too."""
    return "IO exception" not in str(error) and as_failure(error).reason == "not-understood"


def as_failure(error: Exception) -> Failure:
    if isinstance(error, Failure):
        return error
    detail = str(error) or type(error).__name__
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return Failure("out-of-memory", detail)
    if is_lost_connection(error):
        return Failure("server-down", detail)
    return Failure(reason_in(detail) or "not-understood", detail)
