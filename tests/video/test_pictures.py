import re
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageOps

from indexer.settings import Settings
from indexer.video.decoding.decode import FrameStream, frame_at
from indexer.video.decoding.segments import plan_segments
from indexer.video.probe import probe
from tests.drawing import draw_video, write_video
from tests.video.counting import counter, number_of, read

# No turn or mirror of this picture looks like another.
STORED = np.kron(np.array([[250, 20, 20], [130, 20, 190]], np.uint8), np.ones((32, 32), np.uint8))
BGR = np.dstack([STORED] * 3)


def looks_like(frame, expected):
    shown = frame.color()[..., 1]
    return shown.shape == frame.gray.shape == expected.shape and np.abs(shown - expected.astype(int)).mean() < 4


def frames_of(path, **options):
    info = probe(path, Settings())
    frames = []
    for segment in plan_segments(path, info, 60):
        with FrameStream(path, info, segment, Settings(), **options) as stream:
            frames += stream
    return frames, stream


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_rotation_and_reflection(tmp_path, rotation, mirrored):
    path = write_video(tmp_path / "a.mp4", [BGR] * 9, rotation=rotation, mirrored=mirrored, gop=4)
    expected = np.rot90(STORED, rotation // 90)[:, :: -1 if mirrored else 1]
    info = probe(path, Settings())
    assert (info.height, info.width) == expected.shape
    assert all(looks_like(frame, expected) for frame in (frames_of(path)[0][-1], frame_at(path, 0.25)))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_wide_pixels_become_square(tmp_path, name):
    path = write_video(tmp_path / name, [BGR] * 30, pixel_aspect=Fraction(2))
    assert looks_like(frame_at(path, 0), STORED.repeat(2, axis=1))


@pytest.mark.parametrize("pix_fmt", ["yuv420p10le", "yuv444p", "gray"])
def test_other_depths_and_samplings(tmp_path, pix_fmt):
    assert read(counter(tmp_path / "a.mkv", 1, pix_fmt=pix_fmt)).numbers == list(range(25))


def test_interlaced_frames_say_so(tmp_path):
    frames, _ = frames_of(counter(tmp_path / "a.ts", 1, options={"x264-params": "tff=1"}))
    assert [(number_of(frame), frame.interlaced) for frame in frames] == [(n, True) for n in range(25)]


def test_size_and_shape_change_in_mid_file(tmp_path):
    shapes = [{}, {"size": (320, 192)}, {"size": (320, 192), "pixel_aspect": Fraction(3, 2)}]
    parts = [
        counter(tmp_path / "p.ts", 1, start=n, first=25 * n, **shape).read_bytes() for n, shape in enumerate(shapes)
    ]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    frames, stream = frames_of(tmp_path / "a.ts")
    assert [number_of(frame) for frame in frames] == list(range(75))
    assert [frame.gray.shape for frame in frames] == [(96, 160)] * 25 + [(192, 320)] * 25 + [(192, 480)] * 25
    assert stream.unread == []


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "bmp", "gif", "avif"])
def test_a_still_is_one_frame_of_a_second(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(BGR).save(path)
    (frame,), stream = frames_of(path)
    assert probe(path, Settings()).still
    assert (frame.time, frame.duration, stream.end, stream.unread) == (0, 1, 1, [])
    assert looks_like(frame, STORED)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(STORED).save(tmp_path / "a.jpg", exif=exif)
    with Image.open(tmp_path / "a.jpg") as saved:
        assert looks_like(frame_at(tmp_path / "a.jpg", 0), np.array(ImageOps.exif_transpose(saved)))


@pytest.mark.parametrize("name", ["a.png", "a.avif", "a.tif"])
@pytest.mark.parametrize("ink", [0, 255])
def test_text_on_a_transparent_ground_stands_out(tmp_path, ink, name):
    pixels = np.full((40, 60, 4), (ink, ink, ink, 0), np.uint8)
    pixels[10:20, :, 3] = 255
    Image.fromarray(pixels).save(tmp_path / name)
    assert looks_like(frame_at(tmp_path / name, 0), np.where(pixels[..., 3], ink, 255 - ink))


def test_an_animation_is_a_video(tmp_path):
    Image.fromarray(BGR).save(tmp_path / "a.gif", append_images=[Image.fromarray(255 - BGR)], duration=500)
    assert [frame.time for frame in frames_of(tmp_path / "a.gif")[0]] == [0, 0.5]


@pytest.mark.parametrize("name", ["a.jpg", "a.gif"])
def test_a_cut_off_picture_is_read_in_part(tmp_path, name):
    path = tmp_path / name
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (99, 99), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[:3000])
    frames, stream = frames_of(path)
    assert (len(frames), stream.unread) == (1, [(0, 1)])


def test_a_seek_knows_the_encoder_that_the_first_packet_names(tmp_path):
    """4:4:4 streams from x264 before version 151 must be decoded another way."""
    encoding = {"pix_fmt": "yuv444p", "options": {"preset": "slow"}}
    path = draw_video(tmp_path / "a.mp4", size=(160, 96), background="moving", gop=20, **encoding)
    as_new = frame_at(path, 1).gray
    path.write_bytes(re.sub(rb"x264 - core \d{3}", b"x264 - core 148", path.read_bytes()))
    as_old = frames_of(path)[0][25].gray
    assert not np.array_equal(as_old, as_new)
    assert np.array_equal(frame_at(path, 1).gray, as_old)


@pytest.mark.parametrize(("name", "codec", "exact"), [("a.webm", "libvpx", True), ("a.mp4", "libx264", False)])
def test_quick_decoding_of_a_large_picture_keeps_the_deblocking_of_vp8(tmp_path, name, codec, exact):
    options = {"preset": "superfast", "crf": "35"} if codec == "libx264" else {"qmin": "40", "qmax": "50", "crf": "45"}
    path = counter(tmp_path / name, 0.12, size=(1000, 1000), codec=codec, options=options)
    assert np.array_equal(frames_of(path, quick=True)[0][0].gray, frames_of(path)[0][0].gray) == exact


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("matrix", ["YCgCo", "bt2020c", "smpte2085", "chroma-derived-nc", "ICtCp"])
def test_colour_matrices_that_ffmpeg_cannot_convert(tmp_path, matrix, pix_fmt):
    options = {"x264-params": f"colormatrix={matrix}"}
    assert looks_like(frame_at(write_video(tmp_path / "a.mp4", [BGR] * 3, pix_fmt=pix_fmt, options=options), 0), STORED)


@pytest.mark.parametrize("compression", ["jpeg", "tiff_lzw"])
def test_each_page_of_a_tiff_is_a_second(tmp_path, compression):
    pages = [BGR, 255 - BGR, np.rot90(BGR)]
    first, *others = map(Image.fromarray, pages)
    first.save(path := tmp_path / "a.tif", append_images=others, save_all=True, compression=compression)
    frames, stream = frames_of(path)
    assert ([frame.time for frame in frames], stream.end, stream.unread) == ([0, 1, 2], 3, [])
    assert all(looks_like(frame, page[..., 1]) for frame, page in zip(frames, pages, strict=True))
    assert looks_like(frame_at(path, 1.5), 255 - STORED)


def test_a_cut_off_tiff_keeps_its_first_page(tmp_path):
    Image.fromarray(BGR).save(path := tmp_path / "a.tif", append_images=[Image.fromarray(BGR)], save_all=True)
    path.write_bytes(path.read_bytes()[:-5000])
    frames, stream = frames_of(path)
    assert (len(frames), stream.unread) == (1, [(1, 2)])
