import av
import numpy as np
import pytest

from indexer.model import Source
from indexer.settings import Settings
from indexer.subtitles.pictures import cut_lines
from indexer.video.probe import probe
from pipelines.subtitles import read_subtitles
from tests.drawing import draw_video
from tests.subtitles.muxing import (
    ERASE,
    LOAD,
    NEW_LINE,
    ROLL_UP,
    ROW_14,
    ROW_15,
    SHOW,
    converted,
    pgs,
    with_closed_captions,
    with_parity,
    with_track,
)


def no_reader():
    raise AssertionError("only pictures need a reader")


def subtitles(path, source=Source.TRACK, reader_factory=no_reader):
    captions, problems = read_subtitles(path, probe(path, Settings()), Settings(), reader_factory)
    assert all(caption.source == source for caption in captions)
    return [(pytest.approx(c.start, abs=0.02), pytest.approx(c.end, abs=0.05), c.text) for c in captions], problems


def test_a_file_without_subtitles(tmp_path):
    assert subtitles(draw_video(tmp_path / "a.ts", seconds=1)) == ([], [])


@pytest.mark.parametrize("start", [0, 100])
@pytest.mark.parametrize(
    ("name", "codec", "first", "second"),
    [
        ("a.mkv", "subrip", "<i>Café</i>, please\nNow", "{\\an8}Two"),
        ("a.mkv", "ass", r"0,0,Default,,0,0,0,,{\i1}Café{\i0}, please\NNow", "1,0,Default,,0,0,0,,Two"),
        ("a.mkv", "webvtt", "<v Guide>Café</v>, please\nNow", "<b>Two</b>"),
    ],
)
def test_text_tracks(tmp_path, name, codec, first, second, start):
    path = with_track(tmp_path / name, codec, [(1, 3, first.encode()), (2, 4.5, second.encode())], start)
    assert subtitles(path) == ([(1, 3, "Café, please\nNow"), (2, 4.5, "Two")], [])


def test_a_cue_in_another_encoding_is_reported_and_not_garbled(tmp_path):
    path = with_track(tmp_path / "a.mkv", "subrip", [(1, 2, "Café".encode("cp1252")), (3, 4, b"Tea")])
    assert subtitles(path) == ([(3, 4, "Tea")], ["subtitle track 1: 1 of its cues are damaged or not UTF-8"])


@pytest.mark.parametrize("codec", ["hdmv_pgs_subtitle", "dvdsub", "dvbsub"])
def test_picture_tracks_go_through_the_reader(tmp_path, codec):
    first, second = "The ferry is late\nagain this morning", "Take the bridge"
    cues = [(time, time, pgs(text)) for time, text in [(1, first), (2.5, ""), (4, second), (5, "")]]
    if codec == "dvdsub":  # which states its end, and needs no cue that clears the screen
        cues = converted([(1, 2.5, pgs(first)), (4, 5, pgs(second))], codec)
    elif codec == "dvbsub":
        cues = converted(cues, codec)
    path = with_track(tmp_path / ("a.ts" if codec == "dvbsub" else "a.mkv"), codec, cues)
    assert subtitles(path, reader_factory=None) == ([(1, 2.5, first), (4, 5, second)], [])


def test_accents_stay_with_their_line():
    picture = np.zeros((100, 50), np.uint8)
    picture[5:9, 10:15] = picture[12:42, 5:40] = picture[56:60, 10:15] = picture[63:93, 5:45] = 255
    assert [np.count_nonzero(line) for line in cut_lines(picture)] == [20 + 30 * 35, 20 + 30 * 40]
    assert cut_lines(np.zeros((9, 9), np.uint8)) == []


@pytest.mark.parametrize(("name", "codec"), [("a.ts", "libx264"), ("a.ts", "mpeg2video"), ("a.mpg", "mpeg2video")])
def test_pop_on_closed_captions(tmp_path, name, codec):
    """In MPEG-PS, frames that share a pack state no time."""
    commands = {2: LOAD + ROW_14 + b"Gale warning" + ROW_15 + b"for tonight", 25: SHOW, 75: ERASE}
    commands |= {80: LOAD + ROW_15 + b"Stay ashore", 100: SHOW}
    path = with_closed_captions(tmp_path / name, codec, commands)
    expected = [(1, 3, "Gale warning\nfor tonight"), (4, 6, "Stay ashore")]
    assert subtitles(path, Source.CLOSED_CAPTION) == (expected, [])


def test_roll_up_closed_captions_give_each_line_once(tmp_path):
    lines = {25: b"First line", 50: b"Second line", 75: b"Third line"}
    commands = {frame: ROLL_UP + NEW_LINE + ROW_15 + line for frame, line in lines.items()} | {125: ERASE}
    path = with_closed_captions(tmp_path / "a.ts", "libx264", commands)
    captions, _ = read_subtitles(path, probe(path, Settings()), Settings(), no_reader)
    assert [(round(c.start), round(c.end), c.text) for c in captions] == [
        (1, 3, "First line"),
        (2, 5, "Second line"),
        (3, 5, "Third line"),
    ]


def test_closed_captions_that_no_look_at_a_broadcast_finds(tmp_path, monkeypatch):
    monkeypatch.setattr("indexer.video.probe._CAPTION_LOOKS", 1)
    path = with_closed_captions(tmp_path / "a.ts", "libx264", {100: LOAD + ROW_15 + b"Late", 125: SHOW})
    assert subtitles(path, Source.CLOSED_CAPTION) == ([(5, 6, "Late")], [])


def test_a_dvd_subtitle_that_begins_after_the_opening_probe(tmp_path):
    cues = converted([(20, 22, pgs("The ferry is late"))], "dvdsub")
    path = with_track(tmp_path / "a.vob", "dvdsub", cues, seconds=60, codec="mpeg2video", gop=1, background="moving")
    with av.open(path) as opened:
        assert not opened.streams.subtitles
    assert subtitles(path, reader_factory=None) == ([(20, 22, "The ferry is late")], [])


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video"], ids=["same part", "new part"])
def test_a_subtitle_pid_that_a_broadcast_gains(tmp_path, codec):
    cues = converted([(time, time, pgs(text)) for time, text in [(1, "Take the bridge"), (3, "")]], "dvbsub")
    later = with_track(tmp_path / "b.ts", "dvbsub", cues, start=20, codec=codec)
    path = draw_video(tmp_path / "a.ts", seconds=20, size=(64, 48))
    after = draw_video(tmp_path / "c.ts", seconds=40, size=(64, 48), start=26, codec=codec, gop=1, background="moving")
    path.write_bytes(path.read_bytes() + later.read_bytes() + after.read_bytes())
    assert subtitles(path, reader_factory=None) == ([(21, 23, "Take the bridge")], [])


def test_a_track_loses_only_its_tags(tmp_path):
    path = with_track(tmp_path / "a.mkv", "subrip", [(1, 2, b"if a<b and c>d<br><i>stop</i>")])
    assert subtitles(path) == ([(1, 2, "if a<b and c>d\nstop")], [])


def test_closed_captions_as_a_track(tmp_path):
    def triples(data):
        return b"".join(b"\xfc" + with_parity(data)[at : at + 2] for at in range(0, len(data), 2))

    samples = [(1, 3, triples(LOAD + ROW_15 + b"Gale" + SHOW)), (3, 4, triples(ERASE))]
    path = with_track(tmp_path / "a.mov", "eia_608", samples)
    assert subtitles(path, Source.CLOSED_CAPTION) == ([(1, 3, "Gale")], [])
