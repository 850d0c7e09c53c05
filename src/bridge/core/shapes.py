"""The shapes of what cgc hands over, which it does not declare itself."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol, cast

Row = dict[str, object]
Definitions = dict[str, list[str]]

# The lists of a parse result whose items a call can lead to.
NAMED_KEYS = ("functions", "classes", "interfaces", "objects")


def rows_of(data: Row, key: str) -> list[Row]:
    return cast("list[Row]", data.get(key) or [])


def texts_of(data: Row, key: str) -> list[str]:
    return cast("list[str]", data.get(key) or [])


def digest(value: object) -> str:
    return digest_of_text(repr(value))


def digest_of_text(text: str) -> str:
    return hashlib.sha1(text.encode(errors="replace")).hexdigest()[:20]


class Record(Protocol):
    def values(self) -> Iterable[object]: ...
    def data(self) -> Row: ...


class Result(Protocol):
    def __iter__(self) -> Iterator[Record]: ...


class Statements(Protocol):
    """Where cgc's writer sends its Cypher."""

    def run(self, query: str, /, **parameters: object) -> object: ...


class Session(Protocol):
    def run(self, query: str, /, **parameters: object) -> Result: ...
    def __enter__(self) -> "Session": ...
    def __exit__(self, *details: object) -> object: ...


class Driver(Protocol):
    def session(self, **options: object) -> Session: ...


class ResolvedEdge(NamedTuple):
    """One row for one of cgc's edge writers. Paths are those of nodes."""

    kind: str
    row: Row
    source: str
    target: str | None = None
    # Where cgc finds the target by its name alone.
    target_names: tuple[str, ...] = ()
