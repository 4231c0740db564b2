"""Frames and supercuts, from videos whose colour tells the frame's number."""

from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from indexer import InputError
from indexer.video.decoding.decode import frame_at
from indexer.video.drawing.write import write_video
from tests.search.archives import caption, store


def counting_video(path, **encoding):
    pictures = (np.full((48, 64, 3), (40 + 20 * (n // 10), 128, 40 + 20 * (n % 10)), np.uint8) for n in range(50))
    return write_video(path, pictures, gop=10, **encoding)


def frame_number(picture):
    height, width = picture.shape[:2]
    tens, _, units = np.rint((picture[height // 2, width // 2] - 38.0) / 20)
    return 10 * tens + units


def read(path):
    with av.open(path) as container:
        frames = [(frame.time, frame.to_ndarray(format="bgr24")) for frame in container.decode(video=0)]
    with av.open(path) as container:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    return frames, sound


def loudness(sound, start, end):
    return np.abs(sound[round(start * 48_000) : round(end * 48_000)]).mean()


def test_frame_is_exact_and_upright(db, run, tmp_path):
    (tmp_path / "films").mkdir()
    store(db, {counting_video(tmp_path / "films/a.mp4", rotation=90): []})
    assert run("frame", "a.mp4", "1.07").out == "a-1.070.png\n"
    picture = cv2.imread("a-1.070.png")
    assert (frame_number(picture), picture.shape) == (26, (64, 48, 3))


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".tif"])
def test_the_frame_of_a_hit_is_its_clearest_and_names_its_source(db, run, tmp_path, suffix):
    goals = [caption("goal", 0), replace(caption("a goal", 1, 2), moment=1.48)]
    store(db, {counting_video(tmp_path / "café.mp4"): goals})
    assert run("frame", "--hit", "2", "goal", "-o", f"hit{suffix}").code == 0
    assert frame_number(cv2.imread(f"hit{suffix}")) == 37
    with Image.open(f"hit{suffix}") as picture:
        source = picture.getexif()[ExifTags.Base.ImageDescription].encode("latin-1").decode()
    assert source == "café.mp4 at 0:01.48 (1.480 s)"


def test_a_browser_gets_a_converted_piece_from_the_moment_on(db, run, tmp_path, monkeypatch):
    counting_video(tmp_path / "a.ts", codec="mpeg2video", audio="mp2", start=10, options={"qmax": "2"})
    opened = []
    monkeypatch.setattr("pipelines.cli.player._has_browser", lambda: True)
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert run("play", "a.ts", "--at", "1", "--player", "browser").code == 0
    first = int(frame_number(frame_at(tmp_path / "a.ts", 1).color()))
    frames, _ = read(opened[0].removeprefix("file://"))
    assert [frame_number(picture) for _, picture in frames][:25] == list(range(first, first + 25))


def test_near_hits_are_cut_only_if_none_is_exact(db, run, tmp_path):
    captions = [caption("G0AL", 0, 0.4), caption("goal", 1, 1.2), caption("kick", 1.2, 1.6)]
    store(db, {counting_video(tmp_path / "a.mp4"): captions}, duration=2, width=64, height=48)
    assert "1 hit: 1 cut, 0:00.20" in run("clip", "goal", "--pad", "0").err
    assert "1 hit: 1 cut, 0:00.60" in run("clip", "goal kick", "--pad", "0", "--force").err
    assert "1 hit, all near" in run("clip", "goals", "--force").err


def test_nothing_is_overwritten_unasked_and_a_source_never(db, run, tmp_path):
    store(db, {counting_video(tmp_path / "a.mp4"): ["hello"]})
    (tmp_path / "mine.jpg").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for message, *command in [
        ("exists already", "frame", "a.mp4", "0", "-o", "mine.jpg"),
        ("no frame at 99", "frame", "a.mp4", "99", "-o", "mine.jpg", "--force"),
        ("must end in", "frame", "a.mp4", "0", "-o", "x.txt"),
        ("cannot write", "frame", "a.mp4", "0", "-o", "absent/x.png"),
        ("is a source", "clip", "hello", "-o", "a.mp4", "--force"),
    ]:
        with pytest.raises(InputError, match=message):
            run(*command)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert run("frame", "a.mp4", "0", "-o", "mine.jpg", "--force").code == 0
    assert frame_number(cv2.imread("mine.jpg")) == 0


def test_supercut_joins_unlike_videos_with_their_sound(db, run, tmp_path):
    first = counting_video(tmp_path / "a.ts", codec="mpeg2video", audio="mp2", start=10, options={"qmax": "2"})
    silent = counting_video(tmp_path / "b.mp4", rotation=90)
    slow = counting_video(tmp_path / "c.mkv", audio="flac", fps=10, pixel_aspect=Fraction(2))
    overlapping = [caption("goal", 0.4, 0.8), caption("a goal", 0.6, 1.0)]
    store(
        db,
        {first: overlapping, silent: [caption("goal", 1.2, 1.6)], slow: [caption("goal", 1, 1.5)]},
        width=64,
        height=48,
    )
    assert run("clip", "goal", "--pad", "0")[:2] == (0, "supercut.mp4\n")

    frames, sound = read("supercut.mp4")
    shown = [frame_number([picture for time, picture in frames if time <= at][-1]) for at in (0.03, 0.63, 0.99, 1.45)]
    assert shown == [10, 30, 39, 14]
    assert {picture.shape for _, picture in frames} == {(48, 64, 3)}
    assert next(picture for time, picture in frames if time > 0.7)[:, :8].max() < 16  # bars beside the upright video
    assert len(sound) / 48_000 == pytest.approx(1.5, abs=0.03)
    assert min(loudness(sound, 0, 0.03), loudness(sound, 0.55, 0.58), loudness(sound, 1.02, 1.05)) > 0.05
    assert loudness(sound, 0.63, 0.97) < 0.005


def test_a_missing_video_is_left_out_and_reported(db, run, tmp_path):
    logo = [caption("goal", 0.2, 2)]
    store(
        db, {tmp_path / "gone.mp4": logo, counting_video(tmp_path / "here.mp4"): logo}, duration=2, width=64, height=48
    )
    outcome = run("clip", "goal", "--longest", "0.3", "-o", "out.mp4")
    assert outcome.code == 4
    assert "gone.mp4  0:00.00-0:01.00  left out" in outcome.err
    assert [frame_number(picture) for _, picture in read("out.mp4")[0]] == list(range(25))
    with pytest.raises(InputError, match="none of the hits"):
        run("clip", "goal", "--video", "gone.mp4")
    assert not list(tmp_path.glob("*supercut*")) + list(tmp_path.glob(".*"))
