"""What stands for a file's content in the baseline. src/workspace/fingerprint.ts makes the same."""

import hashlib
from pathlib import Path

from bridge.core.constants import CONTENT_UNUSED, UNREADABLE


def fingerprint(path: Path, *, content_counts: bool = True) -> str:
    link = f"@{path.resolve().as_posix()}" if path.is_symlink() else ""
    if not content_counts:
        return CONTENT_UNUSED + link
    try:
        hasher = hashlib.sha1()
        with path.open("rb") as content:
            while chunk := content.read(1 << 20):
                hasher.update(chunk)
        return hasher.hexdigest() + link
    except OSError:
        return UNREADABLE + link
