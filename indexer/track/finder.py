"""Runs a detector on as few pixels as will do: a strip around a candidate, at the size that suits its letters."""

import math

from indexer.detect import Detector
from indexer.model import Box
from indexer.pixels import resized
from indexer.track.gate import Candidate
from indexer.track.history import Probe

_LETTER_PIXELS = 11  # the height of small letters as the detector is given them
_MAX_SCALE = 2.0
_BLOCK = 32  # detectors work in blocks of this size, so a strip may as well fill them
_MIN_THICKNESS = 6  # pixels of the frame
_MAX_WIDENINGS = 3


class Finder:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def in_frame(self, probe: Probe, pixels: float) -> list[Box]:
        """The lines of a whole frame, seen at about this many pixels."""
        return self._detect(probe, probe.bounds, min(math.sqrt(pixels / probe.bounds.area), 1))

    def plan(self, probe: Probe, candidate: Candidate) -> tuple[Box, float]:
        """The strip to examine, and its scale."""
        box, letters = candidate.box, max(candidate.letter_height, 1)
        scale = min(_LETTER_PIXELS / letters, _MAX_SCALE)
        if box.width < 4 * letters:  # one letter, a column of them, or a patch of scenery with text on it
            scale = min(max(scale, 3 * _LETTER_PIXELS / box.width, 0.6 / probe.factor), _MAX_SCALE)
        letters = _LETTER_PIXELS / scale
        return _filling_blocks(box.grown(2 * letters, 0.9 * letters), scale, probe.bounds), scale

    def in_strip(self, probe: Probe, strip: Box, scale: float) -> tuple[Box, list[Box]]:
        """The lines in a strip, which is widened while any runs into its edge; and the strip as it ended."""
        lines = self._detect(probe, strip, scale)
        for _ in range(_MAX_WIDENINGS):
            clipped = [(line, room) for line in lines if (room := _room_needed(line, strip, probe.bounds)) != line]
            if not clipped:
                break
            wider = strip
            for _, room in clipped:
                wider = wider.union(room)
            scale = min(scale, 3 * _LETTER_PIXELS / min(line.thickness for line, _ in clipped))
            strip = _filling_blocks(wider, scale, probe.bounds)
            lines = self._detect(probe, strip, scale)
        return strip, lines

    def second_look(self, probe: Probe, strip: Box, scale: float) -> tuple[Box, list[Box]]:
        """The same, larger and with more around it: now and then a detector is blind to plain text in a tight strip."""
        scale *= 1.4
        return self.in_strip(probe, _filling_blocks(strip.grown(0, 0.2 * strip.height), scale, probe.bounds), scale)

    def _detect(self, probe: Probe, area: Box, scale: float) -> list[Box]:
        picture = resized(probe.frame.color(area), scale)
        boxes = (box.scaled(1 / scale).shifted(area.left, area.top) for box in self._detector.detect(picture))
        return [
            box for box in (box.intersection(area) for box in boxes) if min(box.width, box.height) >= _MIN_THICKNESS
        ]


def _room_needed(line: Box, strip: Box, bounds: Box) -> Box:
    """The line, extended generously on each side where the strip may have cut it."""
    size = line.thickness
    (near_x, far_x), (near_y, far_y) = (0.7 * size, 8 * size), (1, size)
    if size != line.height:
        (near_x, far_x), (near_y, far_y) = (near_y, far_y), (near_x, far_x)
    return Box(
        line.left - far_x * (strip.left > bounds.left and line.left - strip.left < near_x),
        line.top - far_y * (strip.top > bounds.top and line.top - strip.top < near_y),
        line.right + far_x * (strip.right < bounds.right and strip.right - line.right < near_x),
        line.bottom + far_y * (strip.bottom < bounds.bottom and strip.bottom - line.bottom < near_y),
    )


def _filling_blocks(strip: Box, scale: float, bounds: Box) -> Box:
    strip = strip.intersection(bounds)
    width, height = (
        int(math.ceil(side * scale / _BLOCK - 0.1) * _BLOCK / scale) for side in (strip.width, strip.height)
    )
    width, height = max(width, int(_BLOCK / scale)), max(height, int(_BLOCK / scale))
    left = max(min(strip.left - (width - strip.width) // 2, bounds.right - width), 0)
    top = max(min(strip.top - (height - strip.height) // 2, bounds.bottom - height), 0)
    return Box(left, top, left + width, top + height).intersection(bounds)
