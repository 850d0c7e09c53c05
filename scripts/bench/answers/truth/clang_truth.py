"""Prints what libclang binds each name to, in the C or C++ package in the current folder.

A site is a place where a name is written. One in the body of a macro means whatever it does in the macro's expansions.
A name that libclang binds nowhere, as under an `#if` that is off or in a template, means "cannot tell".
"""

import ctypes
import json
import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path

from clang import cindex

Cursor = cindex.Cursor
Place = tuple[str, int]  # A file, and an offset in bytes.

K = cindex.CursorKind
FUNCTIONS = {K.FUNCTION_DECL, K.CXX_METHOD, K.CONSTRUCTOR, K.FUNCTION_TEMPLATE}
CLASSES = {K.CLASS_DECL, K.STRUCT_DECL, K.CLASS_TEMPLATE}
REFERENCES = {K.DECL_REF_EXPR, K.MEMBER_REF_EXPR, K.TYPE_REF, K.TEMPLATE_REF, K.MEMBER_REF, K.MACRO_INSTANTIATION}
TOKEN = re.compile(rb'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|\d\w*|([A-Za-z_]\w*)', re.S)
CALLED = re.compile(rb"\w+\s*(?:<[^;(){}]*>\s*)?\(")
ROOT = Path.cwd()
BUILD, BUILT_IN_HEADERS = Path(sys.argv[1]).resolve(), sys.argv[2]

library = cindex.conf.lib
library.clang_getFileLocation.argtypes = [cindex.SourceLocation, *[ctypes.c_void_p] * 4]

paths = {}
words = {}  # For each file, each word by its offset.
texts = {}
symbol_at = {}  # The symbol that is declared at a place. All declarations of one function share one.
definitions = defaultdict(set)
pure = set()  # A pure virtual method that has no body is defined where it is declared.
bound = defaultdict(set)  # For each place, the places that it refers to.
constructions = set()
macros = defaultdict(dict)  # For each name, the end of each of its definitions.
expanded = defaultdict(set)  # For a macro and a name, what that name refers to in its expansions.
visited = set()


def path_of(name: str) -> str | None:
    """None for a file outside the package. A header that the build has copied counts as its original."""
    if name not in paths:
        path = Path(name).resolve()
        if path.is_relative_to(BUILD) and path.exists():
            path = next((each for each in ROOT.rglob(path.name) if each.read_bytes() == path.read_bytes()), path)
        paths[name] = str(path.relative_to(ROOT)) if path.is_relative_to(ROOT) else None
    return paths[name]


def read(file: str) -> dict[int, str]:
    if file not in words:
        texts[file] = (ROOT / file).read_bytes()
        words[file] = {match.start(): match[1].decode() for match in TOKEN.finditer(texts[file]) if match[1]}
    return words[file]


def place_of(location: cindex.SourceLocation) -> Place | None:
    """Where a token is written if it is a macro's argument, and otherwise where the macro is used."""
    file, offset = cindex.c_object_p(), ctypes.c_uint()
    library.clang_getFileLocation(location, ctypes.byref(file), None, None, ctypes.byref(offset))
    path = path_of(cindex.File(file).name) if file else None
    return (path, offset.value) if path else None


def word_at(place: Place | None) -> str | None:
    return read(place[0]).get(place[1]) if place else None


def name_of(cursor: Cursor) -> str:
    return re.sub(r"<.*|^(?:struct|class|union|enum) ", "", cursor.spelling)


def declare(cursor: Cursor, place: Place) -> None:
    name = name_of(cursor)
    if word_at(place) != name or name == "operator":
        return
    if cursor.kind == K.MACRO_DEFINITION:
        macros[name][place] = cursor.extent.end.offset
        symbol_at[place] = place
        if texts[place[0]][place[1] + len(name) :].startswith(b"("):
            definitions[place].add(place)
        return
    symbol_at.setdefault(place, cursor.canonical.get_usr())
    if cursor.kind in FUNCTIONS | CLASSES and cursor.is_definition():
        definitions[symbol_at[place]].add(place)
    elif cursor.kind == K.CXX_METHOD and cursor.is_pure_virtual_method():
        pure.add(place)


def refer(place: Place, target: Cursor) -> None:
    name = name_of(target)
    meant = place_of((target.get_definition() or target).location)
    if word_at(place) == name:
        bound[place].add(meant)
    elif word_at(place):
        expanded[word_at(place), name].add(meant)


def construct(cursor: Cursor, constructor: Cursor, parent: Cursor) -> None:
    """The site of a construction is the name of its class. One that names no class, as a conversion, has none."""
    name = name_of(constructor)
    holders = [cursor]
    if parent.kind in (K.VAR_DECL, K.CXX_NEW_EXPR, K.CXX_FUNCTIONAL_CAST_EXPR, K.CONSTRUCTOR):
        holders.append(parent)
    for holder in holders:
        for child in holder.get_children():
            place = place_of(child.location)
            # A constructor names the one that it delegates to, or that of a base, at the start of the call.
            is_of_call = holder.kind != K.CONSTRUCTOR or place == place_of(cursor.location)
            if child.kind in (K.TYPE_REF, K.TEMPLATE_REF) and word_at(place) == name and is_of_call:
                constructions.add(place)
                # One that the compiler writes has the place of its class.
                bound[place].add(place_of(constructor.location))
                return


