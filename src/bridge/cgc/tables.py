"""The tables that cgc's resolver builds over a whole project, put together one key at a time.

Each file contributes some *entries*, by table and key. `Tables` merges the entries for a key as cgc would have, when
the key is asked for, and notes the key. A file need only be resolved again if an entry changes that it has read.
Tables of only the files that it imports would lose edges.
"""

import ast
import functools
import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple, cast

from bridge.cgc.patched import source_of
from bridge.core.shapes import Row, rows_of, texts_of

Key = tuple[str, object]
Entries = dict[Key, object]
# The entries for a key, each with the path and the graph path of its file, in the order of the paths.
Found = list[tuple[str, str, object]]
# The calls of one name in one file: for each, its arguments, with "" for those that are no plain name.
Calls = list[tuple[str, ...]]

# Their keys are a graph path and a name.
BY_FILE = ("function_index", "class_index", "symbol_labels", "node_labels")
# Their entries are lists of definitions, whose lines can move without changing what resolves to them.
OF_DEFINITIONS = ("function_index", "class_index", "class_method_index", "extension_method_index", "functions_named")
# Read from the Project, which stands for all files.
EXTENSION_ORDER: Key = ("project", "extensions")
MEMBER_TYPES: Key = ("project", "has_member_types")
CACHED_KEYS = 50_000


class Project(NamedTuple):
    # In the order of their first files. cgc collects definitions extension by extension, and takes the first match.
    extensions: tuple[str, ...]
    # cgc tracks the types of members, in all languages, only where Kotlin needs them.
    has_member_types: bool


def extension_of(path: str) -> str:
    return ".d.ts" if path.endswith(".d.ts") else path[path.rfind(".") :]


@functools.cache
def _suffixes_by_language() -> dict[str, set[str]]:
    found = re.search(r"_LANG_EXTS: .*? = (\{.*?\n {12}\})", source_of("tools.indexing.resolution.calls"), re.DOTALL)
    assert found
    return cast("dict[str, set[str]]", ast.literal_eval(found[1]))


@functools.cache
def _suffix(path: str) -> str:
    return PurePath(path).suffix


class View:
    """What cgc takes for a dict. A key without a value is missing."""

    __slots__ = ("_find",)

    def __init__(self, find: Callable[[object], object]) -> None:
        self._find = find

    def get(self, key: object, default: object = None) -> object:
        found = self._find(key)
        return default if found is None else found

    def __getitem__(self, key: object) -> object:
        return self._find(key)

    def __contains__(self, key: object) -> bool:
        return self._find(key) is not None

    def __setitem__(self, key: object, value: object) -> None:
        """The entry is there already."""

    __iter__ = None


