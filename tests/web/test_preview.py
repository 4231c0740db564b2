"""Converted pieces, and the choice of which files need them."""

import io
from itertools import pairwise

import av
import numpy as np
import pytest

from indexer.model import TimeRange
from indexer.video.convert.playback import Mode, plan_playback
from indexer.video.convert.preview import convert_piece
from tests.web.library import HEIGHT, WIDTH, frame_number, numbered_video, with_sound_tracks


def piece(path, start, end, track=None):
    return av.open(io.BytesIO(convert_piece(path, TimeRange(start, end), (WIDTH, HEIGHT), track)))


def numbers_by_time(path, start, end):
    with piece(path, start, end) as converted:
        return {round(f.time, 3): frame_number(f.to_ndarray(format="bgr24")) for f in converted.decode(video=0)}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("a.mxf", {"codec": "mpeg2video", "gop": 12}),
        ("a.mov", {"codec": "prores_ks", "pix_fmt": "yuv422p10le"}),
        ("a.avi", {"codec": "mpeg4", "audio": "mp2"}),
        ("a.ts", {"start": 1000, "audio": "ac3"}),
        ("a.mkv", {"audio": "ac3"}),
        ("a.mp4", {"pix_fmt": "yuv444p"}),
    ],
)
def test_what_browsers_cannot_play_is_converted_frame_for_frame(tmp_path, name, encoding):
    path = numbered_video(tmp_path / name, 3, **encoding)
    assert plan_playback(path).mode == Mode.CONVERTED
    shown = numbers_by_time(path, 1.5, 2.5)
    assert list(shown.values()) == list(range(37, 63))
    assert list(shown)[:3] == pytest.approx([0, 0.02, 0.06], abs=0.011)  # a TS starts with its sound, a little early


@pytest.mark.parametrize(
    ("name", "encoding", "media_type"),
    [
        ("a.mov", {"audio": "aac"}, "video/mp4"),
        ("a.mp4", {"rotation": 180}, "video/mp4"),
        ("a.mkv", {}, "video/webm"),
    ],
)
def test_what_browsers_play_is_left_alone_whatever_its_name(tmp_path, name, encoding, media_type):
    playback = plan_playback(numbered_video(tmp_path / name, 1, **encoding).rename(tmp_path / "page.html"))
    assert (playback.mode, playback.media_type) == (Mode.ORIGINAL, media_type)


def test_a_piece_within_one_long_frame_is_filled_with_it(tmp_path):
    shown = numbers_by_time(numbered_video(tmp_path / "a.mkv", 0, times=[0, 1, 20, 21]), 10, 12)
    assert set(shown.values()) == {1}
    assert max(shown) > 1.5


def test_a_piece_past_the_last_picture_is_black(tmp_path):
    with piece(numbered_video(tmp_path / "a.mkv", 1), 5, 6) as converted:
        assert {frame.to_ndarray(format="bgr24").max() for frame in converted.decode(video=0)} == {0}


def test_sound_runs_on_across_pieces(library):
    decoder, sound = av.CodecContext.create("aac", "r"), []
    for start, end in pairwise([2, 3.024, 4.048, 5.072]):
        with piece(library.folder / "tape.mpg", start, end) as converted:
            if not sound:
                decoder.extradata = converted.streams.audio[0].codec_context.extradata
            packets = (packet for packet in converted.demux(audio=0) if packet.size)
            sound += [frame.to_ndarray()[0] for packet in packets for frame in decoder.decode(packet)]
    tone = np.concatenate(sound)
    assert len(tone) == round(3.072 * 48_000)
    loudness = np.abs(tone[2048:]).max()
    assert np.abs(np.diff(tone[2048:])).max() < 1.5 * loudness * 2 * np.pi * 440 / 48_000  # a sine's steepest step
    assert np.abs(tone[2048:]).reshape(-1, 128).max(axis=1).min() > 0.8 * loudness > 0.05


@pytest.mark.parametrize(("name", "codec"), [("a.mxf", "mpeg2video"), ("a.mp4", "h264")])
def test_the_first_track_with_sound_is_heard_unless_another_is_asked_for(tmp_path, name, codec):
    path = with_sound_tracks(tmp_path / name, [0.0005, 0.05, 0.5], codec)
    playback = plan_playback(path)
    assert (playback.mode, playback.track, [track.number for track in playback.tracks]) == (
        Mode.CONVERTED,
        2,
        [1, 2, 3],
    )

    def loudness(track):
        with piece(path, 1, 2, track) as converted:
            return np.concatenate([frame.to_ndarray()[0] for frame in converted.decode(audio=0)]).std()

    assert 10 * loudness(1) < loudness(None) == loudness(2) < loudness(3) / 5
