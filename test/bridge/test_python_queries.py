"""With its queries run as one, cgc's Python parser gives what it gives unchanged."""

from importlib.util import find_spec
from pathlib import Path

from bridge.cgc.config import default_settings, use_settings
from bridge.cgc.loading import load
from bridge.cgc.parsing import parse, prepare_parsers
from bridge.cgc.python_queries import PYTHON_PARSER

ODD = """
import a.b as c, d
from . import *
table = {"one": self.one, **rest, key(): {"two": x.y}}
twice = lambda n: (inner := lambda: n)
table["one"]()
@decorated
class Broken(Base:
    def method(self, x = lambda: 1
    field = other = 2
"""


def test_real_and_broken_files_parse_the_same(tmp_path, monkeypatch):
    use_settings(default_settings())
    prepare_parsers()
    (tmp_path / "odd.py").write_text(ODD)
    files = [tmp_path / "odd.py", *sorted(Path(find_spec("click").origin).parent.glob("*.py"))]
    combined = [parse(tmp_path, file) for file in files]

    unchanged = load("utils.tree_sitter_manager").execute_query
    assert load(PYTHON_PARSER).execute_query is not unchanged
    monkeypatch.setattr(load(PYTHON_PARSER), "execute_query", unchanged)
    assert combined == [parse(tmp_path, file) for file in files]
    assert sum(len(data["functions"]) for data, _ in combined) > 300
