"""The array type that pictures have, and small operations on pictures."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]  # uint8: rows x columns when grey, rows x columns x 3 when BGR


def percentile(values: Image, share: float) -> int:
    """The level below which `share` of some 8-bit values lie."""
    counts = cv2.calcHist([values], [0], None, [256], [0, 256]).cumsum() if values.size else np.zeros(1)
    return int(np.searchsorted(counts, share * counts[-1]))


def median_picture(pictures: Sequence[Image]) -> Image:
    """The median of each pixel. Sorting whole pictures is many times faster than `np.median`."""
    ordered = list(pictures)
    for end in range(len(ordered) - 1, (len(ordered) - 1) // 2 - 1, -1):
        for i in range(end):
            ordered[i], ordered[i + 1] = cv2.min(ordered[i], ordered[i + 1]), cv2.max(ordered[i], ordered[i + 1])
    return cv2.addWeighted(ordered[len(ordered) // 2], 0.5, ordered[(len(ordered) - 1) // 2], 0.5, 0)


def resized(picture: Image, factor: float) -> Image:
    size = max(round(picture.shape[1] * factor), 1), max(round(picture.shape[0] * factor), 1)
    if factor < 0.5:  # halving first smooths as INTER_AREA does, at a fraction of its cost
        half = cv2.resize(picture, (max(picture.shape[1] // 2, 1), max(picture.shape[0] // 2, 1)))
        return cv2.resize(half, size, interpolation=cv2.INTER_LINEAR if factor >= 0.25 else cv2.INTER_AREA)
    return cv2.resize(picture, size)


def runs(mask: Image) -> list[tuple[int, int]]:
    """The start and end of each run of True in a row."""
    framed = np.zeros(len(mask) + 2, bool)
    framed[1:-1] = mask
    edges = (framed[1:] != framed[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def enclosed(mask: Image) -> Image:
    """The parts of a mask that are not joined to the edge of the picture."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    cv2.floodFill(framed, None, (0, 0), 0)
    return framed[1:-1, 1:-1].astype(bool)


def without_comb(picture: Image) -> Image:
    """One field of an interlaced picture whose fields differ, as they do where it moves; else the picture itself."""
    if len(picture) < 4:
        return picture
    next_row, same_field = (cv2.mean(cv2.absdiff(picture[step:], picture[:-step]))[0] for step in (1, 2))
    return cv2.resize(picture[::2], picture.shape[1::-1]) if next_row > same_field else picture


def subpixel_peak(scores: Image) -> tuple[float, float]:
    """The column and row of the maximum, refined by a parabola through its neighbours."""
    x, y = cv2.minMaxLoc(scores)[3]
    return x + _vertex(scores[y], x), y + _vertex(scores[:, x], y)


def _vertex(values: Image, at: int) -> float:
    if not 0 < at < len(values) - 1:
        return 0
    before, peak, after = values[at - 1 : at + 2].tolist()
    return (after - before) / (2 * (2 * peak - before - after) or 1)
