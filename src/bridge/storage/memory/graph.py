"""A property graph in memory, with just the lookups that cgc's writer makes."""

from collections import defaultdict
from itertools import combinations

from bridge.core.shapes import Row

INDEXED_KEYS = ("name", "path", "artifact_id")


class Element:
    """A node, or an edge, whose label is its type."""

    __slots__ = ("edges", "label", "properties")

    def __init__(self, label: str, properties: Row) -> None:
        if None in properties.values():
            raise ValueError(f"Cannot merge {label} on a null property")
        self.label = label
        self.properties = properties
        self.edges: dict[tuple[str, Element], list[Element]] = {}

    def has(self, wanted: Row) -> bool:
        return all(value is not None and self.properties.get(key) == value for key, value in wanted.items())

    def update(self, values: Row) -> None:
        for key, value in values.items():
            if value is None:
                self.properties.pop(key, None)
            else:
                self.properties[key] = list(value) if isinstance(value, tuple) else value


class MemoryGraph:
    def __init__(self) -> None:
        self.nodes: list[Element] = []
        # Only what a node was created with is indexed: that never changes.
        self._identity: dict[str, list[str]] = {}
        self._index: dict[tuple[object, ...], list[Element]] = defaultdict(list)

    def find(self, label: str, wanted: Row) -> list[Element]:
        known = [(key, wanted[key]) for key in self._identity.get(label, []) if key in wanted]
        return [node for node in self._index.get((label, *known), []) if node.has(wanted)]

    def create(self, label: str, properties: Row) -> Element:
        node = Element(label, properties)
        keys = self._identity.setdefault(label, [key for key in INDEXED_KEYS if key in properties])
        for size in range(len(keys) + 1):
            for chosen in combinations(keys, size):
                self._index[(label, *((key, properties[key]) for key in chosen))].append(node)
        self.nodes.append(node)
        return node

    def connect(self, source: Element, kind: str, target: Element, wanted: Row) -> list[Element]:
        edges = source.edges.setdefault((kind, target), [])
        if not (found := [edge for edge in edges if edge.has(wanted)]):
            edges.extend(found := [Element(kind, wanted)])
        return found
