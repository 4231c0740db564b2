"""What a detected line means beside others that touch it: the same line, more of it, or something else."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.model import Box
from indexer.track.extent import goes_on
from indexer.track.tolerances import JITTER, MOST, is_long, is_same_row, lies_within, overlap
from indexer.track.track import Track
from indexer.video.frame import Frame


def with_parts_joined(lines: Iterable[Box]) -> list[Box]:
    """Detectors part a line at a comma or a row of dots, into boxes that overlap."""
    joined: list[Box] = []
    for line in sorted(lines):
        index = next((index for index, other in enumerate(joined) if _runs_into(line, other)), None)
        if index is None:
            joined.append(line)
        else:
            joined[index] = _lengthened(joined[index], line)
    return joined


class Claim(NamedTuple):
    line: Box
    outgrown: list[Track]  # these follow only a part of it
    beneath: list[Track]  # it lies over these, so it is a line of its own only if it came after them


def claim(line: Box, tracks: Iterable[Track], frame: Frame) -> Claim | None:
    """What a new track should follow; None if the tracks have it already."""
    outgrown, beneath = [], []
    for track in tracks:
        box = track.box
        if lies_within(line, box):
            return None
        if is_same_row(line, box) and line.intersection(box).width > JITTER * line.thickness:
            whole = _lengthened(line, box)
            more = max(whole._replace(right=box.left), whole._replace(left=box.right), key=lambda part: part.width)
            if lies_within(whole, box):
                return None
            if is_long(more) and not goes_on(box, more, frame, track.style):
                line = more  # a neighbour, such as a headline beside a logo
            else:
                line = whole
                outgrown.append(track)
        elif overlap(line, box) and 2 * min(line.thickness, box.thickness) > max(line.thickness, box.thickness):
            (outgrown if lies_within(box, line) and not is_long(box) else beneath).append(track)
    return Claim(line, outgrown, beneath)


def _runs_into(one: Box, other: Box) -> bool:
    shared, (lower, higher) = one.intersection(other), sorted((one.height, other.height))
    return shared.width > 0 and shared.height > MOST * lower and 2 * lower > higher


def _lengthened(one: Box, other: Box) -> Box:
    """Both, in the rows of the longer."""
    both = one.union(other)
    return max(one, other, key=lambda box: box.width)._replace(left=both.left, right=both.right)
