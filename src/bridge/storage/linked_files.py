"""The files outside a project's root that are in its graph because a link leads there, and how they leave it.

cgc stores such a file under the path of the link's target, with a CONTAINS edge straight from the Repository node.
That edge tells whose the file is, even with no baseline. Another project may have the same file: as its own, with an
edge from the file's folder, or through a link too.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from bridge.cgc.parsing import language_of
from bridge.storage.project_graph import ProjectGraph, repositories


class LinkedFiles:
    def __init__(self, graph: ProjectGraph) -> None:
        self._graph, self._database = graph, graph.database

    def _held(self) -> set[str]:
        if not (self._graph.exists and self._graph.has_label("File")):
            return set()
        match = "MATCH (a:Repository)-[:`CONTAINS`]->(b:File) WHERE a.path = $root AND NOT b.path STARTS WITH $prefix"
        rows = self._database.query(f"{match} RETURN b.path", root=self._graph.root, prefix=f"{self._graph.root}/")
        return {str(path) for (path,) in rows}

    def _containers(self, files: Collection[str]) -> dict[str, set[str]]:
        """For each file, the paths of the Repository and Directory nodes that contain it."""
        found = defaultdict(set)
        for label in filter(self._graph.has_label, ("Repository", "Directory")):
            query = f"MATCH (a:File)<-[:`CONTAINS`]-(b:{label}) WHERE a.path IN $paths RETURN a.path, b.path"
            for file, container in self._database.query(query, paths=sorted(files)):
                found[str(file)].add(str(container))
        return found

    def _abandoned(self, paths: Iterable[str]) -> set[str]:
        outside = sorted(path for path in paths if not self._graph.is_under_root(path))
        if not (outside and self._graph.has_label("File")):
            return set()
        rows = self._database.query("MATCH (a:File) WHERE a.path IN $paths RETURN a.path", paths=outside)
        return {str(path) for (path,) in rows} - self._containers(outside).keys()

    def find(self, targets: Iterable[str] = ()) -> set[str]:
        """Those that this project's graph contains, and those of its links' `targets` that no project's graph does.

        `cgc delete`, `cgc index --force` and an earlier release's `remove` take the edge away and leave the file.
        """
        return self._held() | self._abandoned(targets)

    def _restore(self, files: set[str]) -> None:
        """Undoes what a write through a link has done to files of other projects.

        The link's name chose the parser, so a file that cgc only lists may have got symbols. If its owner parses it
        too, the owner's next check finds any symbol or edge that differs, but not a property.
        """
        self._graph.empty_files({file for file in files if not language_of(file)})
        roots = repositories(self._database)
        for file in files:
            path, update = PurePosixPath(file), "MATCH (a:File) WHERE a.path = $path"
            if not language_of(file):
                self._database.query(f"{update} SET a.language = NULL, a.relative_path = NULL", path=file)
            elif owner := next((folder for folder in path.parents if str(folder) in roots), None):
                names = {"name": path.name, "relative": str(path.relative_to(owner))}
                query = f"{update} AND a.relative_path = $name SET a.relative_path = $relative"
                self._database.query(query, path=file, **names)
            self._database.query(f"{update} SET a.name = $name", path=file, name=path.name)

    def release(self, files: set[str]) -> None:
        """Takes these out of this project's graph, and deletes those that no other project contains.

        The edge from the Repository node goes last, so that a run which is stopped can be repeated.
        """
        if not files:
            return
        graph = self._graph
        others = {file: found - {graph.root} for file, found in self._containers(files).items()}
        kept = {file for file in files if others.get(file)}
        graph.empty_files(files - kept)
        graph.disown_modules(files - kept)
        graph.delete_nodes(files - kept, "Directory")
        if not kept:
            return
        self._restore({file for file in kept if str(PurePosixPath(file).parent) in others[file]})
        # A project that encloses this one has edges of its own into it.
        graph.delete_edges_into_root({file for file in kept if not graph.is_in_enclosing_project(file)})
        condition = "a.path = $root AND b.path IN $paths"
        self._database.delete_edges("Repository", condition, target="File", root=graph.root, paths=sorted(kept))
