import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import pipelines
from indexer import Archive, InputError
from indexer.settings import Settings
from indexer.store.writer import Writer
from pipelines.batch.ledger import Ledger
from pipelines.batch.plan import Request, RunPlan
from tests.batch.conftest import SEGMENTED
from tests.batch.support import capdex, texts
from tests.drawing import Text, draw_video

FILES = ("a.mp4", "a.tmp.mp4", "ru/b.mp4", "ru/Raw/c.mp4", "ru/Raw/deep/d.mp4")


@pytest.fixture
def planned(tmp_path, db):
    """Plans a run over empty files and remembers its folders. Gives the settings for each file, by its name."""
    for name in FILES:
        (tmp_path / "v" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "v" / name).touch()

    def plan(*paths, exclude=(), **settings):
        request = Request([tmp_path / path for path in paths] or None, db, Settings(**settings), exclude)
        run = RunPlan(request, Ledger(db), force=False, outdated=False)
        with Writer(db) as writer:
            writer.remember(run.folders.changed)
        return {Path(assignment.file.path).stem: assignment.method.settings for assignment in run.work.assignments}

    return plan


def test_each_folder_is_read_with_its_own_settings(planned):
    with pytest.raises(InputError, match="remembers no folder"):
        planned()
    planned("v", detector="tehsin")
    planned("v/ru", lang="rus", sampling="keyframes", jobs=7)
    nightly = planned(jobs=2)
    assert nightly["a"] == Settings(detector="tehsin", jobs=2)
    assert nightly["d"] == Settings(detector="tehsin", lang="rus", sampling="keyframes", jobs=2)
    assert planned("v")["d"] == planned()["d"] == Settings(detector="tehsin", lang="rus")
    assert planned("v", ocr="ppocr")["d"].lang is planned()["d"].lang is None


@pytest.mark.parametrize(
    ("glob", "left_out"),
    [
        ("*.TMP.*", "a.tmp"),
        ("*tmp*", "a.tmp"),
        ("raw", "c d"),
        ("./v/ru/Raw/", "c d"),
        ("*/raw/*", "c d"),
        ("ru/*.mp4", "b"),
        ("ru/**/*.mp4", "b c d"),
        ("/ru", ""),
    ],
)
def test_excludes_are_remembered_until_others_are_given(planned, glob, left_out):
    kept = {Path(name).stem for name in FILES} - set(left_out.split())
    assert planned("v", exclude=[glob]).keys() == planned().keys() == planned("v").keys() == kept
    assert len(planned("v", exclude=[""])) == len(FILES)


def test_only_the_same_command_excludes_a_named_file(planned):
    planned("v", exclude=["a.*"])
    assert planned("v/a.mp4").keys() == {"a"}
    assert planned("v/a.mp4", "v/a.tmp.mp4", exclude=["*.tmp.*"]).keys() == {"a"}


def test_a_linked_folder_belongs_to_the_folder_with_the_link(planned, tmp_path):
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "ru").symlink_to(tmp_path / "v" / "ru")
    planned("links", lang="rus", exclude=["deep"])
    assert {name: settings.lang for name, settings in planned().items()} == {"b": "rus", "c": "rus"}


def test_a_removed_folder_is_forgotten_and_an_unplugged_one_is_no_error(videos, indexed):
    videos.rename(videos.with_name("away"))
    assert len(pipelines.index(db=indexed).missing) == 2
    assert len(pipelines.remove(videos, indexed)) == 2
    with pytest.raises(InputError, match="remembers no folder"):
        pipelines.index(db=indexed)


def test_files_of_an_older_release_gain_timecode_and_can_be_read_again(videos, indexed):
    with closing(sqlite3.connect(indexed)) as connection, connection:
        connection.execute("UPDATE videos SET timebase = NULL, method = 2 - (duration < 2)")
    archive = Archive(indexed)
    archive.add_name_pattern("{title}")
    (caption,) = archive.captions("short")
    archive.correct(caption.id, text="Market closes early")
    assert not pipelines.index(db=indexed, settings=SEGMENTED).read
    assert [video.timebase.rate for video in archive.videos()] == [10, 10]
    status = capdex("status", "--json", "--db", indexed).stdout.splitlines()
    assert [json.loads(line)["outdated"] for line in status] == [False, True]

    assert "Read 1 file" in capdex("index", "--outdated", "--jobs", 1, "--db", indexed).stderr
    (caption,) = archive.captions("short")
    assert (caption.text, caption.fields, caption.timebase.rate) == ("Market closes early", {"title": "short"}, 10)
    assert not archive.video("short").outdated


@contextmanager
def appending_to(path):
    stop = threading.Event()

    def append():
        while not stop.wait(0.3):
            with path.open("ab") as file:
                file.write(bytes(10))

    (thread := threading.Thread(target=append)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def test_a_recording_is_no_failure_until_it_has_stopped(originals, tmp_path, db):
    live = tmp_path / "live.mp4"
    live.write_bytes((originals / "short.mp4").read_bytes()[:2000])  # its index comes last
    with appending_to(live):
        summary = pipelines.index(live, db, settings=SEGMENTED)
    assert ([file.recording for file in summary.read], summary.problems) == ([True], [])
    os.utime(live, (0, 0))
    assert [file.state for file in pipelines.index(live, db, settings=SEGMENTED).problems] == ["failed"]
    shutil.copy(originals / "short.mp4", live)
    assert not pipelines.index(live, db, settings=SEGMENTED).problems
    assert texts(db) == {"live.mp4": ["Market closes"]}


def test_a_file_that_has_grown_replaces_its_reading(tmp_path, db):
    drawn = [Text("Harbour opens", 0.4, 3.6)]
    options = {"background": "moving", "container_options": {"movflags": "faststart"}}
    whole = draw_video(tmp_path / "whole.mp4", drawn, seconds=4, fps=10, gop=10, **options).read_bytes()
    live = tmp_path / "live.mp4"
    live.write_bytes(whole[: len(whole) * 4 // 10])
    os.utime(live, (0, 0))
    assert pipelines.index(live, db, settings=SEGMENTED).problems
    with Writer(db) as writer:  # as if the end of the file had cut a caption short
        writer.store(Ledger(db).known[str(live)], [replace(c, text="Har") for c in Ledger(db).captions(str(live))])
    live.write_bytes(whole[: len(whole) * 3 // 4])
    assert not pipelines.index(live, db, settings=SEGMENTED).problems
    assert texts(db) == {"live.mp4": ["Harbour opens"]}
