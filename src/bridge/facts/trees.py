"""Turns source text into syntax trees with cgc's grammars. A program of its own, which imports nothing of cgc's.

A request is a line `GRAMMAR LENGTH` and that many bytes of UTF-8. A reply is a line of JSON and `bytes` bytes:
five 32-bit integers for each node, in the order of the source (kind, field, depth, first byte, end byte).
The first reply for a grammar also names its kinds and fields. The program ends when its stdin does.
"""

import json
import sys
from array import array

from tree_sitter import Language, Parser, Tree
from tree_sitter_language_pack import get_language


def flatten(tree: Tree) -> bytes:
    numbers: list[int] = []
    cursor = tree.walk()
    depth = 0
    while node := cursor.node:
        numbers += (node.kind_id, cursor.field_id or 0, depth, node.start_byte, node.end_byte)
        if cursor.goto_first_child():
            depth += 1
            continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return array("i", numbers).tobytes()
            depth -= 1
    return b""


def vocabulary(language: Language) -> dict[str, object]:
    kinds = range(language.node_kind_count)
    return {
        "kinds": [language.node_kind_for_id(kind) for kind in kinds],
        "named": [language.node_kind_is_named(kind) for kind in kinds],
        "fields": ["", *(language.field_name_for_id(field + 1) for field in range(language.field_count))],
    }


def reply(header: dict[str, object], body: bytes = b"") -> None:
    sys.stdout.buffer.write(json.dumps({**header, "bytes": len(body)}).encode() + b"\n" + body)
    sys.stdout.buffer.flush()


def main() -> None:
    parsers: dict[str, Parser] = {}
    while line := sys.stdin.buffer.readline():
        grammar, length = line.decode().split()
        source = sys.stdin.buffer.read(int(length))
        header: dict[str, object] = {}
        if grammar not in parsers:
            try:
                language = get_language(grammar)
                parsers[grammar] = Parser(language)
            except Exception as error:  # Each release of the grammar pack has errors of its own.
                reply({"error": str(error)})
                continue
            header["vocabulary"] = vocabulary(language)
        reply(header, flatten(parsers[grammar].parse(source)))


if __name__ == "__main__":
    main()
