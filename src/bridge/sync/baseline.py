"""What the graph was last known to hold. Written here alone, under the lease; src/workspace/baseline.ts reads it.

JSON lines: a header, one array for each file, then the ledger, which only the bridge needs.
"""

import json
import os
import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, cast

from bridge.core.shapes import Row

FORMAT = 1

Counts = dict[str, list[int]]


class Entry(NamedTuple):
    # Of the bytes that were parsed. Empty where the graph is not known to hold any version of the file.
    hash: str
    # Size and times, as the scan saw them, with which it can skip hashing.
    stamp: str = ""
    # Of everything that the parse result depends on.
    key: str = ""
    # Of the resolved edges that start in this file.
    links: str = ""
    problem: str = ""
    # Where the nodes are, if the file is a link.
    target: str = ""


@dataclass
class Baseline:
    root: str
    database: str
    # Of cgc's version and the settings that shape the graph.
    tie: str
    revision: str = ""
    indexed_at: str | None = None
    # Why the graph may differ from the entries: "interrupted", "foreign-write", "unverified" or "files".
    doubt: str | None = None
    summary: Row = field(default_factory=dict)
    files: dict[str, Entry] = field(default_factory=dict)
    # Nodes and outgoing edges, by path.
    counts: Counts = field(default_factory=dict)
    # Shared nodes that an interrupted run may have left without an edge.
    loose: list[list[str]] = field(default_factory=list)
    # Digests of the steps that cover the whole project.
    passes: dict[str, str] = field(default_factory=dict)

    def save(self, file: Path) -> None:
        self.revision = secrets.token_hex(8)
        header = {
            "format": FORMAT,
            "revision": self.revision,
            "root": self.root,
            "database": self.database,
            "tie": self.tie,
            "indexedAt": self.indexed_at,
            "doubt": self.doubt,
            "summary": self.summary,
            "files": len(self.files),
        }
        ledger = {"counts": self.counts, "loose": self.loose, "passes": self.passes}
        lines = [header, *([path, *entry] for path, entry in self.files.items()), ledger]
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="ascii") as out:
            out.writelines(f"{json.dumps(line)}\n" for line in lines)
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
        _, *entries, ledger = file.read_bytes().split(b"\n", cast("int", header["files"]) + 1)
        files = {path: Entry(*rest) for path, *rest in json.loads(b"[" + b",".join(entries) + b"]")}
        known = {key: header[key] for key in ("root", "database", "tie", "revision", "doubt", "summary")}
        baseline = Baseline(**known, indexed_at=header["indexedAt"], files=files)  # type: ignore[arg-type]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    if len(files) != header["files"]:
        return None
    try:
        return replace(baseline, **json.loads(ledger))
    except (ValueError, TypeError):
        # The scan stops before the ledger, and both must take the file for the same revision.
        return replace(baseline, tie="", doubt="unverified")
