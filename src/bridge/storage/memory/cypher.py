"""Compiles the few forms of Cypher that cgc's writer sends into steps on a MemoryGraph."""

import functools
import operator
import re
from collections.abc import Callable, Iterator
from typing import cast

from bridge.core.shapes import Row
from bridge.storage.memory.graph import Element, MemoryGraph

Scope = dict[str, object]
Expression = Callable[[Scope], object]
Step = Callable[[MemoryGraph, Scope], Iterator[Scope]]
Pattern = tuple[str, str, dict[str, Expression]]

TOKEN = re.compile(r"""\$?\w+|`[^`]*`|"[^"]*"|'[^']*'|<=|\+=|->|\S""")
COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "STARTS": str.startswith,
    "ENDS": str.endswith,
}
CREATED = " created"


class Unsupported(BaseException):
    """Not an Exception, so that cgc's writer cannot take it for a failed write."""


def _values(properties: dict[str, Expression], scope: Scope) -> Row:
    return {key: value(scope) for key, value in properties.items()}


def _member(variable: str, key: str) -> Expression:
    def value(scope: Scope) -> object:
        owner = scope[variable]
        return owner.properties.get(key) if type(owner) is Element else owner.get(key)  # type: ignore[attr-defined]

    return value


class _Compiler:
    def __init__(self, text: str) -> None:
        self._tokens = [*TOKEN.findall(text), ""][::-1]

    def _next(self) -> str:
        if not self._tokens[-1]:
            raise Unsupported("the statement ends too early")
        return str(self._tokens.pop())

    def _accept(self, *words: str) -> bool:
        found = self._tokens[: -len(words) - 1 : -1] == list(words)
        if found:
            del self._tokens[-len(words) :]
        return found

    def _expect(self, *words: str) -> None:
        if not self._accept(*words):
            raise Unsupported(f"expected {words}, found {self._tokens[-1:]}")

    def _list(self, item: Callable[[], object], separator: str = ",") -> list[object]:
        items = [item()]
        while self._accept(separator):
            items.append(item())
        return items

    def _expressions(self, item: Callable[[], Expression], separator: str) -> list[Expression]:
        return cast("list[Expression]", self._list(item, separator))

    def _expression(self) -> Expression:
        options = self._expressions(self._conjunction, "OR")
        return options[0] if len(options) == 1 else lambda scope: any(option(scope) for option in options)

    def _conjunction(self) -> Expression:
        parts = self._expressions(self._comparison, "AND")
        return parts[0] if len(parts) == 1 else lambda scope: all(part(scope) for part in parts)

    def _comparison(self) -> Expression:
        left = self._operand()
        if self._accept("IS"):
            wanted = not self._accept("NOT")
            self._expect("NULL")
            return lambda scope: (left(scope) is None) == wanted
        if self._tokens[-1] not in COMPARISONS:
            return left
        holds = COMPARISONS[self._next()]
        self._accept("WITH")
        right = self._operand()
        return lambda s: (a := left(s)) is not None and (b := right(s)) is not None and holds(a, b)  # type: ignore[arg-type]

    def _operand(self) -> Expression:
        if self._accept("("):
            inner = self._expression()
            self._expect(")")
            return inner
        token = self._next()
        if token.isdigit() or token[:1] in ("'", '"'):
            literal = int(token) if token.isdigit() else token[1:-1]
            return lambda _: literal
        if token.lower() == "coalesce" and self._accept("("):
            choices = self._expressions(self._expression, ",")
            self._expect(")")
            return lambda scope: next((v for choice in choices if (v := choice(scope)) is not None), None)
        if self._accept("."):
            return _member(token, self._next())
        return lambda scope: scope[token]

    def _pattern(self, opening: str, closing: str) -> Pattern:
        self._expect(opening)
        variable = "" if self._tokens[-1] == ":" else self._next()
        label = self._next().strip("`") if self._accept(":") else ""
        properties: dict[str, Expression] = {}

        def add() -> None:
            key = self._next()
            self._expect(":")
            properties[key] = self._expression()

        if self._accept("{"):
            self._list(add)
            self._expect("}")
        self._expect(closing)
        return variable, label, properties

    def _edge_and_target(self) -> tuple[Pattern, Pattern] | None:
        if not self._accept("-"):
            return None
        edge = self._pattern("[", "]")
        self._expect("->")
        return edge, self._pattern("(", ")")

    def _match(self) -> Step:
        variable, label, properties = self._pattern("(", ")")
        onward = self._edge_and_target()

        def step(graph: MemoryGraph, scope: Scope) -> Iterator[Scope]:
            for node in graph.find(label, _values(properties, scope)):
                if onward is None:
                    yield {**scope, variable: node}
                    continue
                for kind, target in list(node.edges):
                    if (kind, target.label) == (onward[0][1], onward[1][1]):
                        yield {**scope, variable: node, onward[1][0]: target}

        return step

    def _merge(self) -> Step:
        variable, label, properties = self._pattern("(", ")")
        onward = self._edge_and_target()

        def merge_node(graph: MemoryGraph, scope: Scope) -> Iterator[Scope]:
            wanted = _values(properties, scope)
            found = graph.find(label, wanted)
            for node in found or [graph.create(label, wanted)]:
                yield {**scope, variable: node, CREATED: not found}

        def merge_edge(graph: MemoryGraph, scope: Scope) -> Iterator[Scope]:
            assert onward
            (name, kind, keys), (target, _, _) = onward
            ends = cast("Element", scope[variable]), cast("Element", scope[target])
            for edge in graph.connect(ends[0], kind, ends[1], _values(keys, scope)):
                yield {**scope, name: edge}

        return merge_edge if onward else merge_node

    def _assignment(self) -> tuple[str, Expression]:
        variable = self._next()
        if self._accept("+="):
            return variable, self._operand()
        self._expect(".")
        key = self._next()
        self._expect("=")
        value = self._expression()
        return variable, lambda scope: {key: value(scope)}

    def _set(self, only_if_created: bool | None) -> Step:
        assignments = cast("list[tuple[str, Expression]]", self._list(self._assignment))

        def step(_: MemoryGraph, scope: Scope) -> Iterator[Scope]:
            if only_if_created in (None, scope.get(CREATED)):
                for variable, values in assignments:
                    cast("Element", scope[variable]).update(cast("Row", values(scope)))
            yield scope

        return step

    def _clause(self) -> Step:
        if self._accept("UNWIND"):
            items = self._operand()
            self._expect("AS")
            name = self._next()
            return lambda _, scope: ({**scope, name: item} for item in cast("list[Row]", items(scope)))
        if self._accept("MATCH"):
            return self._match()
        if self._accept("MERGE"):
            return self._merge()
        if self._accept("WHERE"):
            holds = self._expression()
            return lambda _, scope: iter([scope] if holds(scope) else [])
        for words, created in ((("SET",), None), (("ON", "CREATE", "SET"), True), (("ON", "MATCH", "SET"), False)):
            if self._accept(*words):
                return self._set(created)
        if self._accept("WITH") or self._accept("RETURN") or self._accept("LIMIT"):
            self._list(self._next)
            return lambda _, scope: iter([scope])
        raise Unsupported(f"unknown clause {self._tokens[-1]}")

    def steps(self) -> list[Step]:
        steps = []
        while not self._accept(""):
            steps.append(self._clause())
        return steps


@functools.cache
def _compiled(text: str) -> list[Step]:
    return _Compiler(text).steps()


class _Result(list[Scope]):
    def single(self) -> Scope | None:
        return self[0] if self else None


class DryRun:
    """Stands in for a database, to show what cgc's writer would put there."""

    def __init__(self) -> None:
        self.graph = MemoryGraph()

    def run(self, query: str, /, **parameters: object) -> _Result:
        scopes: list[Scope] = [{f"${name}": value for name, value in parameters.items()}]
        for step in _compiled(query):
            scopes = [after for scope in scopes for after in step(self.graph, scope)]
        return _Result(scopes)
