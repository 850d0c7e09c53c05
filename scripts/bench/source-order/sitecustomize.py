"""Makes plain cgc take tree-sitter's captures in source order. Left to memory order, two of its runs can differ."""

import tree_sitter

_Cursor = tree_sitter.QueryCursor


class _InSourceOrder:
    def __init__(self, query: tree_sitter.Query) -> None:
        self._cursor = _Cursor(query)

    def captures(self, node: tree_sitter.Node) -> dict[str, list[tree_sitter.Node]]:
        found = self._cursor.captures(node)
        return {name: sorted(nodes, key=lambda n: (n.start_byte, -n.end_byte)) for name, nodes in found.items()}


tree_sitter.QueryCursor = _InSourceOrder
