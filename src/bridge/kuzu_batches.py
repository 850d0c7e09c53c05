from collections.abc import Callable

from shapes import Row


def run(send: Callable[[str, Row], object], backend: str, query: str, parameters: Row) -> object:
    return send(query, parameters)
