"""Replaces a table of edges by an equal one, to steer Kuzu's checkpoint past a fault that garbles lists.

If the lists of several changed regions fit into the spare room of their column, the checkpoint mixes them up. A new
table has no such room. Changing every region would do too, but Kuzu stores a changed region's strings once more and
never frees the old ones: each sync of Django would add 10 MB, and slow down the next.
Setting each list to itself is no way out: Kuzu may then move one column of a region and not the others.
"""

from collections import defaultdict
from collections.abc import Collection

from bridge.storage.database import quoted
from bridge.storage.kuzu_edges import Query, Table, transaction

NODES_PER_REGION = 2**10
# The types of edge that have a list among their properties.
WITH_LISTS = ("CALLS", "HEURISTIC_CALLS")
# No other program sees this table, since one transaction makes and renames it.
NEW_TABLE = "pi_cgc_new"
# Reads the copy of the edges that a check counts, in case another program has lost some of the other.
BY_SOURCE = "HINT (a JOIN r) JOIN b"


def _regions(query: Query, kind: str) -> dict[Table, set[object]]:
    """The regions that have edges, as pairs of the source's and the target's."""
    ends = (f"label({end}) AS {end}_label, offset(id({end})) / {NODES_PER_REGION} AS {end}_region" for end in "ab")
    rows = query(f"MATCH (a)-[r:{kind}]->(b) {BY_SOURCE} RETURN DISTINCT {', '.join(ends)}")
    regions: dict[Table, set[object]] = defaultdict(set)
    for source, by_source, target, by_target in rows:
        regions[Table(kind, str(source), str(target))].add((by_source, by_target))
    return regions


def _renew(query: Query, kind: str, with_edges: Collection[Table]) -> None:
    pairs = query(f"CALL show_connection('{kind}') RETURN *")
    columns = [(quoted(str(name)), *rest) for _, name, *rest in query(f"CALL table_info('{kind}') RETURN *")]
    schema = [f"FROM {quoted(str(source))} TO {quoted(str(target))}" for source, target, *_ in pairs]
    schema += [f"{name} {column_type} DEFAULT {default}" for name, column_type, default, *_ in columns]
    query(f"CREATE REL TABLE {NEW_TABLE}({', '.join(schema)})")
    properties = ", ".join(f"{name}: r.{name}" for name, *_ in columns)
    for _, source, target in with_edges:
        match = f"MATCH (a:{quoted(source)})-[r:{kind}]->(b:{quoted(target)}) {BY_SOURCE}"
        query(f"{match} CREATE (a)-[:{NEW_TABLE} {{{properties}}}]->(b)")
    query(f"DROP TABLE {kind}")
    query(f"ALTER TABLE {NEW_TABLE} RENAME TO {kind}")


def renew(query: Query, kinds: Collection[str]) -> None:
    """Of those among WITH_LISTS that exist and span several regions. A checkpoint must follow."""
    existing = [str(name) for (name,) in query("CALL show_tables() RETURN name") if name in kinds]
    found = {kind: _regions(query, kind) for kind in existing}
    if at_risk := [kind for kind in existing if any(len(regions) > 1 for regions in found[kind].values())]:
        with transaction(query):
            for kind in at_risk:
                _renew(query, kind, found[kind])