def visit(top: Cursor) -> None:
    stack = [(top, top)]
    while stack:
        cursor, parent = stack.pop()
        try:
            kind = cursor.kind
        except ValueError:
            kind = None
        if kind and (kind.is_declaration() or kind == K.MACRO_DEFINITION):
            if place := place_of(cursor.location):
                declare(cursor, place)
        elif kind in REFERENCES or kind == K.CALL_EXPR:
            target, place = cursor.referenced, place_of(cursor.location)
            if target is not None and place and kind != K.CALL_EXPR and target.kind != K.OVERLOADED_DECL_REF:
                refer(place, target)
            elif target is not None and place and target.kind == K.CONSTRUCTOR:
                construct(cursor, target, parent)
        holder = parent if kind in (K.UNEXPOSED_EXPR, None) else cursor
        stack.extend((child, holder) for child in cursor.get_children())


def compile_commands() -> dict[str, list[str]]:
    commands = {}
    for each in json.loads((BUILD / "compile_commands.json").read_text()):
        flags = " ".join(shlex.quote(word) for word in shlex.split(each["command"]))
        wanted = re.findall(r"(?<= )(?:-isystem \S+|'-D[^']*'|-[ID]\S+|-std=\S+)", flags)
        commands.setdefault(path_of(each["file"]), shlex.split(" ".join(wanted)))
    commands.pop(None, None)
    # Tests whose framework the package does not ship are compiled with the system's.
    everything = [flag for flags in commands.values() for flag in flags if flag.startswith("-I")]
    for path in sorted(ROOT.rglob("*test*.c[cp]*")):
        flags = [*next(iter(commands.values())), *dict.fromkeys(everything), f"-I{ROOT / 'test'}", "-std=c++14"]
        commands.setdefault(path_of(str(path)), flags)
    return commands


def compile_all() -> None:
    index = cindex.Index.create()
    for file, flags in compile_commands().items():
        options = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        arguments = [*flags, "-w", "-ferror-limit=0", "-idirafter", BUILT_IN_HEADERS]
        unit = index.parse(str(ROOT / file), arguments, options=options)
        errors = [each for each in unit.diagnostics if each.severity >= cindex.Diagnostic.Error]
        if any(each.severity == cindex.Diagnostic.Fatal for each in errors):
            print(f"{file}: {errors[-1].spelling}", file=sys.stderr)
            continue
        for top in unit.cursor.get_children():
            place = place_of(top.location)
            # A header is walked once.
            if place and ((place, top.kind) not in visited or place[0] == file):
                visited.add((place, top.kind))
                visit(top)


def bind_macro_bodies() -> None:
    def words_in(place: Place, end: int) -> list[tuple[int, str]]:
        return [(at, word) for at, word in read(place[0]).items() if place[1] < at < end]

    bodies = {name: [(place[0], words_in(place, end)) for place, end in each.items()] for name, each in macros.items()}
    for (macro, name), meant in expanded.items():
        reached = [macro]
        for each in reached:
            for file, body in bodies.get(each, []):
                for at, word in body:
                    if word == name:
                        bound[file, at] |= meant
                    elif word in bodies and word not in reached:
                        reached.append(word)


def located(place: Place) -> dict[str, object]:
    return {"name": word_at(place), "file": place[0], "line": texts[place[0]].count(b"\n", 0, place[1]) + 1}


def meaning_of(site: Place) -> list[str] | None:
    """None if it is unbound, or if several programs of the package define it."""
    keys = []
    for place in filter(None, bound.get(site, [])):
        found = definitions.get(symbol_at.get(place), set())
        if len(found) > 1 and place not in found:
            return None
        keys += ["{file}:{line}:{name}".format(**located(each)) for each in ({place} if place in found else found)]
    return sorted(set(keys)) if site in bound else None


def main() -> None:
    compile_all()
    bind_macro_bodies()
    for place in pure:
        definitions.setdefault(symbol_at[place], {place})
    targets = sorted({place for found in definitions.values() for place in found})
    names = {word_at(place) for place in targets}
    sites = [
        {
            **located((file, at)),
            "isCall": (file, at) in constructions or bool(CALLED.match(texts[file], at)),
            "means": meaning_of((file, at)),
        }
        for file in sorted(words)
        for at, word in words[file].items()
        if word in names and ((file, at) in bound or (file, at) not in symbol_at)
    ]
    json.dump({"files": sorted(words), "targets": [located(each) for each in targets], "sites": sites}, sys.stdout)


main()
