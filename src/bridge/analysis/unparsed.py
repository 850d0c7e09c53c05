"""Which files are not given to the parser, and the words in which a user is told why a file has no symbols."""

import contextlib
import re
from pathlib import Path

from bridge.cgc.parsing import language_of
from bridge.host.workers import Died

LONGEST_PROBLEM = 200
SIZE_SETTING = "index.maxFileMb"
MEGABYTE = 1_000_000

BINARY = "it is binary or UTF-16, and cgc reads only UTF-8"
MINIFIED = "it is minified"
LINKED_REMAPPINGS = "its remappings.txt or foundry.toml is a link that leads outside the project"
_TOO_LARGE = "it is larger than "
# The second is cgc's own wording, which older baselines have.
_NO_GRAMMAR = re.compile(r"the \w+ grammar does not load|No parser for ")
_GAVE_UP = "cgc gave up: "

# A file is minified if most of it is long lines that are full of code. Data on one line has no such blocks.
_BLOCK = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), re.compile(rb"\)\{|=>")),
    "css": re.compile(rb"\}"),
}
SMALLEST_MINIFIED = 20_000
LONG_LINE = 500
MOST_BYTES_PER_BLOCK = 1_000


def too_large(largest_file: int) -> str:
    return f"{_TOO_LARGE}{largest_file / MEGABYTE:g} MB ({SIZE_SETTING})"


def is_past_another_limit(problem: str, largest_file: int) -> bool:
    return problem.startswith(_TOO_LARGE) and problem != too_large(largest_file)


def no_grammar(language: str, trouble: str) -> str:
    return f"the {language} grammar does not load: {trouble}"


def missing_grammar(path: str, problem: str) -> str | None:
    return language_of(path) if _NO_GRAMMAR.match(problem) else None


def gave_up(step: str, died: Died, seconds: float) -> str:
    outcome = f"took more than {seconds:g} s" if died.over_budget else f"crashed, with code {died.exit_code}"
    return f"{_GAVE_UP}{step} it {outcome}"


def is_lasting(problem: str, largest_file: int) -> bool:
    """Whether another try would only cost time, while the file stays the same."""
    return problem in (BINARY, MINIFIED, too_large(largest_file)) or problem.startswith(_GAVE_UP)


def _is_minified(content: bytes, block: "re.Pattern[bytes]") -> bool:
    long_lines = b"".join(line for line in content.splitlines() if len(line) >= LONG_LINE)
    return len(long_lines) * 2 > len(content) and len(block.findall(long_lines)) * MOST_BYTES_PER_BLOCK > len(
        long_lines
    )


def reason_to_skip(file: Path, language: str, largest_file: int) -> str | None:
    with contextlib.suppress(OSError):  # The parser names the cause.
        size = file.stat().st_size
        if size > largest_file:
            return too_large(largest_file)
        if size >= SMALLEST_MINIFIED and language in _BLOCK and _is_minified(file.read_bytes(), _BLOCK[language]):
            return MINIFIED
    return None


def is_binary(file: Path) -> bool:
    """As git judges it."""
    with contextlib.suppress(OSError), file.open("rb") as content:
        return b"\0" in content.read(8000)
    return False
