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
from bridge.storage.memory.graph import Element, MemoryGraph
from bridge.storage.project_graph import BUILD_MODULES, IDENTITY, NO_SYMBOLS, SHARED, Edge, Node, ProjectGraph
from bridge.storage.writing import write_edges, write_file, writer_for

VOLATILE = ("indexed_at", "commit_hash")
# How many nodes in memory are taken between two reports of progress.
NODES_PER_PART = 5_000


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
        for done, path in enumerate(sorted(plan.sources)):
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


def _expected(graph: MemoryGraph, database: Database) -> Iterator[tuple[list[Node], list[Edge]]]:
    """What this backend would keep of the graph, in parts."""

    def stored(element: Element) -> Node | None:
        properties = database.stored_node(element.label, element.properties)
        return None if properties is None else Node(element.label, properties)

    for at in range(0, len(graph.nodes), NODES_PER_PART):
        nodes = {element: node for element in graph.nodes[at : at + NODES_PER_PART] if (node := stored(element))}
        edges = [
            Edge(kind, source, target, properties)
            for element, source in nodes.items()
            for (kind, end), parallel in element.edges.items()
            if (source.label not in SHARED or kind == "CONTAINS") and (target := stored(end))
            for edge in parallel
            if (properties := database.stored_edge(kind, source.label, target.label, edge.properties)) is not None
        ]
        yield [node for node in nodes.values() if node.label not in SHARED], edges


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


class _Balance:
    """Sums of hashes, so that the two graphs are never in memory together. Where they are equal, the sums are 0."""

    def __init__(self) -> None:
        self.nodes: dict[str, int] = defaultdict(int)
        # By owner and target.
        self.edges: dict[tuple[str, str], int] = defaultdict(int)

    def add(self, sign: int, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        for node in nodes:
            self.nodes[_path(node)] += sign * hash(node.label + _frozen(node.properties))
        for e in edges:
            text = f"{e.kind}{_identity(e.source)}{_identity(e.target)}{_frozen(e.properties)}"
            self.edges[_owner(e), _path(e.target)] += sign * hash(text)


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


class _Damage:
    """Looks for what no version of the files would give."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[object, ...]] = Counter()
        self._uncontained: dict[tuple[object, ...], None] = {}
        self._was_parsed = False

    def add(self, nodes: list[Node], edges: list[Edge]) -> None:
        """All nodes come before the first edge."""
        for node in nodes:
            # A file with a language was parsed, so a graph that has one is merely old.
            self._was_parsed |= node.label not in NO_SYMBOLS or "language" in node.properties
            if node.label not in BUILD_MODULES:
                self._counts[identity := _identity(node)] += 1
                if node.label not in NO_SYMBOLS:
                    self._uncontained[identity] = None
        for edge in edges:
            if edge.kind == "CONTAINS" and edge.source.label == "File":
                self._uncontained.pop(_identity(edge.target), None)

    def _signs(self) -> Iterator[str]:
        for identity, count in self._counts.items():
            label, path, name = identity[:3]
            if count > 1:
                yield f"{label} {name} of {path} is there {count} times"
            elif identity in self._uncontained:
                yield f"{label} {name} is cut off from its file, {path}"

    def refuse(self, files_with_symbols: int) -> None:
        if signs := list(self._signs()):
            more = f", and {len(signs) - 1} more" if len(signs) > 1 else ""
            raise Failure("damaged", signs[0] + more, scope="project")
        if files_with_symbols and not self._was_parsed:
            detail = f"{files_with_symbols} files have symbols, and the graph has none"
            raise Failure("no-symbols", detail, scope="project")


def _add_expected(balance: _Balance, plan: Plan, database: Database, task: Task) -> set[str] | None:
    """Returns the files with symbols, or None if cgc's writer cannot be run in memory."""
    if (written := write_in_memory(plan, task)) is None:
        return None
    with_symbols: set[str] = set()
    for nodes, edges in _expected(written, database):
        task.progress("comparing")
        balance.add(1, nodes, edges)
        with_symbols.update(_path(node) for node in nodes if node.label not in NO_SYMBOLS)
    for element in written.nodes:
        element.edges.clear()  # Without cycles it is freed at once.
    return with_symbols


def compare(plan: Plan, graph: ProjectGraph, unlinked: set[str], task: Task, *, damage_is_ours: bool) -> Differences:
    """`unlinked` are the files outside the root that have to leave the graph."""
    balance, damage, found = _Balance(), _Damage(), Differences()
    with_symbols = _add_expected(balance, plan, graph.database, task)
    wanted = plan.graph_paths

    def mine(path: str) -> bool:
        return path in wanted or not (path in unlinked or graph.belongs_to_another(path))

    for nodes, edges in graph.read(wanted | unlinked):
        task.progress("comparing")
        nodes = [node for node in nodes if mine(_path(node))]
        edges = [edge for edge in edges if mine(_path(edge.source) or _path(edge.target))]
        found.present.update(map(_path, nodes))
        damage.add(nodes, edges)
        balance.add(-1, nodes, _with_last_imported_name(edges, plan))
    if not damage_is_ours:
        damage.refuse(len(with_symbols or ()))
    if with_symbols is None:
        found.wrong = found.present | wanted | unlinked
        return found

    found.wrong = {path for path, rest in balance.nodes.items() if rest} | unlinked
    targets = defaultdict(set)
    for owner, target in (pair for pair, rest in balance.edges.items() if rest):
        targets[owner].add(target)
    explained = set(found.wrong)
    for path, ends in targets.items():
        (found.wrong_edges if ends <= explained else found.wrong).add(path)
    return found
