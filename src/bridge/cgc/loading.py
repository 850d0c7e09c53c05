"""Imports a part of cgc where it is needed: its CLI alone takes over a second to load."""

import importlib
from types import ModuleType


def load(name: str) -> ModuleType:
    return importlib.import_module(f"codegraphcontext.{name}")


def patch(module: object, **values: object) -> None:
    for name, value in values.items():
        setattr(module, name, value)
