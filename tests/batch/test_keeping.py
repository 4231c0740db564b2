"""A run never makes the archive know less."""

import os
import shutil
import wave
from dataclasses import replace

import pytest

import pipelines
from indexer import Archive
from indexer.model import Caption, FileState, Kind, TimeRange
from indexer.settings import Settings
from indexer.store.inventory import video_rows
from indexer.store.rows import VideoRow
from indexer.store.transactions import reading
from indexer.store.writer import Writer
from pipelines.batch import tasks
from pipelines.batch.gaps import Gaps
from pipelines.batch.keeping import holds_nearly_all
from pipelines.batch.methods import Methods
from tests.batch import faults
from tests.batch.conftest import SEGMENTED
from tests.batch.support import capdex, contents, texts
from tests.batch.test_runs import LONG, SRT
from tests.drawing import Text, draw_video


def found(db, query):
    """The state of each video with a hit."""
    archive = Archive(db)
    return [archive.video(hit.caption.video_id).state for hit in archive.search(query).hits]


def test_two_cards_take_turns_at_one_mount_point(videos, indexed, tmp_path):
    clip, first = videos / "short.mp4", shutil.copy2(videos / "short.mp4", tmp_path / "first")
    second = shutil.copy2(draw_video(clip, [Text("Bridge reopens")], seconds=1, fps=10), tmp_path / "second")
    hit = Archive(indexed).search("market").hits[0].caption
    run = capdex("index", videos, "--db", indexed, "--jobs", 1)
    assert (run.returncode, "what was read before stays searchable" in run.stderr) == (0, True)
    assert (found(indexed, "market"), found(indexed, "bridge")) == (["missing"], ["indexed"])

    for card, here, away in (first, "market", "bridge"), (second, "bridge", "market"):
        shutil.copyfile(card, clip)
        summary = pipelines.index(videos, indexed)
        assert (summary.read, summary.replaced, len(summary.missing)) == ((), (str(clip),), 1)
        assert (found(indexed, here), found(indexed, away)) == (["indexed"], ["missing"])
    assert Archive(indexed).caption(hit.id).text == hit.text
    assert len(pipelines.remove(db=indexed, missing=True)) == 1


def test_a_cut_off_copy_is_forgotten_when_a_whole_one_comes(videos, indexed, originals):
    os.truncate(videos / "long.mp4", 2000)
    for _ in range(2):
        assert [file.state for file in pipelines.index(videos, indexed).problems] == ["failed"]
        assert found(indexed, "rain") == ["missing"]
    (videos / "long.mp4").write_bytes((originals / "long.mp4").read_bytes() + bytes(8))  # not the very same file
    assert not pipelines.index(videos, indexed, settings=SEGMENTED).missing
    assert texts(indexed) == {"long.mp4": LONG, "short.mp4": ["Market closes"]}


def test_a_file_that_is_moved_over_another_does_not_erase_it(videos, indexed):
    (videos / "short.mp4").replace(videos / "long.mp4")
    pipelines.index(videos, indexed)
    assert (found(indexed, "market"), found(indexed, "rain")) == (["indexed"], ["missing"])


def test_shared_words_and_a_logo_do_not_make_two_programmes_one():
    def programme(*lines):
        return [Caption(n, n + 1, text, Kind.TITLE, None, 1) for n, text in enumerate([*lines, *["NEWS 24"] * 99])]

    assert not holds_nearly_all(programme("Leeds beat York"), programme("York beat Leeds"))
    assert not holds_nearly_all(programme(), programme(""))
    lines = [f"item {n}" for n in range(40)]
    assert holds_nearly_all(programme(*lines[1:], "more"), programme(*lines))


def test_a_segment_that_crashes_costs_only_its_stretch_until_the_next_run(videos, db, undisturbed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "read_segment", faults.fourth_crashes)
        (problem,) = pipelines.index(videos, db, settings=SEGMENTED).problems
    assert problem.reason == "the worker crashed (exit status 9): could not read 0:06.0-0:08.0"
    assert (contents(db)["long.mp4"][0], texts(db)["long.mp4"]) == (FileState.PARTIAL, LONG[:2])
    assert Archive(db).video("long.mp4").unread == ((6, 8),)
    assert pipelines.index(videos, db, settings=SEGMENTED).video_seconds == pytest.approx(2)
    assert contents(db) == contents(undisturbed)


@pytest.mark.parametrize(
    ("task", "fault", "state"),
    [
        ("read_segment", faults.fourth_crashes, FileState.PARTIAL),
        ("join_segments", faults.crash, FileState.FAILED),
        ("plan", faults.crash, FileState.FAILED),
    ],
)
def test_a_second_reading_that_fails_takes_no_captions_away(videos, indexed, monkeypatch, task, fault, state):
    monkeypatch.setattr(tasks, task, fault)
    pipelines.index(videos / "long.mp4", indexed, settings=SEGMENTED, force=True)
    assert (contents(indexed)["long.mp4"][0], texts(indexed)["long.mp4"]) == (state, LONG)


