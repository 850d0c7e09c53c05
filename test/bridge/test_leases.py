"""Taking turns on a database. Each Access stands for a process: the locks are per open folder, not per process."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from bridge.app.channel_task import ChannelTask
from bridge.core.failures import Cancelled, Failure
from bridge.host.lease import Lease
from bridge.host.location import Location
from bridge.host.queued_lease import QueuedLease
from bridge.storage.access import Access

PATIENT = 120_000


def task(wait_ms=PATIENT, cancelled=()):
    channel = SimpleNamespace(closing=False, cancelled=cancelled, send=lambda _: None)
    return ChannelTask(channel, SimpleNamespace(id=1, request=SimpleNamespace(wait_ms=wait_ms)), lambda _: None)


@pytest.fixture
def queued(tmp_path):
    return lambda: QueuedLease(tmp_path / "db", tmp_path / "queue")


@pytest.fixture
def access(tmp_path):
    location = Location("global", "kuzudb", "kuzudb", str(tmp_path / "db/kuzudb"), "", {}, (), None)
    opened = []
    yield lambda: opened.append(Access(location, tmp_path / "cache")) or opened[-1]
    for each in opened:
        each.close()


def test_a_lease_is_free_again_when_its_holder_is_killed(tmp_path):
    script = "import sys; from bridge.host.lease import Lease; print(Lease(sys.argv[1]).try_acquire()); input()"
    command, source = [sys.executable, "-u", "-c", script, tmp_path], Path(__file__).parents[2] / "src"
    lease = Lease(str(tmp_path))
    with subprocess.Popen(command, cwd=source, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"True"
        assert not lease.try_acquire()
        holder.kill()
    assert lease.try_acquire()
    assert list(tmp_path.iterdir()) == []


def test_a_wait_ends_at_its_deadline_and_names_the_holder(queued):
    holder = queued()
    holder.acquire(task(), "the first window")
    with pytest.raises(Failure, match=r"waited 0\.05 s for the first window") as failed:
        queued().acquire(task(50), "the second")
    assert failed.value.reason == "locked"
    assert not holder.is_wanted()


def test_a_wait_can_be_cancelled(queued):
    queued().acquire(task(), "the first window")
    with pytest.raises(Cancelled):
        queued().acquire(task(cancelled={1}), "the second")


def test_a_run_on_kuzu_lets_a_reader_in_between_batches_and_goes_on(access, tmp_path):
    writer, reader = access(), access()

    def read():
        try:
            return reader.open_for_reading(task()).query("MATCH (t:T) RETURN count(t)")
        finally:
            reader.release()

    with writer.run_on(tmp_path / "project"), ThreadPoolExecutor(1) as pool:
        database = writer.open(task(), write=True, create=True)
        database.query("CREATE NODE TABLE T (id INT64, PRIMARY KEY (id))")
        database.query("CREATE (:T {id: 1})")
        reading = pool.submit(read)
        task().wait_until(lambda: writer.share(task()) or reading.done(), lambda: "the reader")
        assert reading.result() == [[1]]
        assert writer.leased
        database.query("CREATE (:T {id: 2})")
        assert database.query("MATCH (t:T) RETURN count(t)") == [[2]]


def test_two_runs_on_one_project_never_interleave(access, tmp_path):
    first, second = access(), access()
    with first.run_on(tmp_path / "project"):
        first.open(task(), write=True, create=True)
        first.release()
        with second.run_on(tmp_path / "project"), pytest.raises(Failure, match="another window's sync"):
            second.open(task(50), write=True)
        with second.run_on(tmp_path / "another"):
            assert second.open(task(), write=True)
