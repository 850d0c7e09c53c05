"""Two versions of a table differ as plain copies of them do."""

from hypothesis import given
from hypothesis import strategies as st

from bridge.core.revising import MOST_TOUCHED, differing, revised

keys = st.sampled_from("abcdef")
tables = st.dictionaries(keys, st.integers(0, 2))
MANY = {str(n): n for n in range(MOST_TOUCHED + 1)}
steps = st.tuples(st.integers(0, 99), tables | st.just(MANY), st.lists(keys))


@given(st.lists(tables, min_size=1, max_size=2), st.lists(steps, max_size=6))
def test_any_two_versions_differ_in_just_the_keys_that_they_do(origins, revisions):
    versions = [(table, dict(table)) for table in origins]
    for which, put, remove in revisions:
        table, copy = versions[which % len(versions)]
        versions.append((revised(table, put, remove), {k: v for k, v in copy.items() if k not in remove} | put))
    for old, old_copy in versions:
        assert old == old_copy
        for new, new_copy in versions:
            changed, removed = differing(old, new)
            assert sorted(changed) == sorted(key for key, _ in new_copy.items() - old_copy.items())
            assert sorted(removed) == sorted(old_copy.keys() - new_copy.keys())
