"""Maven, Gradle and MyBatis files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from bridge.cgc.loading import load
from bridge.core.links import Links
from bridge.core.shapes import Row


@dataclass
class Build:
    """What cgc reads outside its discovery."""

    maven: Row
    gradle: Row
    mybatis: list[Row]


def _hiding_skipped_links(links: Links) -> Path:
    """The root, as a path in which cgc's searches for build files do not find the links that are skipped."""

    class Filtered(type(Path())):  # type: ignore[misc]
        def is_file(self) -> bool:
            return Path(self).is_file() and not links.skips(Path(self))

        def rglob(self, pattern: str) -> Iterator[Path]:
            return (file for file in Path(self).rglob(pattern) if not links.skips(file))

    return Filtered(links.root)


def read_build(links: Links) -> Build:
    root = _hiding_skipped_links(links)

    def attempt(module: str, function: str) -> object:
        try:
            return getattr(load(f"tools.languages.{module}"), function)(root)
        except Exception:  # cgc skips such a step too.
            return None

    return Build(
        cast("Row", attempt("maven", "parse_repo_maven") or {}),
        cast("Row", attempt("gradle", "parse_repo_gradle") or {}),
        cast("list[Row]", attempt("mybatis", "find_and_parse_mybatis_mappers") or []),
    )
