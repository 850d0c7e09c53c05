"""Compares a graph of unknown history with what cgc would write now, without writing.

cgc's own writer is run on a graph in memory. A backend's quirk that this does not foresee shows as
a difference, which only costs rewriting that file.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bridge.analysis.plan import Plan
from bridge.core.failures import Failure
from bridge.core.shapes import Row, rows_of
from bridge.core.task import Task
from bridge.storage.database import Database
from bridge.storage.memory.cypher import DryRun, Unsupported
from bridge.storage.memory.graph import MemoryGraph
from bridge.storage.project_graph import BUILD_MODULES, NO_SYMBOLS, SHARED, Edge, Node, ProjectGraph
from bridge.storage.writing import write_edges, write_file, writer_for

VOLATILE = ("indexed_at", "commit_hash")
IDENTITY = ["path", "name", "line_number", "occurrence_index", "function_line_number"]


@dataclass
class Differences:
    # Paths of the graph, and those whose nodes, or edges to where nothing else differs, are not as they should be.
    present: set[str] = field(default_factory=set)
    wrong: set[str] = field(default_factory=set)
    # Paths whose edges differ only where they lead into a wrong file.
    wrong_edges: set[str] = field(default_factory=set)


def write_in_memory(plan: Plan, task: Task) -> MemoryGraph | None:
    dry_run = DryRun()
    writer = writer_for(dry_run, "memory", plan.root, task)
    try:
        writer.repository()
        for done, path in enumerate(plan.sources):
            task.progress("comparing", done, len(plan.sources))
            write_file(writer, plan.data(path))
        for file in sorted(plan.digests):
            write_edges(writer, plan.edges_from(file), lambda: task.progress("comparing"))
        if plan.has_cpp_methods():
            writer.cpp_methods()
        writer.build_modules(plan.build())
        writer.tables(plan.table_mappings, plan.build())
    except Unsupported:
        return None
    return dry_run.graph


def _expected(graph: MemoryGraph, database: Database) -> tuple[list[Node], list[Edge]]:
    kept = {element: database.stored_node(element.label, element.properties) for element in graph.nodes}
    nodes = {element: Node(element.label, properties) for element, properties in kept.items() if properties is not None}
    edges = [
        Edge(kind, source, nodes[target], properties)
        for element, source in nodes.items()
        for (kind, target), parallel in element.edges.items()
        if target in nodes and (source.label not in SHARED or kind == "CONTAINS")
        for edge in parallel
        if (properties := database.stored_edge(kind, source.label, target.label, edge.properties)) is not None
    ]
    return [node for node in nodes.values() if node.label not in SHARED], edges


def _path(node: Node) -> str:
    return "" if node.label in SHARED else str(node.properties.get("path", ""))


def _identity(node: Node) -> tuple[object, ...]:
    keys = [SHARED[node.label]] if node.label in SHARED else IDENTITY
    return node.label, *map(node.properties.get, keys)


def _owner(edge: Edge) -> str:
    """The path whose rewriting would write this edge."""
    return (edge.kind == "CONTAINS" and _path(edge.target)) or _path(edge.source)


def _frozen(properties: Row) -> str:
    kept = ((key, value) for key, value in properties.items() if key not in VOLATILE)
    return repr(sorted((key, round(value, 6) if isinstance(value, float) else value) for key, value in kept))


def _node_keys(nodes: Iterable[Node]) -> Counter[tuple[str, str, str]]:
    return Counter((_path(node), node.label, _frozen(node.properties)) for node in nodes)


def _edge_keys(edges: Iterable[Edge]) -> Counter[tuple[str, str, object]]:
    return Counter(
        (_owner(e), _path(e.target), (e.kind, _identity(e.source), _identity(e.target), _frozen(e.properties)))
        for e in edges
    )


def _with_last_imported_name(edges: list[Edge], plan: Plan) -> list[Edge]:
    """For `import { a, b }`, plain cgc on FalkorDB keeps either name on the one edge. Each of them is right."""
    scripts = {_path(edge.source) for edge in edges if edge.kind == "IMPORTS" and _is_of_a_script(edge)}
    names = defaultdict(list)
    for file in scripts & plan.digests.keys():
        for row in (row for data in plan.store.parses_at(file) for row in rows_of(data, "imports")):
            name = {"imported_name": row.get("name", "*"), "alias": row.get("alias") or ""}
            names[file, row.get("source"), row.get("line_number")].append(name)

    def normalised(edge: Edge) -> Edge:
        found = names.get((_path(edge.source), edge.target.properties.get("name"), edge.properties.get("line_number")))
        is_one = found and any(name.items() <= edge.properties.items() for name in found)
        return edge._replace(properties=edge.properties | found[-1]) if found and is_one else edge

    return [normalised(edge) if edge.kind == "IMPORTS" else edge for edge in edges]


def _is_of_a_script(edge: Edge) -> bool:
    return edge.source.properties.get("language") in ("javascript", "typescript", "tsx")


def _signs_of_damage(nodes: list[Node], edges: list[Edge]) -> Iterator[str]:
    contained = {_identity(edge.target) for edge in edges if edge.kind == "CONTAINS" and edge.source.label == "File"}
    for identity, count in Counter(_identity(node) for node in nodes if node.label not in BUILD_MODULES).items():
        label, path, name = identity[:3]
        if count > 1:
            yield f"{label} {name} of {path} is there {count} times"
        elif label not in NO_SYMBOLS and identity not in contained:
            yield f"{label} {name} is cut off from its file, {path}"


def _refuse_if_damaged(nodes: list[Node], edges: list[Edge], expected: list[Node]) -> None:
    if signs := list(_signs_of_damage(nodes, edges)):
        raise Failure("damaged", signs[0] + (f", and {len(signs) - 1} more" if len(signs) > 1 else ""), scope="project")
    # A file with a language was parsed, so a graph that has one is merely old.
    with_symbols = {_path(node) for node in expected if node.label not in NO_SYMBOLS}
    if with_symbols and not any(node.label not in NO_SYMBOLS or "language" in node.properties for node in nodes):
        raise Failure("no-symbols", f"{len(with_symbols)} files have symbols, and the graph has none", scope="project")


def compare(plan: Plan, graph: ProjectGraph, task: Task, *, damage_is_ours: bool) -> Differences:
    written = write_in_memory(plan, task)
    wanted = plan.graph_paths()

    def mine(path: str) -> bool:
        return path in wanted or not graph.belongs_to_another(path)

    task.progress("comparing")
    nodes, edges = graph.read(wanted)
    nodes = [node for node in nodes if mine(_path(node))]
    edges = [edge for edge in edges if mine(_path(edge.source) or _path(edge.target))]
    found = Differences({_path(node) for node in nodes})
    expected_nodes, expected_edges = _expected(written, graph.database) if written else ([], [])
    if not damage_is_ours:
        _refuse_if_damaged(nodes, edges, expected_nodes)
    if written is None:
        found.wrong = found.present | wanted
        return found

    task.progress("comparing")
    have, want = _node_keys(nodes), _node_keys(expected_nodes)
    found.wrong = {path for path, _, _ in (have - want) + (want - have)}
    have_edges, want_edges = _edge_keys(_with_last_imported_name(edges, plan)), _edge_keys(expected_edges)
    targets = defaultdict(set)
    for owner, target, _ in (have_edges - want_edges) + (want_edges - have_edges):
        targets[owner].add(target)
    explained = set(found.wrong)
    for path, ends in targets.items():
        (found.wrong_edges if ends <= explained else found.wrong).add(path)
    return found
