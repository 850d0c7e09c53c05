"""The Maven, Gradle and MyBatis files that reach the graph outside cgc's discovery."""

import contextlib
import fnmatch
import json
import os
import re
import time
from pathlib import Path

from bridge.analysis.fingerprint import fingerprint
from bridge.core.constants import BUILD_FILES
from bridge.core.links import Links

_NAME = re.compile("|".join(map(fnmatch.translate, ("*.xml", *BUILD_FILES))))
# A folder that changed this recently may change again without a new time, on a disk with a coarse clock.
TOO_FRESH_NS = 2_000_000_000
# Fewer folders than this are listed as quickly as their listings are read.
FEWEST_KEPT = 100

# A folder's time of change, its subfolders, and those of its files that may be build files.
Listing = tuple[int, list[str], list[str]]


def is_build_file(path: str) -> bool:
    """Any XML file may be a MyBatis mapper."""
    return (path.endswith(".xml") or ".gradle" in path) and _NAME.match(path.rpartition("/")[2]) is not None


def _counts_for_the_build(file: Path) -> bool:
    if file.name == "pom.xml" or file.suffix != ".xml" or file.name.endswith("Mapper.xml"):
        return True
    with contextlib.suppress(OSError), file.open("rb") as content:
        return b"<mapper" in content.read(512)
    return False


def _listed(folder: str, changed_at: int) -> Listing:
    folders, files = [], []
    in_packages = "node_modules" in folder
    with os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if entry.is_dir(follow_symlinks=False):
                folders += [name] * (name not in (".git", "build"))
            elif is_build_file(name) and (not in_packages or "gradle" in name or name.endswith("pom.xml")):
                files.append(name)
    return changed_at if time.time_ns() - changed_at > TOO_FRESH_NS else 0, folders, files


class BuildFiles:
    """cgc looks for them in ignored folders too, such as `node_modules`, where the scan never goes.

    So that not every look lists all those folders, `folders.json` keeps each listing until the folder changes.
    """

    def __init__(self, root: Path, cache: Path) -> None:
        self._root, self._file = root, cache / "folders.json"
        self._found: dict[str, str] | None = None

    def _known(self) -> dict[str, Listing]:
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            return {
                name: (at, [*folders], [*files])
                for name, (at, folders, files) in json.loads(self._file.read_bytes()).items()
            }
        return {}

    def fingerprints(self, links: Links) -> dict[str, str]:
        known, listings, found = self._known(), {}, {}
        root, unvisited = str(self._root), [""]
        while unvisited:
            name = unvisited.pop()
            try:
                changed_at = (
                    os.stat(f"{root}/{name}").st_ctime_ns
                    if os.name == "posix"
                    else os.stat(f"{root}/{name}").st_mtime_ns
                )
                is_known = name in known and known[name][0] == changed_at
                _, folders, files = listings[name] = known[name] if is_known else _listed(f"{root}/{name}", changed_at)
            except OSError:
                continue
            unvisited += (f"{name}{folder}/" for folder in folders)
            for path in (name + file for file in files):
                file = self._root / path
                if file.is_file() and not (file.is_symlink() and links.skips(file)) and _counts_for_the_build(file):
                    found[path] = fingerprint(file)
        if len(listings) >= FEWEST_KEPT and listings != known:
            # It is only a cache, and one that is cut short does not parse.
            with contextlib.suppress(OSError):
                self._file.write_text(json.dumps(listings))
        self._found = found
        return found

    def has_mappers(self, links: Links) -> bool:
        """As of the last look."""
        found = self.fingerprints(links) if self._found is None else self._found
        return any(path.endswith(".xml") and path.rpartition("/")[2] != "pom.xml" for path in found)
