"""Compares a graph of unknown history with what cgc would write now, without writing.

cgc's own writer is run on a graph in memory. A backend's quirk that this does not foresee shows as
a difference, which only costs rewriting that file.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from channel import Task
from cypher import Rehearsal, Unsupported
from database import Database
from failures import Failure
from memory_graph import Element, MemoryGraph
from plan import Plan
from project_graph import BUILD_MODULES, NO_SYMBOLS, SHARED, Edge, ProjectGraph
from shapes import Row
from writing import has_cpp_methods, table_mappings, write_file, write_links, writer_for

VOLATILE = ("indexed_at", "commit_hash")
Node = tuple[str, Row]


@dataclass
class Differences:
    # Paths of the graph, and those whose nodes, or edges to where nothing else differs, are not as they should be.
    present: set[str] = field(default_factory=set)
    wrong: set[str] = field(default_factory=set)
    # Paths whose edges differ only where they lead into a wrong file.
    unlinked: set[str] = field(default_factory=set)


def rehearse(plan: Plan, task: Task) -> MemoryGraph | None:
    rehearsal = Rehearsal()
    writer = writer_for(rehearsal, "memory", plan.root, task)
    sources = plan.sources.values()
    try:
        writer.repository()
        for done, source in enumerate(sources):
            task.progress("comparing", done, len(sources))
            write_file(writer, source)
        write_links(writer, plan.links(), lambda *_: task.progress("comparing"))
        if has_cpp_methods(sources):
            writer.cpp_methods()
        writer.build_modules(plan.build())
        writer.tables(table_mappings(sources), plan.build())
    except Unsupported:
        return None
    return rehearsal.graph


def _end(label: object, path: object, name: object, line: object) -> tuple[object, ...]:
    return (label, None, name, None) if label in SHARED else (label, path, name, line)


def _element_end(node: Element) -> tuple[object, ...]:
    return node.label, *(node.properties.get(key) for key in ("path", "name", "line_number"))


def _expected(graph: MemoryGraph, database: Database) -> tuple[list[Node], list[Edge]]:
    stored = {node: database.stored_node(node.label, node.properties) for node in graph.nodes}
    nodes = [(node.label, kept) for node, kept in stored.items() if kept is not None and node.label not in SHARED]
    edges = [
        (kind, _element_end(node), _element_end(target), kept)
        for node in graph.nodes
        for (kind, target), parallel in node.edges.items()
        if stored[target] is not None and (node.label not in SHARED or kind == "CONTAINS")
        for edge in parallel
        if (kept := database.stored_edge(kind, node.label, target.label, edge.properties)) is not None
    ]
    return nodes, edges


def _frozen(properties: Row) -> str:
    return repr(
        sorted((k, round(v, 6) if isinstance(v, float) else v) for k, v in properties.items() if k not in VOLATILE)
    )


def _node_keys(nodes: Iterable[Node]) -> Counter[tuple[str, str, str]]:
    return Counter((str(properties.get("path")), label, _frozen(properties)) for label, properties in nodes)


def _edge_keys(edges: Iterable[Edge]) -> Counter[tuple[object, ...]]:
    return Counter(
        (kind, _end(*source), _end(*target), _frozen(properties)) for kind, source, target, properties in edges
    )


def _signs_of_damage(nodes: list[Node], edges: list[Edge]) -> Iterator[str]:
    contained = {target for kind, source, target, _ in edges if kind == "CONTAINS" and source[0] == "File"}
    identities = Counter(
        (label, *(properties.get(key) for key in ("path", "name", "line_number", "occurrence_index")))
        for label, properties in nodes
        if label not in ("Parameter", *BUILD_MODULES)
    )
    for identity, count in identities.items():
        label, path, name = identity[:3]
        if count > 1:
            yield f"{label} {name} of {path} is there {count} times"
        elif label not in NO_SYMBOLS and identity[:4] not in contained:
            yield f"{label} {name} is cut off from its file, {path}"


def _refuse_if_damaged(nodes: list[Node], edges: list[Edge], expected: list[Node]) -> None:
    if signs := list(_signs_of_damage(nodes, edges)):
        raise Failure("damaged", signs[0] + (f", and {len(signs) - 1} more" if len(signs) > 1 else ""), cure="project")
    # A graph that is merely old has none of today's source files, or has symbols for the ones it knew.
    parsed_files = {p["path"] for label, p in expected if label not in NO_SYMBOLS}
    if parsed_files and not any(label not in NO_SYMBOLS or "language" in p for label, p in nodes):
        raise Failure("no-symbols", f"{len(parsed_files)} files have symbols, and the graph has none", cure="project")


def compare(plan: Plan, graph: ProjectGraph, task: Task, *, damage_is_ours: bool) -> Differences:
    rehearsed = rehearse(plan, task)
    wanted = plan.node_paths()

    def mine(path: object) -> bool:
        return path in wanted or not graph.belongs_to_another(str(path))

    task.progress("comparing")
    nodes = [node for node in graph.nodes(wanted) if mine(node[1].get("path"))]
    task.progress("comparing")
    edges = [edge for edge in graph.edges(wanted) if mine(edge[2][1] if edge[1][0] in SHARED else edge[1][1])]
    found = Differences({str(properties.get("path")) for _, properties in nodes})
    expected_nodes, expected_edges = _expected(rehearsed, graph.database) if rehearsed else ([], [])
    if not damage_is_ours:
        _refuse_if_damaged(nodes, edges, expected_nodes)
    if rehearsed is None:
        found.wrong = found.present | wanted
        return found

    have, want = _node_keys(nodes), _node_keys(expected_nodes)
    found.wrong = {path for path, _, _ in (have - want) + (want - have)}
    have_edges, want_edges = _edge_keys(edges), _edge_keys(expected_edges)
    targets = defaultdict(set)
    for kind, source, target, _ in (have_edges - want_edges) + (want_edges - have_edges):
        assert isinstance(source, tuple) and isinstance(target, tuple)
        owner = target[1] if kind == "CONTAINS" and target[0] not in SHARED else source[1]
        targets[str(owner)].add(target[1])
    explained = set(found.wrong)
    for path, ends in targets.items():
        (found.unlinked if ends <= explained else found.wrong).add(path)
    return found
