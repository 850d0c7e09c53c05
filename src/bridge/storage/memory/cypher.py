"""Compiles the few forms of Cypher that cgc's writer sends into Python functions on a MemoryGraph.

Each clause that makes rows becomes a loop inside the one before, which is twice as fast as interpreting it.
A statement's names and texts enter the function only as `repr` of a string, and its parameters never do.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar, cast

from bridge.core.shapes import Row
from bridge.storage.memory.graph import MemoryGraph

T = TypeVar("T")
# It yields once for each row of the result.
Statement = Callable[[MemoryGraph, Row], Iterator[Row]]

TOKEN = re.compile(r"""\$?\w+|`[^`]*`|"[^"]*"|'[^']*'|<=|\+=|->|\S""")
COMPARISONS = {
    "=": "{} == {}",
    "<": "{} < {}",
    "<=": "{} <= {}",
    "STARTS": "{}.startswith({})",
    "ENDS": "{}.endswith({})",
}


class Unsupported(BaseException):
    """Not an Exception, so that cgc's writer cannot take it for a failed write."""


class _Pattern(NamedTuple):
    variable: str
    label: str
    # As a Python expression.
    properties: str


class _Compiler:
    """The methods that read an expression return it in Python. Those that read a clause add lines."""

    def __init__(self, text: str) -> None:
        self._tokens = [*TOKEN.findall(text), ""][::-1]
        self._lines, self._depth = ["def statement(graph, parameters):"], 1
        self._unused_names = (f"v{number}" for number in itertools.count())
        # The Python name of each variable; and those of the names that stand for a node or an edge.
        self._names: dict[str, str] = {}
        self._elements: set[str] = set()
        # The name of the nodes that the last MERGE has found.
        self._found = "None"

    # ---- Reading ----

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

    def _list(self, item: Callable[[], T], separator: str = ",") -> list[T]:
        items = [item()]
        while self._accept(separator):
            items.append(item())
        return items

    # ---- Writing ----

    def _add(self, line: str) -> None:
        self._lines.append(" " * self._depth + line)

    def _enter(self, head: str) -> None:
        self._add(f"{head}:")
        self._depth += 1

    def _bind(self, variable: str, *, is_element: bool = True) -> str:
        name = self._names[variable] = next(self._unused_names)
        self._elements.update([name] * is_element)
        return name

    def _name_of(self, variable: str) -> str:
        if variable.startswith("$"):
            return f"parameters[{variable[1:]!r}]"
        if variable not in self._names:
            raise Unsupported(f"unknown variable {variable}")
        return self._names[variable]

    # ---- Expressions ----

    def _expression(self) -> str:
        return f"({' or '.join(self._list(lambda: ' and '.join(self._list(self._comparison, 'AND')), 'OR'))})"

    def _comparison(self) -> str:
        left = self._operand()
        if self._accept("IS"):
            test = "is not" if self._accept("NOT") else "is"
            self._expect("NULL")
            return f"{left} {test} None"
        if self._tokens[-1] not in COMPARISONS:
            return left
        holds = COMPARISONS[self._next()]
        self._accept("WITH")
        a, b = next(self._unused_names), next(self._unused_names)
        return f"({a} := {left}) is not None and ({b} := {self._operand()}) is not None and {holds.format(a, b)}"

    def _operand(self) -> str:
        if self._accept("("):
            inner = self._expression()
            self._expect(")")
            return inner
        token = self._next()
        if token.isdecimal() or token[:1] in ("'", '"'):
            return repr(int(token) if token.isdecimal() else token[1:-1])
        if token.lower() == "coalesce" and self._accept("("):
            *choices, last = self._list(self._expression)
            self._expect(")")
            name = next(self._unused_names)
            return f"({''.join(f'{name} if ({name} := {choice}) is not None else ' for choice in choices)}{last})"
        name = self._name_of(token)
        if self._accept("."):
            return f"{name}{'.properties' * (name in self._elements)}.get({self._next()!r})"
        return name

    def _property(self) -> str:
        key = self._next()
        self._expect(":")
        return f"{key!r}: {self._expression()}"

    def _pattern(self, opening: str, closing: str) -> _Pattern:
        self._expect(opening)
        variable = "" if self._tokens[-1] == ":" else self._next()
        label = self._next().strip("`") if self._accept(":") else ""
        properties = []
        if self._accept("{"):
            properties = self._list(self._property)
            self._expect("}")
        self._expect(closing)
        return _Pattern(variable, label, f"{{{', '.join(properties)}}}")

    def _edge_and_target(self) -> tuple[_Pattern, _Pattern] | None:
        if not self._accept("-"):
            return None
        edge = self._pattern("[", "]")
        self._expect("->")
        return edge, self._pattern("(", ")")

    # ---- Clauses ----

    def _match(self) -> None:
        node = self._pattern("(", ")")
        source = self._bind(node.variable)
        self._enter(f"for {source} in graph.find({node.label!r}, {node.properties})")
        if onward := self._edge_and_target():
            edge, target = onward
            self._enter(f"for {self._bind(target.variable)} in {source}.targets({edge.label!r}, {target.label!r})")

    def _merge(self) -> None:
        node = self._pattern("(", ")")
        if onward := self._edge_and_target():
            edge, target = onward
            joined = f"{self._name_of(node.variable)}, {edge.label!r}, {self._name_of(target.variable)}"
            self._enter(f"for {self._bind(edge.variable)} in graph.connect({joined}, {edge.properties})")
        else:
            self._found = next(self._unused_names)
            self._add(f"{self._found} = graph.find({node.label!r}, wanted := {node.properties})")
            self._enter(f"for {self._bind(node.variable)} in {self._found} or [graph.create({node.label!r}, wanted)]")

    def _assignment(self) -> str:
        element = self._name_of(self._next())
        if self._accept("+="):
            return f"{element}.update({self._operand()})"
        self._expect(".")
        key = self._next()
        self._expect("=")
        return f"{element}.update({{{key!r}: {self._expression()}}})"

    def _set(self, condition: str) -> None:
        self._add(f"if {condition}: {'; '.join(self._list(self._assignment))}")

    def _clause(self) -> None:
        if self._accept("UNWIND"):
            items = self._operand()
            self._expect("AS")
            self._enter(f"for {self._bind(self._next(), is_element=False)} in {items}")
        elif self._accept("MATCH"):
            self._match()
        elif self._accept("MERGE"):
            self._merge()
        elif self._accept("WHERE"):
            self._enter(f"if {self._expression()}")
        elif self._accept("SET"):
            self._set("True")
        elif self._accept("ON", "CREATE", "SET"):
            self._set(f"not {self._found}")
        elif self._accept("ON", "MATCH", "SET"):
            self._set(self._found)
        elif self._accept("WITH") or self._accept("RETURN") or self._accept("LIMIT"):
            self._list(self._next)
        else:
            raise Unsupported(f"unknown clause {self._tokens[-1]}")

    def source(self) -> str:
        while not self._accept(""):
            self._clause()
        self._add("yield {}")
        return "\n".join(self._lines)


@functools.cache
def _compiled(text: str) -> Statement:
    names: Row = {"__builtins__": {}}
    exec(_Compiler(text).source(), names)
    return cast("Statement", names["statement"])


class _Result(list[Row]):
    """cgc's writer asks only whether there is a row."""

    def single(self) -> Row | None:
        return self[0] if self else None


class DryRun:
    """Stands in for a database, to show what cgc's writer would put there."""

    def __init__(self) -> None:
        self.graph = MemoryGraph()

    def run(self, query: str, /, **parameters: object) -> _Result:
        return _Result(_compiled(query)(self.graph, parameters))
