import pickle

import pytest
from pydantic import TypeAdapter

from indexer.errors import InputError
from indexer.settings import Settings
from indexer.video.decoding.decode import frame_at
from indexer.video.demux import jumps
from indexer.video.info import VideoInfo
from indexer.video.probe import probe
from tests.video.counting import counter, number_of, read

B_FRAMES = {"bf": "3", "b_strategy": "0"}
OPEN_GOP = {**B_FRAMES, "x264-params": "open-gop=1"}
MPEG2 = {"codec": "mpeg2video", "options": {"bf": "2"}, "gop": 12}
FORMATS = {
    "closed.mp4": {"options": B_FRAMES, "audio": "aac"},
    "open.mp4": {"options": OPEN_GOP},
    "open.mkv": {"options": OPEN_GOP, "audio": "aac"},
    "open.ts": {"options": OPEN_GOP},
    "refresh.mp4": {"options": {"x264-params": "intra-refresh=1"}},
    "fragments.mp4": {"container_options": {"movflags": "frag_keyframe+empty_moov"}},
    "h264.avi": {"options": B_FRAMES},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2"}},
    "mpeg2.mpg": MPEG2,
    "mpeg2.mxf": MPEG2,
    "mpeg2.ts": MPEG2,
    "prores.mov": {"codec": "prores", "pix_fmt": "yuv422p10le"},
}


def evenly(count, first=0.0):
    return pytest.approx([first + number / 25 for number in range(count)], abs=0.0011)


@pytest.mark.parametrize("name", FORMATS)
def test_segments_and_seeks_give_the_frames_of_one_pass(tmp_path, name):
    path = counter(tmp_path / name, 6, **FORMATS[name])
    whole, parts = read(path), read(path, 1.3)
    assert whole.numbers == list(range(150))
    assert whole.times == evenly(150, whole.times[0])
    assert whole.times[0] < 0.1
    assert whole.unread == []
    assert (whole.segments, parts.segments >= 4) == (1, True)
    assert parts[:5] == whole[:5]
    for number in (0, 18, 19, 20, 23, 24, 79, 149):
        for late in (0, 0.03):
            assert number_of(frame_at(path, round(whole.times[number], 3) + late)) == number


@pytest.mark.parametrize("name", ["late.mp4", "late.mkv", "late.ts"])
def test_time_counts_from_the_start_of_the_container(tmp_path, name):
    path = counter(tmp_path / name, 3, start=3600)
    assert probe(path, Settings()).duration == pytest.approx(3, abs=0.01)
    whole = read(path, 1)
    assert (whole.times, whole.unread) == (evenly(75), [])


def test_variable_frame_rate(tmp_path):
    times = [0, 0.1, 0.12, 2.5, 2.6, 7, 7.5]
    path = counter(tmp_path / "screen.mp4", 0, times=times, gop=2)
    whole = read(path, 2)
    assert (whole.times, whole.unread) == (pytest.approx(times), [])
    assert whole.durations[:-1] == pytest.approx([0.1, 0.02, 2.38, 0.1, 4.4, 0.5])
    assert number_of(frame_at(path, 6.9)) == 4
    with pytest.raises(InputError, match="no frame at 60 s"):
        frame_at(path, 60)


def test_a_stream_without_timestamps_is_one_segment(tmp_path):
    whole = read(counter(tmp_path / "raw.h264", 3), 1)
    assert (whole.times, whole.segments) == (evenly(75), 1)


def test_a_short_file_is_one_segment(tmp_path):
    path = counter(tmp_path / "short.mp4", 2.9)
    assert [read(path, seconds).segments for seconds in (2, 1.5)] == [1, 2]


def test_timestamps_that_wrap(tmp_path):
    whole = read(counter(tmp_path / "wrap.ts", 6, start=2**33 / 90_000 - 4), 1.5)
    assert (whole.times, whole.segments, whole.unread) == (evenly(150), 4, [])


@pytest.mark.parametrize("sampled", [False, True])
@pytest.mark.parametrize("starts", [(10, 10, 10), (500, 20, 9000), (10, 40, 0)])
def test_timestamps_that_jump(tmp_path, monkeypatch, starts, sampled):
    if sampled:  # as a large file is
        monkeypatch.setattr(jumps, "_WHOLE_BYTES", 0)
        monkeypatch.setattr(jumps, "_FIRST_STRIDE_BYTES", 4096)
    parts = [counter(tmp_path / "part.ts", 8, first=200 * n, start=at).read_bytes() for n, at in enumerate(starts)]
    path = tmp_path / "joined.ts"
    path.write_bytes(b"".join(parts))
    info, whole = probe(path, Settings()), read(path, 3)
    assert info.duration == pytest.approx(24)
    assert (whole.numbers, whole.times, whole.unread, whole.segments) == (list(range(600)), evenly(600), [], 8)
    assert [number_of(frame_at(path, time)) for time in (7.99, 8, 20)] == [199, 200, 500]
    adapter = TypeAdapter(VideoInfo)
    assert adapter.validate_json(adapter.dump_json(info)) == info == pickle.loads(pickle.dumps(info))


@pytest.mark.parametrize(("name", "step"), [("open.mp4", 40), ("mpeg2.ts", 24), ("prores.mov", 23)])
def test_keyframes_are_thinned_to_about_one_a_second(tmp_path, name, step):
    keys = read(counter(tmp_path / name, 6, **FORMATS[name]), keyframes_only=True)
    assert keys.numbers == list(range(0, 150, step))
    assert keys.times == pytest.approx([number / 25 for number in keys.numbers])
    assert (keys.end, sum(keys.durations), keys.unread) == (pytest.approx(6), pytest.approx(6), [])


def test_quick_decoding_keeps_every_frame(tmp_path):
    path = counter(tmp_path / "a.mp4", 2, options={"preset": "veryfast"})
    assert read(path, quick=True) == read(path)
