"""Sends in batches what cgc sends to Kuzu and Ladybug row by row, which is most of its time there.

Kuzu binds the wrong node when a batch that merges nodes and edges repeats a key, so cgc unrolls it.
Merging each node once, then the edges, does not meet that fault. Ladybug can miss rows of a batch,
so cgc repeats every row alone; here only the rows that matched nothing are repeated.
"""

import functools
import re
from collections.abc import Callable
from typing import cast

from bridge.core.shapes import Result, Row, rows_of

Send = Callable[[str, Row], object]

NODE_THEN_EDGE = re.compile(
    r"(?P<matches>\s*UNWIND \$batch AS row\s+MATCH [^\n]+\n)"
    r"\s*MERGE (?P<node>\(\w+:(?:Module|Parameter|ExternalClass) \{[^}]+\}\))(?P<node_set>(?:\s+SET (?:(?!MERGE).)+)?)"
    r"\s*(?P<edge>MERGE \(\w+\)-\[[^\]]+\]->\(\w+\))(?P<edge_set>(?:(?!MERGE).)*)",
    re.DOTALL,
)
EDGES_ONLY = re.compile(r"\s*UNWIND \$batch AS row\s(?:(?!MERGE).)+MERGE \(\w+\)-\[(?:(?!MERGE|RETURN).)+", re.DOTALL)


@functools.cache
def _fields(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"\brow\.(\w+)", text)))


def _one_for_each(key_text: str, rows: list[Row]) -> list[Row]:
    """The last of the rows that agree in the fields which this text names."""
    return list({tuple(repr(row.get(field)) for field in _fields(key_text)): row for row in rows}.values())


def _merge_edges(send: Send, backend: str, query: str, parameters: Row) -> object:
    # The rows of a file's symbols carry their source text, which is slow to convert and not needed here.
    rows = [{field: row.get(field) for field in _fields(query)} for row in rows_of(parameters, "batch")]
    if backend != "ladybugdb" or len(rows) == 1:
        return send(query, {**parameters, "batch": rows})
    numbered = [{**row, "position": at} for at, row in enumerate(rows)]
    result = cast("Result", send(f"{query}\nRETURN row.position", {**parameters, "batch": numbered}))
    matched = {position for record in result for position in record.values()}
    for at, row in enumerate(rows):
        if at not in matched:
            send(query, {**parameters, "batch": [row]})
    return result


def run(send: Send, backend: str, query: str, parameters: Row) -> object:
    if EDGES_ONLY.fullmatch(query):
        return _merge_edges(send, backend, query, parameters)
    parts = NODE_THEN_EDGE.fullmatch(query)
    if not parts:
        return send(query, parameters)
    rows = rows_of(parameters, "batch")
    nodes = f"{parts['matches']}MERGE {parts['node']}{parts['node_set']}"
    edges = f"{parts['matches']}MATCH {parts['node']}\n{parts['edge']}"
    # A node keeps what its first row says, and an edge what its last row says.
    first_rows = _one_for_each(parts["node"], rows[::-1])
    try:
        send(
            nodes, {**parameters, "batch": [{field: row.get(field) for field in _fields(nodes)} for row in first_rows]}
        )
        return _merge_edges(
            send, backend, edges + parts["edge_set"], {**parameters, "batch": _one_for_each(edges, rows)}
        )
    except RuntimeError:
        # Rows of mixed types, say. Merging is idempotent, and cgc's way copes row by row.
        return send(query, parameters)
