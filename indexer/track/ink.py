"""The colour of a line's strokes. It shows where the line ends, and tells its letters from others that touch it."""

import cv2
import numpy as np

from indexer.model import Box, Color, Style
from indexer.pictures.pixels import Image, enclosed, percentile, runs
from indexer.track.tolerances import MOST, SAME_TONE, SLACK
from indexer.video.frame import Frame

_STROKE = 0.07  # line heights over which the side of a stroke goes from one tone to the other
_EXTREME = 0.07  # the share of a line's pixels that is taken for its lightest, its darkest or its sharpest
_FILLED = 0.4  # light marks for each dark one. Outlined letters have more; the holes in dark letters make fewer
_SAMPLE_HEIGHTS = 16  # of a longer line, only this much of its middle is measured
SAME_INK = 0.2  # of the line's contrast


def stroke_sides(picture: Image, size: int) -> tuple[Image, int]:
    """A mask of the sides of the strokes in a grey picture of a line that is `size` high; and their contrast."""
    gradient = _gradient(picture, size)
    contrast = percentile(gradient, 1 - _EXTREME)
    return gradient >= contrast / 2, contrast


def extreme_tones(tones: Image) -> tuple[int, int]:
    """The darkest and the lightest tone, leaving out a few pixels at each extreme."""
    return percentile(tones, _EXTREME), percentile(tones, 1 - _EXTREME)


def ink_marks(tones: Image, middle: float, among: Image | None = None) -> tuple[Image, bool]:
    """A mask of a line's strokes, without their outline, and whether they are light. They lie within `among`."""
    is_light = tones > middle
    light, dark = (enclosed(mask) if among is None else enclosed(mask) & among for mask in (is_light, ~is_light))
    return (light, True) if _crossings(light) > _FILLED * _crossings(dark) else (dark, False)


def style_of(picture: Image, tones: Image, among: Image | None = None) -> Style:
    """The style in a BGR picture of a line with its margin. `tones` is the plane in which its strokes show best.

    The ink is taken from the pixels in the mask `among`, if there is one.
    """
    if (skipped := (tones.shape[1] - _SAMPLE_HEIGHTS * len(tones)) // 2) > 0 and among is None:
        picture, tones = picture[:, skipped:-skipped], np.ascontiguousarray(tones[:, skipped:-skipped])
    sides, contrast = stroke_sides(tones, min(tones.shape))
    marks, is_light = ink_marks(tones, sum(extreme_tones(tones[sides])) / 2, among)
    if not marks.any():
        marks = sides
    core = percentile(tones[marks], MOST if is_light else 1 - MOST)  # the rest is blended with the ground
    cores = marks & (tones >= core if is_light else tones <= core)
    blank = ~(sides | marks)
    ground = _color(picture[::2, ::2][blank[::2, ::2]])
    rows = (tones if tones.shape[1] >= len(tones) else tones.T)[:, ::2]
    middles = np.sort(rows, axis=1)[:, rows.shape[1] // 2, None].astype(int)
    plain = np.mean(np.abs(rows - middles) <= SAME_TONE, axis=1)
    plain = min(plain[: len(plain) // 2 + 1].max(), plain[len(plain) // 2 :].max())
    moments = cv2.moments(marks.view(np.uint8), binaryImage=True)
    slope = moments["mu11"] / max(moments["mu20"], moments["mu02"], 1)
    return Style(_color(picture[cores]), ground, contrast, float(plain), slope)


def same_ink(one: Style, other: Style) -> bool:
    return max(abs(a - b) for a, b in zip(one.ink, other.ink, strict=True)) <= _tolerance(one) + _tolerance(other)


def steady_ink(frame: Frame, since: Frame, area: Box, style: Style) -> Image:
    """A mask of the sharp marks in `area` that have this ink, and stood there in `since` too."""
    ink, tolerance, tones = np.array(style.ink, float), _tolerance(style), frame.gray[area.slices]
    inked = cv2.inRange(frame.color(area), ink - tolerance, ink + tolerance)
    framed = cv2.copyMakeBorder(inked, 1, 1, 0, 0, cv2.BORDER_CONSTANT, value=255)
    for corner in ((0, 0), (0, area.height + 1)):  # what reaches the top or the bottom is background
        cv2.floodFill(framed, None, corner, 0)
    is_sharp = _gradient(tones, area.height) >= style.contrast / 2
    return (framed[1:-1] > 0) & is_sharp & (cv2.absdiff(tones, since.gray[area.slices]) <= tolerance)


def inked_stretches(ink: Image, gap: float = SLACK) -> list[tuple[int, int]]:
    """The first and last column of each run of marks and words in a mask that is one line high.

    A run ends at a blank that is wider than `gap` times that height.
    """
    stretches: list[tuple[int, int]] = []
    for start, end in runs(np.count_nonzero(ink, axis=0) >= _STROKE * len(ink) / 2):
        if stretches and start - stretches[-1][1] <= gap * len(ink):
            start = stretches.pop()[0]
        stretches.append((start, end))
    return [(start, end) for start, end in stretches if np.count_nonzero(ink[:, start:end]) > (_STROKE * len(ink)) ** 2]


def _crossings(mask: Image) -> int:
    return int(np.count_nonzero(mask[:, 1:] > mask[:, :-1]))


def _gradient(picture: Image, size: int) -> Image:
    reach = max(int(size * _STROKE), 1) * 2 + 1
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((reach, reach), np.uint8))


def _tolerance(style: Style) -> float:
    return max(SAME_INK * style.contrast, SAME_TONE)


def _color(pixels: Image) -> Color:
    blue, green, red = (percentile(plane, 1 / 2) for plane in pixels.T)
    return blue, green, red
