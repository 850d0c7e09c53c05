"""The pool of workers, with shell commands as its items."""

import contextlib
import functools
import operator
import os

from planning import RecordingTask

from bridge.host import workers

SHELL = functools.partial(functools.partial, os.system)
ASK = functools.partial(operator.methodcaller, "__call__")


def pool(monkeypatch):
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    return contextlib.closing(workers.Workers(os.getpid))


def test_the_others_go_on_past_a_slow_item(tmp_path, monkeypatch):
    sign = tmp_path / "reached"
    items = [f"timeout 60 sh -c 'until [ -e {sign} ]; do sleep 0.01; done'", *["true"] * 600, f"touch {sign}"]
    with pool(monkeypatch) as both:
        assert list(both.map(SHELL, items, RecordingTask(), "parsing")) == [(item, 0) for item in items]


def test_a_worker_that_was_started_ahead_works_though_its_loading_has_failed(monkeypatch):
    with pool(monkeypatch) as both:
        both.start(functools.partial(int, "no number"))
        assert list(both.map(SHELL, ["true"], RecordingTask(), "parsing")) == [("true", 0)]


def test_workers_that_are_kept_share_a_few_items_and_outlast_a_job_without_any_for_them(monkeypatch):
    def processes(count):
        return {pid for _, pid in both.map(ASK, [os.getpid] * count, RecordingTask(), "parsing")}

    with pool(monkeypatch) as both:
        both.start(int, 3)
        first = processes(4)
        assert len(first) == 2
        assert processes(1) < first
        both.rest(2)
        assert processes(4) == first
        both.rest(1)
        assert processes(4) < first
