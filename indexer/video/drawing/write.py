"""Encodes drawn pictures as a video file."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np

from indexer.pictures.pixels import Image

_SAMPLE_RATE = 48_000
_TONE_HERTZ = 440
_TICKS = 90_000  # a second, when frames come at given times


def write_video(
    path: Path,
    frames: Iterable[Image],
    *,
    fps: int | Fraction = 25,
    codec: str = "libx264",
    gop: int = 50,
    pix_fmt: str = "yuv420p",
    options: Mapping[str, str] | None = None,
    times: Sequence[float] | None = None,
    start: float = 0.0,
    pixel_aspect: Fraction | None = None,
    rotation: int = 0,
    mirrored: bool = False,
    audio: str | None = None,
    timecode: str | None = None,
    container_options: Mapping[str, str] | None = None,
) -> Path:
    """Write BGR `frames` in the container that the suffix names.

    `options` go to the encoder. `times` gives each frame's time, for a variable rate, and `start` is added to all.
    A player turns the picture by `rotation` degrees anticlockwise, then mirrors it. `audio` is a codec for a tone.
    """
    frames = iter(frames)
    first = next(frames)
    defaults = {"preset": "ultrafast", "crf": "20"} if codec in {"libx264", "libx265"} else {"qmax": "4"}
    with av.open(path, "w", container_options=dict(container_options or {})) as output:
        if timecode:
            output.metadata["timecode"] = timecode
        video = output.add_stream(codec, fps, {**defaults, **(options or {})})
        assert isinstance(video, av.VideoStream)
        context = video.codec_context
        context.height, context.width = first.shape[:2]
        context.pix_fmt, context.gop_size, context.thread_count = pix_fmt, gop, 1
        context.time_base = tick = Fraction(1, _TICKS) if times else 1 / Fraction(fps)
        if pixel_aspect:
            context.sample_aspect_ratio = pixel_aspect
        if rotation or mirrored:
            video.set_display_rotation(rotation, hflip=mirrored)
        sound = output.add_stream(audio, _SAMPLE_RATE, layout="mono") if audio else None
        sample = round(start * _SAMPLE_RATE)
        for number, picture in enumerate(chain([first], frames)):
            time = start + (times[number] if times else number / fps)
            frame = av.VideoFrame.from_ndarray(picture, "bgr24").reformat(format=pix_fmt, threads=1)
            frame.pts, frame.time_base = round(time / tick), tick
            output.mux(video.encode(frame))
            if isinstance(sound, av.AudioStream):
                first_sample, sample = sample, round((time + 1 / fps) * _SAMPLE_RATE)
                output.mux(sound.encode(_tone(first_sample, sample)))
        output.mux(video.encode())
        if isinstance(sound, av.AudioStream):
            output.mux(sound.encode())
    return path


def _tone(first: int, last: int) -> av.AudioFrame:
    wave = 0.2 * np.sin(np.arange(first, last) * (2 * np.pi * _TONE_HERTZ / _SAMPLE_RATE))
    frame = av.AudioFrame.from_ndarray(wave.astype(np.float32)[None], "fltp", "mono")
    frame.sample_rate, frame.pts, frame.time_base = _SAMPLE_RATE, first, Fraction(1, _SAMPLE_RATE)
    return frame
