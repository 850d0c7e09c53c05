"""Prints the definitions of the Python files below the current folder, and where their names are read."""

import ast
import json
import re
from pathlib import Path

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
DOTTED_PATH = re.compile(r"(?:\w+[.:])+(\w+)")


def has_decorator(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, name: str) -> bool:
    return any(ast.unparse(each).split("(")[0].endswith(name) for each in node.decorator_list)


def unjudged(name: str, file: str, line: int) -> dict[str, object]:
    """A site that a library binds at run time, so that pyright has no say."""
    return {"name": name, "file": file, "line": line, "isCall": False, "means": None}


def main() -> None:
    files, targets, sites = [], [], []
    aliases, fixtures, parameters = set(), set(), []
    for path in sorted(Path().rglob("*.py")):
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
        file = path.as_posix()
        files.append(file)
        lines = path.read_bytes().splitlines()
        called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
        assigned = {
            node.value: f"{file}:{node.lineno}:{node.targets[0].id}"
            for node in ast.walk(tree)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }
        for node in ast.walk(tree):
            if isinstance(node, DEFINITIONS):
                if not has_decorator(node, "overload"):
                    targets.append({"name": node.name, "file": file, "line": node.lineno})
                if has_decorator(node, "fixture"):
                    fixtures.add(node.name)
            elif isinstance(node, ast.arg):
                parameters.append(unjudged(node.arg, file, node.lineno))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                if dotted := DOTTED_PATH.fullmatch(node.value):
                    sites.append(unjudged(dotted[1], file, node.lineno))
            elif isinstance(node, ast.alias):
                aliases.add(node.asname)
            elif isinstance(node, ast.Name | ast.Attribute) and node.end_lineno:
                name = node.id if isinstance(node, ast.Name) else node.attr
                column = len(lines[node.end_lineno - 1][: node.end_col_offset].decode(errors="replace")) - 1
                place = {"name": name, "file": file, "line": node.end_lineno, "column": column}
                sites.append({**place, "isCall": node in called, "assignedTo": assigned.get(node)})
    sites += [each for each in parameters if each["name"] in fixtures]
    wanted = aliases | {target["name"] for target in targets}
    print(json.dumps({"files": files, "targets": targets, "sites": [s for s in sites if s["name"] in wanted]}))


main()
