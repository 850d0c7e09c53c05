"""cgc's writer, step by step."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

from bridge.cgc.build import Build
from bridge.cgc.loading import load, patch
from bridge.cgc.patched import is_known
from bridge.cgc.resolution import known_paths
from bridge.cgc.steps import CALL_KINDS, SIMPLE_EDGES
from bridge.core.failures import is_about_the_data
from bridge.core.shapes import Row, Statements


@contextlib.contextmanager
def _skipped_if_refused() -> Iterator[None]:
    """Where a backend refuses one of these steps, `cgc index` goes without it too."""
    try:
        yield
    except Exception as error:
        if not is_about_the_data(error):
            raise


def can_write_in_bulk() -> bool:
    return is_known("tools.indexing.persistence.writer")


@functools.cache
def _skip_unused_scan() -> None:
    """Unless it is to redact them, cgc scans every string for secrets only to log what it finds."""
    with contextlib.suppress(ImportError, AttributeError):
        scanner = load("utils.secret_scanner")
        scan = scanner.scan_props_and_redact
        patch(scanner, scan_props_and_redact=lambda row, redact=False: scan(row, True) if redact else (row, []))


def remember_paths() -> None:
    """For a process that is about to write many files: cgc resolves each of their folders several times."""
    patch(load("tools.indexing.persistence.writer"), Path=known_paths())


class Writer:
    """cgc's own writer, sending its statements wherever it is told to."""

    def __init__(self, statements: Statements, backend: str, root: Path) -> None:
        # Neo4j's managed transactions are left out: the journal and the audit cover an interrupted write.
        driver = SimpleNamespace(session=lambda: contextlib.nullcontext(statements), get_backend_type=lambda: backend)
        self._cgc = load("tools.indexing.persistence.writer").GraphWriter(driver, driver)
        self._root = root
        if can_write_in_bulk():
            _skip_unused_scan()

    def repository(self) -> None:
        self._cgc.add_repository_to_graph(self._root)

    def file(self, data: Row) -> None:
        if "error" not in data:
            self._cgc.add_file_to_graph(data, self._root.name, {}, repo_path_str=self._root.as_posix())
        elif not data.get("unsupported"):
            self._cgc.add_minimal_file_node(Path(str(data["path"])), self._root)

    def edges(self, kind: str, rows: list[Row]) -> None:
        if kind in CALL_KINDS:
            self._cgc.write_function_call_groups(*[None] * CALL_KINDS.index(kind), rows)
        elif kind in SIMPLE_EDGES:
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
        if vectors and load("tools.indexing.embeddings").probe_embedding_backend()[0]:
            with _skipped_if_refused():
                load("tools.indexing.embeddings").EmbeddingPipeline(driver).run(root)
        if inheritance:
            if vectors:
                with _skipped_if_refused():
                    resolver = load("tools.indexing.vector_resolver").VectorResolver(driver)
            with _skipped_if_refused():
                load("tools.indexing.resolution.post_resolution").run_inheritance_reresolve(driver, root, resolver)
