"""The only module that touches cgc's internals. docs/architecture.md lists what it assumes.

cgc is imported where it is needed: its CLI alone takes over a second to load.
"""

import asyncio
import contextlib
import functools
import importlib
import inspect
import io
import json
import operator
import re
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import cast

from failures import Failure, is_about_the_data
from shapes import Definitions, Driver, Link, Row, Statements, rows_of, texts_of

OLDEST_VERSION = (0, 6, 13)
TESTED_VERSION = "0.6.13"


def _cgc(name: str) -> ModuleType:
    return importlib.import_module(f"codegraphcontext.{name}")


def _set(module: object, **values: object) -> None:
    for name, value in values.items():
        setattr(module, name, value)


# ---- Versions ----


def installed_version(distribution: str = "codegraphcontext") -> str:
    from importlib import metadata

    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return ""


def _calls() -> Iterator[tuple[str, str, int, tuple[str, ...]]]:
    """Module, name, the number of positional arguments, `self` included, and the keywords of each call of ours."""
    writer, inheritance = "tools.indexing.persistence.writer", "tools.indexing.resolution.inheritance"
    counts = {"function_call_groups": 11, "inheritance_links": 4, "maven_build_graph": 3, "gradle_build_graph": 3}
    for step in (step for step in _PIPELINE_STEPS if step.startswith("write_")):
        yield writer, f"GraphWriter.{step}", counts.get(step.removeprefix("write_"), 2), ()
    for names, takes_definitions, _ in _SIMPLE_LINKS.values():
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
    yield "tools.indexing.schema", "create_graph_schema", 2, ()
    yield "core.database_falkordb", "FalkorDBDriverWrapper", 1, ()
    yield "core.database_embedded_kuzu", "EmbeddedDriverWrapper", 3, ("backend_id",)
    yield "core.database_embedded_kuzu", "EmbeddedGraphManager._initialize_schema", 1, ()
    yield "cli.config_manager", "resolve_context", 1, ()


def _check_calls() -> None:
    """In the middle of a run, a call that no longer fits would pass for a file that cannot be stored."""
    for module, name, count, keywords in _calls():
        try:
            inspect.signature(operator.attrgetter(name)(_cgc(module))).bind(*range(count), **dict.fromkeys(keywords))
        except TypeError as error:
            raise TypeError(f"{name}: {error}") from error


@functools.cache
def checked_version() -> str:
    """Refuses a cgc that this bridge cannot follow exactly, before anything is written."""
    version = installed_version()
    if not version:
        raise Failure("no-bridge", f"{sys.executable} has no codegraphcontext package")
    if tuple(int(part) for part in re.findall(r"\d+", version)[:3]) < OLDEST_VERSION:
        wanted = ".".join(map(str, OLDEST_VERSION))
        raise Failure("unsupported-version", f"cgc {version} is too old; install codegraphcontext=={wanted}")
    try:
        used = _cgc("tools.indexing.pipeline").run_tree_sitter_index_async.__code__.co_names
        _builder()
        if version != TESTED_VERSION:
            _check_calls()
    except (ImportError, AttributeError, TypeError) as error:
        raise Failure("no-bridge", f"the internals of cgc {version} have changed: {error}") from error
    if differing := {name for name in used if name.startswith(("write_", "build_"))} ^ _PIPELINE_STEPS:
        raise Failure("no-bridge", f"the pipeline of cgc {version} has other steps: {', '.join(sorted(differing))}")
    return version


# ---- Configuration ----


@functools.cache
def _config() -> ModuleType:
    config = _cgc("cli.config_manager")
    _set(config, save_context_config=lambda _: None, _migrate_legacy_config_yaml=lambda: None)
    if not config.CONTEXT_CONFIG_FILE.exists() and config._LEGACY_CONTEXT_CONFIG_FILE.exists():
        _set(config, CONTEXT_CONFIG_FILE=config._LEGACY_CONTEXT_CONFIG_FILE)
    return config


def config_folder() -> Path:
    return cast("Path", _config().CONFIG_DIR)


def default_settings() -> dict[str, str]:
    return dict(_config().DEFAULT_CONFIG)


