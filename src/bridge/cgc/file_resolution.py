"""cgc's resolvers, for one file at a time. The results equal those of `resolution.py`, row by row and in order.

There are three steps, and each reads only the entries of those before it: `declare`, `outline` and `resolve`.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from types import ModuleType, SimpleNamespace
from typing import cast

from bridge.cgc.loading import patch
from bridge.cgc.patched import is_known, patched
from bridge.cgc.resolution import as_call_edges, as_simple_edges, known_paths, resolve_structure
from bridge.cgc.tables import Entries, Tables, View
from bridge.core.shapes import Definitions, ResolvedEdge, Row, rows_of, texts_of

CALLS, INHERITANCE = "tools.indexing.resolution.calls", "tools.indexing.resolution.inheritance"
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
CACHED_MATCHES = 2_000
SCRIPT_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs")
# All that resolving reads of a function or a class in another file.
SEEN_FROM_OUTSIDE = (
    *("name", "path", "lang", "line_number", "context", "class_context", "class_context_line", "module_context"),
    *("args", "parameters", "arg_types", "arg_defaults"),
)
_LISTS = ("function_index", "class_index", "class_method_index", "extension_method_index")
_VALUES = (
    *("global_class_bases", "global_variable_types"),
    *("member_return_types", "member_return_types_full", "member_property_types"),
)
_FILLED = (*_LISTS, *_VALUES, "class_method_names", "file_symbol_labels", "type_aliases")
_GIVEN = (*_FILLED, "_lang_imports_cache", "needs_member_receiver_types")

# `build_function_call_groups` fills its tables from `all_file_data`, and then resolves those files.
# With these changes it is given its tables, and either fills them or resolves `to_resolve`.
_CHANGES = [
    (r"^(def build_function_call_groups\(\n)", r"\1    tables, to_resolve,\n"),
    *((rf"^    {name}(: .*)? = (\{{\}}|False)$", f"    {name} = tables['{name}']") for name in _GIVEN),
    (r"^    _resolved_posix.cache_clear\(\)$", ""),
    (
        r"^    interface_implementors: .*\n    for class_name, bases in .*",
        "    if not to_resolve: return\n"
        "    interface_implementors = tables['interface_implementors']\n    for class_name, bases in ():",
    ),
    (
        r"^    callback_arg_targets: .*\n.*\n.*defaultdict\(list\)",
        "    callback_arg_targets = tables['callback_arg_targets']",
    ),
    (r"in function_index\.items\(\):", "in ():"),
    (r"in enumerate\(all_file_data\):", "in enumerate(to_resolve):"),
    (r"^def detect_lang_from_path", r"@lru_cache(maxsize=None)\n\g<0>"),
    # It reads each argument character by character.
    (r"^    def split_named_argument.*", r"\g<0>\n        if '=' not in arg: return None, arg.strip()"),
    # Three searches that cgc makes anew for each call, through the project or the file.
    (r"in extension_method_index\n", "in extensions_named(called_name)\n"),
    (r"for path in candidates:\n", "for path in first_imported(candidates, local_imports):\n"),
    (
        r"for fn in file_data\.get\(\"functions\", \[\]\)\n(?= +if fn.get\(\"name\"\) == fn_name)",
        "for fn in own(fn_name)\n",
    ),
]


def can_resolve_by_file() -> bool:
    return is_known(CALLS) and is_known(INHERITANCE)


@functools.cache
def _modules() -> tuple[ModuleType, ModuleType]:
    calls = patched(CALLS, _CHANGES)
    # It tries the same few patterns on the same arguments again and again.
    cached = {each.__name__: functools.lru_cache(CACHED_MATCHES)(each) for each in (re.match, re.fullmatch, re.search)}
    patch(calls, re=SimpleNamespace(**cached, split=re.split))
    return calls, patched(INHERITANCE, [(r"= _build_node_label_index\(.*", "= node_labels")])


def prepare_resolvers() -> None:
    if can_resolve_by_file():
        _modules()


def _filled(data: Row, definitions: object, **given: object) -> dict[str, dict[object, object]]:
    tables: dict[str, dict[object, object]] = {name: {} for name in _GIVEN}
    _modules()[0].build_function_call_groups(tables | given, [], [data], definitions)
    return tables


def needs_member_types(data: Row) -> bool:
    """Whether cgc would track the types of members for this file's sake, in a project with Kotlin."""
    return any(
        (call.get("receiver_base_type") and call.get("receiver_member_name"))
        or (data.get("lang") == "kotlin" and call.get("base_obj"))
        for call in rows_of(data, "function_calls")
    ) or any(
        variable.get(f"{kind}_receiver_name") and variable.get(f"{kind}_member_name")
        for variable in rows_of(data, "variables")
        for kind in ("initializer", "initializer_collection")
    )


