"""Runs a detector on as few pixels as will do: strips around candidates, at the size that suits their letters."""

import math
from typing import NamedTuple

import cv2

from indexer.detect import Detector
from indexer.model import Box
from indexer.pixels import resized
from indexer.track.candidates import Candidate
from indexer.track.history import Probe

_LETTER_PIXELS = 11  # the height of small letters as the detector is given them
_MAX_SCALE = 2.0
_BLOCK = 32  # detectors work in blocks of this size, so a strip may as well fill them
_CALL_PIXELS = 2500  # what a call costs besides its pixels
_MIN_THICKNESS = 6  # pixels of the frame
_MAX_WIDENINGS = 3
_GOES_ON = 0.3  # of a line's own edges: with more just past the end of a strip, the line may be cut


class Strip(NamedTuple):
    area: Box
    scale: float
    compelling: bool = False

    @property
    def cost(self) -> float:
        return _CALL_PIXELS + _blocks(self.area.width * self.scale) * _blocks(self.area.height * self.scale)


def plan_strips(probe: Probe, candidates: list[Candidate]) -> list[Strip]:
    """A strip for each candidate, or for several where that is cheaper."""
    strips: list[Strip] = []
    for candidate in candidates:
        strip = _strip_around(probe, candidate)
        for index, other in enumerate(strips):
            larger = max(strip.scale, other.scale)
            scale = min(larger, 1.3 * other.scale)  # the heavier candidate has the surer height
            both = Strip(other.area.union(strip.area), scale, strip.compelling or other.compelling)
            if larger < 1.5 * scale and both.cost < strip.cost + other.cost:
                strips[index] = both
                break
            if candidate.box.covered_by(other.area) > 0.8 and strip.scale < 2 * other.scale:
                break
        else:
            strips.append(strip)
    return strips


class Finder:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def in_frame(self, probe: Probe, pixels: float, tracked: list[Box]) -> list[Box]:
        """The lines of a whole frame that are not `tracked`, seen at about this many pixels."""
        # A video that is cropped to a band has letters as large as those of the whole picture.
        scale = min(math.sqrt(pixels / max(probe.bounds.area, probe.bounds.width**2 / 2.5)), 1)
        lines, small = [], []
        for line in self._detect(probe, probe.bounds, scale):
            if _is_new(line, tracked):
                letters = min(line.thickness / 2, line.thickness - 4 / scale)
                if letters * scale < _LETTER_PIXELS:  # its box is only rough
                    small.append(Candidate(line, max(letters, line.thickness / 3), line.area, False))
                else:
                    lines.append(line)
        for strip in plan_strips(probe, small):
            lines += self.in_strip(probe, strip, tracked + lines)[1]
        return lines

    def in_strip(self, probe: Probe, strip: Strip, tracked: list[Box]) -> tuple[Box, list[Box]]:
        """The area that was examined, and its lines. It is widened while it cuts one that is not `tracked`."""
        area, lines = self._widening(probe, tracked, strip.area, strip.scale)
        if not lines and strip.compelling:  # clutter around the letters may have made them seem larger than they are
            is_short = strip.area.width < 3 * strip.area.height
            return self._widening(probe, tracked, strip.area, strip.scale * (2 if is_short else 1.4))
        return area, lines

    def _widening(self, probe: Probe, tracked: list[Box], area: Box, scale: float) -> tuple[Box, list[Box]]:
        lines: list[Box] = []
        for _ in range(_MAX_WIDENINGS + 1):
            examined = area = _filling_blocks(area, scale, probe.bounds)
            lines, narrower = [], lines
            for line in self._detect(probe, area, scale):
                room = _room_needed(line, examined, probe)
                if room.height > line.height and any(_is_slice(line, box) for box in tracked):
                    continue
                lines.append(line)
                if _is_new(line, tracked) and room.covered_by(examined) < 1:
                    area, scale = area.union(room), min(scale, 3 * _LETTER_PIXELS / line.thickness)
            if area == examined:
                break
        return examined, lines or narrower

    def _detect(self, probe: Probe, area: Box, scale: float) -> list[Box]:
        found = self._detector.detect(resized(probe.frame.color(area), scale))
        boxes = (box.scaled(1 / scale).shifted(area.left, area.top).intersection(area) for box in found)
        return [box for box in boxes if min(box.width, box.height) >= _MIN_THICKNESS]


def _is_new(line: Box, tracked: list[Box]) -> bool:
    slack = line.thickness / 2
    return all(line.covered_by(box) < 0.5 or line.covered_by(box.grown(slack, slack)) < 1 for box in tracked)


def _is_slice(line: Box, tracked: Box) -> bool:
    return line.covered_by(tracked) > 0.3 and line.height < 0.8 * tracked.height


def _strip_around(probe: Probe, candidate: Candidate) -> Strip:
    box, letters = candidate.box, max(candidate.letter_height, 1)
    scale = min(_LETTER_PIXELS / letters, _MAX_SCALE)
    if box.width < 4 * letters:  # one letter, a column of them, or a patch of scenery with text on it
        scale = min(max(scale, 3 * _LETTER_PIXELS / box.width, 0.6 / probe.factor), _MAX_SCALE)
    letters = _LETTER_PIXELS / scale
    # A detector needs to see more around a short word to tell where it ends.
    above = 1.6 if candidate.compelling and box.width < 8 * letters else 0.9
    return Strip(box.grown(1.5 * letters, above * letters).intersection(probe.bounds), scale, candidate.compelling)


def _room_needed(line: Box, strip: Box, probe: Probe) -> Box:
    """The line, extended generously on each side where the strip has cut it."""

    def is_cut(distance: int, near: float, beyond: Box) -> bool:
        return distance < near and _busyness(probe, beyond) > _GOES_ON * _busyness(probe, line)

    size = line.thickness
    along, across = (0.7 * size, size, 6 * size), (max(0.15 * size, 3), max(size // 6, probe.factor), 3 * size // 2)
    (near_x, x, far_x), (near_y, y, far_y) = (along, across) if size == line.height else (across, along)
    left, top, right, bottom = line
    return Box(
        left - far_x * is_cut(left - strip.left, near_x, line._replace(left=left - x, right=left)),
        top - far_y * is_cut(top - strip.top, near_y, line._replace(top=top - y, bottom=top)),
        right + far_x * is_cut(strip.right - right, near_x, line._replace(left=right, right=right + x)),
        bottom + far_y * is_cut(strip.bottom - bottom, near_y, line._replace(top=bottom, bottom=bottom + y)),
    ).intersection(probe.bounds)


def _busyness(probe: Probe, box: Box) -> float:
    part = probe.small[probe.small_box(box).slices]
    return cv2.mean(cv2.absdiff(part[:, 1:], part[:, :-1]))[0] if part[:, 1:].size else 0


def _blocks(side: float) -> int:
    return max(math.ceil(side / _BLOCK - 0.1), 1) * _BLOCK


def _filling_blocks(area: Box, scale: float, bounds: Box) -> Box:
    area = area.intersection(bounds)
    width, height = (int(_blocks(side * scale) / scale) for side in (area.width, area.height))
    left = max(min(area.left - (width - area.width) // 2, bounds.right - width), 0)
    top = max(min(area.top - (height - area.height) // 2, bounds.bottom - height), 0)
    return Box(left, top, left + width, top + height).intersection(bounds)
