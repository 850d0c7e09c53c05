"""Finds the Solidity files that cgc cannot parse without reading through a link that leads outside the project.

Its parser opens `foundry.toml` and `remappings.txt` by itself, and copies their values into the names of imports.
"""

from pathlib import Path

from bridge.analysis.unparsed import LINKED_REMAPPINGS
from bridge.cgc.parsing import solidity_project_of
from bridge.core.constants import PARSER_INPUTS
from bridge.core.entry import Files
from bridge.core.links import Links


class Remappings:
    """Looks at each folder once, so make a new one for each plan."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self._by_folder: dict[Path, bool] = {}

    def lead_outside(self, file: Path) -> bool:
        if file.suffix != ".sol":
            return False
        if file.parent not in self._by_folder:
            project = solidity_project_of(file.parent) or self._links.root
            inputs = (project / name for name in PARSER_INPUTS)
            self._by_folder[file.parent] = any(each.is_file() and self._links.leads_outside(each) for each in inputs)
        return self._by_folder[file.parent]

    def have_changed(self, path: str, problem: str) -> bool:
        """Whether a file that was parsed with this outcome has gained or lost such a link since."""
        if not path.endswith(".sol") or problem not in ("", LINKED_REMAPPINGS):
            return False
        return self.lead_outside(self._links.root / path) != (problem == LINKED_REMAPPINGS)

    def changed_since(self, before: Files) -> list[str]:
        return [path for path, entry in before.items() if entry.hash and self.have_changed(path, entry.problem)]
