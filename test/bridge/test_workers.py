"""The pool of workers, with shell commands as its items."""

import contextlib
import functools
import os

from planning import RecordingTask

from bridge.host import workers

SHELL = functools.partial(functools.partial, os.system)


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
        both.start_one(functools.partial(int, "no number"))
        assert list(both.map(SHELL, ["true"], RecordingTask(), "parsing")) == [("true", 0)]