def declare(path: str, is_symlink: bool, data: Row | None, definitions: Definitions) -> Entries:
    """The entries that depend on no other file."""
    entries: Entries = {("definitions", name): list(dict.fromkeys(paths)) for name, paths in definitions.items()}
    # The target of a dynamic `import()` is looked up on disk.
    if path.endswith(SCRIPT_SUFFIXES):
        entries["scripts", "" if is_symlink else PurePath(path).stem] = path
    if data and data.get("typealiases") and can_resolve_by_file():
        entries |= {("type_aliases", name): target for name, target in _filled(data, {})["type_aliases"].items()}
    return entries


def _arguments(data: Row) -> Entries:
    """For each name that is called, the arguments that could name a function."""
    calls = defaultdict(list)
    for call in rows_of(data, "function_calls"):
        texts = (str(argument).strip() for argument in texts_of(call, "args"))
        names = tuple(text if IDENTIFIER.fullmatch(text) else "" for text in texts)
        if call.get("name") and any(names):
            calls[call["name"]].append(names)
    return {("arguments", name): found for name, found in calls.items()}


def _class_entries(bases_by_class: dict[str, list[str]]) -> Entries:
    """What it takes to list the classes that implement an interface."""
    strip = _modules()[0].strip_type_modifiers
    entries: Entries = {}
    for position, (name, bases) in enumerate(bases_by_class.items()):
        keys = list(dict.fromkeys(key for base in bases for key in (base, (strip(base) or "").split(".")[-1]) if key))
        entries["class_positions", name], entries["base_keys", name] = position, keys
        for key in keys:
            cast("list[str]", entries.setdefault(("subclasses", key), [])).append(name)
    return entries


