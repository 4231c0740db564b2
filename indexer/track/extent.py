"""Detectors often stop short of a thin first or last character, such as 一, 1 or I. This takes it in."""

import cv2
import numpy as np

from indexer.model import Box
from indexer.pixels import Image, percentile, runs

_REACH = 1.3  # line heights beyond each end
_MAX_GAP = 0.45
_INK_TONE = 0.2  # of the line's contrast


def with_loose_ends(line: Box, gray: Image, before: Image) -> Box:
    """`line`, lengthened over marks beside it that have the tone of its ink and stood there in `before` too."""
    size = line.height
    area = line.grown(_REACH * size, 0).intersection(Box(0, 0, gray.shape[1], len(gray)))
    if line.thickness != size or size < 10:
        return line
    picture = gray[area.slices]
    left, right = line.left - area.left, line.right - area.left
    darkest, middle, lightest = (percentile(picture[:, left:right], share) for share in (0.03, 0.5, 0.97))
    tolerance = _INK_TONE * (lightest - darkest)
    ink = (
        picture > lightest - tolerance
        if lightest - middle > 0.4 * (middle - darkest)
        else picture < darkest + tolerance
    )
    moved = cv2.absdiff(picture, before[area.slices]) > tolerance
    ends = []
    for part in (np.s_[:, : left + size // 2], np.s_[:, max(right - size // 2, 0) :]):
        marks = cv2.copyMakeBorder(ink[part].view(np.uint8), 1, 1, 0, 0, cv2.BORDER_CONSTANT, value=1)
        for corner in ((0, 0), (0, size + 1)):  # what reaches the top or bottom is background
            cv2.floodFill(marks, None, corner, 0)
        ends.append(np.count_nonzero(marks[1:-1].view(bool) & ~moved[part], axis=0) > size // 24)
    more_left = _overhang(ends[0][::-1], len(ends[0]) - left, size)
    more_right = _overhang(ends[1], right - max(right - size // 2, 0), size)
    return line._replace(left=line.left - more_left, right=line.right + more_right)


def _overhang(inked: Image, edge: int, size: int) -> int:
    """How far past column `edge` the marks go on, in a row that runs outwards."""
    reached = edge
    for start, end in runs(inked):
        if start - reached > _MAX_GAP * size or end == len(inked):
            break
        if end - start > size // 12:
            reached = max(reached, end)
    return reached - edge
