"""Resolving file by file gives the edges of cgc's unchanged resolver, in its order, after any series of edits."""

import contextlib
import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from planning import Project, RecordingTask, write
from random_code import STEMS, WRITERS

from bridge.analysis import resolver
from bridge.analysis.resolving_jobs import edges_digest
from bridge.cgc.file_resolution import can_resolve_by_file
from bridge.cgc.writer import can_write_in_bulk
from bridge.core.failures import Cancelled
from bridge.core.shapes import ResolvedEdge

POLYGLOT = Path(__file__).parents[1] / "samples" / "polyglot"
EXAMPLES = int(os.environ.get("RUNS", "25"))
MIXES = [[".py"], [".ts", ".js"], [".java"], [".kt"], [".java", ".kt"], [".go", ".py"], [".cs"], list(WRITERS)]


def test_the_patches_apply_to_the_tested_cgc():
    assert can_resolve_by_file() and can_write_in_bulk()


def random_edit(random, root, suffixes):
    suffix = random.choice(suffixes)
    path = random.choice(STEMS) + suffix
    file = root / path
    lines = file.read_text().splitlines(keepends=True) if file.is_file() else []
    at = random.randrange(len(lines) + 1)
    kind = random.choice(["new", "append", "shift", "shift", "cut", "join", "delete", "symlink"]) if lines else "new"
    if kind == "symlink":
        link = root / f"{random.choice(['0', 'link'])}{suffix}"
        link.unlink(missing_ok=True)
        link.symlink_to(file)
        return
    text = {
        "new": [WRITERS[suffix](random)],
        "append": [*lines, WRITERS[suffix](random)],
        "shift": [*lines[:at], "\n" * random.randint(1, 3), *lines[at:]],
        "cut": lines[:at] + lines[at + 1 :],
        "join": [line.rstrip("\n") if at <= number < at + 4 else line for number, line in enumerate(lines)],
    }
    write(root, {path: "".join(text[kind]) if kind in text else None})


def stopping_at(step):
    steps = iter(range(step))

    def count(*_):
        if next(steps, None) is None:
            raise Cancelled

    return RecordingTask(count)


@settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
@given(seed=st.integers(0, 2**32))
def test_a_partial_resolve_equals_a_whole_one(tmp_path_factory, seed):
    random = Random(seed)
    suffixes = random.choice(MIXES)
    paths = {random.choice(STEMS) + suffix for suffix in random.choices(suffixes, k=8)}
    project = Project(tmp_path_factory.mktemp("random"), {p: WRITERS[Path(p).suffix](random) for p in sorted(paths)})
    for _ in range(10):
        assert project.plan().edges == project.edges_by_cgc()
        for _ in range(random.randint(1, 2)):
            random_edit(random, project.root, suffixes)


@pytest.mark.parametrize("step", [1, 2, 3])
def test_a_run_that_is_stopped_loses_no_change(tmp_path, step):
    project = Project(tmp_path, {"a.py": "def f():\n    pass\n", "b.py": "def g():\n    f()\n    h()\n"})
    project.plan()
    with contextlib.suppress(Cancelled):
        project.plan({"a.py": "\ndef f():\n    pass\ndef h():\n    pass\n"}, task=stopping_at(step))
    changed = project.plan({"a.py": "\n\n\ndef f():\n    pass\ndef h():\n    pass\n"})
    assert changed.edges == project.edges_by_cgc()


@pytest.mark.parametrize("source", [POLYGLOT, Path(find_spec("requests").origin).parent], ids=lambda path: path.name)
def test_real_code_resolves_as_in_cgc(tmp_path, source):
    project = Project(tmp_path)
    shutil.copytree(source, project.root, dirs_exist_ok=True)
    assert project.plan().edges == project.edges_by_cgc()


def test_a_cgc_that_the_patches_do_not_fit_resolves_the_whole_project(tmp_path, monkeypatch):
    monkeypatch.setattr(resolver, "can_resolve_by_file", lambda: False)
    project = Project(tmp_path)
    shutil.copytree(POLYGLOT, project.root, dirs_exist_ok=True)
    assert project.plan().edges == project.edges_by_cgc()
    assert project.plan({"py/base.py": None}).edges == project.edges_by_cgc()
    assert project.plan().totals == {}


CALLERS = {f"user{n}.py": f"def use{n}():\n    return {'helper' if n < 2 else 'other'}()\n" for n in range(6)}


@pytest.mark.parametrize(
    ("change", "files"),
    [
        ({"lib.py": "def helper():\n    return 2\n"}, 1),
        ({"lib.py": "def helper():\n    return 1\n\ndef unused():\n    pass\n"}, 1),
        ({"lib.py": "def renamed():\n    return 1\n"}, 3),
        ({"lib.py": None}, 2),
        ({"new.py": "def other():\n    pass\n"}, 5),
        ({"Clock.kt": "fun tick() {}\n"}, 1),
    ],
)
def test_only_files_that_use_a_changed_name_are_resolved_again(tmp_path, change, files):
    project = Project(tmp_path, {"lib.py": "def helper():\n    return 1\n", **CALLERS})
    (project.root / "link.py").symlink_to(project.root / "user5.py")
    project.plan()
    project.restart()
    assert project.plan(change).totals["resolving"] == files


@pytest.mark.parametrize("restarts", [False, True])
def test_a_function_that_calls_its_parameter_is_resolved_again_only_if_other_functions_are_passed(tmp_path, restarts):
    project = Project(tmp_path, {"lib.py": "def run(job):\n    job()\n", "a.py": "def work():\n    pass\n"})
    project.plan()
    for change, files in [
        ({"user.py": "pool.run(later)\n"}, 1),
        ({"user.py": "pool.run(later)\npool.run(work)\n"}, 2),
        ({"user.py": "pool.run(other)\npool.run(later)\npool.run(work)\n"}, 1),
        ({"b.py": "def other():\n    pass\n"}, 2),
        ({"more.py": "pool.run(nothing)\n"}, 1),
        ({"more.py": None}, None),
        ({"more.py": "def own():\n    pass\npool.run(own)\n"}, 2),
        ({"more.py": "def own():\n    pass\npool.run(own)\npool.run(own)\n"}, 2),
        ({"user.py": None}, 1),
    ]:
        if restarts:
            project.restart()
        planned = project.plan(change)
        assert planned.edges == project.edges_by_cgc()
        assert planned.totals.get("resolving") == files, change


def test_the_digest_of_edges_is_the_one_that_released_baselines_have():
    edge = ResolvedEdge("calls0", {"called_name": "f", "line_number": 3}, "/app/a.py", "/app/b.py")
    assert (edges_digest([edge, edge]), edges_digest([])) == ("c3cde19234d8a0e96011", "none")
