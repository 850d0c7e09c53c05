"""What a baseline was last saved as, so that a small change to a large one is quick to write and to read."""

import json
from collections import deque
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from bridge.core.entry import Counts, Files
from bridge.core.revising import differing
from bridge.core.shapes import Row

MOST_CHANGES = 100
Value = TypeVar("Value")


def _as_lines(files: Files) -> list[bytes]:
    """One call of the encoder is five times as fast as one for each file. No JSON string has a raw newline or tab."""
    text = json.dumps([(path, *entry) for path, entry in files.items()], separators=("\t", ":"))
    return text[1:-1].replace("]\t[", "]\n[").replace("\t", ", ").encode().splitlines()


def _as_members(counts: Counts) -> list[bytes]:
    text = json.dumps(counts, separators=("\t", ":"))
    return text[1:-1].replace("]\t", "]\n").replace("\t", ",").encode().splitlines()


class _Encoder(Generic[Value]):
    """Encodes only the items that differ from those of its last call."""

    def __init__(self, encode: Callable[[Mapping[str, Value]], list[bytes]], separator: bytes) -> None:
        self._encode, self._separator = encode, separator
        self._items: Mapping[str, Value] = {}
        self._texts: dict[str, bytes] = {}
        self._joined: bytes | None = None
        # The paths that its last call has changed, added or removed.
        self.touched: set[str] = set()

    def take_as_encoded(self, items: Mapping[str, Value], texts: list[bytes]) -> None:
        self._items, self._texts = items, dict(zip(items, texts, strict=True))

    def __call__(self, items: Mapping[str, Value]) -> bytes:
        changed, removed = differing(self._items, items)
        self._texts.update(zip(changed, self._encode({path: items[path] for path in changed}), strict=True))
        for path in removed:
            del self._texts[path]
        self.touched = {*changed, *removed}
        self._items = items
        if self.touched or self._joined is None:
            self._joined = self._separator.join(self._texts.values())
        return self._joined


class History:
    """Of one baseline, and of the copies that `replace` makes of it."""

    def __init__(self) -> None:
        self.files, self.counts = _Encoder(_as_lines, b"\n"), _Encoder(_as_members, b",")
        self._revision = ""
        # A revision, and the paths in which the next differs. A sync saves twice.
        self._steps: deque[tuple[str, set[str]]] = deque(maxlen=2)

    def begin_at(self, revision: str, files: Files, lines: list[bytes]) -> None:
        """For a baseline that has been read from these lines."""
        self._revision = revision
        self.files.take_as_encoded(files, lines)

    def changes(self, revision: str, files: Files) -> Row:
        """Of the files that were just encoded. With these, a scan that has a recent revision need read no further."""
        self._steps.append((self._revision, self.files.touched))
        if not self._revision or len(self.files.touched) > MOST_CHANGES:
            self._steps.clear()
        self._revision = revision
        paths = sorted({path for _, touched in self._steps for path in touched})
        entries = [(path, *files.get(path, ())[:2]) for path in paths]
        return {"changes": {"since": [old for old, _ in self._steps], "entries": entries}} if self._steps else {}
