import os
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from indexer.errors import InputError
from indexer.model import Box, Caption, FileState, Kind, Source, TimeRange
from indexer.store.inventory import captions_of, checkpoints_of, unfinished_paths, video_rows
from indexer.store.lock import is_locked
from indexer.store.rows import VideoRow
from indexer.store.transactions import reading
from indexer.store.writer import Writer
from pipelines.batch.packing import PackedCaptions

ON_SCREEN = Caption(1, 2, "two\nlines", Kind.SUBTITLE, Box(1, 2, 3, 4), 0.5, picture=b"jpeg", moment=1.5)
FROM_SIDECAR = Caption(3, 4, "beside", Kind.SUBTITLE, None, 1, Source.SIDECAR)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "an archive #1?.db"


def contents(db):
    with reading(db) as connection:
        return {path: list(captions_of(connection, path)) for path in video_rows(connection)}


def one(db, query):
    with reading(db) as connection:
        return connection.execute(query).fetchone()[0]


def test_records_and_captions_come_back_as_stored(db):
    path = os.fsdecode(b"/v/caf\xe9.mp4")
    record = VideoRow(path, FileState.PARTIAL, f"of {path}", 9.5, unread=(TimeRange(2, 3),), modified_ns=2**62 + 1)
    with Writer(db) as writer:
        writer.store(record, [FROM_SIDECAR, replace(ON_SCREEN, box=Box(*np.arange(1, 5)))])
    with reading(db) as connection:
        assert video_rows(connection) == {path: record}
    assert contents(db) == {path: [ON_SCREEN, FROM_SIDECAR]}


def test_a_replacement_happens_whole_or_not_at_all(db):
    def failing():
        yield FROM_SIDECAR
        raise KeyboardInterrupt

    with Writer(db) as writer:
        writer.store(VideoRow("/a"), [ON_SCREEN])
        with pytest.raises(KeyboardInterrupt):
            writer.store(VideoRow("/a"), failing())
    assert contents(db) == {"/a": [ON_SCREEN]}


def test_a_reader_keeps_its_state_and_does_not_hold_up_the_writer(db):
    with Writer(db) as writer:
        writer.store(VideoRow("/a"), [ON_SCREEN])
        with reading(db) as connection:
            before = list(captions_of(connection, "/a"))
            writer.store(VideoRow("/a"), [FROM_SIDECAR])
            assert list(captions_of(connection, "/a")) == before == [ON_SCREEN]
    assert contents(db) == {"/a": [FROM_SIDECAR]}


def test_between_writes_the_file_alone_is_the_archive(db, tmp_path):
    with Writer(db) as writer:
        writer.store(VideoRow("/a"), [ON_SCREEN])
        (tmp_path / "copy.db").write_bytes(db.read_bytes())
    assert contents(tmp_path / "copy.db") == {"/a": [ON_SCREEN]}


def test_tokens_follow_changes_and_ids_are_never_reused(db):
    def tokens():
        return one(db, "SELECT revision FROM archive"), one(db, "SELECT token FROM videos")

    with Writer(db) as writer:
        first_id = writer.store(VideoRow("/a"), [ON_SCREEN])
        first = tokens()
        assert writer.store(VideoRow("/a"), [ON_SCREEN]) == first_id
        second = tokens()
        writer.update({"/a": VideoRow("/b")})
        renamed = tokens()
        writer.remove(["/b"])
        assert one(db, "SELECT count(*) FROM pictures") == 0
        assert writer.store(VideoRow("/b"), [ON_SCREEN]) > first_id
    assert len({first[0], second[0], renamed[0]}) == 3
    assert first[1] != second[1] == renamed[1]
    assert one(db, "SELECT id FROM captions") == 3


def test_sidecars_are_replaced_alone_and_decide_the_state(db):
    with Writer(db) as writer:
        writer.store(VideoRow("/a"), [ON_SCREEN, replace(FROM_SIDECAR, text="old")])
        writer.store_sidecars(VideoRow("/a"), [FROM_SIDECAR])
        assert contents(db) == {"/a": [ON_SCREEN, FROM_SIDECAR]}
        writer.store(VideoRow("/a"), [FROM_SIDECAR])
        assert writer.store_sidecars(VideoRow("/a"), []) == FileState.NO_TEXT


def test_the_memory_of_storing_does_not_grow_with_the_captions(db):
    def peak(count):
        packed = PackedCaptions()
        packed.extend((replace(FROM_SIDECAR, start=n, text=f"cue {n}") for n in range(count)), lambda _: None)
        tracemalloc.start()
        with Writer(db) as writer:
            writer.store(VideoRow("/a"), packed)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert one(db, "SELECT captions FROM videos") == count
        return most

    assert 1.5 * peak(4000) > peak(12_000)


def test_files_can_swap_names(db):
    with Writer(db) as writer:
        writer.store(VideoRow("/a"), [ON_SCREEN])
        writer.store(VideoRow("/b"), [FROM_SIDECAR])
        writer.update({"/a": VideoRow("/b"), "/b": VideoRow("/a")})
    assert contents(db) == {"/a": [FROM_SIDECAR], "/b": [ON_SCREEN]}


def test_checkpoints_outlive_a_failure_and_their_room_is_given_back(db):
    with Writer(db) as writer:
        empty = db.stat().st_size
        writer.checkpoint("/a", "key", b"x" * 1_000_000)
        writer.store(VideoRow("/a", FileState.FAILED), [])
        with reading(db) as connection:
            assert unfinished_paths(connection) == {"/a"}
            assert list(checkpoints_of(connection, "/a")) == ["key"]
        writer.store(VideoRow("/a"), [])
    assert db.stat().st_size == empty


def test_there_is_one_writer_whatever_name_it_uses(db, tmp_path):
    (tmp_path / "link.db").symlink_to(db)
    with Writer(db), pytest.raises(InputError, match="another capdex is writing"):
        Writer(tmp_path / "link.db")
    with Writer(tmp_path / "link.db"):
        assert is_locked(db)
    assert not is_locked(db)
