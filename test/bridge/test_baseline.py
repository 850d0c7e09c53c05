"""A baseline is read as it was written, or not at all."""

import json
import stat
import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from bridge.core.entry import Entry
from bridge.host.location import Location
from bridge.sync.baseline import Baseline, load, read_header
from bridge.sync.project import settings_digest_of

RELEASED = Path(__file__).parents[1] / "release/baseline.jsonl"

# Line breaks and the surrogates that stand for a name's undecodable bytes are among these.
texts = st.text(st.characters() | st.sampled_from("]\t[\x0b\x85\n\r\u2028\udcff"), max_size=8)
baselines = st.builds(
    Baseline,
    root=texts,
    database=texts,
    settings_digest=st.just("digest"),
    doubt=st.sampled_from([None, "interrupted"]),
    files=st.dictionaries(texts, st.builds(Entry, texts, texts, problem=texts), max_size=4),
    counts=st.dictionaries(texts, st.lists(st.integers(0, 9), min_size=3, max_size=3), max_size=3),
    orphan_candidates=st.lists(st.lists(texts, max_size=2), max_size=2),
    totals=st.lists(st.integers(0, 9), max_size=2),
)


@given(baselines)
def test_it_is_read_as_it_was_written(baseline):
    with tempfile.TemporaryDirectory() as folder:
        baseline.save(file := Path(folder, "project/baseline.jsonl"))
        assert load(file) == baseline
        assert read_header(file)["revision"] == baseline.revision


@given(st.lists(baselines, min_size=2, max_size=4), st.randoms())
def test_one_that_is_changed_and_saved_again_is_whole_and_says_what_has_changed(versions, random):
    def mixed(old, new):
        return {
            path: random.choice([value, *new.values()]) for path, value in old.items() if random.random() < 0.7
        } | new

    baseline, scanned, known = versions[0], {}, 2
    with tempfile.TemporaryDirectory() as folder:
        for other in versions:
            files, counts = mixed(baseline.files, other.files), mixed(baseline.counts, other.counts)
            baseline = replace(baseline, files=files, counts=counts)
            baseline.save(file := Path(folder, "baseline.jsonl"))
            assert load(file) == baseline

            changes = read_header(file).get("changes", {"since": []})
            assert changes["since"] == list(scanned)[-known:]
            scanned[baseline.revision] = now = {path: list(entry[:2]) for path, entry in files.items()}
            for revision in changes["since"]:
                applied = scanned[revision] | {path: rest for path, *rest in changes["entries"]}
                assert {path: rest for path, rest in applied.items() if rest} == now
            # Another process goes on, and knows only the revision that it has read.
            baseline, known = random.choice([(baseline, 2), (load(file), 1)])


@given(baselines, st.floats(0, 1))
def test_one_that_is_cut_short_is_absent_or_in_doubt(baseline, share):
    with tempfile.TemporaryDirectory() as folder:
        baseline.save(file := Path(folder, "baseline.jsonl"))
        whole = file.read_bytes()
        file.write_bytes(whole[: int(share * (len(whole) - 2))])
        found = load(file)
        assert found is None or (found.doubt, found.files) == ("unverified", baseline.files)


def test_each_save_is_a_new_revision_that_only_its_owner_can_read(tmp_path):
    baseline, file = Baseline("/r", "db", "digest"), tmp_path / "baseline.jsonl"
    baseline.save(file)
    first = baseline.revision
    baseline.save(file)
    assert baseline.revision != first
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [file]


def test_another_format_is_not_read(tmp_path):
    file = tmp_path / "baseline.jsonl"
    file.write_text(RELEASED.read_text().replace('"format": 1', '"format": 2'))
    assert (load(file), read_header(file)) == (None, None)


def test_the_released_baseline_is_written_back_whole(tmp_path):
    def rows(file):
        header, *rest = map(json.loads, file.read_text().splitlines())
        return [{**header, "revision": ""}, *rest]

    load(RELEASED).save(file := tmp_path / "baseline.jsonl")
    header, *rest = rows(RELEASED)
    assert rows(file) == [header | {"changes": {"since": [load(RELEASED).revision], "entries": []}}, *rest]


def test_the_embedding_model_is_part_of_the_settings_only_where_embeddings_are_made():
    def digest(**settings):
        return settings_digest_of(Location("global", "kuzudb", "kuzudb", "db", "", settings, (), None))

    assert digest(CGC_EMBEDDING_MODEL="openai") == digest()
    assert digest(ENABLE_VECTOR_RESOLVE="true", CGC_EMBEDDING_MODEL="openai") != digest(ENABLE_VECTOR_RESOLVE="true")
