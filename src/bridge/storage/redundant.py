"""Leaves out the statements of cgc's writer that can change nothing, which are nearly half of them."""

import functools
import re

from bridge.core.shapes import Statements, rows_of

SYMBOLS = re.compile(r"MERGE \(n:(\w+) \{name: row\.name")
MEMBERS = re.compile(r"MATCH \(c:(\w+) \{name: row\.class_name, path: \$file_path\}\)")
FOLDER = "MERGE (d:Directory {path: $current_path})"
SCRIPT_IMPORTS = "MERGE (f)-[r:IMPORTS {line_number: row.line_number}]"


@functools.cache
def _label_in(pattern: "re.Pattern[str]", query: str) -> str | None:
    found = pattern.search(query)
    return found[1] if found else None


class WithoutRedundant:
    """For one run, in which a file's nodes are deleted before it is written."""

    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._written: set[tuple[object, object]] = set()

    def run(self, query: str, /, **parameters: object) -> object:
        # cgc looks for a method's class under eight labels, and merges each folder again for each file in it.
        owner = _label_in(MEMBERS, query)
        if owner and (owner, parameters["file_path"]) not in self._written:
            return None
        folder = ("Directory", parameters["current_path"]) if FOLDER in query else None
        if folder in self._written:
            return None
        if SCRIPT_IMPORTS in query:
            # `import { a, b }` is one edge with one name. It is the last, but on FalkorDB it could be any.
            last = {(row["module_name"], row["line_number"]): row for row in rows_of(parameters, "batch")}
            parameters["batch"] = list(last.values())
        result = self._statements.run(query, **parameters)
        if folder:
            self._written.add(folder)
        elif label := _label_in(SYMBOLS, query):
            self._written.add((label, parameters.get("file_path")))
        return result
