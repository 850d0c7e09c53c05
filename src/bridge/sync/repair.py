"""The repair of a database that will not open: its files are moved aside together, never deleted."""

import os
import time
from pathlib import Path

from bridge.core.constants import COMPANION_SUFFIXES
from bridge.core.protocol import Move, RepairPlan, RepairScope
from bridge.host.location import Location
from bridge.sync import baseline


def files_for(location: Location, scope: RepairScope) -> list[str]:
    companions = COMPANION_SUFFIXES.get(location.backend, [])
    suffixes = {"project": (), "wal": (".wal",), "database": ("", *companions)}[scope]
    return [location.database + suffix for suffix in suffixes if os.path.lexists(location.database + suffix)]


def describe(location: Location, scope: RepairScope, cache: Path, root: Path) -> RepairPlan:
    """A database that will not open cannot list its projects; our baselines name those that we have seen."""
    headers = [baseline.read_header(file) for file in cache.glob("*/baseline.jsonl")] if scope != "project" else []
    roots = {str(header["root"]) for header in headers if header and header.get("database") == location.database}
    return {"scope": scope, "files": files_for(location, scope), "affects": sorted(roots - {root.as_posix()})}


def move_aside(location: Location, scope: RepairScope) -> list[Move]:
    database = Path(location.database)
    folder = database.with_name(f"damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}")
    folder.mkdir()
    moves = [(file, str(folder / Path(file).name)) for file in files_for(location, scope)]
    # The WAL goes first: a database without its WAL opens, and the reverse does not.
    for file, destination in reversed(moves):
        os.rename(file, destination)
    return [{"source": file, "destination": destination} for file, destination in moves]
