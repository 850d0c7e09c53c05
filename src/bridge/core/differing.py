"""Compares a large table with an earlier copy of it, of which a sync has mostly changed a few items."""

from collections.abc import Mapping
from itertools import compress, filterfalse
from operator import is_not


def differing(old: Mapping[str, object], new: Mapping[str, object]) -> tuple[list[str], list[str]]:
    """The keys that are added or have another value, in the order of `new`; and those that are removed."""
    if old is new:
        return [], []
    others = compress(new, map(is_not, new.values(), map(old.get, new)))
    changed = [key for key in others if new[key] != old.get(key)]
    added = sum(key not in old for key in changed)
    return changed, list(filterfalse(new.__contains__, old)) if len(old) + added > len(new) else []
