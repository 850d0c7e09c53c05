"""Prints the definitions of the Python files below the current folder, and where their names are read."""

import ast
import json
from pathlib import Path

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def main() -> None:
    files, targets, sites = [], [], []
    aliases = set()
    for path in sorted(Path().rglob("*.py")):
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
        file = path.as_posix()
        files.append(file)
        lines = path.read_bytes().splitlines()
        called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
        for node in ast.walk(tree):
            if isinstance(node, DEFINITIONS):
                if not any(ast.unparse(each).endswith("overload") for each in node.decorator_list):
                    targets.append({"name": node.name, "file": file, "line": node.lineno})
            elif isinstance(node, ast.alias):
                aliases.add(node.asname)
            elif isinstance(node, ast.Name | ast.Attribute) and node.end_lineno:
                name = node.id if isinstance(node, ast.Name) else node.attr
                column = len(lines[node.end_lineno - 1][: node.end_col_offset].decode(errors="replace")) - 1
                place = {"name": name, "file": file, "line": node.end_lineno, "column": column}
                sites.append({**place, "isCall": node in called})
    wanted = aliases | {target["name"] for target in targets}
    print(json.dumps({"files": files, "targets": targets, "sites": [s for s in sites if s["name"] in wanted]}))


main()
