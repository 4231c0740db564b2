"""The small picture that is stored with each caption."""

from collections.abc import Sequence

import cv2
import numpy as np

from indexer.pictures.pixels import Image, resized

_LINE_PIXELS = 30
_MAX_LENGTH = 480
_QUALITY = 50
_MAX_LINES = 6


def thumbnail(line: Image) -> bytes:
    short, long = sorted(line.shape[:2])
    return _jpeg(resized(line, min(_LINE_PIXELS / short, _MAX_LENGTH / long, 1)))


def stacked(thumbnails: Sequence[bytes]) -> bytes | None:
    """One picture of several lines, centred one under another."""
    shown = [jpeg for jpeg in thumbnails if jpeg][:_MAX_LINES]
    if len(shown) < 2:
        return shown[0] if shown else None
    lines = [
        line for jpeg in shown if (line := cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) is not None
    ]
    width = max(line.shape[1] for line in lines)
    rows = []
    for line in lines:
        spare = width - line.shape[1]
        tone = np.median(line[[0, -1]], axis=(0, 1)).tolist()
        rows.append(cv2.copyMakeBorder(line, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_CONSTANT, value=tone))
    return _jpeg(np.vstack(rows))


def _jpeg(picture: Image) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[
        1
    ].tobytes()
