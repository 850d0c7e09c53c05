"""The Maven, Gradle and MyBatis files that reach the graph outside cgc's discovery."""

import contextlib
import fnmatch
import os
import re
from pathlib import Path

from bridge.analysis.fingerprint import fingerprint
from bridge.core.constants import BUILD_FILES

_NAME = re.compile("|".join(map(fnmatch.translate, ("*.xml", *BUILD_FILES))))


def is_build_file(path: str) -> bool:
    """Any XML file may be a MyBatis mapper."""
    return _NAME.match(path.rpartition("/")[2]) is not None


def build_fingerprints(root: Path) -> dict[str, str]:
    """cgc looks for build files in ignored folders too, where the scan never goes."""
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in (".git", "build")]
        in_packages = "node_modules" in folder
        for name in names:
            if "gradle" in name or name.endswith("pom.xml" if in_packages else ".xml"):
                file = Path(folder, name)
                if is_build_file(name) and file.is_file() and _counts_for_the_build(file):
                    found[file.relative_to(root).as_posix()] = fingerprint(file)
    return found


def _counts_for_the_build(file: Path) -> bool:
    if file.name == "pom.xml" or file.suffix != ".xml" or file.name.endswith("Mapper.xml"):
        return True
    with contextlib.suppress(OSError), file.open("rb") as content:
        return b"<mapper" in content.read(512)
    return False
