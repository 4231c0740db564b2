import errno
import os
from pathlib import Path

import pytest

import pipelines
from indexer import Archive
from indexer.errors import InputError
from indexer.model import Caption, FileState, Kind
from indexer.store.inventory import folder_rows
from indexer.store.rows import FolderRow, VideoRow
from indexer.store.transactions import reading
from indexer.store.writer import Writer
from tests.batch.support import contents, texts


@pytest.fixture
def make(tmp_path):
    def make(name, *records):
        """An archive in which each video's one caption is the archive's name."""
        with Writer(tmp_path / name) as writer:
            for record in records:
                writer.store(record, [Caption(0, 1, name, Kind.TITLE, None, 1)] * bool(record.digest))
        return tmp_path / name

    return make


def paths(db):
    return [video.path for video in Archive(db).videos()]


def test_a_merge_copies_everything_and_changes_nothing_the_second_time(undisturbed, db):
    before = undisturbed.read_bytes()
    assert len(pipelines.merge(undisturbed, db).added) == 2
    assert len(pipelines.merge(undisturbed, db).present) == 2
    assert contents(db) == contents(undisturbed)
    assert Archive(db).search("ferries").total == 1
    assert undisturbed.read_bytes() == before


@pytest.mark.parametrize(
    "worse",
    [
        VideoRow("/v/a.mp4", FileState.FAILED, indexed_at=9),
        VideoRow("/v/a.mp4", FileState.PARTIAL, digest="1", indexed_at=9),
        VideoRow("/v/a.mp4", digest="1", sampling="keyframes", indexed_at=9),
        VideoRow("/elsewhere/a.mp4", digest="1", indexed_at=1),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_better_reading_wins_in_either_order(make, db, worse, order):
    sources = [make("worse", worse), make("better", VideoRow("/v/a.mp4", digest="1", indexed_at=5))]
    pipelines.merge(sources[::order], db)
    assert (texts(db), len(paths(db))) == ({"a.mp4": ["better"]}, 1)


def test_a_video_known_under_two_paths_keeps_the_one_that_is_here(make, tmp_path):
    (here := tmp_path / "here.mp4").touch()
    db = make("ours", VideoRow("/gone.mp4", digest="1", indexed_at=2))
    pipelines.merge(make("theirs", VideoRow(str(here), digest="1")), db)
    assert texts(db) == {"here.mp4": ["ours"]}


def test_two_videos_at_one_path_are_a_conflict_until_one_is_given_another(make):
    db, theirs = (make(name, VideoRow("/v/a.mp4", digest=name)) for name in ("ours", "theirs"))
    assert pipelines.merge(theirs, db).conflicts == ["/v/a.mp4"]
    assert texts(db) == {"a.mp4": ["ours"]}
    pipelines.merge(theirs, db, folders={"/v/": "/w"})
    assert paths(db) == ["/v/a.mp4", "/w/a.mp4"]


def test_paths_from_windows_can_be_given_a_place(make, db):
    pipelines.merge(make("theirs", VideoRow(r"D:\tapes\1990\a.mp4", digest="1")), db, folders={r"D:\tapes": "/t"})
    assert paths(db) == ["/t/1990/a.mp4"]


def test_a_bad_source_stops_a_merge_before_any_change(make, db):
    good = make("good", VideoRow("/a", digest="1"))
    with pytest.raises(InputError, match="not a capdex archive"):
        pipelines.merge([good, Path(__file__)], db)
    assert not db.exists()
    with pytest.raises(InputError, match="into itself"):
        pipelines.merge(good, good)


def test_removal_takes_a_folder_or_a_file_and_nothing_else(make):
    db = make("db", *(VideoRow(path) for path in ("/v/a.mp4", "/v/deep/b.mp4", "/v2/c.mp4", "/v2/d.mp4")))
    with pytest.raises(InputError):
        pipelines.remove(["/v", "unknown.mp4"], db)
    with pytest.raises(InputError):
        pipelines.remove([], db)
    assert pipelines.remove(["/v/", "/v2/c.mp4"], db) == ["/v/a.mp4", "/v/deep/b.mp4", "/v2/c.mp4"]
    assert paths(db) == ["/v2/d.mp4"]


@pytest.mark.parametrize("name", ["old", "old.mp4", "./old.mp4", "keep/OLD.mp4", "eep"])
def test_removal_never_guesses(make, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    db = make("db", VideoRow(str(tmp_path / "keep/old.mp4")))
    with pytest.raises(InputError, match="no video or folder at"):
        pipelines.remove(name, db)
    assert pipelines.remove("keep/old.mp4", db) == [str(tmp_path / "keep/old.mp4")]


@pytest.mark.parametrize("code", [errno.EACCES, errno.ESTALE, errno.ENOTCONN, errno.EIO])
def test_a_file_behind_an_error_is_not_removed_as_missing(make, monkeypatch, tmp_path, code):
    def stat(path, real=os.stat, **options):
        if str(path).endswith("closed.mp4"):
            raise OSError(code, os.strerror(code))
        return real(path, **options)

    db = make("db", VideoRow(str(tmp_path / "closed.mp4")), VideoRow(str(tmp_path / "gone.mp4")))
    monkeypatch.setattr(os, "stat", stat)
    assert pipelines.remove(db=db, missing=True) == [str(tmp_path / "gone.mp4")]


@pytest.mark.parametrize("left", [None, [], [".not-mounted"]], ids=["no mount point", "an empty one", "a marked one"])
def test_the_files_of_an_unplugged_disk_are_not_removed_as_missing(make, tmp_path, left):
    disk = tmp_path / "disk"
    on_disk = [str(disk / "2019" / "b.mp4"), str(disk / "a.mp4")]
    db = make("db", *map(VideoRow, on_disk), VideoRow(str(tmp_path / "deleted.mp4")))
    with Writer(db) as writer:
        writer.remember({str(disk): FolderRow({"lang": "rus"}, ())})
    if left is not None:
        disk.mkdir()
        for name in left:
            (disk / name).touch()
    assert pipelines.remove(disk, db, missing=True) == []
    assert pipelines.remove(db=db, missing=True) == [str(tmp_path / "deleted.mp4")]
    with reading(db) as connection:
        assert list(folder_rows(connection)) == [str(disk)]
    assert pipelines.remove(disk, db) == on_disk


def test_a_video_that_loses_its_path_in_a_merge_is_kept(make, tmp_path):
    (here := tmp_path / "a.mp4").touch()
    db = make("ours", VideoRow(str(here), digest="1", size=9))
    pipelines.merge(make("theirs", VideoRow(str(here), digest="2", modified_ns=here.stat().st_mtime_ns)), db)
    assert texts(db) == {"a.mp4": ["theirs"], "a.mp4 (earlier 1)": ["ours"]}
