"""A bulk load that fails is finished by cgc's writer, so a broken one shows only as lost time."""

import contextlib
import shutil
from pathlib import Path

from planning import LIMITS, Project, RecordingTask, scan

from bridge.host.location import Location
from bridge.storage.kuzu_database import KuzuDatabase
from bridge.storage.project_graph import ProjectGraph
from bridge.sync import file_writing


def test_every_bulk_load_of_the_sample_succeeds(tmp_path, monkeypatch):
    monkeypatch.setattr(file_writing, "is_about_the_data", lambda _: False)
    project, task = Project(tmp_path, {"top.js": "function start() {}\nstart();\n"}), RecordingTask()
    shutil.copytree(Path(__file__).parents[1] / "samples/polyglot", project.root, dirs_exist_ok=True)
    location = Location("global", "kuzudb", "kuzudb", str(tmp_path / "kuzudb"), "", {}, (), None)
    with contextlib.closing(KuzuDatabase(location, writable=True)) as database, project.planner.turn(task):
        database.prepare_for_writes()
        plan = project.planner.plan(scan(project.root), {}, False, project.links, LIMITS, task)
        writer = file_writing.FileWriter(project.root, ProjectGraph(database, project.root), "kuzudb", task)
        writer.writer.repository()
        assert writer.files(plan, plan.by_graph_path, set(), set()) == {}
        writer.edges((list(plan.edges_from(file)) for file in plan.digests), len(plan.digests), lambda _: True)
        assert database.query("MATCH (:File {name: 'top.js'})-[:CALLS]->(b) RETURN b.name") == [["start"]]
