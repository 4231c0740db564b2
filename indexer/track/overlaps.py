"""What a detected line means beside others that touch it: the same line, more of it, or something else."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.model import Box
from indexer.track.track import Track

_GROWTH_SECONDS = 1.2  # a line that lengthens within this is being typed or wiped in
_SLACK = 0.45  # line heights by which two detections of one line differ


class Claim(NamedTuple):
    line: Box
    outgrown: list[Track]  # these followed only a part of it


def is_long(box: Box) -> bool:
    return max(box.width, box.height) > 2.5 * box.thickness


def with_pieces_joined(lines: Iterable[Box]) -> list[Box]:
    """Detectors part a line at a comma or a row of dots, into boxes that overlap."""
    joined: list[Box] = []
    for line in sorted(lines):
        index = next((index for index, other in enumerate(joined) if _runs_into(line, other)), None)
        if index is None:
            joined.append(line)
        else:
            joined[index] = _lengthened(joined[index], line)
    return joined


def claim(line: Box, tracks: Iterable[Track], now: float) -> Claim | None:
    """What a new track should follow; None if the tracks have it already."""
    slack = _SLACK * line.thickness
    outgrown = []
    for track in tracks:
        box = track.box
        if line.shares_row(box) and line.intersection(box).width > 0.2 * line.thickness:
            line = _lengthened(line, box)
        elif line.intersection(box).area <= min(line.area, box.area) / 2:
            continue
        if 2 * line.thickness < box.thickness and not is_long(box):
            continue  # a caption over something large that only looked like a letter
        if 2 * box.thickness < line.thickness:
            if is_long(box) and not is_long(line):
                return None
        elif line.covered_by(box.grown(slack, slack)) == 1:
            return None
        elif not line.shares_row(box) and box.thickness == box.height == min(box.height, line.thickness):
            if box.width > 0.8 * line.width:
                return None
            outgrown.append(track)
        elif now - track.born < _GROWTH_SECONDS or line.width - box.width < 2 * line.height:
            outgrown.append(track)
        elif box.left - line.left > line.right - box.right:
            line = line._replace(right=box.left)
        else:
            line = line._replace(left=box.right)
    return Claim(line, outgrown) if line.width >= max(slack / 2, 2) else None


def _runs_into(one: Box, other: Box) -> bool:
    shared, (lower, higher) = one.intersection(other), sorted((one.height, other.height))
    return shared.width > 0 and shared.height > 0.8 * lower and lower > 0.5 * higher


def _lengthened(one: Box, other: Box) -> Box:
    """Both, in the rows of the longer."""
    both = one.union(other)
    return max(one, other, key=lambda box: box.width)._replace(left=both.left, right=both.right)
