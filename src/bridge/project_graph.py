"""One project's part of the database: counting it, reading it, and deleting from it by path."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from baseline import Counts
from database import Database
from shapes import Row

# Shared between projects by name, and dropped only when a run of ours took their last edge.
SHARED = {"Module": "name", "ExternalClass": "name", "DbTable": "name", "ExternalLibrary": "artifact_id"}
BUILD_MODULES = ("MavenModule", "GradleModule")
PATHLESS = {"ExternalFunction", "Datasource", "DbColumn", "RedisKeyPattern"}
# Written with a file's own nodes. Every other edge comes from resolution.
FILE_EDGES = ("CONTAINS", "HAS_PARAMETER", "IMPORTS", "INCLUDES")
TABLE_EDGES = ("MAPS_TO", "READS", "WRITES")
NO_SYMBOLS = ("Repository", "Directory", "File", "Parameter", *BUILD_MODULES)

Edge = tuple[str, tuple[object, ...], tuple[object, ...], Row]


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
        self._others = [f"{path}/" for path in roots if not f"{self.root}/".startswith(f"{path}/")]
        self._labels = database.labels()

    def refresh_labels(self) -> None:
        self._labels = self.database.labels()

    def belongs_to_another(self, path: str) -> bool:
        """A project nested in this one, such as a worktree or an indexed package, or one that a link leads into."""
        return any(path.startswith(other) for other in self._others)

    def _among(self, labels: Collection[str]) -> list[str]:
        return self.database.patterns([label for label in self._labels if label in labels])

    def _owned(self, without: Collection[str] = ()) -> list[str]:
        skipped = {*SHARED, *PATHLESS, "Repository", *without}
        return self._among([label for label in self._labels if label not in skipped])

    def _each(self, patterns: list[str], query: str, **parameters: object) -> Iterator[list[object]]:
        for pattern in patterns:
            yield from self.database.query(query.replace(":LABEL", pattern), **parameters)

    def _within(self, query: str, labels: list[str], paths: Collection[str], whole: bool) -> Iterator[list[object]]:
        """Runs a query on nodes `a` at these paths and, if `whole`, anywhere under the root."""
        prefix = f"{self.root}/"
        if whole:
            yield from self._each(labels, query.replace("SCOPE", "a.path STARTS WITH $prefix"), prefix=prefix)
        listed = [path for path in paths if path != self.root and not (whole and path.startswith(prefix))]
        if listed:
            yield from self._each(labels, query.replace("SCOPE", "a.path IN $paths"), paths=listed)
        if whole or self.root in paths:
            # Kuzu refuses a property that the label has no column for.
            own = query.replace("SCOPE", "a.path = $root").replace("a.line_number", "NULL")
            yield from self._each(self._among(["Repository"]), own, root=self.root)

    # ---- Reading ----

    def census(self, paths: Collection[str], *, whole: bool) -> Counts:
        counts: Counts = defaultdict(lambda: [0, 0, 0])
        labels, label = self._owned(BUILD_MODULES), self.database.label_of("a")
        nodes = f"MATCH (a:LABEL) WHERE SCOPE RETURN a.path, {label}, count(*)"
        for path, kind, count in self._within(nodes, labels, paths, whole):
            counts[str(path)][0] += int(str(count))
            counts[str(path)][2] += 0 if kind in NO_SYMBOLS else int(str(count))
        edges = "MATCH (a:LABEL)-[r]->() WHERE SCOPE RETURN a.path, count(r)"
        for path, count in self._within(edges, labels, paths, whole):
            counts[str(path)][1] += int(str(count))
        return dict(counts)

    def totals(self) -> tuple[object, ...]:
        """Of the whole database, and cheap: while these stand still, nobody else has written."""
        if not self._labels:
            return ()
        nodes, edges = "MATCH (n) RETURN count(n)", "MATCH ()-[r]->() RETURN count(r)"
        return self.database.query(nodes)[0][0], self.database.query(edges)[0][0]

    def nodes(self, paths: Collection[str]) -> Iterator[tuple[str, Row]]:
        database = self.database
        query = f"MATCH (a:LABEL) WHERE SCOPE RETURN {database.label_of('a')}, {database.properties_of('a')}"
        for label, properties in self._within(query, self._owned(), paths, True):
            yield str(label), database.plain(properties)

    def edges(self, paths: Collection[str]) -> Iterator[Edge]:
        """With each end as label, path, name and line."""
        database = self.database
        ends = ", ".join(f"{database.label_of(n)}, {n}.path, {n}.name, {n}.line_number" for n in "ab")
        returned = f"RETURN {database.type_of('r')}, {ends}, {database.properties_of('r')}"
        outgoing = f"MATCH (a:LABEL)-[r]->(b) WHERE SCOPE {returned}"
        rows = list(self._within(outgoing, self._owned(), paths, True))
        if "Module" in self._labels:
            members = f"MATCH (a:Module)-[r:`CONTAINS`]->(b) WHERE b.path STARTS WITH $prefix {returned}"
            rows += database.query(members, prefix=f"{self.root}/")
        for kind, *columns, properties in rows:
            yield str(kind), tuple(columns[:4]), tuple(columns[4:]), database.plain(properties)

    def contained(self, paths: Collection[str]) -> dict[str, int]:
        """How many symbols each of these files has an edge to."""
        query = "MATCH (a:File)-[:`CONTAINS`]->(b) WHERE a.path IN $paths AND b.path = a.path AND {} <> 'Module'"
        rows = self.database.query(
            query.format(self.database.label_of("b")) + " RETURN a.path, count(b)", paths=[*paths]
        )
        return {str(path): int(str(count)) for path, count in rows}

    def shared_neighbours(self, paths: Collection[str], *, whole: bool = False) -> list[list[str]]:
        """Label and name of each, and the type of the edge that leads there."""
        database, found = self.database, set()
        for label, key in SHARED.items():
            sources = {"Module": ["File", "Class"], "ExternalLibrary": [*BUILD_MODULES]}.get(label)
            if label in self._labels and (whole or label in ("Module", "ExternalClass")):
                query = f"MATCH (a:LABEL)-[r]->(b:{label}) WHERE SCOPE RETURN DISTINCT b.{key}, {database.type_of('r')}"
                rows = self._within(query, self._among(sources) if sources else self._owned(), paths, whole)
                found |= {(label, str(name), str(kind)) for name, kind in rows}
        return [list(neighbour) for neighbour in sorted(found)]

    def has_table_links(self) -> bool:
        return any(label == "DbTable" for label, _, _ in self.shared_neighbours([], whole=True))

    # ---- Deleting ----

    def _write(self, query: str, labels: list[str], paths: Collection[str]) -> None:
        if paths:
            list(self._each(labels, query, paths=sorted(paths)))

    def delete_nodes(self, paths: Collection[str]) -> None:
        self._write("MATCH (a:LABEL) WHERE a.path IN $paths DETACH DELETE a", self._owned(BUILD_MODULES), paths)

    def empty_files(self, paths: Collection[str]) -> None:
        """Leaves the File nodes, which a nested or enclosing project may have edges to."""
        symbols = self._owned(["File", "Directory", *BUILD_MODULES])
        self._write("MATCH (a:LABEL) WHERE a.path IN $paths DETACH DELETE a", symbols, paths)
        self._write("MATCH (a:LABEL)-[r]->() WHERE a.path IN $paths DELETE r", self._among(["File"]), paths)

    def delete_links(self, paths: Collection[str]) -> None:
        kept = ", ".join(f"'{kind}'" for kind in FILE_EDGES + TABLE_EDGES)
        query = (
            f"MATCH (a:LABEL)-[r]->() WHERE a.path IN $paths AND NOT {self.database.type_of('r')} IN [{kept}] DELETE r"
        )
        self._write(query, self._owned(["Parameter", "Directory", *BUILD_MODULES]), paths)

    def delete_module_links(self, paths: Collection[str]) -> None:
        """Edges that start at a module which one of these files was the last to define."""
        query = (
            f"MATCH (a:LABEL)-[r]->() WHERE a.path IN $paths AND {self.database.type_of('r')} <> 'CONTAINS' DELETE r"
        )
        self._write(query, self._among(["Module"]), paths)

    def forget_module_paths(self, paths: Collection[str]) -> None:
        query = "MATCH (a:LABEL) WHERE a.path IN $paths SET a.path = NULL, a.line_number = NULL"
        self._write(query, self._among(["Module"]), paths)

    def delete_table_links(self, paths: Collection[str]) -> None:
        if "DbTable" in self._labels:
            query = "MATCH (a:LABEL)-[r]->(:DbTable) WHERE a.path IN $paths DELETE r"
            self._write(query, self._among(["Class", "Function"]), paths)

    def delete_build_modules(self) -> None:
        query = "MATCH (a:LABEL) WHERE a.repo_path IN $paths DETACH DELETE a"
        self._write(query, self._among(BUILD_MODULES), [self.root])

    def delete_repository_edges(self) -> None:
        """The node stays, so that an interrupted rebuild is a graph to resume and not one that vanished."""
        self._write("MATCH (a:LABEL)-[r]->() WHERE a.path IN $paths DELETE r", self._among(["Repository"]), [self.root])

    def drop_unused(self, neighbours: list[list[str]]) -> None:
        for label, key in SHARED.items():
            names = {name for kind, name, _ in neighbours if kind == label}
            if names and label in self._labels:
                match = f"MATCH (a:{label}) WHERE a.{key} IN $paths"
                used = self.database.query(f"{match} MATCH (a)<-[]-() RETURN DISTINCT a.{key}", paths=sorted(names))
                self._write(f"{match} DETACH DELETE a", [""], names - {name for (name,) in used})
