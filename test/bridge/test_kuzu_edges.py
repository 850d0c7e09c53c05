"""Writing to a real Kuzu, whose checkpoint can lose or garble edges that nobody touched."""

import contextlib
import shutil

import pytest

from bridge.host.location import Location
from bridge.storage.kuzu_database import KuzuDatabase
from bridge.storage.kuzu_edges import NODES_PER_GROUP
from bridge.storage.kuzu_renewal import renew

FAR = NODES_PER_GROUP
# Kuzu's parts have 1,024 nodes. Each doomed edge is alone in its own, at one end or at both.
KEPT = [(1, 2), (3, 4), (FAR + 1, 5), (6, FAR + 2)]
DOOMED = [(4000, 7), (8, 4000), (FAR + 4000, FAR + 4001)]


@pytest.fixture
def opened(tmp_path):
    location = Location("global", "kuzudb", "kuzudb", str(tmp_path / "kuzudb"), "", {}, (), None)
    (tmp_path / "kuzudb").touch()
    return lambda: contextlib.closing(KuzuDatabase(location, writable=True))


def fill(opened, pairs):
    with opened() as database:
        database.query("CREATE NODE TABLE N(path STRING PRIMARY KEY)")
        database.query("CREATE REL TABLE CALLS(FROM N TO N, line INT64, args STRING[], note STRING)")
        database.query("CREATE REL TABLE PLAIN(FROM N TO N)")
        database.query(f"UNWIND range(0, {FAR + 5000}) AS i CREATE (:N {{path: string(i)}})")
        for a, b in pairs:
            edges = f"(a)-[:CALLS {{line: {a}, args: ['{b}']}}]->(b), (a)-[:PLAIN]->(b)"
            database.query(f"MATCH (a:N {{path: '{a}'}}), (b:N {{path: '{b}'}}) CREATE {edges}")


def stored(opened, kind, returned="1"):
    """As read from the sources, and from the targets."""
    query = f"MATCH (a:N)-[r:{kind}]->(b:N) HINT ({{}} JOIN r) JOIN {{}} RETURN a.path, b.path, {returned}"
    with opened() as database:
        return [sorted(database.query(query.format(*order))) for order in ("ab", "ba")]


def expect_only_kept(opened):
    assert stored(opened, "PLAIN") == [sorted([str(a), str(b), 1] for a, b in KEPT)] * 2
    calls = sorted([str(a), str(b), a, [str(b)], None] for a, b in KEPT)
    assert stored(opened, "CALLS", "r.line, r.args, r.note") == [calls] * 2


@pytest.mark.parametrize("doomed", DOOMED)
def test_deleting_nodes_keeps_the_other_edges(opened, doomed):
    fill(opened, [*KEPT, doomed])
    with opened() as database:
        database.delete("N", "a.path = $path", path=str(max(doomed)))
    expect_only_kept(opened)


@pytest.mark.parametrize("doomed", DOOMED)
def test_deleting_edges_keeps_the_others(opened, doomed):
    fill(opened, [*KEPT, doomed])
    with opened() as database:
        database.delete_edges("N", "a.path IN $paths", paths=[str(doomed[0])])
    expect_only_kept(opened)


def test_a_node_can_be_deleted_after_another_program_has_lost_half_of_its_edge(opened):
    fill(opened, [(1, 2), (4000, 3)])
    with opened() as database:
        database.query("MATCH (a:N {path: '4000'}) DETACH DELETE a")
    assert stored(opened, "PLAIN") == [[], [["1", "2", 1]]]
    with opened() as database:
        database.delete("N", "a.path = $path", path="2")
        assert database.query("MATCH (a:N {path: '2'}) RETURN 1") == []
    assert stored(opened, "PLAIN") == [[], []]


@pytest.mark.parametrize("count", [300, 500, 700])
def test_changes_in_several_regions_keep_every_list(opened, count):
    fill(opened, [(1025, 1026), (2049, 2050), (3073, 3074)])
    with opened() as database:
        database.query(
            f"MATCH (a:N) WHERE offset(id(a)) < {count} "
            "CREATE (a)-[:CALLS {line: 0, args: ['argument ' + a.path]}]->(a)"
        )
    with opened() as database:
        for path in "1030", "2060":
            database.query(f"MATCH (a:N {{path: '{path}'}}) CREATE (a)-[:CALLS {{line: 1, args: [a.path]}}]->(a)")
    for copy in stored(opened, "CALLS", "r.args"):
        assert len(copy) == count + 5
        assert [row for row in copy if row[2] not in ([row[1]], [f"argument {row[1]}"])] == []


def test_syncs_do_not_pile_up_the_strings_of_edges_that_stay(opened):
    def stored_bytes():
        with opened() as database:
            return database.query(
                "CALL storage_info('CALLS') WHERE column_name = 'fwd_note_data' RETURN sum(num_values)"
            )

    def add_and_delete_a_call():
        with opened() as database:
            database.query("MATCH (a:N {path: '9'}) CREATE (a)-[:CALLS {note: 'passing'}]->(a)")
        with opened() as database:
            database.delete_edges("N", "a.path IN $paths", paths=["9"])

    fill(opened, [])
    with opened() as database:
        database.query("MATCH (a:N) WHERE offset(id(a)) % 100 = 0 CREATE (a)-[:CALLS {note: 'of ' + a.path}]->(a)")
    before = stored_bytes()
    for _ in range(3):
        add_and_delete_a_call()
    assert stored_bytes() == before != [[0]]


def test_a_renewed_table_has_the_same_schema_and_survives_a_kill_before_the_checkpoint(opened, tmp_path):
    def schema(database):
        calls = "table_info('CALLS') RETURN *", "show_connection('CALLS') RETURN *", "show_tables() RETURN name, type"
        return [sorted(database.query(f"CALL {call}")) for call in calls]

    fill(opened, KEPT)
    with opened() as database:
        database.query("CREATE NODE TABLE `Union`(path STRING PRIMARY KEY)")
        database.query("ALTER TABLE CALLS ADD FROM N TO `Union`")
        database.query("ALTER TABLE CALLS ADD `order` STRING DEFAULT 'first'")
        before = schema(database)
        renew(database.query, ["CALLS"])
        shutil.copytree(tmp_path, killed := tmp_path.with_name(f"{tmp_path.name}-killed"))
    assert b"pi_cgc_new" in (killed / "kuzudb.wal").read_bytes()
    shutil.copytree(killed, tmp_path, dirs_exist_ok=True)
    expect_only_kept(opened)
    with opened() as database:
        assert schema(database) == before


def test_renewing_restores_the_edges_that_another_program_has_lost_by_target(opened):
    fill(opened, [(1, 2), (2000, 2001), (3, 4000)])
    with opened() as database:
        database.query("MATCH (a:N {path: '4000'}) DETACH DELETE a")
    by_source = [["1", "2", 1], ["2000", "2001", 1]]
    assert stored(opened, "PLAIN") == [by_source, []]
    stored(opened, "CALLS")  # Any statement that names the table has it renewed.
    assert stored(opened, "CALLS") == [by_source, by_source]
