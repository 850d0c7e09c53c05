"""Why a request cannot be served, and how a database's error is classified."""

import errno

from bridge.core.constants import MACHINE_SIGNS
from bridge.core.protocol import Holder, Reason, RepairScope

# Words with which a database refuses a statement for its values or its form, as it would for `cgc index` too.
_DATA_SIGNS = (
    # FalkorDB
    "null property value",
    "Property values can only be of primitive types",
    "Invalid input",
    "Failed to parse query parameter",
    "Type mismatch",
    "constraint violation",
    "not defined",
    "Unknown function",
    # Kuzu and Ladybug
    "Binder exception",
    "Parser exception",
    "Conversion exception",
    "Overflow exception",
    "primary key",
    "Unable to cast Python instance",
    "Trying to a create a vector with ANY type",
    # Neo4j
    "Neo.ClientError.Statement.",
    "Neo.ClientError.Schema.",
    "too large to index",
)
# What cgc's writer, or a driver, raises for a parse result that it cannot handle.
_DATA_ERRORS = (LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError)


class Failure(Exception):
    """`scope` is the smallest repair that would help; `holder` is the process that has the lock."""

    def __init__(
        self, reason: Reason, detail: str, *, scope: RepairScope | None = None, holder: Holder | None = None
    ) -> None:
        super().__init__(detail)
        self.reason: Reason = reason
        self.detail = detail
        self.scope = scope
        self.holder = holder


class Cancelled(BaseException):
    """Not an Exception, so that cgc's own handlers cannot swallow it."""


def reason_in(text: str) -> Reason | None:
    """Names a trouble of the machine, which says nothing about the data."""
    return next((reason for reason, signs in MACHINE_SIGNS.items() if any(sign in text for sign in signs)), None)


def is_lost_connection(error: BaseException) -> bool:
    # By name: the drivers are imported only for the backend in use.
    names = {kind.__name__ for kind in type(error).__mro__}
    return bool(names & {"ConnectionError", "ServiceUnavailable", "SessionExpired", "Neo4jConnectionError"})


def is_about_the_data(error: Exception) -> bool:
    """Whether a write is known to have failed for its content. Any other error must fail the run, not one file."""
    if isinstance(error, Failure) or as_failure(error).reason != "not-understood":
        return False
    said = f"{getattr(error, 'code', '')} {error}"
    return isinstance(error, _DATA_ERRORS) or any(sign in said for sign in _DATA_SIGNS)


def as_failure(error: Exception) -> Failure:
    if isinstance(error, Failure):
        return error
    detail = str(error) or type(error).__name__
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return Failure("out-of-memory", detail)
    if is_lost_connection(error):
        return Failure("server-down", detail)
    return Failure(reason_in(detail) or "not-understood", detail)
