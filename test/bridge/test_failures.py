"""Which errors are blamed on one file, and which fail the run."""

import errno

import kuzu
import pytest
import redis
from hypothesis import given
from hypothesis import strategies as st

from bridge.core.constants import MACHINE_SIGNS
from bridge.core.failures import Failure, as_failure, is_about_the_data


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "disk-full"),
        (PermissionError(errno.EACCES, "Permission denied"), "denied"),
        (OSError(errno.ENOMEM, "?"), "out-of-memory"),
        (MemoryError(), "out-of-memory"),
        (redis.ResponseError("Query's mem consumption exceeded capacity"), "out-of-memory"),
        (redis.ConnectionError("Connection closed by server."), "server-down"),
        (BrokenPipeError(), "server-down"),
        (redis.ResponseError("Max pending queries exceeded"), "not-understood"),
        (RuntimeError("something new"), "not-understood"),
        (Failure("locked", "Invalid input"), "locked"),
    ],
)
def test_an_error_of_the_machine_or_an_unknown_one_fails_the_run(error, reason):
    assert as_failure(error).reason == reason
    assert as_failure(error).detail
    assert not is_about_the_data(error)


@pytest.mark.parametrize(
    "statement",
    ["CREATE (:T {id: 1})", "CREATE (:T {id: 'one'})", "CREATE (:Nope {id: 2})", "CREATE (:T {id: 2"],
)
def test_what_kuzu_refuses_for_its_content_is_about_the_data(statement):
    connection = kuzu.Connection(kuzu.Database(":memory:", buffer_pool_size=32 << 20))
    connection.execute("CREATE NODE TABLE T (id INT64, PRIMARY KEY (id)); CREATE (:T {id: 1})")
    with pytest.raises(RuntimeError) as refused:
        connection.execute(statement)
    assert is_about_the_data(refused.value)


@given(st.sampled_from([sign for signs in MACHINE_SIGNS.values() for sign in signs]), st.text())
def test_a_sign_of_the_machine_outweighs_any_sign_of_the_data(sign, rest):
    assert not is_about_the_data(ValueError(f"Binder exception: {rest} {sign}"))
