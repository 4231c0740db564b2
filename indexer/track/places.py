"""Where in the picture a box stands."""

from indexer.model import Box
from indexer.track.tolerances import SLACK

_OFF_CENTRE = 0.04  # of the frame's width
_LOWER_PART = 0.62  # of the frame's height
_MARGIN = 0.25  # of the frame's width or height, at each side
_LARGE = 0.12  # of the frame's shorter side
_SMALL = 0.03  # of the frame's area
_STRIP = 5  # times its height: a video this wide has been cropped to its captions


def is_centred(box: Box, frame: Box) -> bool:
    return abs(box.center[0] - frame.center[0]) < max(_OFF_CENTRE * frame.width, SLACK * min(box.width, box.height))


def is_low(box: Box, frame: Box) -> bool:
    return box.center[1] > _LOWER_PART * frame.height or _is_strip(frame)


def is_at_edge(box: Box, frame: Box) -> bool:
    """Whether it is near the top or the bottom."""
    return not _MARGIN < box.center[1] / frame.height < 1 - _MARGIN or _is_strip(frame)


def is_small(box: Box, frame: Box) -> bool:
    return box.area < _SMALL * frame.area


def in_corner(box: Box, frame: Box) -> bool:
    return is_small(box, frame) and is_at_edge(box, frame) and not _MARGIN < box.center[0] / frame.width < 1 - _MARGIN


def is_large(line: Box, frame: Box) -> bool:
    """Whether a line is as high as a title's."""
    return line.thickness > _LARGE * min(frame.width, frame.height) and not _is_strip(frame)


def _is_strip(frame: Box) -> bool:
    return frame.width > _STRIP * frame.height