class Tables:
    def __init__(self, fetch: Callable[[Key], Found], project: Project) -> None:
        self._fetch = functools.lru_cache(CACHED_KEYS)(fetch)
        self._joined = functools.lru_cache(CACHED_KEYS)(self._join)
        self._paths = functools.lru_cache(CACHED_KEYS)(self._defining_paths)
        self._project = project
        self._rank = {extension: at for at, extension in enumerate(project.extensions)}
        self.reads: set[Key] = set()
        self._compares_lines = False

    def begin(self, files: Iterable[Row] = ()) -> None:
        """Starts a new set of reads, for resolving these files."""
        self.reads = set()
        # Some parsers give a call the line of its class, which cgc compares with that of a method's class in any file.
        owners = (call.get("class_context") for data in files for call in rows_of(data, "function_calls"))
        self._compares_lines = any(isinstance(o, tuple) and len(o) > 1 and isinstance(o[1], int) for o in owners)

    def has_member_types(self) -> bool:
        self.reads.add(MEMBER_TYPES)
        return self._project.has_member_types

    def found(self, table: str, key: object) -> Found:
        self.reads.add((table, key))
        return self._fetch((table, key))

    def last(self, table: str, key: object) -> object:
        found = self.found(table, key)
        return found[-1][2] if found else None

    def _join(self, key: Key) -> list[Row] | None:
        return [item for _, _, items in self._fetch(key) for item in cast("list[Row]", items)] or None

    def joined(self, table: str, key: object) -> list[Row] | None:
        self.reads.add((table, key))
        if self._compares_lines and table in OF_DEFINITIONS:
            self.reads.update(("class_lines", file) for _, file, _ in self._fetch((table, key)))
        return self._joined((table, key))

    def by_file(self, table: str) -> View:
        return View(lambda file: View(lambda name: self.last(table, (file, name))))

    def _defining_paths(self, name: object, language: str) -> tuple[list[str] | None, bool]:
        """And whether their order depends on that of the extensions."""
        found = sorted(self._fetch(("definitions", name)), key=lambda entry: self._rank[extension_of(entry[0])])
        pairs = [(extension_of(path), target) for path, _, paths in found for target in cast("list[str]", paths)]
        if suffixes := _suffixes_by_language().get(language):
            own = [pair for pair in pairs if _suffix(pair[1]) in suffixes]
            pairs = own if own or any(_suffix(target) for _, target in pairs) else pairs
        paths = list(dict.fromkeys(target for _, target in pairs))
        return paths if paths or (found and not suffixes) else None, len({pair[0] for pair in pairs}) > 1

    def definitions(self, language: str = "") -> View:
        """cgc's `imports_map`: the files that define a name, as far as this language can call them."""

        def find(name: object) -> list[str] | None:
            self.reads.add(("definitions", name))
            paths, depends_on_order = self._paths(name, language)
            if depends_on_order:
                self.reads.add(EXTENSION_ORDER)
            return paths

        return View(find)

    def _implementors(self, base: object) -> list[object]:
        names = {name for _, _, names in self.found("subclasses", base) for name in cast("list[str]", names)}
        # Of several classes with one name, the last gives the bases and the first the position.
        kept = [name for name in names if base in cast("list[str]", self.last("base_keys", name))]
        return sorted(kept, key=lambda name: cast("tuple[str, str, int]", self.found("class_positions", name)[0]))

    def _callbacks(self, key: object) -> list[tuple[object, object, object]]:
        """The functions that any call passes for this parameter.

        cgc works this out for every parameter, called or not, which takes gigabytes on a large project.
        """
        file, name, parameter = cast("tuple[str, str, str]", key)
        positions = [
            position
            for function in self.joined("function_index", (file, name)) or []
            for position, declared in enumerate(texts_of(function, "args") or texts_of(function, "parameters"))
            if declared == parameter
        ]
        targets: list[tuple[object, object, object]] = []
        for _, caller, calls in self.found("arguments", name):
            for arguments in cast("Calls", calls):
                for passed in (arguments[at] for at in positions if at < len(arguments) and arguments[at]):
                    named = self.found("functions_named", passed)
                    for _, target, functions in [entry for entry in named if entry[1] == caller] or _by_target(named):
                        targets += ((target, passed, f.get("line_number")) for f in cast("list[Row]", functions))
        return targets

    def for_resolving(self) -> dict[str, object]:
        """By the names that cgc has for them."""
        joined = ("function_index", "class_index", "class_method_index", "extension_method_index")
        last = ("type_aliases", "global_class_bases", "global_variable_types")
        last_of_members = ("member_return_types", "member_return_types_full", "member_property_types")
        return {
            **{table: View(functools.partial(self.joined, table)) for table in joined},
            **{table: View(functools.partial(self.last, table)) for table in last + last_of_members},
            "class_method_names": View(lambda owner: View(lambda n: self.joined("class_method_index", (owner, n)))),
            "file_symbol_labels": self.by_file("symbol_labels"),
            "interface_implementors": View(self._implementors),
            "callback_arg_targets": View(functools.cache(self._callbacks)),
            "_lang_imports_cache": View(functools.cache(self.definitions)),
            "needs_member_receiver_types": False,
        }


def _by_target(found: Found) -> Found:
    """The symlinks to one file come together, where the first of them stands."""
    first = {file: at for at, (_, file, _) in reversed(list(enumerate(found)))}
    return found if len(first) == len(found) else sorted(found, key=lambda entry: first[entry[1]])
