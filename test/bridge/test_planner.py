"""Which files are parsed, which are listed as unparsed, and when one of those is tried again."""

import contextlib
import json
import threading
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from planning import LIMITS, Project, RecordingTask, scan, write

from bridge.analysis import unparsed
from bridge.analysis.background import in_background
from bridge.core.entry import REFUSED
from bridge.core.failures import Failure
from bridge.sync.baseline import Baseline
from bridge.sync.rewrite import Rewrite

TINY = {"lib.py": "def greet(name):\n    return name\n", "app.py": "def main():\n    return greet(1)\n"}
BUNDLE = "".join(f"function f{n}(a){{return f{n + 1}(a)}};" for n in range(2_000))


def test_only_changed_files_are_parsed_again_even_by_a_new_process(tmp_path):
    project = Project(tmp_path, TINY)
    assert project.plan().totals["parsing"] == 2
    project.restart()
    assert project.plan().totals == {}
    assert project.plan({"app.py": "x = 1\n"}).totals["parsing"] == 1


def test_what_another_process_has_parsed_meanwhile_is_not_taken_for_ours(tmp_path):
    ours = Project(tmp_path, TINY)
    before = ours.plan()
    Project(tmp_path).plan({"lib.py": "def other():\n    pass\n"})
    assert ours.plan(TINY).edges == before.edges


def test_a_minified_file_is_listed_and_data_on_one_line_is_parsed(tmp_path):
    data = json.dumps([{"name": "x" * 500, "id": n} for n in range(10_000)])
    assert len(data) > 5_000_000
    planned = Project(tmp_path, {"bundle.js": BUNDLE, "data.js": f"const DATA = {data};\n"}).plan()
    assert planned.problems == {"bundle.js": unparsed.MINIFIED}


def test_a_file_past_the_size_limit_is_listed_until_the_limit_is_raised(tmp_path):
    project = Project(tmp_path, {**TINY, "big.py": "x = 1\n" * 100})
    small = LIMITS._replace(largest_file=500)
    before = project.plan(limits=small)
    assert before.problems == {"big.py": "it is larger than 0.0005 MB (index.maxFileMb)"}
    assert project.planner.parsable_now(before.entries, small) == []
    assert project.planner.parsable_now(before.entries, LIMITS) == ["big.py"]
    after = project.plan(before=before.entries)
    assert after.problems == {}
    assert after.entries["big.py"].key != before.entries["big.py"].key


def test_the_limits_take_no_unchanged_file_out_of_the_graph(tmp_path):
    in_graph = Project(tmp_path, TINY).plan().entries
    (tmp_path / "cache" / "project" / "parses.sqlite").unlink()
    assert Project(tmp_path).plan(before=in_graph, limits=LIMITS._replace(largest_file=1)).entries == in_graph


def test_a_file_that_takes_too_long_is_named_once_and_the_rest_are_parsed(tmp_path):
    project = Project(tmp_path, TINY)
    project.plan()
    hasty = LIMITS._replace(seconds_per_file=1)
    planned = project.plan({"slow.py": "f(g(1))\n" * 1_000_000}, limits=hasty)
    assert planned.problems == {"slow.py": "cgc gave up: parsing it took more than 1 s"}
    assert planned.matching[f"{project.root}/app.py"]
    project.restart()
    assert "parsing" not in project.plan(limits=hasty).totals
    assert project.plan({"slow.py": "f()\n"}).problems == {}


@pytest.mark.parametrize("content", [bytes(range(256)) * 4, TINY["lib.py"].encode("utf-16")], ids=["binary", "utf-16"])
def test_a_file_that_is_not_text_is_listed_with_that_cause(tmp_path, content):
    assert Project(tmp_path, {**TINY, "odd.py": content}).plan().problems == {"odd.py": unparsed.BINARY}


def test_a_refused_file_resolves_nothing_until_it_changes_or_is_retried(tmp_path):
    project, task, problem = Project(tmp_path, TINY), RecordingTask(), f"{REFUSED}: no"
    app = f"{project.root}/app.py"
    with project.planner.turn(task):
        plan = project.planner.plan(scan(project.root), {}, False, project.links, LIMITS, task)
        before = project.planner.without(plan, {"lib.py": problem}, LIMITS, task).entries

    kept = project.plan(before=before)
    assert (kept.problems, kept.matching[app]) == ({"lib.py": problem}, [])
    retried = project.plan(before=before, retry_refused=True)
    assert retried.problems == {} and retried.matching[app]
    assert project.plan({"lib.py": "def greet():\n    pass\n"}, before=before).problems == {}


