import os
import random
import shutil
from dataclasses import replace

import pytest

from indexer.model import FileState
from indexer.settings import Settings
from indexer.store.rows import VideoRow
from pipelines.batch.discover import discover
from pipelines.batch.identity import digest_of, fingerprint_of, sidecars_stamp, stamp_of
from pipelines.batch.methods import Methods, recipe_of
from pipelines.batch.survey import survey

RECIPE = recipe_of(Settings())


@pytest.fixture
def known(tmp_path):
    """Two files of one size and date."""
    records = {}
    for name in "ab":
        path = tmp_path / f"{name}.mp4"
        path.write_bytes(random.Random(name).randbytes(2_000_000))
        os.utime(path, ns=(0, 10**9))
        identity = {"fingerprint": fingerprint_of(path), "digest": digest_of(path), **stamp_of(path)._asdict()}
        records[str(path)] = VideoRow(str(path), recipe=RECIPE, **identity)
    return records


@pytest.fixture
def work(tmp_path, known):
    def work(settings=None, force=False, **changes):
        records = {path: replace(record, **changes) for path, record in known.items()}
        files = discover([str(tmp_path)], records, tmp_path / "db").files
        result = survey(files, records, Methods(settings or Settings()), known if force else ())
        name = lambda path: os.path.relpath(path, tmp_path)  # noqa: E731
        assignments = {
            name(assignment.file.path) + " sidecars" * assignment.sidecars_only for assignment in result.assignments
        }
        return assignments, {name(old): name(record.path) for old, record in result.updates.items()}

    return work


def test_unchanged_files_are_left(work):
    assert work() == (set(), {})
    assert work(state=FileState.PARTIAL) == (set(), {})


def test_a_new_date_alone_is_no_change(tmp_path, work):
    (tmp_path / "a.mp4").touch()
    assert work() == (set(), {"a.mp4": "a.mp4"})


@pytest.mark.parametrize("name", ["a.mp4", "renamed.mp4"])
def test_an_edit_between_the_samples_is_a_change(tmp_path, work, known, name):
    path = (tmp_path / "a.mp4").rename(tmp_path / name)
    with path.open("r+b") as file:
        file.seek(100_000)
        file.write(b"edited")
    assert fingerprint_of(path) == known[str(tmp_path / "a.mp4")].fingerprint
    assert work() == ({name}, {})


def test_a_moved_file_is_known_by_its_content(tmp_path, work):
    (tmp_path / "a.mp4").rename(tmp_path / "c.mkv")
    shutil.copyfile(tmp_path / "b.mp4", tmp_path / "d.mp4")  # with a new date
    (tmp_path / "b.mp4").unlink()
    assert work() == (set(), {"a.mp4": "c.mkv", "b.mp4": "d.mp4"})


def test_a_new_file_can_take_a_moved_one_s_name(tmp_path, work):
    (tmp_path / "a.mp4").rename(tmp_path / "c.mp4")
    (tmp_path / "a.mp4").write_bytes(b"new")
    assert work() == ({"a.mp4"}, {"a.mp4": "c.mp4"})


def test_files_of_one_size_and_date_can_swap_names(tmp_path, work):
    for old, new in ["ac", "ba", "cb"]:
        (tmp_path / f"{old}.mp4").rename(tmp_path / f"{new}.mp4")
    for name in "ab":
        (tmp_path / f"{name}.mp4").touch()
    assert work() == (set(), {"a.mp4": "b.mp4", "b.mp4": "a.mp4"})


def test_a_copy_does_not_take_the_original_s_place(tmp_path, work):
    shutil.copy2(tmp_path / "a.mp4", tmp_path / "c.mp4")
    assert work() == ({"c.mp4"}, {})


def test_other_settings_failures_and_force_read_again(work):
    both = ({"a.mp4", "b.mp4"}, {})
    assert (
        work(Settings(detector="tehsin"))
        == work(retry=True)
        == work(state=FileState.FAILED)
        == work(force=True)
        == both
    )
    assert work(Settings(jobs=7, ocr="ppocr", max_stall_seconds=1)) == (set(), {})


def test_the_recipe_follows_a_model_s_content(tmp_path):
    recipes = set()
    for name, content in [("a", b"1"), ("b", b"1"), ("b", b"2")]:
        (tmp_path / name).write_bytes(content)
        recipes.add(recipe_of(Settings(detector="tehsin", detector_model=tmp_path / name)))
    assert len(recipes) == 2


def test_a_quick_pass_never_replaces_a_full_one(work):
    assert work(Settings(detector="tehsin", sampling="keyframes"), force=True) == (set(), {})


def test_a_new_sidecar_is_read_alone(tmp_path, work):
    (tmp_path / "a.srt").write_text("1")
    assert work() == ({"a.mp4 sidecars"}, {})


def test_a_sidecars_stamp_is_the_one_that_older_archives_keep(tmp_path):
    (sidecar := tmp_path / "film.srt").write_text("1")
    os.utime(sidecar, ns=(0, 10**9))
    assert sidecars_stamp([str(sidecar)]) == "6b53797e2e8db853b1db24864f2f3a4a"
