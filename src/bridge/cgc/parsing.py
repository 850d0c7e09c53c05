"""Which files cgc reads, and what it makes of one."""

import contextlib
import functools
import importlib
from pathlib import Path
from types import SimpleNamespace
from typing import cast

from bridge.cgc.loading import load, patch
from bridge.core.shapes import Definitions, Row

_NO_DATABASE = SimpleNamespace(get_driver=lambda _=None: None, get_backend_type=lambda: "none")


@functools.cache
def builder() -> SimpleNamespace:
    module = load("tools.graph_builder")
    patch(module, create_graph_schema=lambda *_: None)
    return cast("SimpleNamespace", module.GraphBuilder(_NO_DATABASE, None, None))


@functools.cache
def file_rules() -> Row:
    return {
        "parsed": sorted(builder().parsers),
        "bare": sorted(builder().generic_extensions),
        "bareNames": sorted(builder().generic_filenames),
        "defaultPatterns": load("tools.indexing.constants").DEFAULT_IGNORE_PATTERNS,
    }


@functools.cache
def _tune_queries() -> None:
    with contextlib.suppress(ImportError, AttributeError):
        tree_sitter = importlib.import_module("tree_sitter")
        # cgc compiles each query anew for each file, which is most of its parsing time.
        patch(tree_sitter, Query=functools.cache(tree_sitter.Query))
        cursor_for = tree_sitter.QueryCursor

        # Captures come in the order of their memory addresses, so two parses of one text would differ.
        def captures(query: object, node: object) -> dict[str, list[SimpleNamespace]]:
            found = cursor_for(query).captures(node)
            return {name: sorted(nodes, key=lambda n: (n.start_byte, -n.end_byte)) for name, nodes in found.items()}

        patch(tree_sitter, QueryCursor=lambda query: SimpleNamespace(captures=functools.partial(captures, query)))


def parse(root: Path, path: Path) -> tuple[Row, Definitions]:
    _tune_queries()
    data = builder().parse_file(root, path)
    has_parser = "error" not in data or data.get("parse_failed")
    return data, builder().pre_scan_imports([path]) if has_parser else {}


def grammar_trouble() -> str | None:
    try:
        load("tools.tree_sitter_parser").TreeSitterParser("python")
    except Exception as error:
        return str(error)
    return None
