import random

import av
import pytest

from indexer.errors import MediaError
from indexer.video.decoding.decode import frame_at
from tests.subtitles.muxing import with_track
from tests.video.counting import counter, number_of, read

FORMATS = {
    "a.mp4": {"container_options": {"movflags": "faststart"}},
    "a.mkv": {"container_options": {"cluster_time_limit": "500"}},
    "a.avi": {"codec": "mpeg4"},
    "a.flv": {},
    "a.mxf": {"codec": "mpeg2video", "options": {"bf": "2"}},
    "a.ts": {},
}


def lost_frames_are_reported(result, count):
    missing = set(range(count)) - set(result.numbers)
    slack = 1.0 if missing else 0  # a frame that was mended from its neighbours shows their number
    return all(any(start - slack <= n / 25 <= end + slack for start, end in result.unread) for n in missing)


@pytest.mark.parametrize("segment_seconds", [1e9, 2])
@pytest.mark.parametrize("name", [name for name in FORMATS if name != "a.ts"])
def test_a_cut_off_file_keeps_its_start_and_names_the_rest(tmp_path, name, segment_seconds):
    path = counter(tmp_path / name, 8, **FORMATS[name])
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    result = read(path, segment_seconds)
    assert result.numbers[:80] == list(range(80))
    assert result.unread == [(pytest.approx(4, abs=0.5), pytest.approx(8, abs=0.1))]


@pytest.mark.parametrize("segment_seconds", [1e9, 2])
@pytest.mark.parametrize("filling", [bytes, random.Random(1).randbytes], ids=["zeros", "noise"])
@pytest.mark.parametrize("name", FORMATS)
def test_reading_goes_on_past_damage_in_true_time(tmp_path, name, filling, segment_seconds):
    path = counter(tmp_path / name, 10, **FORMATS[name])
    data = bytearray(path.read_bytes())
    first, last = len(data) * 4 // 10, len(data) * 6 // 10
    data[first:last] = filling(last - first)
    path.write_bytes(data)
    result = read(path, segment_seconds)
    assert result.numbers[:80] + result.numbers[-50:] == [*range(80), *range(200, 250)]
    assert result.times[-1] == pytest.approx(9.96, abs=0.05)
    assert result.times == sorted(set(result.times))
    assert 3.5 < result.unread[0].start < result.unread[-1].end < 7.5
    assert lost_frames_are_reported(result, 250)


def test_a_long_hole_in_a_broadcast_is_not_a_jump(tmp_path):
    path = counter(tmp_path / "a.ts", 20)
    data = bytearray(path.read_bytes())
    first, last = len(data) // 10, len(data) * 8 // 10
    data[first:last] = bytes(last - first)
    path.write_bytes(data)
    result = read(path, 5)
    assert result.times[-1] == pytest.approx(19.96)
    assert lost_frames_are_reported(result, 500)


def test_a_broken_chain_of_fragments_does_not_look_whole(tmp_path):
    path = counter(tmp_path / "a.mp4", 20, container_options={"movflags": "frag_keyframe+empty_moov"})
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 4] + bytes(len(data) // 4) + data[len(data) // 2 :])
    result = read(path)
    assert result.unread[-1].end > result.times[-1] + 1


def test_a_recording_that_starts_before_its_first_keyframe_is_whole(tmp_path):
    path = counter(tmp_path / "a.ts", 4)
    path.write_bytes(path.read_bytes()[188 * 30 :])
    result = read(path)
    assert (result.numbers, result.unread) == (list(range(20, 100)), [])


def test_sound_that_outlasts_the_picture_is_no_loss(tmp_path):

    long = counter(tmp_path / "long.mkv", 5, audio="aac")
    with av.open(long) as source, av.open(tmp_path / "a.mkv", "w") as target:
        streams = [target.add_stream_from_template(stream) for stream in source.streams]
        for packet in source.demux():
            if packet.size and (packet.stream.type == "audio" or packet.pts < 2000):
                packet.stream = streams[packet.stream_index]
                target.mux(packet)
    result = read(tmp_path / "a.mkv", 1)
    assert (result.end, result.unread) == (pytest.approx(2, abs=0.05), [])
    assert number_of(frame_at(tmp_path / "a.mkv", 4.5)) == result.numbers[-1]


@pytest.mark.parametrize("name", FORMATS)
def test_random_damage_gives_frames_in_order_or_a_reason(tmp_path, name):
    path = counter(tmp_path / name, 3, **FORMATS[name])
    whole, chance, readable = path.read_bytes(), random.Random(2), 0
    for _ in range(12):
        data = bytearray(whole)
        for _ in range(chance.choice([3, 30])):
            data[int(len(data) * chance.random() ** 2)] = chance.randrange(256)
        path.write_bytes(data)
        try:
            times = read(path, 1).times
        except MediaError:
            continue
        assert times == sorted(times)
        readable += 1
    assert readable


@pytest.mark.parametrize("cue", [(1, 20), (15, 20)])
def test_a_subtitle_that_outlasts_the_picture_is_no_loss(tmp_path, cue):
    path = with_track(tmp_path / "a.mkv", "subrip", [(*cue, b"The end")], gop=10)
    assert read(path, 2).unread == []
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert read(path, 2).unread[-1].end == 20


@pytest.mark.parametrize("filling", [bytes, random.Random(1).randbytes], ids=["zeros", "noise"])
@pytest.mark.parametrize(("name", "codec"), [("a.ts", "libx264"), ("a.mpg", "mpeg2video")])
def test_a_broadcast_whose_second_half_was_never_written(tmp_path, name, codec, filling):
    path = counter(tmp_path / name, 10, codec=codec)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + filling(len(data) // 2))
    assert read(path, 2).unread == [(pytest.approx(5, abs=0.5), pytest.approx(10, abs=0.7))]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("a.ogv", {"codec": "libvpx", "options": {"qmin": "2", "crf": "4"}}),
        ("a.gif", {"codec": "gif", "pix_fmt": "rgb8"}),
    ],
)
def test_a_cut_off_file_that_states_no_length(tmp_path, name, encoding):
    path = counter(tmp_path / name, 4, **encoding)
    data = path.read_bytes()
    path.write_bytes(data + b"\nsaved by a browser")
    assert read(path).unread == []
    for share in (0.5, 0.8):
        path.write_bytes(data[: round(len(data) * share)])
        result = read(path)
        assert result.unread[-1].end > result.times[-1]
