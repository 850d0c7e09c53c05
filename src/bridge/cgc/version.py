"""Whether the installed cgc is one that this bridge can follow exactly."""

import functools
import inspect
import operator
import re
import sys
from collections.abc import Iterator

from bridge.cgc.loading import load
from bridge.cgc.parsing import builder
from bridge.cgc.steps import PIPELINE_STEPS, SIMPLE_EDGES
from bridge.core.constants import OLDEST_CGC, TESTED_CGC
from bridge.core.failures import Failure


@functools.cache
def installed_version(distribution: str = "codegraphcontext") -> str:
    from importlib import metadata

    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return ""


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def _calls() -> Iterator[tuple[str, str, int, tuple[str, ...]]]:
    """Module, name, the number of positional arguments, `self` included, and the keywords of each call of ours."""
    writer, inheritance = "tools.indexing.persistence.writer", "tools.indexing.resolution.inheritance"
    counts = {"function_call_groups": 11, "inheritance_links": 4, "maven_build_graph": 3, "gradle_build_graph": 3}
    for step in (step for step in PIPELINE_STEPS if step.startswith("write_")):
        yield writer, f"GraphWriter.{step}", counts.get(step.removeprefix("write_"), 2), ()
    for names, takes_definitions, _ in SIMPLE_EDGES.values():
        yield from ((inheritance, f"build_{name}_links", 1 + takes_definitions, ()) for name in names)
    yield writer, "GraphWriter", 2, ()
    yield writer, "GraphWriter.add_repository_to_graph", 2, ()
    yield writer, "GraphWriter.add_file_to_graph", 4, ("repo_path_str",)
    yield writer, "GraphWriter.add_minimal_file_node", 3, ()
    yield inheritance, "build_inheritance_and_csharp_files", 2, ()
    yield "tools.indexing.resolution.calls", "build_function_call_groups", 3, ()
    yield "tools.graph_builder", "GraphBuilder.parse_file", 3, ()
    yield "tools.graph_builder", "GraphBuilder.pre_scan_imports", 2, ()
    yield "tools.languages.maven", "parse_repo_maven", 1, ()
    yield "tools.languages.gradle", "parse_repo_gradle", 1, ()
    yield "tools.languages.mybatis", "find_and_parse_mybatis_mappers", 1, ()
    yield "tools.languages.solidity_remappings", "find_solidity_project_root", 1, ()
    yield "tools.indexing.discovery", "discover_files_to_index", 3, ()
    yield "utils.path_sandbox", "is_path_allowed", 1, ()
    yield "tools.indexing.schema", "create_graph_schema", 2, ()
    yield "core.database_falkordb", "FalkorDBDriverWrapper", 1, ()
    yield "core.database_embedded_kuzu", "EmbeddedDriverWrapper", 3, ("backend_id",)
    yield "core.database_embedded_kuzu", "EmbeddedGraphManager._initialize_schema", 1, ()
    yield "cli.config_manager", "resolve_context", 1, ()


def _check_calls() -> None:
    """In the middle of a run, a call that no longer fits would pass for a file that cannot be stored."""
    for module, name, count, keywords in _calls():
        try:
            inspect.signature(operator.attrgetter(name)(load(module))).bind(*range(count), **dict.fromkeys(keywords))
        except TypeError as error:
            raise TypeError(f"{name}: {error}") from error


@functools.cache
def checked_version() -> str:
    """Refuses a cgc that this bridge cannot follow exactly, before anything is written."""
    version = installed_version()
    if not version:
        raise Failure("no-bridge", f"{sys.executable} has no codegraphcontext package")
    if _numbers(version) < _numbers(OLDEST_CGC):
        raise Failure("unsupported-version", f"cgc {version} is too old; install codegraphcontext=={OLDEST_CGC}")
    try:
        used = load("tools.indexing.pipeline").run_tree_sitter_index_async.__code__.co_names
        builder()
        if version != TESTED_CGC:
            _check_calls()
    except (ImportError, AttributeError, TypeError) as error:
        raise Failure("no-bridge", f"the internals of cgc {version} have changed: {error}") from error
    if differing := {name for name in used if name.startswith(("write_", "build_"))} ^ PIPELINE_STEPS:
        raise Failure("no-bridge", f"the pipeline of cgc {version} has other steps: {', '.join(sorted(differing))}")
    return version
