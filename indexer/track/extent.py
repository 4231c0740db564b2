"""Makes a detected line end where its own letters do.

Detectors stop short of a thin first or last character, such as 一, I or ♪. They also run on into any writing that
touches the line: a ticker that moves beside a logo, or a sign that a subtitle has partly covered.
"""

import math

import cv2
import numpy as np

from indexer.model import Box, Style
from indexer.pictures.pixels import Image, runs
from indexer.track.ink import inked_stretches, steady_ink, stroke_sides, style_of
from indexer.track.tolerances import CRISP, FAINT, JITTER, MARGIN_ACROSS, MARGIN_ALONG, MOST, SLACK, is_long
from indexer.video.frame import Frame

_REACH = 1.4  # line heights beyond each end
_SAMPLE_PIXELS, _SAMPLE_HEIGHTS = 44, 8  # the most rows, and the greatest length, from which a style is taken


def with_loose_ends(line: Box, frame: Frame, since: Frame) -> Box:
    """The line, lengthened over the marks beside it that have its ink and have stood `since` a frame."""
    if line.thickness != line.height or (style := _style_in(line, frame)).contrast < FAINT:
        return line
    area = line.grown(_REACH * line.height, 0).intersection(frame.bounds)
    left, right = _inked_columns(line, area, frame, since, style)
    # A mark that goes on past the reach is part of something else.
    return line._replace(
        left=left if area.left < left < line.left else line.left,
        right=right if line.right < right < area.right else line.right,
    )


def without_moving_ends(line: Box, frame: Frame, since: Frame, *, beside_ticker: bool) -> Box:
    """The longest part of the line that has stood `since` a frame, if a long part has not.

    Beside a ticker, a single letter that moves is enough.
    """
    sides, steady = _sides_and_unchanged(line, frame, since)
    window = (max(line.height, 1), 1)
    total, kept = (
        cv2.blur(np.count_nonzero(mask, axis=0).astype(np.float32)[None], window)[0] for mask in (sides, sides & steady)
    )
    parts = [
        line._replace(left=line.left + left, right=line.left + right) for left, right in runs(kept >= MOST * total)
    ]
    part = max(parts, key=lambda box: box.width, default=line)
    rest = np.r_[: part.left - line.left, part.right - line.left : line.width]
    is_moving = len(rest) > (SLACK if beside_ticker else 2) * line.height and 2 * kept[rest].sum() < total[rest].sum()
    return part if is_moving and is_long(part) else line


def without_foreign_ends(line: Box, frame: Frame, since: Frame, before: Frame) -> Box:
    """The line without the letters of a sign at its ends: those have another ink, and move or were there `before`."""
    sides, old = _sides_and_unchanged(line, frame, before)
    if line.thickness != line.height or np.count_nonzero(sides & ~old) < (1 - MOST) * np.count_nonzero(sides):
        return line
    style = _style_in(line, frame, among=~old)
    left, right = _inked_columns(line, line, frame, since, style)

    is_steady = _unchanged_share(line._replace(left=left, right=right), frame, since, style) > MOST

    def is_foreign(first: int, last: int) -> bool:
        part = line._replace(left=first, right=last)
        return last - first > JITTER * line.height and bool(
            _unchanged_share(part, frame, before, style) > MOST
            or (is_steady and _unchanged_share(part, frame, since, style) < MOST)
        )

    ends = is_foreign(line.left, left), is_foreign(right, line.right)
    own = line._replace(left=left if ends[0] else line.left, right=right if ends[1] else line.right)
    if own == line or own.width < 2 * own.height:
        return line
    # The sign may have made the box higher too. And the margin that is read with the box must not reach the sign.
    ink = np.count_nonzero(steady_ink(frame, since, own, style), axis=1)
    rows = np.flatnonzero(ink >= (1 - MOST) * ink.max())
    own = own._replace(top=own.top + int(rows[0]), bottom=own.top + int(rows[-1]) + 1)
    own = own.grown(0, MARGIN_ALONG * own.height).intersection(line)
    margin = round(JITTER * own.height)
    own = own._replace(left=own.left + margin * ends[0], right=own.right - margin * ends[1])
    return own if 2 * own.height > MOST * line.height else line


def was_there(part: Box, frame: Frame, before: Frame, style: Style) -> bool:
    """Whether the strokes in `part`, beside a line of this style, were already there `before`."""
    return _unchanged_share(part, frame, before, style) > MOST


def _style_in(line: Box, frame: Frame, among: Image | None = None) -> Style:
    """The style of a line, from a sample of its middle. That is as good as all of it, and quicker."""
    step = math.ceil(line.height / _SAMPLE_PIXELS)
    part = line.grown(min(_SAMPLE_HEIGHTS * line.height - line.width, 0) // 2, 0) if among is None else line
    sample = slice(None, None, step), slice(None, None, step)
    picture, tones = (np.ascontiguousarray(each[sample]) for each in (frame.color(part), frame.gray[part.slices]))
    return style_of(picture, tones, None if among is None else among[sample])


def _unchanged_share(part: Box, frame: Frame, other: Frame, style: Style) -> float:
    """The share of a part's strokes that `other` has too. NaN if it has no strokes, so that any comparison fails."""
    part = part.intersection(frame.bounds)
    if not part.area or stroke_sides(frame.gray[part.slices], part.height)[1] < (1 - MOST) * style.contrast:
        return math.nan
    sides, unchanged = _sides_and_unchanged(part, frame, other)
    return np.count_nonzero(unchanged & sides) / np.count_nonzero(sides)


def stands_out(line: Box, frame: Frame, style: Style) -> bool:
    """Whether what stands in a box now is far stronger than text of this style, and so is other text, on top of it."""
    line = line.intersection(frame.bounds)
    return style.contrast < FAINT and line.area > 0 and stroke_sides(frame.gray[line.slices], line.thickness)[1] > CRISP


def goes_on(line: Box, whole: Box, frame: Frame, style: Style) -> bool:
    """Whether a line's ink goes on into a longer box, with no wider gap than between two words."""
    area = line._replace(left=whole.left, right=whole.right).intersection(frame.bounds)
    left, right = _inked_columns(line, area, frame, frame, style)
    further = max(line.left - left, right - line.right)
    return further > min(line.height, max(line.left - whole.left, whole.right - line.right) / 2)


def _inked_columns(line: Box, area: Box, frame: Frame, since: Frame, style: Style) -> tuple[int, int]:
    """The first and last column of the ink in `area` that is in the line or joined to it."""
    area = area.grown(0, MARGIN_ACROSS * area.height).intersection(frame.bounds)
    stretches = [
        (area.left + start, area.left + end)
        for start, end in inked_stretches(steady_ink(frame, since, area, style))
        if area.left + start < line.right and area.left + end > line.left
    ]
    return (stretches[0][0], stretches[-1][1]) if stretches else (line.left, line.right)


def _sides_and_unchanged(line: Box, frame: Frame, other: Frame) -> tuple[Image, Image]:
    tones = frame.gray[line.slices]
    sides, contrast = stroke_sides(tones, line.thickness)
    return sides, cv2.absdiff(tones, other.gray[line.slices]) <= JITTER * contrast
