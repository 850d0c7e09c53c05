"""The graph in memory does with a statement what FalkorDB does with it."""

import pytest
import redis
from falkordb import FalkorDB
from hypothesis import given
from hypothesis import strategies as st

from bridge.storage.fragment import fragment_of
from bridge.storage.memory.cypher import DryRun, Unsupported

STATEMENTS = [
    "MERGE (f:File {path: $path}) SET f.size = $number",
    "MERGE (f:File {path: $path}) ON CREATE SET f.first = $number ON MATCH SET f.again = $maybe",
    "MERGE (n:Function {name: $name, path: $path}) SET n += $row",
    "MERGE (n:Function {name: $name, path: $path}) SET n.size = coalesce(n.size, $maybe, 7)",
    "MATCH (f:File {path: $path}) MATCH (n:Function {name: $name}) MERGE (f)-[:CONTAINS]->(n)",
    "UNWIND $rows AS row MATCH (a:Function {name: $name}) MATCH (b:Function {path: $path}) "
    "MERGE (a)-[c:CALLS {line: row.line}]->(b) SET c.size = $maybe",
    "MATCH (n:Function {path: $path}) WHERE n.size IS NULL OR (n.size <= $number AND n.name STARTS WITH 'a') "
    "SET n.chosen = $number",
    "MATCH (f:File {path: $path})-[:CONTAINS]->(n:Function) WHERE n.size IS NOT NULL SET n.held = f.path",
]
numbers = st.integers(0, 2)
parameters = st.fixed_dictionaries(
    {
        "path": st.sampled_from(["/a", "/b"]),
        "name": st.sampled_from(["a", "b"]),
        "number": numbers,
        "maybe": st.none() | numbers,
        "row": st.fixed_dictionaries({"size": st.none() | numbers, "args": st.lists(st.just("x"), max_size=1)}),
        "rows": st.lists(st.fixed_dictionaries({"line": numbers}), max_size=2),
    }
)


@pytest.fixture(scope="module")
def falkor(falkor_socket):
    return FalkorDB(unix_socket_path=falkor_socket).select_graph("g")


def line(*parts):
    return repr([sorted(part.items()) if isinstance(part, dict) else part for part in parts])


@given(st.lists(st.tuples(st.sampled_from(STATEMENTS), parameters), min_size=8, max_size=25))
def test_any_series_of_statements_leaves_the_same_graph(falkor, series):
    falkor.query("MATCH (n) DETACH DELETE n")
    memory = DryRun()
    for statement, values in series:
        falkor.query(statement, values)
        memory.run(statement, **values)

    nodes = memory.graph.nodes
    ours = [line(node.label, node.properties) for node in nodes] + [
        line(node.properties, edge.label, edge.properties, target.properties)
        for node in nodes
        for (_, target), edges in node.edges.items()
        for edge in edges
    ]
    real = [line(node.labels[0], node.properties) for (node,) in falkor.query("MATCH (n) RETURN n").result_set] + [
        line(a.properties, edge.relation, edge.properties, b.properties)
        for a, edge, b in falkor.query("MATCH (a)-[e]->(b) RETURN a, e, b").result_set
    ]
    assert sorted(ours) == sorted(real)


@pytest.mark.parametrize("text", ["{0}", "a\\", "'); graph.nodes.clear(); ('", "two\nlines"])
def test_the_texts_and_names_of_a_statement_stay_text(text):
    memory = DryRun()
    memory.run(f'MERGE (graph:`{text}` {{name: "{text}"}}) SET graph.for = coalesce($none, "{text}")', none=None)
    assert [(node.label, node.properties) for node in memory.graph.nodes] == [(text, {"name": text, "for": text})]


def test_both_refuse_to_merge_on_null(falkor):
    with pytest.raises(redis.ResponseError):
        falkor.query("MERGE (f:File {path: $path})", {"path": None})
    with pytest.raises(ValueError, match="null"):
        DryRun().run("MERGE (f:File {path: $path})", path=None)


@pytest.mark.parametrize("statement", ["MATCH (n:File) DETACH DELETE n", "MERGE (n:File {path: ", "CREATE (n:File)"])
def test_an_unknown_form_is_refused_past_the_handlers_of_cgc(statement):
    with pytest.raises(Unsupported) as refused:
        DryRun().run(statement)
    assert not isinstance(refused.value, Exception)


@pytest.mark.parametrize(("source", "is_loaded"), [("\0", False), ("\\\0", False), (r"/[\u0000-\u007E]/", True)])
def test_a_file_with_a_nul_character_is_left_to_the_database(tmp_path, source, is_loaded):
    function = {"name": "f", "line_number": 1, "source": source}
    data = {"path": str(tmp_path / "a.js"), "lang": "javascript", "functions": [function]}
    assert (fragment_of(tmp_path, [data]) is not None) == is_loaded
