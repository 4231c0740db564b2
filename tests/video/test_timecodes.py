from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.times.timecode import Timebase, media_time, time_within
from indexer.video.decoding.decode import frame_at, frames_from
from indexer.video.decoding.timecodes import read_timebase
from indexer.video.drawing.write import write_video

NTSC = Fraction(30000, 1001)
DROP = Timebase(NTSC, "00:59:59;00")


def steps(count=12, size=(96, 96)):
    """Frame n has the brightness 8 n at its top, and noise below, so that it takes a usual number of bytes."""
    for number in range(count):
        picture = np.random.default_rng(number).integers(0, 256, (*size, 3), np.uint8)
        picture[:16] = 8 * number
        yield picture


def number_of(frame):
    return round(frame.color()[:8].mean() / 8)


def rewrapped(source, target, skip=0):
    with av.open(source) as old, av.open(target, "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        stream.time_base = old.streams.video[0].time_base if skip else 1 / NTSC
        for packet in [packet for packet in old.demux(video=0) if packet.size][skip:]:
            packet.stream = stream
            new.mux(packet)
    return target


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mov", {"timecode": "01:00:59;25"}),
        ("a.mp4", {"timecode": "01:00:59;25", "start": 0.5, "audio": "aac"}),
        ("a.mkv", {"timecode": "01:00:59;25"}),
        ("a.mxf", {"timecode": "01:00:59;25", "codec": "mpeg2video", "options": {"bf": "2"}}),
        ("a.ts", {"codec": "mpeg2video", "options": {"gop_timecode": "01:00:59;25", "bf": "2"}, "audio": "mp2"}),
        ("a.mpg", {"codec": "mpeg2video", "options": {"gop_timecode": "01:00:59;25"}}),
    ],
)
def test_each_frame_has_its_timecode_and_is_found_by_it(tmp_path, name, options):
    path = write_video(tmp_path / name, steps(), fps=NTSC, **options)
    timebase = read_timebase(path)
    assert (timebase.rate, timebase.start, timebase.drop_frame) == (NTSC, "01:00:59;25", True)
    assert Timebase.parse(str(timebase)) == timebase
    labels = [f"01:00:59;{n}" for n in range(25, 30)] + [f"01:01:00;0{n}" for n in range(2, 9)]
    assert [timebase.timecode(frame.time) for frame in frames_from(path, 0)] == labels
    assert [number_of(frame_at(path, media_time(label, timebase))) for label in labels] == list(range(12))


def test_dv_has_its_timecode_in_the_pictures_whatever_holds_them(tmp_path):
    options = {"fps": NTSC, "codec": "dvvideo", "pix_fmt": "yuv411p", "timecode": "10:20:30;04"}
    tape = write_video(tmp_path / "tape.dv", steps(3, (480, 720)), **options)
    for path in tape, rewrapped(tape, tmp_path / "tape.avi"):
        assert read_timebase(path) == Timebase(NTSC, "10:20:30;04")


def test_a_recording_that_starts_in_an_open_group_of_pictures(tmp_path):
    options = {"gop_timecode": "10:00:00:00", "bf": "2", "sc_threshold": "1000000000"}
    whole = write_video(tmp_path / "whole.ts", steps(25), codec="mpeg2video", gop=9, options=options)
    cut = rewrapped(whole, tmp_path / "cut.ts", skip=3)
    timebase, last = read_timebase(cut), list(frames_from(cut, 0))[-1]
    assert (number_of(last), timebase.timecode(last.time)) == (24, "10:00:00:24")


def test_files_without_timecode(tmp_path):
    timebase = read_timebase(write_video(tmp_path / "a.mp4", steps()))
    assert (timebase, timebase.timecode(1)) == (Timebase(Fraction(25)), None)
    assert media_time("00:00:02:05", timebase) == 2.2
    (tmp_path / "notes.mp4").write_text("not a video")
    assert read_timebase(tmp_path / "notes.mp4") is read_timebase(tmp_path / "gone.mp4") is None


@pytest.mark.parametrize(
    ("rate", "start", "count", "label"),
    [
        (NTSC, "00:00:00;00", 1800, "00:01:00;02"),
        (NTSC, "00:00:00;00", 17982, "00:10:00;00"),
        (NTSC, "00:00:00;00", 107892, "01:00:00;00"),
        (NTSC, "00:00:00:00", 107892, "00:59:56:12"),
        (2 * NTSC, "00:00:00;00", 3600, "00:01:00;04"),
        (Fraction(24000, 1001), "01:00:00:00", 24, "01:00:01:00"),
        (25, "23:59:59:00", 30, "00:00:00:05"),
    ],
)
def test_known_labels(rate, start, count, label):
    timebase = Timebase(Fraction(rate), start)
    assert timebase.timecode(float(count / rate)) == label
    assert timebase.seconds(label, 3601) == pytest.approx(float(count / rate), abs=0.001)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([NTSC, 2 * NTSC, Fraction(25), Fraction(24000, 1001)]), st.sampled_from(":;"), st.data())
def test_a_timecode_leads_back_to_its_frame(rate, sign, data):
    timebase = Timebase(rate, f"22:10:00{sign}00", 0.04)
    time = 0.04 + data.draw(st.integers(0, int(20 * 3600 * rate))) / rate
    assert 0 <= timebase.seconds(timebase.timecode(time), 20 * 3600) - time + 1e-6 < 0.0011


def test_timecode_as_people_type_it():
    assert {media_time(typed, DROP) for typed in ("01:00:00;00", " 1:00:00:00 ", "01;00;00;00")} == {1.001}
    assert media_time("1:00:00.5", DROP) == 3600.5
    assert media_time("00:59:58:00", DROP) == -1.001


@pytest.mark.parametrize(
    ("typed", "timebase", "cause"),
    [
        ("01:01:00;01", DROP, "skips that number"),
        ("01:00:00:30", DROP, "30 frames a second"),
        ("01:60:00:00", DROP, "under 60"),
        ("00:00:10:00", DROP, "runs from 00:59:59;00 to 01:00:08;28"),
        ("01:00:00:00", Timebase(Fraction(25)), "no timecode of its own, and so runs from 00:00:00:00 to 00:00:09:24"),
        ("01:00:00:00", None, "frame rate is not known"),
    ],
)
def test_a_timecode_that_names_no_frame_is_refused(typed, timebase, cause):
    with pytest.raises(InputError, match=cause):
        time_within(typed, timebase, 10)
