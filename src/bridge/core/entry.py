"""What is recorded about each file of a graph."""

from collections.abc import Mapping
from typing import NamedTuple

# How many nodes, outgoing edges and symbols the graph has, by graph path.
Counts = Mapping[str, list[int]]

# How the problem of a file begins if the database refused to store it.
REFUSED = "not stored"


class Entry(NamedTuple):
    # Hash of the bytes that were parsed. Empty if the graph is not known to contain any version of the file.
    hash: str
    # The file's size and times as the scan saw them. While they stay the same, the scan skips hashing.
    stat_key: str = ""
    # Digest of everything that the parse result depends on.
    key: str = ""
    # Digest of the resolved edges that start in this file.
    edges: str = ""
    # Why the file could not be read, parsed or stored.
    problem: str = ""
    # The graph path of a symlink: its nodes are those of the file that it points to.
    target: str = ""


# By path relative to the root.
Files = Mapping[str, Entry]
