import io
import os
import random
import socket
import sys
import wave

import av
import numpy as np
import pytest
from PIL import Image

from indexer.errors import MediaError
from indexer.settings import Settings
from indexer.video.decoding.decode import frame_at
from indexer.video.decoding.segments import plan_segments
from indexer.video.demux.opening import SoundOnlyError
from indexer.video.probe import probe
from tests.drawing import write_video
from tests.video.counting import counter, read


def reason(path, **settings):
    with pytest.raises(MediaError) as refusal:
        probe(path, Settings(**settings))
    return str(refusal.value)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "is empty"),
        (b"Notes on the tape\n" * 400, "a text file"),
        (b"1\n00:00:01,000 --> 00:00:02,000\nHello\n", "a text file"),
        (b"<!DOCTYPE html><html>Not found</html>", "a web page"),
        (bytes(50_000), "zeros"),
        (b"\1" + random.Random(0).randbytes(50_000), "not a known video"),
    ],
    ids=["empty", "text", "subtitles", "page", "zeros", "noise"],
)
def test_each_kind_of_non_video_has_its_reason(tmp_path, content, expected):
    (tmp_path / "a.mp4").write_bytes(content)
    assert expected in reason(tmp_path / "a.mp4")


def test_absent_files_and_folders(tmp_path):
    assert "No such file" in reason(tmp_path / "absent.mp4")
    assert "not a regular file" in reason(tmp_path)


def test_a_recording_that_never_got_its_index(tmp_path):
    path = counter(tmp_path / "a.mp4", 2)
    path.write_bytes(path.read_bytes()[:9000])
    assert "moov" in reason(path)


def test_audio_with_and_without_cover_art(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    assert reason(tmp_path / "a.wav") == "audio only, no video"

    cover = io.BytesIO()
    Image.new("RGB", (64, 64)).save(cover, "PNG")
    with av.open(tmp_path / "a.wav") as source, av.open(tmp_path / "a.mp3", "w") as target:
        audio, art = target.add_stream("mp3", 8000, layout="mono"), target.add_mux_stream("png", width=64, height=64)
        picture = av.Packet(cover.getvalue())
        picture.stream, picture.pts = art, 0
        target.mux(picture)
        for frame in [*source.decode(audio=0), None]:
            target.mux(audio.encode(frame))
    assert reason(tmp_path / "a.mp3") == "audio with cover art, no video"

    for name, shape in ("a.wav", (360, 640)), ("a.mp3", (64, 64)):
        with pytest.raises(SoundOnlyError):
            probe(tmp_path / name, Settings())
        info = probe(tmp_path / name, Settings(), allow_sound=True)
        assert (info.sound_only, info.duration) == (True, pytest.approx(1, abs=0.2))
        assert plan_segments(tmp_path / name, info, 60) == []
        assert frame_at(tmp_path / name, 0.5).gray.shape == shape


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "list.mp4"])
@pytest.mark.parametrize(
    "playlist",
    ["#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n", "ffconcat version 1.0\nfile {}\n"],
    ids=["hls", "concat"],
)
def test_a_playlist_opens_no_file_and_no_address(tmp_path, monkeypatch, name, playlist):
    monkeypatch.chdir(tmp_path)
    counter(tmp_path / "other.ts", 1)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for target in ("other.ts", tmp_path / "other.ts", f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"):
            (tmp_path / name).write_text(playlist.format(target))
            assert "a playlist" in reason(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow fewer names")
@pytest.mark.parametrize("name", ["100%d.mp4", "concat:a|b.mp4", "pipe:0", os.fsdecode(b"caf\xe9.mp4"), "-i é.MP4"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    path = counter(tmp_path / "a.mp4", 1).rename(name)
    assert read(path).numbers == list(range(25))


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.png", "a.jpg", "a.tif"])
def test_a_picture_over_the_limit(tmp_path, name):
    picture = np.zeros((1000, 1200, 3), np.uint8)
    if name.endswith(("g", "f")):
        Image.fromarray(picture).save(tmp_path / name)
    else:
        write_video(tmp_path / name, [picture] * 3)
    assert "1200x1000, is over the limit of 1 megapixels" in reason(tmp_path / name, max_megapixels=1)


def test_8k_is_within_the_limit(tmp_path):
    Image.new("L", (7680, 4320)).save(tmp_path / "a.jpg")
    assert probe(tmp_path / "a.jpg", Settings()).width == 7680