def read_dotenv(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    text = io.StringIO(path.read_text(encoding="utf-8", errors="replace"))
    values = importlib.import_module("dotenv").dotenv_values(stream=text)
    return {key: value for key, value in values.items() if value is not None}


def read_yaml(path: Path) -> Row:
    if not path.is_file():
        return {}
    yaml = importlib.import_module("yaml")
    try:
        data = yaml.safe_load(path.read_text(encoding="utf-8")) or {}
    except (yaml.YAMLError, UnicodeError) as error:
        raise Failure("misconfigured", f"{path} is not valid YAML: {error}") from error
    return data if isinstance(data, dict) else {}


def use_settings(settings: dict[str, str]) -> None:
    """Left alone, cgc reads its files, the project's too, again for every statement and log line."""
    _set(_config(), load_config=lambda: settings)


def context_mode() -> str:
    read_yaml(_config().CONTEXT_CONFIG_FILE)
    return str(_config().load_context_config().mode)


def shared_context(name: str | None) -> tuple[str, str, str, str]:
    """Name, backend, database and ignore file. Not for per-repo mode, where cgc's resolver writes."""
    try:
        found = _config().resolve_context(name)
    except ValueError as error:
        raise Failure("misconfigured", str(error)) from error
    return found.context_name, found.database, found.db_path, found.cgcignore_path


def first_run_patterns() -> list[str]:
    """What cgc's first run would put into the global ignore file."""
    config = _config()
    return [] if config._FIRST_RUN_MARKER.exists() else config.DEFAULT_CGCIGNORE_PATTERNS.splitlines()


# ---- Discovery and parsing ----

_NO_DATABASE = SimpleNamespace(get_driver=lambda _=None: None, get_backend_type=lambda: "none")


@functools.cache
def _builder() -> SimpleNamespace:
    module = _cgc("tools.graph_builder")
    _set(module, create_graph_schema=lambda *_: None)
    return cast("SimpleNamespace", module.GraphBuilder(_NO_DATABASE, None, None))


@functools.cache
def file_rules() -> Row:
    builder = _builder()
    return {
        "parsed": sorted(builder.parsers),
        "bare": sorted(builder.generic_extensions),
        "bareNames": sorted(builder.generic_filenames),
        "defaultPatterns": _cgc("tools.indexing.constants").DEFAULT_IGNORE_PATTERNS,
    }


@functools.cache
def _tune_queries() -> None:
    with contextlib.suppress(ImportError, AttributeError):
        tree_sitter = importlib.import_module("tree_sitter")
        # cgc compiles each query anew for each file, which is most of its parsing time.
        _set(tree_sitter, Query=functools.cache(tree_sitter.Query))
        cursor_for = tree_sitter.QueryCursor

        # Captures come in the order of their memory addresses, so two parses of one text would differ.
        def captures(query: object, node: object) -> dict[str, list[SimpleNamespace]]:
            found = cursor_for(query).captures(node)
            return {name: sorted(nodes, key=lambda n: (n.start_byte, -n.end_byte)) for name, nodes in found.items()}

        _set(tree_sitter, QueryCursor=lambda query: SimpleNamespace(captures=functools.partial(captures, query)))


def parse(root: Path, path: Path) -> tuple[Row, Definitions]:
    _tune_queries()
    data = _builder().parse_file(root, path)
    has_parser = "error" not in data or data.get("parse_failed")
    return data, _builder().pre_scan_imports([path]) if has_parser else {}


def grammar_trouble() -> str | None:
    try:
        _cgc("tools.tree_sitter_parser").TreeSitterParser("python")
    except Exception as error:
        return str(error)
    return None


# ---- Resolution ----

# Writer, resolvers, whether they take the definitions, and the keys of the source and target paths.
_PARENT = ("path", "resolved_parent_file_path")
_SIMPLE_LINKS = {
    "implements": (("go_implements", "haskell_implements", "elixir_implements"), False, _PARENT),
    "embeds": (("embeds",), False, _PARENT),
    "companion_of": (("companion_of",), False, ("companion_path", "owner_path")),
    "partial_of": (("partial_of",), False, _PARENT),
    "part_of": (("part_of",), False, ("child_path", "parent_path")),
    "metaclass": (("metaclass",), True, _PARENT),
    "decorated_by": (("decorated_by",), True, ("decorated_path", "decorator_path")),
    "binds": (("binds",), True, ("source_path", "target_path")),
    "previews": (("previews",), True, ("preview_path", "composable_path")),
}
_CALL_KINDS = [f"calls{group}" for group in range(10)]
_CSHARP_TYPES = ("classes", "structs", "records", "interfaces")
LINK_KINDS = ["inherits", "csharp", *_SIMPLE_LINKS, *_CALL_KINDS, "injects", "endpoints"]

_PIPELINE_STEPS = {
    *(f"write_{kind}_links" for kind in _SIMPLE_LINKS),
    *(f"build_{name}_links" for names, _, _ in _SIMPLE_LINKS.values() for name in names),
    *("build_inheritance_and_csharp_files", "write_inheritance_links"),
    *("build_function_call_groups", "write_function_call_groups", "write_cpp_class_function_links"),
    *("write_spring_inject_links", "write_spring_endpoint_properties", "write_spring_data_repo_links"),
    *("write_maven_build_graph", "write_gradle_build_graph", "write_mybatis_links"),
    *("write_orm_mappings", "write_query_links", "build_index_summary"),
}


def remember_paths_afresh() -> None:
    """cgc's resolvers parse and resolve the same paths again and again. Call this whenever a link may have changed."""

    class KnownPath(type(Path())):  # type: ignore[misc]
        resolve = functools.cache(Path.resolve)

    for name in ("calls", "inheritance"):
        _set(_cgc(f"tools.indexing.resolution.{name}"), Path=functools.cache(KnownPath))


def resolve_calls(files: list[Row], definitions: Definitions) -> Iterator[Link]:
    groups = _cgc("tools.indexing.resolution.calls").build_function_call_groups(files, definitions, None)
    for kind, rows in zip(_CALL_KINDS, groups, strict=True):
        for row in rows:
            yield Link(kind, row, row.get("caller_file_path"), row.get("called_file_path"))


def resolve_structure(files: list[Row], definitions: Definitions) -> Iterator[Link]:
    module = _cgc("tools.indexing.resolution.inheritance")
    inherits, csharp_files = module.build_inheritance_and_csharp_files(files, definitions)
    for row in inherits:
        yield Link("inherits", row, row["path"], row["resolved_parent_file_path"])
    for data in csharp_files:
        types = {
            key: [{"name": t["name"], "bases": t.get("bases")} for t in data.get(key, [])] for key in _CSHARP_TYPES
        }
        bases = [base.split("<")[0].strip() for found in types.values() for t in found for base in t["bases"] or []]
        if bases:
            row = {"lang": data["lang"], "path": data["path"], **types}
            yield Link("csharp", row, Path(data["path"]).resolve().as_posix(), None, tuple(bases))
    for kind, (names, takes_definitions, (source, target)) in _SIMPLE_LINKS.items():
        for name in names:
            resolver = getattr(module, f"build_{name}_links")
            for row in resolver(files, definitions) if takes_definitions else resolver(files):
                yield Link(kind, row, Path(row[source]).as_posix(), row[target] and Path(row[target]).as_posix())
    for data in files:
        for row in rows_of(data, "spring_injections"):
            yield Link("injects", row, str(row["injector_path"]), None, (str(row["injected_class"]),))
        for function in rows_of(data, "functions"):
            if function.get("http_method"):
                row = {key: function.get(key) for key in ("path", "line_number", "http_method", "http_path")}
                yield Link("endpoints", {**row, "func_name": function["name"]}, str(function["path"]))


@dataclass
class Build:
    """What cgc reads outside its discovery."""

    maven: Row
    gradle: Row
    mybatis: list[Row]


def read_build(root: Path) -> Build:
    def attempt(module: str, function: str) -> object:
        try:
            return getattr(_cgc(f"tools.languages.{module}"), function)(root)
        except Exception:  # cgc skips such a step too.
            return None

    return Build(
        cast("Row", attempt("maven", "parse_repo_maven") or {}),
        cast("Row", attempt("gradle", "parse_repo_gradle") or {}),
        cast("list[Row]", attempt("mybatis", "find_and_parse_mybatis_mappers") or []),
    )


# ---- Writing ----


@contextlib.contextmanager
def _skipped_if_refused() -> Iterator[None]:
    """Where a backend refuses one of these steps, `cgc index` goes without it too."""
    try:
        yield
    except Exception as error:
        if not is_about_the_data(error):
            raise


class Writer:
    """cgc's own writer, sending its statements wherever it is told to."""

    def __init__(self, statements: Statements, backend: str, root: Path) -> None:
        # Neo4j's managed transactions are left out: the journal and the audit cover an interrupted write.
        driver = SimpleNamespace(session=lambda: contextlib.nullcontext(statements), get_backend_type=lambda: backend)
        self._cgc = _cgc("tools.indexing.persistence.writer").GraphWriter(driver, driver)
        self._root = root

    def repository(self) -> None:
        self._cgc.add_repository_to_graph(self._root)

    def file(self, data: Row) -> None:
        if "error" not in data:
            self._cgc.add_file_to_graph(data, self._root.name, {}, repo_path_str=self._root.as_posix())
        elif not data.get("unsupported"):
            self._cgc.add_minimal_file_node(Path(str(data["path"])), self._root)

    def links(self, kind: str, rows: list[Row]) -> None:
        if kind in _CALL_KINDS:
            self._cgc.write_function_call_groups(*[None] * _CALL_KINDS.index(kind), rows)
        elif kind in _SIMPLE_LINKS:
            getattr(self._cgc, f"write_{kind}_links")(rows)
        elif kind == "injects":
            self._cgc.write_spring_inject_links(rows)
        elif kind == "endpoints":
            self._cgc.write_spring_endpoint_properties(rows)
        else:
            self._cgc.write_inheritance_links(*((rows, []) if kind == "inherits" else ([], rows)), {})

    def cpp_methods(self) -> None:
        self._cgc.write_cpp_class_function_links(self._root.as_posix())

    def build_modules(self, build: Build) -> None:
        with _skipped_if_refused():
            self._cgc.write_maven_build_graph(build.maven, str(self._root))
        with _skipped_if_refused():
            self._cgc.write_gradle_build_graph(build.gradle, str(self._root))

    def tables(self, mappings: list[Row], build: Build) -> None:
        with _skipped_if_refused():
            self._cgc.write_orm_mappings(mappings)
            self._cgc.write_query_links(mappings)
            self._cgc.write_spring_data_repo_links(mappings)
            self._cgc.write_mybatis_links(build.mybatis)

    def optional_passes(self, vectors: bool, inheritance: bool) -> None:
        driver, root, resolver = self._cgc.driver, self._root.as_posix(), None
        if vectors and _cgc("tools.indexing.embeddings").probe_embedding_backend()[0]:
            with _skipped_if_refused():
                _cgc("tools.indexing.embeddings").EmbeddingPipeline(driver).run(root)
        if inheritance:
            if vectors:
                with _skipped_if_refused():
                    resolver = _cgc("tools.indexing.vector_resolver").VectorResolver(driver)
            with _skipped_if_refused():
                _cgc("tools.indexing.resolution.post_resolution").run_inheritance_reresolve(driver, root, resolver)


# ---- Databases ----


def create_schema(driver: Driver, backend: str) -> None:
    _cgc("tools.indexing.schema").create_graph_schema(driver, SimpleNamespace(get_backend_type=lambda: backend))


def falkor_driver(graph: object) -> Driver:
    return cast("Driver", _cgc("core.database_falkordb").FalkorDBDriverWrapper(graph))


def falkor_port(socket: str) -> int:
    return int(_cgc("core.falkor_worker").get_falkordb_port(socket))


def kuzu_buffer_pool() -> int:
    return int(_cgc("core.database_embedded_kuzu").resolve_embedded_buffer_pool_size())


def kuzu_driver(database: object, connections: object, backend: str) -> Driver:
    wrapper = _cgc("core.database_embedded_kuzu").EmbeddedDriverWrapper
    return cast("Driver", wrapper(database, connections, threading.RLock(), backend_id=backend))


def create_kuzu_tables(connection: object) -> None:
    # cgc's manager is a singleton that retries a held lock; only its schema is wanted.
    manager = object.__new__(_cgc("core.database_embedded_kuzu").EmbeddedGraphManager)
    manager._conn = connection
    manager._initialize_schema()


def neo4j_driver(backend: str) -> tuple[Driver, Callable[[], None]]:
    kind = _cgc("core.database").DatabaseManager if backend == "neo4j" else _cgc("core").NornicDBManager
    kind._instance = None
    try:
        manager = kind()
        return manager.get_driver(), manager.close_driver
    except ValueError as error:
        raise Failure("misconfigured", str(error)) from error


# ---- The MCP server ----


class McpServer:
    """cgc's own server, on a database manager of ours, given one request at a time."""

    def __init__(self, manager: object, cwd: Path) -> None:
        module = _cgc("server")
        self._printed: list[str] = []
        _set(
            module,
            resolve_context=lambda **_: SimpleNamespace(database="", db_path="", is_local=True),
            get_database_manager=lambda **_: manager,
            print=self._print,
        )
        _builder()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._server = module.MCPServer(self._loop, cwd)
        self._keep_folders_apart(self._server.code_finder)

    def _print(self, text: str, file: object = None, **_: object) -> None:
        if file is None:
            self._printed.append(text)

    @staticmethod
    def _keep_folders_apart(finder: SimpleNamespace) -> None:
        # cgc filters by bare prefix, so that "app" also finds "app2".
        normalize = finder._normalize_repo_path_filter

        def as_folder(path: str | None) -> str | None:
            found = cast("str | None", normalize(path))
            return f"{found}/" if found and Path(found).is_dir() else found

        finder._normalize_repo_path_filter = as_folder

    def parameters_of(self, tool: str) -> list[str]:
        return texts_of(self._server.tools.get(tool, {}).get("inputSchema", {}), "properties")

    def has_jobs(self) -> bool:
        return bool(self._server.job_manager.list_active_jobs())

    def answer(self, method: str, params: object) -> Row:
        sys.stdin = io.StringIO(json.dumps({"id": 0, "method": method, "params": params or {}}) + "\n")
        asyncio.run_coroutine_threadsafe(self._server._run_loop(self._loop), self._loop).result()
        response = json.loads(self._printed.pop())
        return {key: response[key] for key in ("result", "error") if key in response}
