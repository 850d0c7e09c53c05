"""Lists the projects of a database, and removes one of them."""

import shutil
from pathlib import Path
from typing import cast

from bridge.core.protocol import StoredProject
from bridge.core.task import Task
from bridge.storage.access import Access
from bridge.storage.linked_files import LinkedFiles
from bridge.storage.project_graph import ProjectGraph, repositories
from bridge.sync import baseline as baselines
from bridge.sync.project import Project, all_link_targets, folder_for


def _size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("*") if file.is_file())


def _cache_folders(cache: Path, access: Access) -> list[tuple[str, Path]]:
    """Root and folder of each cache that is for this database, or for a per-repo one that went with its project."""
    found = []
    for file in cache.glob("*/*baseline.jsonl"):
        header = baselines.read_header(file) or {"root": "", "database": ""}
        root, database = str(header["root"]), str(header["database"])
        ours = file.parent == folder_for(cache, access.location, Path(root))
        by_cli = file.name != "baseline.jsonl" and database == access.location.database
        if root and (ours or by_cli or (Path(database).is_relative_to(root) and not Path(root).exists())):
            found.append((Path(root).as_posix(), file.parent))
    return found


def list_projects(access: Access, cache: Path, task: Task, *, follow_links: bool) -> list[StoredProject]:
    database = access.open_for_reading(task)
    indexed = repositories(database) if database else {}
    folders = _cache_folders(cache, access)

    def describe(root: str) -> StoredProject:
        project = Project(Path(root), access.location, cache, follow_links=follow_links)
        project.other_roots = sorted(indexed.keys() - {root})
        header = baselines.read_header(project.file) or {}
        summary = cast("dict[str, int]", header.get("summary", {}))
        verified = root in indexed and (header.get("indexedAt"), header.get("tie")) == (
            indexed[root],
            project.settings_digest,
        )
        if database and root in indexed and not verified:
            summary = ProjectGraph(database, project.root).size()
        return {
            "root": str(project.root),
            "inDatabase": root in indexed,
            "verified": verified,
            "files": summary.get("files", 0),
            "symbols": summary.get("symbols", 0),
            "syncedAt": summary.get("syncedAt"),
            "cacheBytes": sum(_size_of(folder) for owner, folder in folders if owner == root),
            "layout": project.describe(),
        }

    return [describe(root) for root in sorted({*indexed, *(root for root, _ in folders)})]


def _delete_graph(graph: ProjectGraph, link_targets: set[str], task: Task) -> None:
    linked = LinkedFiles(graph).find(link_targets)
    if not (graph.exists or linked):
        return
    graph.database.prepare_for_writes()
    imported = graph.shared_targets(linked)
    LinkedFiles(graph).release(linked)
    graph.drop_unused(imported)
    if graph.exists:
        graph.delete_project(task)
    graph.database.save(task)


def remove_project(root: Path, access: Access, cache: Path, task: Task) -> None:
    """The baseline goes first, so that a graph which is half deleted is never taken for a true one."""
    own_folder = folder_for(cache, access.location, root)
    folders = {own_folder, *(folder for owner, folder in _cache_folders(cache, access) if owner == root.as_posix())}
    with access.run_on(own_folder):
        database = access.open(task, write=True)
        access.refuse_if_written_by_another(root)
        targets = all_link_targets(root, baselines.load(own_folder / "baseline.jsonl"))
        (own_folder / "baseline.jsonl").unlink(missing_ok=True)
        if database:
            _delete_graph(ProjectGraph(database, root), targets, task)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
