"""An archive as 0.1.0 wrote it opens whole. `format_1.sql` is its dump, with the videos' folder named /videos."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import pipelines
from indexer import Archive
from indexer.store.connection import APPLICATION_ID, FORMAT, format_of
from indexer.store.lock import locked
from tests.batch.conftest import SEGMENTED
from tests.batch.support import checkpoints, texts
from tests.drawing import Text, draw_video

TABLES = ("videos", "captions", "pictures", "checkpoints", "archive", "sqlite_sequence")


@pytest.fixture
def db(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA journal_mode = WAL")
        connection.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
    return tmp_path / "old.db"


def rows(db):
    with closing(sqlite3.connect(db)) as connection:
        return [row for table in TABLES for row in connection.execute(f"SELECT * FROM {table}")]


def assert_whole(db):
    archive = Archive(db)
    (hit,) = archive.search("market").hits
    assert (hit.caption.id, hit.caption.video_id, hit.caption.video) == (3, 2, "/videos/short.mp4")
    assert hit.caption.moment == hit.caption.start == 0.2
    assert archive.picture(3).startswith(b"\xff\xd8")
    assert [caption.text for caption in archive.captions()] == ["Москва сегодня", "spoken words", "Market closes"]


def test_the_migration_keeps_every_value(db):
    before = rows(db)
    assert_whole(db)
    assert format_of(db) == FORMAT
    assert [new[: len(old)] for old, new in zip(before, rows(db), strict=True)] == before


def test_it_is_read_as_it_is_without_leave_to_write(db, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    before = db.read_bytes()
    assert_whole(db)
    assert db.read_bytes() == before


def test_it_is_read_as_it_is_while_another_writes(db):
    with locked(db):
        assert_whole(db)
    assert format_of(db) == 1


def test_a_merge_leaves_it_as_it_is(db, tmp_path):
    before = db.read_bytes()
    pipelines.merge(db, tmp_path / "new.db")
    assert db.read_bytes() == before
    assert texts(tmp_path / "new.db") == texts(db)


def test_its_unfinished_video_is_finished(db, tmp_path):
    video = draw_video(tmp_path / "long.mp4", [Text("Harbour opens", 0.4, 3.6)], seconds=4, fps=10, gop=10)
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE checkpoints SET path = ?", [os.fsencode(video)])
    assert checkpoints(db, video) == 2
    assert not pipelines.index(video, db, settings=SEGMENTED).problems
    assert (texts(db)["long.mp4"], checkpoints(db, video)) == (["Harbour opens"], 0)
    assert min(caption.id for caption in Archive(db).captions(video)) == 5