def test_a_file_that_resolving_gave_up_on_is_written_once_a_new_cache_resolves_it(tmp_path):
    project, task = Project(tmp_path, TINY), RecordingTask()
    with project.planner.turn(task):
        plan = project.planner.plan(scan(project.root), {}, False, project.links, LIMITS, task)
        before = project.planner.without(plan, {"lib.py": "cgc gave up: resolving it crashed"}, LIMITS, task).entries

    def stale():
        graph, location = SimpleNamespace(root=str(project.root)), SimpleNamespace(backend="", is_on=lambda _: False)
        with project.planner.turn(task):
            plan = project.planner.plan(before, before, False, project.links, LIMITS, task)
            return Rewrite(plan, Baseline("", "", "", files=before), graph, location, task).stale

    assert stale() == []
    (project.cache / "parses.sqlite").unlink()
    assert stale() == ["lib.py"]


def warm_up(project, entries):
    project.planner.warm_up(entries)
    in_background(lambda: None).result()


def test_edges_that_another_process_has_resolved_since_the_warm_up_count(tmp_path):
    def stop_at_resolving(phase, *_):
        if phase == "resolving":
            raise InterruptedError

    project = Project(tmp_path, TINY)
    entries = project.plan().entries
    with pytest.raises(InterruptedError):
        project.plan({"lib.py": "def other():\n    pass\n"}, task=RecordingTask(stop_at_resolving))
    project.restart()
    warm_up(project, entries)
    theirs = Project(tmp_path).plan().entries
    assert theirs["app.py"].edges != entries["app.py"].edges
    assert project.plan().entries == theirs


def test_a_plan_does_not_wait_for_a_warm_up_that_is_held_up(tmp_path):
    project, released = Project(tmp_path, TINY), threading.Event()
    entries = project.plan().entries
    project.restart()
    held = in_background(released.wait, 60)
    project.planner.warm_up(entries)
    assert project.plan().entries == entries
    assert not held.done()
    released.set()


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_warming_up_leaves_a_damaged_store_to_the_plan(tmp_path, content):
    project = Project(tmp_path, TINY)
    entries = project.plan().entries
    (project.cache / "parses.sqlite").write_bytes(content)
    project.restart()
    warm_up(project, entries)
    with contextlib.suppress(Failure):  # "outdated", after which the machine starts over.
        project.plan()
    assert project.plan().entries == entries


def random_change(random, root):
    path = random.choice(["", "a/", "a/b/", "c/"]) + random.choice(
        ["x.py", "y.py", "m.lua", "n.lua", "d.json", "pom.xml"]
    )
    others = sorted(scan(root).keys() - {path})
    texts = ["def f():\n    g()\n", "\ndef g():\n    f()\n", "local m = require('m')\n", "\0", None, None]
    write(root, {path: (text := random.choice(texts))})
    if text is None and others and random.random() < 0.5:
        (root / path).symlink_to((root / random.choice(others)).resolve())


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(seed=st.integers(0, 2**32))
def test_a_plan_that_follows_another_equals_that_of_a_new_process(tmp_path_factory, seed):
    random, folder = Random(seed), tmp_path_factory.mktemp("random")
    project, before, earlier = Project(folder), {}, [{}]
    for _ in range(12):
        for _ in range(random.randint(1, 3)):
            random_change(random, project.root)
        if random.random() < 0.3:
            project.restart()
            warm_up(project, random.choice(earlier))
        planned = project.plan(before=before)
        anew = Project(folder).plan(before=before)
        assert anew.totals == {}
        assert (planned.entries, planned.nodes) == (anew.entries, anew.nodes)
        assert planned.entries.keys() == scan(project.root).keys()
        assert planned.nodes == {
            str(place)
            for path in planned.entries
            for file in [(project.root / path).resolve()]
            for place in (file, *file.parents)
            if place.is_relative_to(project.root)
        } | {str(project.root)}
        earlier.append(before := planned.entries)


def test_a_file_that_has_become_a_link_to_the_outside_since_the_scan_is_not_read(tmp_path):
    project = Project(tmp_path, TINY)
    write(tmp_path, {"secrets": "KEY = 'hunter2'\n"})
    (project.root / "c.py").symlink_to(tmp_path / "secrets")
    planned = project.plan()
    assert planned.entries["c.py"].hash == ""
    assert planned.nodes == {str(project.root / path) for path in ("", *TINY)}
    assert not any(b"hunter2" in file.read_bytes() for file in project.cache.glob("parses.sqlite*"))


def test_a_turn_that_finds_its_project_removed_leaves_no_source_text(tmp_path):
    project, task = Project(tmp_path, TINY), RecordingTask()
    with pytest.raises(Failure), project.planner.turn(task):
        project.planner.plan(scan(project.root), {}, False, project.links, LIMITS, task)
        raise Failure("never-built", "the graph has gone")
    assert not list(project.cache.glob("parses.sqlite*"))
