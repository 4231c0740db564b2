"""What a detected line means beside others that touch it: the same line, more of it, or something else."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.model import Box
from indexer.track.extent import goes_on, was_there
from indexer.track.tolerances import GROWTH_SECONDS, JITTER, MOST, is_long, is_same_row, lies_within, overlap
from indexer.track.track import Track
from indexer.video.frame import Frame


def with_parts_joined(lines: Iterable[Box]) -> list[Box]:
    """Detectors part a line at a comma or a row of dots, into boxes that overlap. The longest come first."""
    joined: list[Box] = []
    for line in sorted(lines):
        index = next((index for index, other in enumerate(joined) if _runs_into(line, other)), None)
        if index is None:
            joined.append(line)
        else:
            joined[index] = _lengthened(joined[index], line)
    return sorted(joined, key=lambda line: -line.width)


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
            sides = box._replace(left=whole.left, right=box.left), box._replace(left=box.right, right=whole.right)
            more = max(sides, key=lambda side: side.width)
            if lies_within(more, box):
                return None
            is_older = track.before is not None and was_there(more, frame, track.before, track.style.contrast)
            is_settled = frame.time - track.start > GROWTH_SECONDS
            if not (is_older or is_settled) or not is_long(box) or goes_on(box, more, frame, track.style):
                line = whole
                outgrown.append(track)
            elif is_settled and is_long(more):  # a neighbour, such as a headline beside a logo
                line = whole._replace(left=more.left, right=more.right)
            else:
                return None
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
