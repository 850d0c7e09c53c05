"""`parses.sqlite` and `folders.json` only save time: whatever they hold, the results are those without them."""

import os
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planning import Project, write

from bridge.analysis import build_files
from bridge.analysis.build_files import BuildFiles
from bridge.core.failures import Failure
from bridge.core.links import Links

FILES = {f"m{n}.py": f"def f{n}():\n    return f{n + 1}()\n" for n in range(5)}


@pytest.mark.parametrize("replacement", [None, "def f0():\n    pass\n"], ids=["deleted", "edited"])
def test_source_text_that_has_gone_is_in_no_file_of_the_cache(tmp_path, replacement):
    def is_cached():
        return any(b"hunter2" in file.read_bytes() for file in project.cache.iterdir() if file.is_file())

    project = Project(tmp_path, {**FILES, "secret.py": "def hunter2():\n    return f1('hunter2')\n" * 200})
    project.plan()
    assert is_cached()
    project.plan({"secret.py": replacement})
    assert not is_cached()


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 2000, lambda data: data[:5000]], ids=["junk", "cut"])
def test_a_damaged_store_is_made_again(tmp_path, damage):
    project = Project(tmp_path, FILES)
    expected, file = project.plan(), project.cache / "parses.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(Failure) as raised:
        project.plan()
    assert raised.value.reason == "outdated"
    assert project.plan().entries == expected.entries


@settings(max_examples=25)
@given(seed=st.integers(0, 2**32))
def test_kept_listings_find_the_build_files_that_a_new_walk_does(tmp_path_factory, seed):
    random, folder = Random(seed), tmp_path_factory.mktemp("listings")
    root = folder / "app"
    root.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build_files, "FEWEST_KEPT", 0)
        patch.setattr(build_files, "TOO_FRESH_NS", 20_000_000)
        for _ in range(12):
            parts = random.choices(["a", "node_modules", "build"], k=random.randint(0, 2))
            path = os.path.join(*parts, random.choice(["pom.xml", "build.gradle", "StockMapper.xml", "a.py"]))
            write(root, {path: random.choice([None, "one", "two"])})
            kept, new = (BuildFiles(root, cache).fingerprints(Links(root, root)) for cache in (folder, folder / "none"))
            assert kept == new
