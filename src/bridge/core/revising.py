"""Large tables of which a sync changes a few items. None is changed in place: `revised` makes the next version."""

from collections.abc import Iterable, Mapping
from itertools import compress, filterfalse
from operator import is_not
from typing import TypeVar

Value = TypeVar("Value")

# Past this many keys, a version forgets its origin and becomes the origin of those that follow.
MOST_TOUCHED = 1_000


class _Version(dict[str, Value]):
    origin: Mapping[str, Value]
    # It has the origin's items at all other keys.
    touched: set[str]


def _descent(table: Mapping[str, Value]) -> tuple[Mapping[str, Value], set[str]]:
    return (table.origin, table.touched) if isinstance(table, _Version) else (table, set())


def revised(table: Mapping[str, Value], put: Mapping[str, Value], remove: Iterable[str] = ()) -> Mapping[str, Value]:
    """A key in both `put` and `remove` is put."""
    removed = {key for key in remove if key in table and key not in put}
    if not (put or removed):
        return table
    origin, touched = _descent(table)
    touched = touched.union(put, removed)
    version = dict(table) if len(touched) > MOST_TOUCHED else _Version(table)
    if isinstance(version, _Version):
        version.origin, version.touched = origin, touched
    version.update(put)
    for key in removed:
        del version[key]
    return version


def differing(old: Mapping[str, Value], new: Mapping[str, Value]) -> tuple[list[str], list[str]]:
    """The keys that are added or have another value, and those that are removed. Quick for versions of one table."""
    (old_origin, in_old), (new_origin, in_new) = _descent(old), _descent(new)
    if old_origin is new_origin:
        others = [key for key in sorted(in_old | in_new) if old.get(key) != new.get(key)]
        return [key for key in others if key in new], [key for key in others if key not in new]
    not_identical = compress(new, map(is_not, new.values(), map(old.get, new)))
    changed = [key for key in not_identical if new[key] != old.get(key)]
    added = sum(key not in old for key in changed)
    return changed, list(filterfalse(new.__contains__, old)) if len(old) + added > len(new) else []