def test_a_crash_in_the_subtitle_tracks_leaves_the_picture_s_text(tmp_path, db, monkeypatch):
    video = draw_video(tmp_path / "a.ts", [Text("Market closes")], seconds=1, fps=10)
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "read_tracks", faults.crash)
        (problem,) = pipelines.index(video, db, settings=SEGMENTED).problems
    assert problem.reason == "subtitle tracks: the worker crashed (exit status 9)"
    assert texts(db) == {"a.ts": ["Market closes"]}
    assert not pipelines.index(video, db, settings=SEGMENTED).problems


def test_each_unread_stretch_has_its_own_cause():
    gaps = Gaps()
    gaps.add([TimeRange(0, 1)], [])
    assert not gaps.may_pass
    gaps.add([TimeRange(1, 2)], ["too many lines"])
    assert (gaps.may_pass, gaps.spans) == (True, ((0, 2),))
    assert gaps.reasons == [
        "damaged or cut off: could not read 0:00.0-0:01.0",
        "too many lines: could not read 0:01.0-0:02.0",
    ]


def test_a_sidecar_that_cannot_be_read_keeps_its_captions(videos, indexed, monkeypatch):
    def spoken(**options):
        pipelines.index(videos / "short.mp4", indexed, settings=SEGMENTED, **options)
        return sorted(set(texts(indexed)["short.mp4"]) - {"Market closes"}), len(texts(indexed)["short.mp4"]) - 1

    (videos / "short.en.srt").write_text(SRT.format("hello"))
    (videos / "short.fr.srt").write_text(SRT.format("salut"))
    assert spoken() == (["hello", "salut"], 2)
    (videos / "short.fr.srt").write_text("<html>not found</html>")
    assert spoken() == spoken(force=True) == (["hello", "salut"], 2)
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "read_sidecars", faults.crash)
        assert spoken() == (["hello", "salut"], 2)
    (videos / "short.fr.srt").unlink()
    assert spoken() == (["hello"], 1)
    (videos / "short.en.srt").write_text("")
    assert spoken() == (["hello"], 1)


def test_sound_is_skipped_unless_it_has_a_sidecar(tmp_path, db):
    (folder := tmp_path / "radio").mkdir()
    for name in "song.wav", "talk.wav", "failed.wav", "misnamed.mp4":
        with wave.open(str(folder / name), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(32000))
    (folder / "talk.srt").write_text(SRT.format("spoken words"))
    with Writer(db) as writer:
        writer.store(VideoRow(str(folder / "failed.wav"), FileState.FAILED), [])
    summary = pipelines.index(folder, db, settings=SEGMENTED)
    assert (summary.problems, len(summary.skipped), texts(db)) == ([], 3, {"talk.wav": ["spoken words"]})
    assert Archive(db).video("talk.wav").duration == 2
    assert pipelines.index(folder / "song.wav", db, settings=SEGMENTED).problems


def test_a_file_keeps_its_settings_until_others_are_given(videos, db):
    def recipes(**options):
        read = pipelines.index(videos, db, **{"settings": SEGMENTED} | options).read
        with reading(db) as connection:
            return len(read), "tehsin" in video_rows(connection)[str(videos / "short.mp4")].recipe

    (videos / "long.mp4").unlink()
    assert recipes(settings=replace(SEGMENTED, detector="tehsin")) == (1, True)
    assert recipes() == (0, True)
    assert recipes(force=True) == (1, True)
    assert recipes(settings=replace(SEGMENTED, detector="neural")) == (1, False)


FORMAT_1_RUSSIAN = VideoRow("/a", recipe='{"detector": "neural", "ocr": "tesseract", "lang": "rus"}')


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, (None, "tesseract", "rus")),
        ({"detector": "tehsin"}, ("tehsin", "tesseract", "rus")),
        ({"ocr": "tesseract"}, (None, "tesseract", "rus")),
        ({"ocr": "ppocr"}, (None, "ppocr", None)),
        ({"lang": "eng"}, (None, "tesseract", "eng")),
    ],
)
def test_given_settings_replace_only_their_own(given, expected):
    settings = Methods(Settings(scheduler="unused", **given)).of(FORMAT_1_RUSSIAN).settings
    assert (settings.detector, settings.ocr, settings.lang) == expected


def test_a_file_whose_settings_cannot_work_is_not_read_with_others(monkeypatch):
    unplaced = VideoRow("/a", recipe='{"detector": "tehsin", "ocr": "ppocr", "detector_model": "c0ffee"}')
    assert "--detector-model" in Methods(Settings()).of(unplaced).problem
    monkeypatch.setenv("PATH", "")
    assert "Tesseract is not installed" in Methods(Settings()).of(FORMAT_1_RUSSIAN).problem
