import json
import os

import pytest

from indexer.model import FileState
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from tests.batch.support import capdex, capdex_started


def test_index_names_bad_files_and_status_lists_them(videos, indexed):
    bad = videos / os.fsdecode(b"\x1b[2J[red]\xff.mp4")
    bad.touch()
    (videos / "notes.txt").write_text("hello")
    run = capdex("index", videos, "--db", indexed)
    assert (run.returncode, run.stdout) == (4, "")
    assert run.stderr.count(r"\x1b[2J[red]\xff.mp4: the file is empty") == 1
    assert "2 files unchanged" in run.stderr
    assert "1 file skipped (1 .txt)" in run.stderr

    rows = map(json.loads, capdex("status", "--json", "--db", indexed).stdout.splitlines())
    assert {row["video"]: (row["state"], row["reason"]) for row in rows} == {
        str(bad): ("failed", "the file is empty"),
        str(videos / "long.mp4"): ("indexed", None),
        str(videos / "short.mp4"): ("indexed", None),
    }


def test_status_shows_what_is_not_fully_read(videos, db):
    with Writer(db) as writer:
        writer.store(VideoRow(str(videos / "long.mp4"), duration=8, sampling="keyframes", unreadable=3), [])
        writer.store(VideoRow("/unplugged.mp4", FileState.INDEXED), [])
        writer.checkpoint(str(videos / "short.mp4"), "key", b"")
    shown = capdex("status", "--db", db)
    assert "(keyframes only; 3 lines could not be read: for another script, use --lang)" in shown.stdout
    assert "missing" in shown.stdout
    assert "1 file begun and not finished" in shown.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["index", ".", "--jobs", "0"], 2, "jobs is 0"),
        (["index", ".", "--detector-model", "none.npz"], 2, "none.npz"),
        (["status", "--config", "pyproject.toml"], 2, "unknown section"),
        (["remove", "--missing"], 2, "no archive"),
        (["merge", "x.db", "--folder", "/a"], 2, "--folder"),
    ],
)
def test_mistakes_are_refused_before_any_work(db, arguments, code, message):
    result = capdex(*arguments, "--db", db)
    assert (result.returncode, message in result.stderr, db.exists()) == (code, True, False)


def test_a_missing_program_is_refused_before_any_work(videos, db):
    result = capdex("index", videos, "--db", db, "--ocr", "tesseract", env=os.environ | {"PATH": str(videos)})
    assert (result.returncode, "install" in result.stderr, db.exists()) == (3, True, False)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_leaves_early_is_no_error(indexed, unbuffered):
    read_end, write_end = os.pipe()
    os.close(read_end)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with capdex_started("status", "--db", indexed, stdout=write_end, env=environment) as process:
        os.close(write_end)
        assert "Error" not in process.communicate()[1]
    assert process.returncode == 0
