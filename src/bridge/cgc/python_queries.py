"""cgc's Python parser walks a file's tree once for each of its queries. Run as one, they take a third of the time."""

import functools
import re
from collections import defaultdict

from bridge.cgc.loading import load, patch
from bridge.cgc.patched import is_known, source_of

PYTHON_PARSER = "tools.languages.python"
USED = ("imports", "classes", "functions", "variables", "lambda_assignments", "dict_method_refs")
# The search for the names that a file defines.
PRE_SCAN = re.compile(r'def pre_scan_python.*?query_str = """(.*?)"""', re.DOTALL)

# A node, and the name that it was captured under.
Captures = list[tuple[object, str]]


def combine_queries() -> None:
    if not is_known(PYTHON_PARSER):
        return
    module = load(PYTHON_PARSER)
    execute = module.execute_query
    (pre_scan,) = PRE_SCAN.findall(source_of(PYTHON_PARSER))
    names = {module.PY_QUERIES[name]: name for name in USED} | {pre_scan: "pre_scan"}
    combined = "".join(text.replace("@", f"@{name}.") for text, name in names.items())

    @functools.lru_cache(1)
    def by_query(language: object, root: object) -> dict[str, Captures]:
        found = defaultdict(list)
        for node, capture in execute(language, combined, root):
            name, _, own = capture.partition(".")
            found[name].append((node, own))
        return found

    def execute_query(language: object, text: str, root: object) -> object:
        return by_query(language, root)[names[text]] if text in names else execute(language, text, root)

    patch(module, execute_query=execute_query)
