"""Labels a picture with its source."""

import math
from datetime import timedelta
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from indexer.export.text import plain
from indexer.pictures.pixels import Image
from indexer.records.stored import Video
from indexer.times.seconds import format_time

_TEXT_HEIGHT = 1 / 30  # of the picture's shorter side
_SMALLEST_TEXT = 11  # pixels
_BACKING_LIGHT = 0.25  # of the picture that shows through behind the text


def label_lines(video: Video, time: float) -> list[str]:
    """The file's name without its folders; then the timecode or time, and the channel and air time if known."""
    when = (video.timebase and video.timebase.timecode(time)) or format_time(math.floor(time), 0)
    aired = f"{video.aired + timedelta(seconds=time):%Y-%m-%d %H:%M %z}".strip() if video.aired else None
    return [plain(Path(video.path).name), plain("   ".join(filter(None, [when, video.fields.get("channel"), aired])))]


def labelled(video: Video, picture: Image, time: float) -> Image:
    """A copy with the label at the top left, where it covers no subtitle or lower third."""
    picture, size = picture.copy(), max(round(min(picture.shape[:2]) * _TEXT_HEIGHT), _SMALLEST_TEXT)
    margin, pitch = size // 2, round(size * 1.5)
    for row, line in enumerate(label_lines(video, time)):
        top, room = margin + row * pitch, picture.shape[1] - 4 * margin
        while len(line) > 3 and _width(line, size) > room:
            line = f"{line[: len(line) // 2 - 1]}…{line[len(line) // 2 + 1 :]}"
        backing = picture[top : top + pitch, margin : 3 * margin + _width(line, size)]
        backing[:] = (backing * _BACKING_LIGHT).astype(np.uint8)
        cv2.putText(picture, line, (2 * margin, top + round(size * 1.1)), (255, 255, 255), _font(), size)
    return picture


def _width(line: str, size: int) -> int:
    return cv2.getTextSize((0, 0), line, (0, size), _font(), size)[2]


@cache
def _font() -> cv2.FontFace:
    """OpenCV's built-in font, which has Latin, Cyrillic, Arabic and Hebrew letters."""
    return cv2.FontFace("sans")
