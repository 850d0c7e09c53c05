"""What the bridge needs of an open database, whichever it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from typing import cast

from bridge.core.shapes import Driver, Result, Row
from bridge.core.task import Task
from bridge.storage.loader import Loader
from bridge.storage.query_limit import QueryLimit


def quoted(name: str) -> str:
    return "`{}`".format(name.replace("`", "``"))


class Database(ABC):
    backend: str
    writable = True
    has_named_graphs = False
    # Closed for another process to have its turn, until `resume`.
    suspended = False

    @abstractmethod
    def driver(self, graph_name: str | None = None) -> Driver:
        """cgc's own wrapper, which translates cgc's Cypher for this backend."""

    @abstractmethod
    def query(self, text: str, **parameters: object) -> list[list[object]]:
        """Cypher of ours, sent as it is."""

    def queries(self, scoped: list[tuple[str, object]]) -> Iterator[list[list[object]]]:
        """The rows of each query, given its parameter `scope`. They may run side by side."""
        return (self.query(text, scope=scope) for text, scope in scoped)

    @abstractmethod
    def read(self, query: str, parameters: Row, graph_name: str | None, limit: QueryLimit) -> Result:
        """Cypher of one of cgc's tools, run read-only and within the limit."""

    @abstractmethod
    def labels(self) -> list[str]:
        """At least those that have a node."""

    @abstractmethod
    def prepare_for_writes(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def start_saving(self, task: Task, *, urgent: bool) -> Callable[[], None]:
        """Returns what waits until the writes will last. Unless `urgent`, that may be put off where it is slow.

        Most databases have committed each statement, or save by their own rules.
        """
        return lambda: None

    def save(self, task: Task) -> None:
        self.start_saving(task, urgent=True)()

    def resume(self) -> None:
        """Opens a suspended database again."""
        self.suspended = False

    def interrupt(self) -> bool:
        """Stops the queries of `read` at once, and returns True, if this database can."""
        return False

    def is_current(self) -> bool:
        """Whether this is still the database that a new cgc process would get."""
        return True

    def graph_names(self) -> list[str]:
        return []

    def run(self, query: str, /, **parameters: object) -> object:
        """A statement of cgc's writer."""
        with self.driver().session() as session:
            return session.run(query, **parameters)

    def loader(self) -> Loader | None:
        """Where there is none, cgc's writer writes everything."""
        return None

    def delete(self, label: str, condition: str, **parameters: object) -> None:
        """The nodes `a` for which the condition holds, with their edges."""
        self.query(f"MATCH (a:{quoted(label)}) WHERE {condition} DETACH DELETE a", **parameters)

    def delete_edges(
        self, label: str, condition: str, *, target: str = "", sparing: Collection[str] = (), **parameters: object
    ) -> None:
        """The edges from `a` to `b` for which the condition holds, unless their type is in `sparing`.

        `a` has this label. The condition may name `b` only if `target` gives its label.
        """
        match = f"MATCH (a:{quoted(label)})-[r{{}}]->(b{target and ':' + quoted(target)}) WHERE {condition}"
        for (kind,) in self.query(f"{match.format('')} RETURN DISTINCT {self.type_of('r')}", **parameters):
            if kind not in sparing:
                self.query(f"{match.format(':' + quoted(str(kind)))} DELETE r", **parameters)

    def can_connect(self, source: str, target: str) -> bool:
        """Whether a query may name an edge between these labels."""
        return True

    def id_of(self, node: str) -> str:
        return f"id({node})"

    def label_of(self, node: str) -> str:
        return f"labels({node})[0]"

    def type_of(self, edge: str) -> str:
        return f"type({edge})"

    def out_degree_of(self, node: str) -> str:
        """Empty where edges must be matched to be counted, which is slower."""
        return ""

    def properties_of(self, variable: str) -> str:
        return f"properties({variable})"

    def plain(self, properties: object) -> Row:
        return dict(cast("Row", properties))

    def stored_node(self, label: str, properties: Row) -> Row | None:
        """What this backend keeps of a node that cgc writes, if it keeps the node at all."""
        return properties

    def stored_edge(self, kind: str, source: str, target: str, properties: Row) -> Row | None:
        return properties
