"""Which files cgc reads, and what it makes of one."""

import contextlib
import functools
import importlib
import sys
from collections.abc import Callable
from pathlib import Path, PurePath
from types import ModuleType, SimpleNamespace
from typing import cast

from bridge.cgc.loading import load, patch
from bridge.cgc.python_queries import combine_queries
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


def _defer_notebook_support() -> None:
    """cgc's Python parser imports Jupyter's converter, which takes longer than the rest of cgc."""

    def later(module: str, name: str) -> Callable[..., object]:  # type: ignore[explicit-any]
        return lambda *arguments, **options: getattr(importlib.import_module(module), name)(*arguments, **options)

    stand_ins = {"nbformat": "read", "nbconvert": "PythonExporter"}
    if stand_ins.keys().isdisjoint(sys.modules):
        try:
            for module, name in stand_ins.items():
                sys.modules[module] = cast("ModuleType", SimpleNamespace(**{name: later(module, name)}))
            with contextlib.suppress(ImportError):
                load("tools.languages.python")
        finally:
            for module in stand_ins:
                del sys.modules[module]


def _reuse_trees() -> None:
    """cgc parses each text twice: for its symbols, and again for the names that it defines."""
    with contextlib.suppress(ImportError, AttributeError):
        manager = load("utils.tree_sitter_manager").TreeSitterManager
        create = manager.create_parser

        def create_parser(self: object, language: str) -> SimpleNamespace:
            return SimpleNamespace(parse=functools.lru_cache(1)(create(self, language).parse))

        patch(manager, create_parser=create_parser)


@functools.cache
def prepare_parsers() -> None:
    _tune_queries()
    _defer_notebook_support()
    _reuse_trees()
    combine_queries()


class _ResolvedOnce(type(Path())):  # type: ignore[misc]
    """cgc resolves the path again for each name that the file defines."""

    @functools.cached_property
    def _target(self) -> Path:
        return Path(self).resolve()

    def resolve(self) -> Path:
        return self._target


def parse(root: Path, path: Path) -> tuple[Row, Definitions]:
    prepare_parsers()
    data = builder().parse_file(root, path)
    has_parser = "error" not in data or data.get("parse_failed")
    return data, builder().pre_scan_imports([_ResolvedOnce(path)]) if has_parser else {}


def solidity_project_of(folder: Path) -> Path | None:
    """The folder whose `foundry.toml` and `remappings.txt` cgc reads when it parses a Solidity file in this one."""
    return cast("Path | None", load("tools.languages.solidity_remappings").find_solidity_project_root(folder))


def discovered(folder: Path) -> list[Path]:
    """The files that one of cgc's own jobs would index there."""
    discover = load("tools.indexing.discovery").discover_files_to_index
    return cast("list[Path]", discover(folder, None, set(builder().parsers))[0])


def language_of(path: str) -> str | None:
    return cast("str | None", builder().parsers.get(PurePath(path).suffix))


def grammar_trouble(language: str) -> str | None:
    """Why the grammar does not load, if it does not. cgc downloads some at their first use."""
    prepare_parsers()
    try:
        load("tools.tree_sitter_parser").TreeSitterParser(language)
    except Exception as error:
        return str(error)
    return None
