"""What a detected line means beside others that touch it: the same line, more of it, or something else."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.model import Box
from indexer.track.extent import goes_on, stands_out, was_there
from indexer.track.tolerances import JITTER, MARGIN_ALONG, MOST, is_long, is_same_row, lies_within, overlap
from indexer.track.track import Track
from indexer.video.frame import Frame


def with_parts_joined(lines: Iterable[Box]) -> list[Box]:
    """Joins the overlapping boxes into which a detector splits a row or a column. The longest lines come first."""
    rows = _joined_along_rows(lines)
    upright = [box for box in rows if MOST * box.width < box.height]
    columns = map(Box.transposed, _joined_along_rows(map(Box.transposed, upright)))
    return sorted(
        [*(box for box in rows if box not in upright), *columns], key=lambda line: -max(line.width, line.height)
    )


def _joined_along_rows(lines: Iterable[Box]) -> list[Box]:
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


def claim(line: Box, tracks: list[Track], frame: Frame) -> Claim | None:
    """What a new track should follow; None if the tracks have it already."""
    outgrown, beneath = [], []
    for track in tracks:
        box = track.box
        if not line.intersection(box).area:
            continue
        if overlap(line, box) and stands_out(line, frame, track.style):
            beneath.append(track)
        elif lies_within(line, box):
            return None
        elif line.thickness != line.height and lies_within(box, line) and 2 * box.width > line.width:
            outgrown.append(track)  # a part of the same column
        elif is_same_row(line, box) and line.intersection(box).width > JITTER * line.thickness:
            whole = _lengthened(line, box)
            read = box.grown(MARGIN_ALONG * box.height, 0)
            sides = box._replace(left=whole.left, right=read.left), box._replace(left=read.right, right=whole.right)
            more = max(sides, key=lambda side: side.width)
            if lies_within(whole._replace(top=box.top, bottom=box.bottom), box):
                return None
            # A track has `before` while it is young. What came with it is more of its line, and not a sign behind it.
            is_old = track.before is not None and was_there(more, frame, track.before, track.style)
            came_with_it = track.before is not None and not is_old and more.width > more.height
            came_with_it &= not any(overlap(more, other.box) for other in tracks)
            if not is_long(box) or track.course.moving or came_with_it or goes_on(box, whole, frame, track.style):
                line = whole
                outgrown.append(track)
            elif more.width > more.height and not is_old:
                line = whole._replace(left=more.left, right=more.right)  # a neighbour, such as a headline beside a logo
            else:
                return None
        elif is_long(line) and track.before is None and not track.course.moving and _is_at_end(box, line):
            line = outside(line, box.grown(MARGIN_ALONG * line.height, 0))  # such as a small logo before a headline
        elif overlap(line, box) and 2 * min(line.thickness, box.thickness) > max(line.thickness, box.thickness):
            (outgrown if lies_within(box, line) and not is_long(box) else beneath).append(track)
    return Claim(line, outgrown, beneath)


def outside(line: Box, other: Box) -> Box:
    """The longer of the line's parts to the left and to the right of another box."""
    if not line.intersection(other).area:
        return line
    return max(line._replace(right=other.left), line._replace(left=other.right), key=lambda box: box.width)


def _is_at_end(box: Box, line: Box) -> bool:
    """Whether a short word of about its height lies within one end of a much longer line."""
    to_end = min(box.left - line.left, line.right - box.right)
    is_inside = box.covered_by(line) > MOST and line.thickness == line.height <= 2 * box.height
    return is_inside and is_long(box) and to_end < line.height and box.width < (1 - MOST) * line.width


def _runs_into(one: Box, other: Box) -> bool:
    shared, (lower, higher) = one.intersection(other), sorted((one.height, other.height))
    are_columns = all(box.thickness != box.height for box in (one, other))
    return shared.width > 0 and shared.height > MOST * lower and 2 * lower > higher and not are_columns


def _lengthened(one: Box, other: Box) -> Box:
    """A box as long as both together, and as high as the longer one."""
    both = one.union(other)
    return max(one, other, key=lambda box: box.width)._replace(left=both.left, right=both.right)
