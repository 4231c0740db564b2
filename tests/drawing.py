"""Draws the videos that tests read. `Text` and `write_video` have the options."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from indexer.video.drawing.draw import Text, draw_texts
from indexer.video.drawing.write import write_video

__all__ = ["Text", "draw_frames", "draw_picture", "draw_texts", "draw_video", "system_font", "write_video"]


def draw_video(path, texts=(), *, seconds=2.0, size=(480, 270), fps=25, background="plain", **encoding):
    """Write a video of `texts` and return its path. `encoding` goes to `write_video`: codec=, gop=, audio="aac", ...

    `background` is "plain", "moving", "cuts" (moving, with a new scene each second), a BGR colour, or a
    function from a time to a BGR picture.
    """
    times = encoding.get("times") or [float(number / fps) for number in range(round(seconds * fps))]
    return write_video(path, draw_frames(texts, times, size=size, background=background), fps=fps, **encoding)


def draw_frames(texts, times, *, size=(480, 270), background="plain"):
    """A BGR picture for each of `times`."""
    paint = background if callable(background) else _background(background, *size)
    return (draw_texts(paint(time).copy(), texts, time) for time in times)


def draw_picture(texts, time=0.0, **options):
    return next(draw_frames(texts, [time], **options))


def _background(style, width, height):
    if style not in ("moving", "cuts"):
        plain = np.full((height, width, 3), (90, 60, 40) if style == "plain" else style, np.uint8)
        return lambda time: plain
    blobs = np.random.default_rng(0).integers(20, 220, (12, 20, 3), np.uint8)
    scene = np.tile(cv2.resize(blobs, (width, height), interpolation=cv2.INTER_CUBIC), (2, 2, 1))

    def moving(time):
        shot = int(time + 1e-6) if style == "cuts" else 0
        x, y = round(time * 50 + shot * 173) % width, round(time * 15 + shot * 97) % height
        return scene[y : y + height, x : x + width]

    return moving


def system_font(name):
    path = next(Path("/usr/share/fonts").rglob(name), None)
    if path is None:
        pytest.skip(f"the font {name} is not installed")
    return str(path)
