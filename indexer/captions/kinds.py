"""Judges what kind of text each line is, from its place, time, look and movement."""

import math
from collections import Counter

from indexer.captions.clocks import is_clock
from indexer.model import CRISP, Box, Kind, Line, Motion

_OFF_CENTER = 0.04  # of the frame's width
_LOWER_PART = 0.62  # of the frame's height
_LOGO_SECONDS = 10.0  # or most of a shorter video
SUBTITLE_SECONDS = 12.0  # no subtitle stays longer
_SERIES = 3  # centred captions in one row, one after another, that make them subtitles wherever they stand
_CARD_LINES = 5  # centred on a plain page, they are credits
_COUNTER_CHARACTERS = 16  # a longer line with a running number says more than that
_STRIP_ASPECT = 5  # a video this wide has been cropped to its subtitles


def in_corner(box: Box, frame: Box) -> bool:
    x, y = box.center
    small = box.width < 0.35 * frame.width and box.height < 0.2 * frame.height
    return small and abs(x / frame.width - 0.5) > 0.22 and abs(y / frame.height - 0.5) > 0.28


def judge_kinds(lines: list[Line], frame: Box, seconds: float) -> list[Kind]:
    """`seconds` is the video's length."""
    rows = Counter(
        _row(line, frame) for line in lines if _is_centered(line.box, frame) and line.duration < SUBTITLE_SECONDS
    )
    pages = _PageTimes(lines, frame)
    kinds = []
    for line in lines:
        row = _row(line, frame)
        in_series = sum(rows[near] for near in (row - 1, row, row + 1)) >= _SERIES
        kinds.append(_kind(line, frame, seconds, in_series, pages))
    return kinds


def _kind(line: Line, frame: Box, seconds: float, in_series: bool, pages: "_PageTimes") -> Kind:
    traits, box = line.traits, line.box
    centered, low = _is_centered(box, frame), box.center[1] > _LOWER_PART * frame.height
    if traits.motion is Motion.CRAWL:
        return Kind.TICKER
    if traits.motion is Motion.ROLL:
        return Kind.CREDITS if traits.contrast >= 90 or traits.on_page else Kind.SCENE
    if is_clock(line.text) and traits.motion is Motion.STILL and not (centered and low and line.duration < 5):
        return Kind.CLOCK
    if traits.running and len(line.text) < _COUNTER_CHARACTERS:
        return Kind.CLOCK
    if frame.width > _STRIP_ASPECT * frame.height:
        return Kind.SUBTITLE
    if traits.on_page and pages.has_layout(line):
        return Kind.SLIDE
    if traits.on_page and centered and pages.is_crowded(line):
        return Kind.CREDITS
    if traits.motion is Motion.WANDER and not (traits.on_page or (traits.overlaid and traits.contrast >= CRISP)):
        return Kind.SCENE
    lasting = line.duration >= min(_LOGO_SECONDS, 0.6 * seconds)
    if in_corner(box, frame) and lasting and not (low and traits.on_plate and line.duration < _LOGO_SECONDS):
        return Kind.LOGO
    if not (traits.overlaid or traits.on_page or traits.contrast >= CRISP or (centered and low and in_series)):
        return Kind.LOWER_THIRD if low and traits.on_plate and box.width > 0.25 * frame.width else Kind.SCENE
    if centered and line.duration < SUBTITLE_SECONDS and (low or (in_series and not traits.on_page)):
        return Kind.SUBTITLE
    return Kind.LOWER_THIRD if low else Kind.TITLE


def _is_centered(box: Box, frame: Box) -> bool:
    return abs(box.center[0] - frame.width / 2) < max(_OFF_CENTER * frame.width, 0.5 * box.thickness)


def _row(line: Line, frame: Box) -> int:
    return round(50 * line.box.center[1] / frame.height)


class _PageTimes:
    """When a plain page has text that is laid out as on a slide, and not just centred as on a title card."""

    def __init__(self, lines: list[Line], frame: Box) -> None:
        self._frame = frame
        self._laid_out: Counter[int] = Counter()
        self._centered: Counter[int] = Counter()
        for line in lines:
            if line.traits.on_page and _is_centered(line.box, frame):
                self._centered.update(range(math.ceil(line.start * 2), math.ceil(line.end * 2)))
            upper = line.box.center[1] < _LOWER_PART * frame.height
            if line.traits.on_page and upper and not _is_centered(line.box, frame) and not self._is_badge(line):
                self._laid_out.update(range(int(line.start * 2), int(line.end * 2) + 1))

    def has_layout(self, line: Line) -> bool:
        low_and_centered = _is_centered(line.box, self._frame) and line.box.center[1] > 0.8 * self._frame.height
        is_subtitle = low_and_centered and line.duration < 6
        return self._laid_out[int(line.start + line.end)] > 0 and not is_subtitle

    def is_crowded(self, line: Line) -> bool:
        return self._centered[int(line.start + line.end)] >= _CARD_LINES

    def _is_badge(self, line: Line) -> bool:
        return in_corner(line.box, self._frame) and line.box.width < 0.2 * self._frame.width
