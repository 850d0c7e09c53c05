"""Maven, Gradle and MyBatis files."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

from bridge.cgc.loading import load
from bridge.core.shapes import Row


@dataclass
class Build:
    """What cgc reads outside its discovery."""

    maven: Row
    gradle: Row
    mybatis: list[Row]


def read_build(root: Path) -> Build:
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
