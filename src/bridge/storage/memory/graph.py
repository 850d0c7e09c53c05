"""A property graph in memory, with just the lookups that cgc's writer makes."""

from collections import defaultdict

from bridge.core.shapes import Row

INDEXED_KEYS = ("name", "path", "artifact_id", "line_number", "occurrence_index", "function_line_number")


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
        """Never for a null, since none is stored."""
        return wanted.items() <= self.properties.items()

    def targets(self, kind: str, label: str) -> list["Element"]:
        return [target for own_kind, target in self.edges if (own_kind, target.label) == (kind, label)]

    def update(self, values: Row) -> None:
        for key, value in values.items():
            if value is None:
                self.properties.pop(key, None)
            else:
                self.properties[key] = list(value) if isinstance(value, tuple) else value


Index = dict[tuple[object, ...], list[Element]]


def _add(index: Index, keys: tuple[str, ...], node: Element) -> None:
    index.setdefault(tuple(map(node.properties.get, keys)), []).append(node)


class MemoryGraph:
    def __init__(self) -> None:
        self.nodes: list[Element] = []
        self._by_label: dict[str, list[Element]] = defaultdict(list)
        # By label and indexed keys, made at the first search for those keys.
        self._indexes: dict[str, dict[tuple[str, ...], Index]] = defaultdict(dict)
        # By label and wanted keys, those of them that are indexed, and their index.
        self._searches: dict[tuple[str, tuple[str, ...]], tuple[tuple[str, ...], Index]] = {}
        # Only what a node was created with is indexed: that never changes.
        self._identity: dict[str, list[str]] = {}

    def _index(self, label: str, wanted: tuple[str, ...]) -> tuple[tuple[str, ...], Index]:
        keys = tuple(key for key in wanted if key in self._identity.get(label, ()))
        if (index := self._indexes[label].get(keys)) is None:
            index = self._indexes[label][keys] = {}
            for node in self._by_label[label]:
                _add(index, keys, node)
        return keys, index

    def find(self, label: str, wanted: Row) -> list[Element]:
        if label not in self._identity or None in wanted.values():
            return []
        search = label, tuple(wanted)
        keys, index = self._searches.get(search) or self._searches.setdefault(search, self._index(*search))
        if len(keys) == len(wanted):
            return [*index.get(tuple(wanted.values()), ())]
        return [node for node in index.get(tuple(map(wanted.get, keys)), ()) if node.has(wanted)]

    def create(self, label: str, properties: Row) -> Element:
        node = Element(label, properties)
        if label not in self._identity:
            self._identity[label] = [key for key in INDEXED_KEYS if key in properties]
        for keys, index in self._indexes[label].items():
            _add(index, keys, node)
        self._by_label[label].append(node)
        self.nodes.append(node)
        return node

    def connect(self, source: Element, kind: str, target: Element, wanted: Row) -> list[Element]:
        edges = source.edges.setdefault((kind, target), [])
        if not (found := [edge for edge in edges if edge.has(wanted)]):
            edges.extend(found := [Element(kind, wanted)])
        return found
