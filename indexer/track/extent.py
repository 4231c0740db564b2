"""Makes a detected line end where its own letters do.

Detectors stop short of a thin first or last character, such as 一, I or ♪. They also run on into any writing that
touches the line: a ticker that moves beside a logo, or a sign that a subtitle has partly covered.
"""

import cv2
import numpy as np

from indexer.model import Box, Style
from indexer.pixels import Image, runs
from indexer.track.ink import inked_stretches, steady_ink, stroke_sides, style_of
from indexer.track.tolerances import FAINT, JITTER, MOST, is_long
from indexer.track.window import MARGIN_ACROSS, MARGIN_ALONG
from indexer.video.frame import Frame

_REACH = 1.4  # line heights beyond each end


def with_loose_ends(line: Box, frame: Frame, since: Frame) -> Box:
    """The line, lengthened over the marks beside it that have its ink and have stood `since` a frame."""
    style = style_of(frame.color(line), frame.gray[line.slices])
    if line.thickness != line.height or style.contrast < FAINT:
        return line
    area = line.grown(_REACH * line.height, 0).intersection(frame.bounds)
    left, right = _inked_columns(line, area, frame, since, style)
    # A mark that goes on past the reach is part of something else.
    return line._replace(
        left=left if area.left < left < line.left else line.left,
        right=right if line.right < right < area.right else line.right,
    )


def without_moving_ends(line: Box, frame: Frame, since: Frame) -> Box:
    """The longest part of the line that has stood `since` a frame, if a long part has not."""
    sides, steady = _sides_and_unchanged(line, frame, since)
    window = (max(line.height, 1), 1)
    total, kept = (
        cv2.blur(np.sum(mask, axis=0, dtype=np.float32)[None], window)[0] for mask in (sides, sides & steady)
    )
    parts = [
        line._replace(left=line.left + left, right=line.left + right) for left, right in runs(kept >= MOST * total)
    ]
    part = max(parts, key=lambda box: box.width, default=line)
    rest = np.r_[: part.left - line.left, part.right - line.left : line.width]
    is_moving = len(rest) > 2 * line.height and 2 * kept[rest].sum() < total[rest].sum()
    return part if is_moving and is_long(part) else line


def without_older_ends(line: Box, frame: Frame, since: Frame, before: Frame) -> Box:
    """The line, less the letters at its ends that have another ink and were there `before` it came."""
    sides, old = _sides_and_unchanged(line, frame, before)
    if line.thickness != line.height or np.count_nonzero(sides & ~old) < (1 - MOST) * np.count_nonzero(sides):
        return line
    style = style_of(frame.color(line), frame.gray[line.slices], among=~old)
    left, right = _inked_columns(line, line, frame, since, style)

    def is_older(first: int, last: int) -> bool:
        return was_there(line._replace(left=first, right=last), frame, before, style.contrast)

    # A line is read with a margin, which must not reach those letters.
    margin = round(MOST * MARGIN_ALONG * line.height) if right - left > 2 * line.height else 0
    return line._replace(
        left=left + margin if is_older(line.left, left) else line.left,
        right=right - margin if is_older(right, line.right) else line.right,
    )


def was_there(part: Box, frame: Frame, before: Frame, contrast: int) -> bool:
    """Whether a part of a line has strokes, which were there `before` too. `contrast` is that of the whole line."""
    part = part.intersection(frame.bounds)
    if min(part.width, part.height) < 2:
        return False
    sides, old = _sides_and_unchanged(part, frame, before)
    has_strokes = stroke_sides(frame.gray[part.slices], part.height)[1] > (1 - MOST) * contrast
    return has_strokes and np.count_nonzero(old & sides) > MOST * np.count_nonzero(sides)


def goes_on(line: Box, more: Box, frame: Frame, style: Style) -> bool:
    """Whether a line's ink goes on into the box beside it, with no wider gap than between two words."""
    left, right = _inked_columns(line, line.union(more).intersection(frame.bounds), frame, frame, style)
    return more.intersection(line._replace(left=left, right=right)).width > min(line.height, more.width / 2)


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
