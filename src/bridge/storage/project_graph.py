"""One project's part of the database: counting it, reading it, and deleting from it by path.

Every query scans one label. Kuzu returns wrong rows, and so deletes wrong ones, when it filters a
scan of several; the others have no index without a label.
cgc's own helpers for deleting are never called: they purge the unimported modules of every project, and miss symbols
that have lost their `CONTAINS` edge.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, cast

from bridge.core.entry import Counts
from bridge.core.shapes import Row
from bridge.core.task import Task
from bridge.storage.database import Database, quoted

# Shared between projects by name, and dropped only when a run of ours took their last edge.
SHARED = {"Module": "name", "ExternalClass": "name", "DbTable": "name", "ExternalLibrary": "artifact_id"}
BUILD_MODULES = ("MavenModule", "GradleModule")
PATHLESS = ("ExternalFunction", "Datasource", "DbColumn", "RedisKeyPattern")
NO_SYMBOLS = ("Repository", "Directory", "File", "Parameter", *BUILD_MODULES)
# Written with a file's own nodes, or for the whole project. Every other edge comes from resolution.
FILE_EDGES = ("CONTAINS", "HAS_PARAMETER", "IMPORTS", "INCLUDES")
TABLE_EDGES = ("MAPS_TO", "READS", "WRITES")
# How many files are deleted between two progress reports.
DELETE_BATCH = 200
# How many files' nodes of one label are read at a time.
READ_BATCH = 150
# With its label, these tell a node from all others.
IDENTITY = ["path", "name", "line_number", "occurrence_index", "function_line_number"]
END_KEYS = [*IDENTITY, "language"]


class Node(NamedTuple):
    label: str
    properties: Row


class Edge(NamedTuple):
    kind: str
    source: Node
    target: Node
    properties: Row


ELSEWHERE = Node("", {})


def repositories(database: Database) -> dict[str, str | None]:
    """Each root, with its `indexed_at`."""
    if "Repository" not in database.labels():
        return {}
    rows = database.query("MATCH (r:Repository) RETURN r.path, r.indexed_at")
    return {str(path): str(at) if at else None for path, at in rows}


class ProjectGraph:
    def __init__(self, database: Database, root: Path) -> None:
        self.database = database
        self.root = root.as_posix()
        roots = repositories(database)
        self.exists = self.root in roots
        self.indexed_at = roots.get(self.root)
        self._prefix = f"{self.root}/"
        self._others = tuple(f"{path}/" for path in roots if not self._prefix.startswith(f"{path}/"))
        self._enclosing = tuple(f"{path}/" for path in roots if self.root.startswith(f"{path}/"))
        self.other_roots = sorted(roots.keys() - {self.root})
        self._labels = database.labels()

    def refresh_labels(self) -> None:
        self._labels = self.database.labels()

    def has_label(self, label: str) -> bool:
        return label in self._labels

    def is_under_root(self, path: str) -> bool:
        return path.startswith(self._prefix)

    def is_in_enclosing_project(self, path: str) -> bool:
        return path.startswith(self._enclosing)

    def belongs_to_another(self, path: str) -> bool:
        """A project nested in this one, such as a worktree or an indexed package, or one that a symlink leads into."""
        return path.startswith(self._others)

    def _owned(self, *without: str) -> list[str]:
        return [label for label in self._labels if label not in (*SHARED, *PATHLESS, *without)]

    def _each(
        self, labels: Iterable[str], rest: str, paths: Collection[str], *, whole: bool = False
    ) -> Iterator[tuple[str, list[object]]]:
        """Runs `rest` on the nodes `a` at these paths and, if `whole`, anywhere under the root."""
        listed = sorted(path for path in paths if path != self.root and not (whole and path.startswith(self._prefix)))
        scopes: list[tuple[str, object]] = [("STARTS WITH", self._prefix)] * whole
        scopes += [("IN", listed)] * bool(listed)
        own_node: list[tuple[str, object]] = [("=", self.root)] * (whole or self.root in paths)
        asked = [
            (label, f"MATCH (a:{quoted(label)}){rest.replace('SCOPE', f'a.path {test} $scope')}", scope)
            for label in labels
            if label in self._labels
            for test, scope in (own_node if label == "Repository" else scopes)
        ]
        answers = self.database.queries([(query, scope) for _, query, scope in asked])
        return ((label, row) for (label, _, _), rows in zip(asked, answers, strict=True) for row in rows)

    # ---- Reading ----

    def count_by_path(self, paths: Collection[str], *, whole: bool) -> Counts:
        """Nodes, outgoing edges and symbols, by path."""

        def counted(labels: Iterable[str], pattern: str, nodes: str, edges: str) -> Iterator[tuple[str, list[object]]]:
            # Most paths have the same figures as others, and a client decodes each value slowly.
            figures = f"WITH a.path AS place, {nodes} AS nodes, {edges} AS edges RETURN nodes, edges, collect(place)"
            return self._each(labels, f"{pattern} WHERE SCOPE {figures}", paths, whole=whole)

        degree, with_edges = self.database.out_degree_of("a"), self._owned("Parameter", *BUILD_MODULES)
        rows = list(counted(with_edges, "", "count(*)", f"toInteger(sum({degree}))" if degree else "0"))
        if not degree:
            rows += counted({label for label, _ in rows}, "-[r]->()", "0", "count(r)")
        rows += counted(["Parameter"], "", "count(*)", "0")
        counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
        for label, row in rows:
            nodes, edges, places = cast("tuple[int, int, list[str]]", row)
            for of_path in map(counts.__getitem__, places):
                of_path[0] += nodes
                of_path[1] += edges
                of_path[2] += 0 if label in NO_SYMBOLS else nodes
        return dict(counts)

    def size(self) -> dict[str, int]:
        counts = [c for path, c in self.count_by_path([], whole=True).items() if not self.belongs_to_another(path)]
        files = self._each(["File"], " WHERE SCOPE RETURN a.path", [], whole=True)
        own = sum(not self.belongs_to_another(str(path)) for _, (path,) in files)
        return {"files": own, "symbols": sum(symbols for _, _, symbols in counts)}

    def totals(self) -> list[int]:
        """Of the whole database, and cheap: while these stand still, nobody else has written."""
        if not self._labels:
            return []
        queries = "MATCH (n) RETURN count(n)", "MATCH ()-[r]->() RETURN count(r)"
        return [cast("int", self.database.query(query)[0][0]) for query in queries]

    def read(self, paths: Collection[str]) -> Iterator[tuple[list[Node], list[Edge]]]:
        """All under the root and at these paths, in parts: first the nodes, then the edges.

        The end of an edge has only the properties in END_KEYS, and a shared node only its name.
        """
        database = self.database
        id_a, id_b = database.id_of("a"), database.id_of("b")
        listed = list(self._each(self._owned(), " WHERE SCOPE RETURN DISTINCT a.path", paths, whole=True))
        parts = [
            (label, found[at : at + READ_BATCH])
            for label in self._owned()
            for found in [[str(path) for owner, (path,) in listed if owner == label]]
            for at in range(0, len(found), READ_BATCH)
        ]
        known = {}
        for label, part in parts:
            rows = self._each([label], f" WHERE SCOPE RETURN {id_a}, {database.properties_of('a')}", part)
            nodes = {repr(key): Node(label, database.plain(properties)) for _, (key, properties) in rows}
            for key, (_, properties) in nodes.items():
                known[key] = Node(label, {name: properties[name] for name in END_KEYS if name in properties})
            yield list(nodes.values()), []
        for label, name in ((label, name) for label, name in SHARED.items() if label in self._labels):
            shared = database.query(f"MATCH (a:{label}) RETURN {id_a}, a.{name}")
            known.update((repr(key), Node(label, {name: value})) for key, value in shared)

        def edge(kind: object, a: object, b: object, properties: object) -> Edge:
            ends = known.get(repr(a), ELSEWHERE), known.get(repr(b), ELSEWHERE)
            return Edge(str(kind), *ends, database.plain(properties))

        returned = f"RETURN {database.type_of('r')}, {id_a}, {id_b}, {database.properties_of('r')}"
        for label, part in ((label, part) for label, part in parts if label != "Parameter"):
            yield [], [edge(*row) for _, row in self._each([label], f"-[r]->(b) WHERE SCOPE {returned}", part)]
        if "Module" in self._labels:
            members = f"MATCH (a:Module)-[r:`CONTAINS`]->(b:Function) WHERE b.path STARTS WITH $prefix {returned}"
            yield [], [edge(*row) for row in database.query(members, prefix=self._prefix)]

    def contained(self, paths: Collection[str], *, whole: bool) -> dict[str, int]:
        """How many symbols each of these files has an edge to."""
        counts: dict[str, int] = defaultdict(int)
        query = f"-[:`CONTAINS`]->(b) WHERE SCOPE RETURN a.path, {self.database.label_of('b')}, count(*)"
        for _, (path, label, count) in self._each(["File"], query, paths, whole=whole):
            counts[str(path)] += 0 if label in SHARED else int(str(count))
        return counts

    def shared_targets(self, paths: Collection[str], *, whole: bool = False) -> list[list[str]]:
        """Label and name of each, and the type of the edge that leads there."""
        sources = {"Module": ["File", "Class"], "ExternalClass": self._owned(*NO_SYMBOLS, "Function")}
        if whole:
            sources |= {"DbTable": ["Class", "Function"], "ExternalLibrary": [*BUILD_MODULES]}
        found = set()
        for label in sources.keys() & self._labels:
            query = f"-[r]->(b:{label}) WHERE SCOPE RETURN DISTINCT b.{SHARED[label]}, {self.database.type_of('r')}"
            possible = [source for source in sources[label] if self.database.can_connect(source, label)]
            rows = self._each(possible, query, paths, whole=whole)
            found |= {(label, str(name), str(kind)) for _, (name, kind) in rows}
        return [list(target) for target in sorted(found)]

    def has_table_edges(self) -> bool:
        return any(label == "DbTable" for label, _, _ in self.shared_targets([], whole=True))

    # ---- Deleting ----

    def _delete_edges(
        self, labels: Iterable[str], paths: Collection[str], *, target: str = "", sparing: Collection[str] = ()
    ) -> None:
        for label in (label for label in labels if label in self._labels):
            # Any other node at the root is an enclosing project's.
            if own := sorted(path for path in paths if (path == self.root) == (label == "Repository")):
                self.database.delete_edges(label, "a.path IN $paths", target=target, sparing=sparing, paths=own)

    def delete_edges_into_root(self, paths: Collection[str]) -> None:
        """Those from the nodes at these paths to any node under the root."""
        labels = self._owned("Repository", "Directory", *BUILD_MODULES)
        query = f"-[r]->(b) WHERE SCOPE RETURN DISTINCT {self.database.label_of('b')}"
        condition = "a.path IN $paths AND b.path STARTS WITH $prefix"
        for label, (target,) in list(self._each(self._owned("Parameter", *BUILD_MODULES), query, paths)):
            if target in labels:
                self.database.delete_edges(
                    label, condition, target=str(target), paths=sorted(paths), prefix=self._prefix
                )

    def delete_nodes(self, paths: Collection[str], *sparing: str) -> None:
        labels = self._owned("Repository", *BUILD_MODULES, *sparing)
        # Looking is much cheaper than planning a delete that finds nothing.
        for label, _ in list(self._each(labels, " WHERE SCOPE RETURN 1 LIMIT 1", paths)):
            self.database.delete(label, "a.path IN $paths", paths=sorted(paths))

    def empty_files(self, paths: Collection[str]) -> None:
        """Leaves the File nodes, which a nested or enclosing project may have edges to."""
        self.delete_nodes(paths, "File", "Directory")
        self._delete_edges(["File"], paths)

    def delete_resolved_edges(self, paths: Collection[str]) -> None:
        labels = ["Module", *self._owned("Parameter", "Directory", "Repository", *BUILD_MODULES)]
        self._delete_edges(labels, paths, sparing=FILE_EDGES + TABLE_EDGES)

    def disown_modules(self, paths: Collection[str]) -> None:
        """For the modules that one of these files was the last to define."""
        self._delete_edges(["Module"], paths, sparing=FILE_EDGES)
        list(self._each(["Module"], " WHERE SCOPE SET a.path = NULL, a.line_number = NULL", paths))

    def delete_table_edges(self, paths: Collection[str]) -> None:
        if "DbTable" in self._labels:
            self._delete_edges(["Class", "Function"], paths, target="DbTable")

    def delete_build_modules(self) -> None:
        for label in (label for label in BUILD_MODULES if label in self._labels):
            self.database.delete(label, "a.repo_path = $root", root=self.root)

    def delete_repository_edges(self) -> None:
        """The node stays, so that an interrupted rebuild is a graph to resume and not one that vanished."""
        self._delete_edges(["Repository"], [self.root])

    def _shared_with_others(self) -> set[str]:
        """The files and folders under the root that an enclosing or an inner project contains too."""
        others = [root for root in repositories(self.database) if root != self.root]
        found = set()
        for root in others:
            if self._prefix.startswith(f"{root}/") and "Directory" in self._labels:
                # An enclosing project has a Directory node for this root, unless it ignores the folder.
                query = "MATCH (a:Directory) WHERE a.path = $root RETURN 1"
                if self.database.query(query, root=self.root):
                    return set(self.count_by_path([], whole=True))
            elif root.startswith(self._prefix):
                found |= set(ProjectGraph(self.database, Path(root)).count_by_path([], whole=True)) - {root}
        return found

    def delete_project(self, task: Task) -> None:
        """The Repository node goes last, so that a removal which was cut short is listed, and can be repeated."""
        paths = sorted(self.count_by_path([], whole=True).keys() - self._shared_with_others() - {self.root})
        candidates = self.shared_targets(paths, whole=True)
        for done in range(0, len(paths), DELETE_BATCH):
            task.progress("writing", done, len(paths))
            self.delete_nodes(paths[done : done + DELETE_BATCH])
        self.disown_modules(paths)
        self.delete_build_modules()
        self.drop_unused(candidates)
        self.database.delete("Repository", "a.path = $root", root=self.root)

    def drop_unused(self, candidates: list[list[str]]) -> None:
        for label, key in SHARED.items():
            names = {name for kind, name, _ in candidates if kind == label}
            if names and label in self._labels:
                match = f"MATCH (a:{label}) WHERE a.{key} IN $names"
                used = self.database.query(f"{match} MATCH (a)<-[]-() RETURN DISTINCT a.{key}", names=sorted(names))
                if unused := names - {name for (name,) in used}:
                    self.database.delete(label, f"a.{key} IN $names", names=sorted(unused))
