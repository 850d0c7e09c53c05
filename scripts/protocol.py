"""Writes the TypeScript types of the bridge's protocol from their Python definition."""

import dataclasses
import json
import re
import subprocess
import sys
import types
from pathlib import Path
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

REPOSITORY = Path(__file__).parents[1]
sys.path.insert(0, str(REPOSITORY / "src"))

from bridge.core import protocol  # noqa: E402

OUTPUT = REPOSITORY / "src/cgc/protocol.ts"
SCALARS: dict[object, str] = {str: "string", int: "number", bool: "boolean", object: "unknown", type(None): "null"}


def typescript(hint: object) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, types.UnionType):
        return " | ".join(map(typescript, parts))
    if origin is list:
        return f"Array<{typescript(parts[0])}>"
    if origin is tuple:
        return f"[{', '.join(map(typescript, parts))}]"
    if origin is dict:
        return f"Record<string, {typescript(parts[1])}>"
    return hint.__name__ if isinstance(hint, type) and is_typeddict(hint) else SCALARS[hint]


def members(hints: dict[str, object], optional: set[str]) -> str:
    lines = [
        f"  {re.sub('_(.)', lambda found: found[1].upper(), name)}{'?' * (name in optional)}: {typescript(hint)};\n"
        for name, hint in hints.items()
    ]
    return f"{{\n{''.join(lines)}}}" if lines else "Record<never, never>"


def fields_of(kind: type, without: frozenset[str] = frozenset()) -> str:
    fields = [field for field in dataclasses.fields(kind) if field.name not in without]
    optional = {field.name for field in fields if field.default is not dataclasses.MISSING}
    return members({field.name: field.type for field in fields}, optional)


def formatted(source: str) -> str:
    command = ["node", "node_modules/@biomejs/biome/bin/biome", "format", f"--stdin-file-path={OUTPUT}"]
    return subprocess.check_output(command, cwd=REPOSITORY, input=source, encoding="utf-8")


def render() -> str:
    parts = ["// Generated from src/bridge/core/protocol.py by `npm run protocol`. The comments are there."]
    for name, kind in vars(protocol).items():
        if is_typeddict(kind) and not name.startswith("_"):
            parts.append(f"export type {name} = {members(get_type_hints(kind), kind.__optional_keys__)};")
    parts.append(f"export type Common = {fields_of(protocol.Request)};")
    common = frozenset(field.name for field in dataclasses.fields(protocol.Request))
    kinds = get_args(protocol.AnyRequest)
    parts += [f"type {kind.__name__}Fields = {fields_of(kind, common)};" for kind in kinds]
    operations = [
        f"  {protocol.op_of(kind)}: {{ fields: {kind.__name__}Fields; result: {typescript(result)} }};\n"
        for kind in kinds
        for result in get_args(kind.__orig_bases__[0])
    ]
    return formatted("\n\n".join([*parts, f"export interface Operations {{\n{''.join(operations)}}}\n"]))


if __name__ == "__main__":
    OUTPUT.write_text(render(), encoding="utf-8", newline="\n")
