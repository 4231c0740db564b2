"""Videos whose every frame shows its own number, and a way to read them back."""

from typing import NamedTuple

import numpy as np

from indexer.settings import Settings
from indexer.video.decoding.decode import FrameStream
from indexer.video.decoding.segments import plan_segments
from indexer.video.probe import probe
from tests.drawing import write_video

BITS = 10


def counter(path, seconds, *, first=0, size=(160, 96), **encoding):
    """25 frames a second, each with its number as bars over noise, so that its bytes are evenly spread."""
    count, (width, height) = len(encoding.get("times", ())) or round(seconds * 25), size
    noise = np.random.default_rng(0).integers(90, 150, (height, width + count * 2, 1), np.uint8).repeat(3, axis=2)

    def picture(number):
        pixels = noise[:, number * 2 : number * 2 + width].copy()
        pixels[: height // 3] = np.repeat((first + number >> np.arange(BITS) & 1) * 255, width // BITS)[:, None]
        return pixels

    return write_video(path, map(picture, range(count)), **{"gop": 20, **encoding})


def number_of(frame):
    bars = frame.gray[frame.height // 6, frame.width // BITS // 2 :: frame.width // BITS]
    return sum(1 << bit for bit in range(BITS) if bars[bit] > 128)


class Pass(NamedTuple):
    numbers: list
    times: list
    durations: list
    unread: list
    end: float
    segments: int


def read(path, segment_seconds=1e9, **options):
    settings = Settings()
    info = probe(path, settings)
    segments = plan_segments(path, info, segment_seconds)
    frames, unread = [], []
    for segment in segments:
        with FrameStream(path, info, segment, settings, **options) as stream:
            frames += [(number_of(frame), frame.time, round(frame.duration, 4)) for frame in stream]
        unread += stream.unread
    return Pass(*map(list, zip(*frames, strict=True)), unread, stream.end, len(segments))
