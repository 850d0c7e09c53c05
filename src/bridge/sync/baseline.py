"""What the graph was last known to hold. Written here alone, under the lease; src/workspace/baseline.ts reads it.

JSON lines: a header, one array for each file, then the trailer, which only the bridge needs.
"""

import json
import os
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from bridge.core.entry import Counts, Entry, Files
from bridge.core.revising import revised
from bridge.core.shapes import Row
from bridge.sync.baseline_history import History

FORMAT = 1


@dataclass
class Baseline:
    root: str
    database: str
    # Digest of cgc's version and the settings that shape the graph. Stored as `tie`.
    settings_digest: str
    revision: str = ""
    indexed_at: str | None = None
    # Why the graph may differ from the entries: "interrupted", "foreign-write", "unverified" or "files".
    doubt: str | None = None
    summary: Row = field(default_factory=dict)
    files: Files = field(default_factory=dict)
    counts: Counts = field(default_factory=dict)
    # Shared nodes that an interrupted run may have left without an edge. Stored as `loose`.
    orphan_candidates: list[list[str]] = field(default_factory=list)
    # Digests of the steps that cover the whole project.
    passes: dict[str, str] = field(default_factory=dict)
    # The nodes and edges of the whole database when a sync wrote this.
    totals: list[int] = field(default_factory=list)
    history: History = field(default_factory=History, compare=False, repr=False)

    def with_stale(self, paths: Iterable[str]) -> "Baseline":
        """An entry without a hash differs from any file, so the next sync writes it."""
        return replace(self, files=revised(self.files, {p: Entry("", target=self.files[p].target) for p in paths}))

    def save(self, file: Path) -> None:
        self.revision = secrets.token_hex(8)
        entries = self.history.files(self.files)
        header = {
            "format": FORMAT,
            "revision": self.revision,
            "root": self.root,
            "database": self.database,
            "tie": self.settings_digest,
            "indexedAt": self.indexed_at,
            "doubt": self.doubt,
            "summary": self.summary,
            "files": len(self.files),
            **self.history.changes(self.revision, self.files),
        }
        rest = json.dumps(
            {"loose": self.orphan_candidates, "passes": self.passes} | ({"totals": self.totals} if self.totals else {})
        )
        counts = self.history.counts(self.counts)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as out:
            out.writelines([json.dumps(header).encode(), b"\n", entries, b"\n" if entries else b""])
            out.writelines([b'{"counts": {', counts, b"}, ", rest[1:].encode(), b"\n"])
            out.flush()
            os.fsync(out.fileno())
        os.replace(draft, file)


def read_header(file: Path) -> Row | None:
    try:
        with file.open("rb") as lines:
            header = json.loads(lines.readline())
        return cast("Row", header) if header["format"] == FORMAT else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def load(file: Path) -> Baseline | None:
    """None for a file that is missing, cut short or of another format: it is only a cache."""
    header = read_header(file)
    if header is None:
        return None
    try:
        _, *entries, trailer = file.read_bytes().split(b"\n", cast("int", header["files"]) + 1)
        files = {path: Entry(*rest) for path, *rest in json.loads(b"[" + b",".join(entries) + b"]")}
        known = {key: header[key] for key in ("root", "database", "revision", "doubt", "summary")}
        known |= {"settings_digest": header["tie"], "indexed_at": header["indexedAt"]}
        baseline = Baseline(**known, files=files)  # type: ignore[arg-type]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    if len(files) != header["files"]:
        return None
    baseline.history.begin_at(baseline.revision, files, entries)
    try:
        found = json.loads(trailer)
        baseline = replace(baseline, counts=found["counts"], orphan_candidates=found["loose"], passes=found["passes"])
        baseline.history.counts(baseline.counts)  # Here, because a baseline is often read ahead of its use.
        return replace(baseline, totals=found.get("totals", []))
    except (ValueError, KeyError, TypeError, AttributeError):
        # The scan stops before the trailer, and both must take the file for the same revision.
        return replace(baseline, settings_digest="", doubt="unverified")
