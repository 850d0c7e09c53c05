"""Which symbolic links a project's graph does not follow. src/workspace/links.ts has the same rules for the scan."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


def target_of(path: Path) -> Path:
    """The path with every link resolved. Unlike `Path.resolve`, it does not raise for a link that loops."""
    return Path(os.path.realpath(path))


class Links(NamedTuple):
    root: Path
    # The folder that links may lead into. None if the user lets them lead anywhere.
    boundary: Path | None
    # The roots of the other projects in the database. A file's nodes have its target's path, so these would be theirs.
    other_roots: tuple[str, ...] = ()

    def leads_outside(self, path: Path, target: Path | None = None) -> bool:
        target = target or target_of(path)
        if self.boundary is None or target == path:
            return False
        return not target.is_relative_to(self.boundary) or ".git" in target.relative_to(self.boundary).parts

    def leads_into_another_project(self, path: Path, target: Path | None = None) -> bool:
        """A link whose two ends both projects contain does not: overlapping projects share those nodes anyway."""
        target = target or target_of(path)
        return target != path and any(
            target.is_relative_to(other) and not (path.is_relative_to(other) and target.is_relative_to(self.root))
            for other in self.other_roots
        )

    def skips(self, path: Path, target: Path | None = None) -> bool:
        target = target or target_of(path)
        return self.leads_outside(path, target) or self.leads_into_another_project(path, target)


def link_targets(root: Path) -> Iterator[str]:
    """Where each link under the root leads, in ignored folders too, but for those of git and npm."""
    unvisited = [str(root)]
    while unvisited:
        with contextlib.suppress(OSError), os.scandir(unvisited.pop()) as entries:
            for entry in entries:
                if entry.is_symlink():
                    # No database can be asked about a name that is not UTF-8.
                    yield target_of(Path(entry)).as_posix().encode(errors="replace").decode()
                elif entry.is_dir(follow_symlinks=False) and entry.name not in (".git", "node_modules"):
                    unvisited.append(entry.path)