class FileResolver:
    """For one run: it remembers where symlinks lead."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._calls, self._inheritance = _modules()
        self._calls._resolved_posix.cache_clear()
        for module in _modules():
            patch(module, Path=known_paths())
        patch(self._inheritance, node_labels=tables.by_file("node_labels"))

    def outline(self, file: str, data: Row) -> Entries:
        """The entries that depend on what other files declare. `file` is the graph path."""
        tables = self._tables
        tables.begin()
        aliases = View(functools.partial(tables.last, "type_aliases"))
        filled = _filled(
            data, tables.definitions(), type_aliases=aliases, needs_member_receiver_types=tables.has_member_types()
        )
        entries: Entries = {(table, key): value for table in _VALUES for key, value in filled[table].items()}
        for table in _LISTS:
            for key, items in cast("dict[tuple[str, str], list[Row]]", filled[table]).items():
                entries[table, key] = [{k: item[k] for k in SEEN_FROM_OUTSIDE if k in item} for item in items]
                if table == "function_index":
                    entries["functions_named", key[1]] = [
                        {"name": key[1], "line_number": f.get("line_number")} for f in items
                    ]
                elif table == "extension_method_index":
                    cast("list[object]", entries.setdefault(("extensions_named", key[1]), [])).append(key)
        labels = cast("dict[str, Row]", filled["file_symbol_labels"])
        entries |= {
            ("symbol_labels", (file, name)): label for found in labels.values() for name, label in found.items()
        }
        for found in self._inheritance._build_node_label_index([data]).values():
            entries |= {("node_labels", (file, name)): sorted(labels) for name, labels in found.items()}
        entries |= _class_entries(cast("dict[str, list[str]]", filled["global_class_bases"]))
        return entries | _arguments(data) | self._rare_entries(data)

    def _rare_entries(self, data: Row) -> Entries:
        """For the kinds of edge that cgc finds by comparing files with each other."""
        entries: dict[tuple[str, object], list[object]] = defaultdict(list)
        context = {key: data.get(key) for key in ("path", "lang", "namespace", "package")}
        if any(item.get("is_partial") for item in rows_of(data, "classes")):
            classes = [
                {key: c.get(key) for key in ("name", "is_partial", "line_number")} for c in rows_of(data, "classes")
            ]
            for item in filter(lambda item: item["is_partial"], classes):
                entries["partial_classes", item["name"]] = [{**context, "classes": classes}]
        for function in rows_of(data, "functions"):
            if function.get("is_composable"):
                reduced = {"name": function["name"], "is_composable": True}
                entries["composables", function["name"]] = [{"path": data["path"], "functions": [reduced]}]
        # A binding starts at the type that is bound, wherever the module is that binds it.
        for edge in as_simple_edges("binds", self._inheritance.build_binds_links([data], self._tables.definitions())):
            entries["bindings", edge.source].append(edge.row)
        return dict(entries)

    def _others(self, table: str, names: Iterator[object]) -> list[Row]:
        found = {path: rows for name in set(names) for path, _, rows in self._tables.found(table, name)}
        return [row for path in sorted(found) for row in cast("list[Row]", found[path])]

    def _structure(self, file: str, files: list[Row]) -> Iterator[ResolvedEdge]:
        module, tables = self._inheritance, self._tables
        partial = (item["name"] for data in files for item in rows_of(data, "classes") if item.get("is_partial"))
        called = {c.get("name") for d in files if d.get("lang") == "kotlin" for c in rows_of(d, "function_calls")}
        composables = [row for name in called for row in tables.joined("composables", name) or []]
        bindings: dict[str, Row] = {}
        for row in tables.joined("bindings", file) or []:
            bindings.setdefault(repr({**row, "confidence_label": None}), row)
        rows = {
            "partial_of": module.build_partial_of_links(self._others("partial_classes", partial)),
            "previews": module.build_previews_links([*files, *composables], tables.definitions()),
            "binds": list(bindings.values()),
        }
        return (edge for edge in resolve_structure(files, tables.definitions(), module, rows) if edge.source == file)

    def resolve(self, file: str, files: list[Row]) -> list[ResolvedEdge]:
        """The edges that start at the graph path `file`. `files` has its parse, and one for each symlink to it."""
        tables = self._tables
        tables.begin(files)
        own = defaultdict(list)
        for function in rows_of(files[0], "functions"):
            own[function.get("name")].append(function)
        patch(
            self._calls,
            own=lambda name: own.get(name, ()),
            extensions_named=lambda name: tables.joined("extensions_named", name) or (),
            first_imported=_FirstImported(),
        )
        groups = self._calls.build_function_call_groups(tables.for_resolving(), files, [], tables.definitions())
        edges = [*self._structure(file, files), *as_call_edges(groups)]
        for edge in edges:
            if edge.row.get("target_label") == "File":
                tables.reads |= {("scripts", ""), ("scripts", PurePath(edge.target or "").stem)}
        return edges

    def can_match(self, edge: ResolvedEdge) -> bool:
        """Not if it leads to a function that its file does not define, as most calls and decorators do."""
        if edge.kind not in ("calls0", "calls4", "decorated_by"):
            return True
        name = edge.row.get("called_name", edge.row.get("decorator_name"))
        return bool(self._tables.found("function_index", (edge.target, name)))


class _FirstImported:
    """Of the files that define a name, the first whose path contains something that the calling file imports."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[list[str], list[str]]] = {}

    def __call__(self, paths: list[str], imports: Row) -> list[str]:
        if id(paths) not in self._known:
            text = "\0".join(paths)
            starts = [text.find(name.replace(".", "/")) for name in imports.values() if isinstance(name, str)]
            first = min((start for start in starts if start >= 0), default=None)
            # Keeping `paths` keeps its id from being used again.
            self._known[id(paths)] = paths, [] if first is None else [paths[text.count("\0", 0, first)]]
        return self._known[id(paths)][1]
