"""When Kuzu and Ladybug write their log into the database, and what must come first.

`kuzu_edges.py` and `kuzu_renewal.py` say why.
"""

import contextlib
import os
from collections.abc import Callable

from bridge.storage.kuzu_deletion import Deletion
from bridge.storage.kuzu_edges import EdgeReplacer, Query
from bridge.storage.kuzu_renewal import WITH_LISTS, renew

# The size of the log at which a checkpoint is made. It is twice Kuzu's own, since even a small one is slow.
CHECKPOINT_BYTES = 32 << 20


class Checkpoints:
    """Ladybug's, which can be left to it."""

    def __init__(self, query: Query) -> None:
        self._query = query

    def engine_options(self) -> dict[str, int]:
        return {}

    def note(self, statement: str) -> None:
        """Of each that is about to run."""

    def prepare(self) -> None:
        """Closing the database makes a checkpoint too."""

    def make(self) -> None:
        self.prepare()
        self._query("CHECKPOINT")

    def make_if_due(self) -> None:
        """Called between writes."""

    def around(self, deletion: Deletion) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()


class GuardedCheckpoints(Checkpoints):
    """Kuzu's, when it is open for writing."""

    def __init__(self, query: Query, log: str, replacer: Callable[[], EdgeReplacer]) -> None:
        super().__init__(query)
        self._log, self._replacer = log, replacer
        # Those of WITH_LISTS that may have changed since the last checkpoint.
        self._changed_kinds = set(WITH_LISTS if os.path.exists(log) else ())

    def engine_options(self) -> dict[str, int]:
        """Ours must come first, so its own is put off."""
        return {"checkpoint_threshold": 3 * CHECKPOINT_BYTES}

    def note(self, statement: str) -> None:
        self._changed_kinds.update(kind for kind in WITH_LISTS if kind in statement)

    def prepare(self) -> None:
        if self._changed_kinds:
            renew(self._query, self._changed_kinds)
        self._changed_kinds.clear()

    def make_if_due(self) -> None:
        if os.path.exists(self._log) and os.path.getsize(self._log) > CHECKPOINT_BYTES:
            self.make()

    def around(self, deletion: Deletion) -> contextlib.AbstractContextManager[None]:
        self.make_if_due()
        return deletion.keeping_other_edges(self._replacer())
