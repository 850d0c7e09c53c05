"""Private copies of cgc's modules with a few lines changed. cgc's own stay as they are.

The resolver's copy gets its tables one key at a time, so that each file's reads are known. A source with another hash
is not patched: cgc's own code then resolves the whole project, and on Kuzu nothing is loaded in bulk.
"""

import __future__

import functools
import hashlib
import re
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

# The sources that our patches, and our shortcuts around these modules, were written and tested against.
KNOWN_SOURCES = {
    "tools.indexing.resolution.calls": "8f8e5f60848187d231f6",
    "tools.indexing.resolution.inheritance": "6b37eb5691705303f7e1",
    "tools.indexing.persistence.writer": "de7b219127853b005cb4",
    "tools.languages.python": "85e0a4198eefa6c4ec07",
    "core.database_embedded_kuzu": "0746bff84bd210dddf65",
}


@functools.cache
def source_of(name: str) -> str:
    package = find_spec("codegraphcontext")
    assert package and package.origin
    file = Path(package.origin).parent.joinpath(*name.split(".")).with_suffix(".py")
    return file.read_text(encoding="utf-8") if file.is_file() else ""


@functools.cache
def is_known(name: str) -> bool:
    """If not, the caller falls back to cgc's unchanged code, which is slower and gives the same graph."""
    return hashlib.sha1(source_of(name).encode()).hexdigest()[:20] == KNOWN_SOURCES[name]


def patched(name: str, changes: Iterable[tuple[str, str]] = ()) -> ModuleType:
    """Each change is a pattern, which must be found, and its replacement."""
    source = source_of(name)
    for pattern, replacement in changes:
        source, count = re.subn(pattern, replacement, source, flags=re.MULTILINE)
        assert count, f"cgc's {name} has no {pattern}"
    module = ModuleType(f"codegraphcontext.{name}")
    module.__package__ = module.__name__.rpartition(".")[0]
    # cgc defines thirty closures for each call that it resolves. Evaluating their annotations is a third of its time.
    exec(compile(source, f"<patched {name}>", "exec", __future__.annotations.compiler_flag), vars(module))
    return module
