"""Broadcast streams whose video changes PID or codec on the way."""

import av
import pytest

from indexer.model import TimeRange
from indexer.settings import Settings
from indexer.video.convert.preview import convert_piece
from indexer.video.decoding.decode import frame_at
from indexer.video.probe import probe
from tests.video.counting import counter, number_of, read

MPEG2 = {"codec": "mpeg2video", "options": {"qmax": "2"}}
CHANGES = {
    "pid": {"container_options": {"mpegts_start_pid": "512"}},
    "programme": {"container_options": {"mpegts_start_pid": "512", "mpegts_service_id": "7"}},
    "codec": MPEG2,
}


def joined(path, *parts):
    """Four seconds for each of `parts`, which are options of the encoding."""
    files = (counter(path, 4, first=100 * n, audio="mp2", **part).read_bytes() for n, part in enumerate(parts))
    path.write_bytes(b"".join(files))
    return path


@pytest.mark.parametrize("starts", [(1, 5, 9), (900, 20, 500)], ids=["running", "jumping"])
@pytest.mark.parametrize("change", CHANGES)
def test_every_part_is_read_on_one_time_line(tmp_path, change, starts):
    parts = ({**part, "start": start} for part, start in zip([{}, CHANGES[change], {}], starts, strict=True))
    path = joined(tmp_path / "a.ts", *parts)
    assert probe(path, Settings()).duration == pytest.approx(12, abs=0.05)
    for result in read(path), read(path, 1.3):
        assert (result.numbers, result.unread) == (list(range(300)), [])
        assert result.times == pytest.approx([number / 25 for number in range(300)], abs=0.05)
    assert [number_of(frame_at(path, result.times[n])) for n in (99, 100, 150, 200, 299)] == [99, 100, 150, 200, 299]


def test_a_clip_runs_on_into_the_next_part(tmp_path):
    path = joined(tmp_path / "a.ts", {}, {**MPEG2, "start": 4})
    (tmp_path / "piece.mp4").write_bytes(convert_piece(path, TimeRange(3.02, 5), (160, 96)))
    assert read(tmp_path / "piece.mp4").numbers == list(range(75, 125))


def test_video_that_begins_after_sound_alone(tmp_path):
    with av.open(counter(tmp_path / "b.ts", 8, audio="mp2")) as source, av.open(tmp_path / "a.ts", "w") as target:
        sound = target.add_stream_from_template(source.streams.audio[0])
        for packet in source.demux(audio=0):
            if packet.size:
                packet.stream = sound
                target.mux(packet)
    video = counter(tmp_path / "b.ts", 4, start=8, **CHANGES["pid"])
    (tmp_path / "a.ts").write_bytes((tmp_path / "a.ts").read_bytes() + video.read_bytes())
    result = read(tmp_path / "a.ts")
    assert (result.numbers, result.unread) == (list(range(100)), [])
    assert result.times[0] == pytest.approx(8, abs=0.05)


def test_one_damaged_table_is_no_new_part(tmp_path):
    path = counter(tmp_path / "a.ts", 4)
    data, entry = path.read_bytes(), b"\x1b\xe1\x00\xf0\x00"
    middle = data.index(entry, len(data) // 2)
    path.write_bytes(data[:middle] + b"\x1b\xe1\x40" + data[middle + 3 :])
    assert len(probe(path, Settings()).parts) == 1
