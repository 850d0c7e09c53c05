"""Finds nodes by a padded value: one that begins or ends with white space, as the `{% static ` of a template does.

FalkorDB's indexes trim what they store, so they never find such a node, and every MERGE would create it again.
"""

import re

from bridge.core.shapes import Row
from bridge.storage.database import Database

_COMPARISON = re.compile(r"\b(a\.\w+)(?= (?:IN|=) \$)")
_BY_PATH = re.compile(r"(MATCH|MERGE) \((\w+):(`?\w+`?) \{path: \$(\w+)\}\)")


def is_padded(value: object) -> bool:
    return any(map(is_padded, value)) if isinstance(value, list) else isinstance(value, str) and value != value.strip()


def unindexed(expression: str) -> str:
    return f"toString({expression})"


def own_query(text: str, parameters: Row) -> str:
    is_needed = any(map(is_padded, parameters.values()))
    return _COMPARISON.sub(lambda found: unindexed(found[1]), text) if is_needed else text


def cgc_statement(text: str, parameters: Row, database: Database) -> str:
    """For the statements about a root or a folder."""

    def rewritten(found: re.Match[str]) -> str:
        clause, node, label, name = found.groups()
        match = f"MATCH ({node}:{label}) WHERE {unindexed(f'{node}.path')} = ${name}"
        path = parameters.get(name)
        is_there = is_padded(path) and (clause == "MATCH" or database.query(f"{match} RETURN 1", **{name: path}))
        return match if is_there else found[0]

    return _BY_PATH.sub(rewritten, text)
