"""The facts that the TypeScript side knows too. Their values are in constants.json, which both sides read."""

import json
from pathlib import Path

from bridge.core.protocol import Reason, RepairScope

_VALUES = json.loads(Path(__file__).with_suffix(".json").read_bytes())

OLDEST_CGC: str = _VALUES["oldestCgc"]
TESTED_CGC: str = _VALUES["testedCgc"]

# Each backend that lives in a file, with the Python package that it needs.
EMBEDDED_BACKENDS: dict[str, str] = _VALUES["embeddedBackends"]
# Each backend that is a server, with the setting that gives its address.
SERVER_ADDRESS_KEYS: dict[str, str] = _VALUES["serverAddressKeys"]
# The files that belong to a database's file, by the ending that they add to its name.
COMPANION_SUFFIXES: dict[str, list[str]] = _VALUES["companionSuffixes"]

# cgc's settings that change what is written to the graph. Their order is part of the stored settings digest.
GRAPH_SETTINGS: list[str] = _VALUES["graphSettings"]
# With those, what a repository's own files may set. None names a program, a module or a path.
OTHER_PROJECT_SETTINGS: list[str] = _VALUES["otherProjectSettings"]
# In how many folders, from the project upwards, cgc looks for a `.env`.
ENV_FILE_LEVELS: int = _VALUES["envFileLevels"]

# Patterns of the files that describe a Maven or Gradle build.
BUILD_FILES: list[str] = _VALUES["buildFiles"]
# Files that cgc reads while it parses another.
PARSER_INPUTS: list[str] = _VALUES["parserInputs"]
# These stand for the hash of a file whose content cgc ignores, and of one that cannot be read.
CONTENT_UNUSED: str = _VALUES["contentUnused"]
UNREADABLE: str = _VALUES["unreadable"]

# Words in a database's message that tell its cause. "numBytesWritten" is how Kuzu reports a short write.
LOCK_SIGNS: list[str] = _VALUES["lockSigns"]
MACHINE_SIGNS: dict[Reason, list[str]] = _VALUES["machineSigns"]
DAMAGE_SIGNS: dict[RepairScope, list[str]] = _VALUES["damageSigns"]

# cgc's MCP tools that change the database, and those that read no project's graph.
WRITING_TOOLS: list[str] = _VALUES["writingTools"]
TOOLS_WITHOUT_PROJECT: list[str] = _VALUES["toolsWithoutProject"]
