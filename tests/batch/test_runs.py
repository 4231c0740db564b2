import os
import shutil
import subprocess
import zlib

import pytest

import pipelines
from indexer import Archive
from indexer.errors import InputError
from indexer.model import FileState
from indexer.settings import Settings
from indexer.store.writer import Writer
from pipelines.batch import checkpoints, tasks
from tests.batch import faults
from tests.batch.conftest import SEGMENTED
from tests.batch.support import contents, started, texts
from tests.drawing import Text, draw_video

LONG = ["Harbour opens", "Ferries are late", "Rain tomorrow"]
SRT = "1\n00:00:00,100 --> 00:00:01,000\n{}\n"


@pytest.fixture
def no_workers(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a worker was started"))


def names(files):
    return {os.path.basename(file.path): file for file in files}  # noqa: PTH119


def test_a_caption_that_crosses_seams_comes_out_once(undisturbed):
    assert texts(undisturbed) == {"long.mp4": LONG, "short.mp4": ["Market closes"]}
    crossing = contents(undisturbed)["long.mp4"][1][1]
    assert (crossing.start, crossing.end) == pytest.approx((1.8, 4.6))
    assert crossing.picture


def test_the_result_does_not_depend_on_jobs(videos, db, undisturbed):
    seen = []
    summary = pipelines.index(
        str(videos), str(db), settings=Settings(jobs=3, segment_seconds=2), on_progress=seen.append
    )
    assert contents(db) == contents(undisturbed)
    assert summary.video_seconds == pytest.approx(9.6)
    assert {progress.finished for progress in seen} - {None} == set(summary.read)
    assert (seen[0].share, seen[-1].share, seen[-1].files_done, seen[-1].files_total) == (0, 1, 2, 2)


def test_a_script_needs_no_main_guard(videos, db, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"import pipelines\nprint(len(pipelines.index({str(videos / 'short.mp4')!r}, {str(db)!r}).read))")
    with started(script) as process:
        assert process.communicate() == ("1\n", "")


def test_unchanged_files_cost_no_worker_and_no_write(videos, indexed, no_workers):
    before = indexed.read_bytes()
    summary = pipelines.index(videos, indexed)
    assert (len(summary.unchanged), summary.read, indexed.read_bytes()) == (2, (), before)


def test_a_moved_file_is_found_at_its_new_path(videos, indexed, no_workers):
    new = (videos / "long.mp4").rename(videos.parent / os.fsdecode(b"\xe9t\xe9.mp4"))
    assert pipelines.index(new, indexed).moved == 1
    assert [hit.caption.video for hit in Archive(indexed).search("ferries").hits] == [str(new)]


def test_an_unplugged_disk_keeps_its_captions_until_they_are_removed(videos, indexed, no_workers):
    away = videos.rename(videos.with_name("away"))
    assert len(pipelines.index(videos, indexed).missing) == 2
    assert {video.state for video in Archive(indexed).videos()} == {FileState.MISSING}
    away.rename(videos)
    (videos / "short.mp4").unlink()
    assert pipelines.remove(db=indexed, missing=True) == [str(videos / "short.mp4")]
    assert texts(indexed) == {"long.mp4": LONG}
    assert Archive(indexed).search("market").total == 0


def test_changed_files_and_sidecars_replace_their_captions(videos, indexed):
    draw_video(videos / "short.mp4", [Text("Market closes early")], seconds=1, fps=10)
    (videos / "long.srt").write_text(SRT.format("spoken words"))
    assert pipelines.index(videos, indexed, settings=SEGMENTED).video_seconds == pytest.approx(1)
    assert texts(indexed) == {"long.mp4": ["spoken words", *LONG], "short.mp4": ["Market closes early"]}

    (videos / "long.srt").write_bytes(bytes(range(256)))
    (problem,) = pipelines.index(videos, indexed).problems
    assert (problem.state, "long.srt" in problem.reason) == (FileState.PARTIAL, True)
    assert texts(indexed)["long.mp4"] == ["spoken words", *LONG]

    (videos / "long.srt").unlink()
    assert not pipelines.index(videos, indexed).problems
    assert (contents(indexed)["long.mp4"][0], texts(indexed)["long.mp4"]) == (FileState.INDEXED, LONG)


def test_each_bad_file_fails_alone_and_is_tried_again(videos, db, monkeypatch):
    (videos / "long.mp4").unlink()
    for name in ("crash.mp4", "bug.mp4", "vanish.mp4", "grow.mp4", "odd.0042"):
        shutil.copy(videos / "short.mp4", videos / name)
    (videos / "empty.mp4").touch()
    (videos / "junk.bin").write_bytes(bytes(999))
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "read_segment", faults.by_name)
        summary = pipelines.index(videos, db, settings=SEGMENTED)
    read = names(summary.read)
    assert {name: file.state for name, file in read.items()} == {
        "crash.mp4": "failed",
        "bug.mp4": "failed",
        "empty.mp4": "failed",
        "vanish.mp4": "missing",
        "grow.mp4": "partial",
        "short.mp4": "indexed",
        "odd.0042": "indexed",
    }
    assert "crashed (Segmentation fault" in read["crash.mp4"].reason
    assert "KeyError" in read["bug.mp4"].reason
    assert summary.skipped == (str(videos / "junk.bin"),)

    again = pipelines.index(videos, db, settings=SEGMENTED)
    assert set(names(again.read)) == {"crash.mp4", "bug.mp4", "empty.mp4", "grow.mp4"}
    assert set(names(again.problems)) == {"empty.mp4"}


def test_a_cut_off_file_is_partial_with_its_unread_time(tmp_path, db):
    drawn = [Text("Harbour opens", 0.4, 1.6)]
    options = {"background": "moving", "container_options": {"movflags": "faststart"}}
    path = draw_video(tmp_path / "cut.mp4", drawn, seconds=8, fps=10, gop=10, **options)
    os.truncate(path, path.stat().st_size * 4 // 10)
    assert "could not read 0:0" in pipelines.index(path, db, settings=SEGMENTED).problems[0].reason
    (video,) = Archive(db).videos()
    ((start, end),) = video.unread
    assert (video.state, texts(db)["cut.mp4"], 2 < start < 4, end) == ("partial", ["Harbour opens"], True, 8)
    assert pipelines.index(path, db).problems


def test_a_keyframes_pass_is_upgraded(videos, db, undisturbed):
    pipelines.index(videos, db, settings=Settings(jobs=1, sampling="keyframes"))
    assert {video.sampling for video in Archive(db).videos()} == {"keyframes"}
    pipelines.index(videos, db, settings=SEGMENTED)
    assert {video.sampling for video in Archive(db).videos()} == {"adaptive"}
    assert contents(db) == contents(undisturbed)


@pytest.mark.parametrize("path", ["nowhere", ""])
def test_a_wrong_path_is_refused_before_anything_is_made(tmp_path, db, path):
    with pytest.raises(InputError, match=path or "empty"):
        pipelines.index([tmp_path, path], db)
    assert not list(tmp_path.iterdir())


def test_a_second_indexer_is_refused(videos, db):
    with Writer(db), pytest.raises(InputError, match="another capdex"):
        pipelines.index(videos, db)


def test_a_checkpoint_of_another_shape_is_dropped():
    assert checkpoints.decode(b"junk") is None
    assert checkpoints.decode(zlib.compress(b'[{"span": [0, 1], "lines": [], "new": 1}]')) is None
