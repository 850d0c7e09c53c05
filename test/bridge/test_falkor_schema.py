"""Preparing a real FalkorDB for writes."""

import contextlib

from bridge.host.location import Location
from bridge.storage.falkor_database import FalkorDatabase


class ListsTwice(FalkorDatabase):
    """As FalkorDB does, about once in a hundred runs, while it replaces an index."""

    def query(self, text, **parameters):
        return super().query(text, **parameters) * (2 if "db.indexes()" in text else 1)


def test_an_index_that_is_listed_twice_is_dropped(falkor_socket):
    location = Location("global", "falkordb", "falkordb", "", "", {}, (), None)
    with contextlib.closing(ListsTwice(location, unix_socket_path=falkor_socket)) as database:
        database.prepare_for_writes()
        indexed = {key for (keys,) in database.query("CALL db.indexes() YIELD properties") for key in keys}
    assert "line_number" in indexed and "occurrence_index" not in indexed
