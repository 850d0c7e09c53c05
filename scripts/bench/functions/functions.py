"""Prints the functions of functions.ts for the Python files below the current folder."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Source:
    def __init__(self, path: Path) -> None:
        self.file = path.as_posix()
        self.lines = path.read_bytes().splitlines(keepends=True)

    def offset(self, line: int, byte: int) -> int:
        """Counts as a JavaScript string does."""
        before = b"".join(self.lines[: line - 1]) + self.lines[line - 1][:byte]
        return len(before.decode().encode("utf-16-le")) // 2

    def end_of(self, node: ast.stmt | ast.arg) -> int:
        return self.offset(node.end_lineno, node.end_col_offset)

    def described(self, node: Function, is_overloaded: bool) -> dict[str, object]:
        first_line = min(each.lineno for each in [node, *node.decorator_list])
        header = self.lines[node.lineno - 1]
        name_byte = header.index(node.name.encode(), header.index(b"def ") + len(b"def "))
        positional = node.args.posonlyargs + node.args.args
        required = positional[: len(positional) - len(node.args.defaults)]
        opening = self.offset(node.lineno, header.index(b"(", name_byte) + 1)
        found = {
            "name": node.name,
            "file": self.file,
            "line": node.lineno,
            "whole": {"start": self.offset(first_line, node.col_offset), "end": self.end_of(node)},
            "lines": [first_line, node.end_lineno],
            "nameAt": self.offset(node.lineno, name_byte),
            "parameterAt": self.end_of(required[-1]) if required else opening,
            "isOverloaded": is_overloaded,
        }
        if ast.get_docstring(node):
            doc = node.body[0]
            found["doc"] = {"start": self.offset(doc.lineno, doc.col_offset), "end": self.end_of(doc)}
        return found

    def functions_among(self, siblings: list[ast.stmt]) -> Iterator[dict[str, object]]:
        names = [node.name for node in siblings if isinstance(node, Function)]
        for node in siblings:
            if isinstance(node, ast.ClassDef):
                yield from self.functions_among(node.body)
            elif isinstance(node, Function):
                yield self.described(node, names.count(node.name) > 1)


def main() -> None:
    functions = []
    for path in sorted(Path().rglob("*.py")):
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
        functions += Source(path).functions_among(tree.body)
    print(json.dumps(functions))


main()
