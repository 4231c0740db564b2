"""Runs a detector on as few pixels as will do: strips around candidates, at the size that suits their letters."""

import math
from functools import reduce
from statistics import median_low
from typing import NamedTuple

import cv2

from indexer.detect import Detector
from indexer.model import Box
from indexer.track.candidates import Candidate
from indexer.track.history import tint_of
from indexer.track.tolerances import JITTER, MOST, SLACK, lies_within, overlap
from indexer.video.frame import Frame

_LETTER_PIXELS = 9.5  # the height of small letters as the detector is given them
_BLOCK = 32  # detectors work in blocks of this size, so a strip may as well fill them
_CALL_PIXELS = 2000  # what a call costs besides its pixels
_THINNEST = 6  # pixels of the frame; no thinner line can be read
_WIDENING = 6  # line heights by which a strip grows at an end where it cuts a line
_PAGE_STRIPS = 6  # of one scale at once, which may be a page of text
_REGROWTH = 2  # times their first cost, which such strips cost in the end
_WIDEST_PICTURE = 2.5  # times its height; a wider video has been cropped to a band of the picture


class Strip(NamedTuple):
    area: Box
    scale: float
    tinted: bool = False  # its text differs from the ground in colour alone

    @property
    def cost(self) -> int:
        """In pixels that the detector is given."""
        return _CALL_PIXELS + _blocks(self.area.width * self.scale) * _blocks(self.area.height * self.scale)


def scale_for(frame: Box, pixels: float) -> float:
    """The scale at which a whole picture has this many pixels."""
    return min(math.sqrt(pixels / max(frame.area, frame.width**2 / _WIDEST_PICTURE)), 1)


def strip_around(candidate: Candidate, frame: Box) -> Strip:
    box = candidate.box
    letters = max(min(candidate.letter_height, box.width / 2), _LETTER_PIXELS / 2)
    return Strip(box.grown(2 * letters, letters).intersection(frame), _LETTER_PIXELS / letters)


def padded(area: Box, scale: float, frame: Box) -> Strip:
    return Strip(area.grown(_LETTER_PIXELS / scale, _LETTER_PIXELS / scale).intersection(frame), scale)


def merged(strips: list[Strip]) -> list[Strip]:
    """Joins strips where one costs less than several. It takes the scale of the first, which is the surest."""
    result: list[tuple[Strip, int]] = []
    for strip in _with_page_joined(strips):
        cost = strip.cost
        for index, (other, its_cost) in enumerate(result):
            both = Strip(other.area.union(strip.area), other.scale, other.tinted)
            if strip.scale < 2 * MOST * other.scale and both.cost < cost + its_cost:
                result[index] = both, both.cost
                break
        else:
            result.append((strip, cost))
    return [strip for strip, _ in result]


def _with_page_joined(strips: list[Strip]) -> list[Strip]:
    """The lines of a page are cheaper in one strip, since each strip of its own would cut lines and have to grow."""
    if len(strips) < _PAGE_STRIPS:
        return strips
    usual = median_low(strip.scale for strip in strips)
    alike = [strip for strip in strips if MOST**2 < strip.scale / usual < 1 / MOST**2]
    page = alike[0]._replace(area=reduce(Box.union, (strip.area for strip in alike)), scale=usual)
    if len(alike) < _PAGE_STRIPS or page.cost > _REGROWTH * sum(strip.cost for strip in alike):
        return strips
    return [page, *(strip for strip in strips if strip not in alike)]


class StripDetector:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self.spent = 0  # the cost of all strips so far

    def find(self, frame: Frame, strip: Strip, known: list[Box]) -> tuple[Box, list[Box]]:
        """The area that was examined, and those of its lines that are not `known`.

        A line that the strip cuts is looked at again, in a larger strip of its own.
        """
        first = _filling_blocks(strip.area, strip.scale, frame.bounds)
        lines: list[Box] = []
        waiting: list[tuple[Strip, list[Box]]] = [(strip, [])]  # with the cut lines that each is for
        is_first = True
        while waiting:
            (area, scale, tinted), sought = waiting.pop()
            area = _filling_blocks(area, scale, frame.bounds)
            cut, rooms = [], []
            for line in self._detect(frame, area, scale, tinted):
                if any(lies_within(line, box) for box in known + lines):
                    continue
                room = _room_needed(line, area, scale).intersection(frame.bounds)
                if room.covered_by(area) == 1:
                    lines.append(line)
                elif is_first or any(overlap(line, box) for box in sought):  # not its neighbours, or a page is taken in
                    cut.append(line)
                    # A slice of large letters would have set too fine a scale.
                    fitting = min(scale, 2 * _LETTER_PIXELS / MOST / line.thickness)
                    room = room.grown(line.thickness, line.thickness / 2) if is_first else room.union(area)
                    rooms.append(Strip(room.intersection(frame.bounds), fitting, tinted))
            waiting += [(each, cut) for each in merged(rooms)]
            is_first = False  # from now on strips only grow, so this ends
        return first, lines

    def survey(self, frame: Frame, strip: Strip, known: list[Box]) -> list[Box]:
        """The lines of a large area. Those that are small at its scale have only rough boxes, and are found again."""
        lines, small = [], []
        for line in self.find(frame, strip, known)[1]:
            letters = line.thickness / 2
            if letters * strip.scale < MOST * _LETTER_PIXELS:
                small.append(strip_around(Candidate(line, letters), frame.bounds))
            else:
                lines.append(line)
        for each in merged(small):
            lines += self.find(frame, each, known + lines)[1]
        return lines

    def _detect(self, frame: Frame, area: Box, scale: float, tinted: bool) -> list[Box]:
        self.spent += Strip(area, scale).cost
        scale *= self._detector.enlargement
        picture = frame.color(area, scale)
        if tinted:  # detectors go by brightness
            _, red, blue = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
            picture = cv2.cvtColor(tint_of(red, blue), cv2.COLOR_GRAY2BGR)
        found = self._detector.detect(picture)
        boxes = (box.scaled(1 / scale).shifted(area.left, area.top).intersection(area) for box in found)
        return [box for box in boxes if min(box.width, box.height) >= _THINNEST]


def _room_needed(line: Box, strip: Box, scale: float) -> Box:
    """The line, extended generously on each side where the strip may have cut it."""
    size = line.thickness
    along, across = (
        (SLACK * size, max(_WIDENING * size, line.width, line.height)),
        (max(JITTER * size, 2 / scale), 2 * size),
    )
    (near_x, far_x), (near_y, far_y) = (along, across) if size == line.height else (across, along)
    return Box(
        line.left - far_x * (line.left - strip.left < near_x),
        line.top - far_y * (line.top - strip.top < near_y),
        line.right + far_x * (strip.right - line.right < near_x),
        line.bottom + far_y * (strip.bottom - line.bottom < near_y),
    )


def _blocks(side: float) -> int:
    return max(math.ceil((side - 2) / _BLOCK), 1) * _BLOCK


def _filling_blocks(area: Box, scale: float, bounds: Box) -> Box:
    width, height = (max(int(_blocks(side * scale) / scale), side) for side in (area.width, area.height))
    left = max(min(area.left - (width - area.width) // 2, bounds.right - width), 0)
    top = max(min(area.top - (height - area.height) // 2, bounds.bottom - height), 0)
    return Box(left, top, left + width, top + height).intersection(bounds)
