"""Watches the rows in which captions keep appearing, about 15 times a second.

The colour of their ink is known, so no gate is needed to notice the next one, and no detector to say where it is.
That finds words that show for 0.15 s, and lone characters.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box, Style
from indexer.pictures.pixels import Image
from indexer.track.history import shrunk
from indexer.track.ink import inked_stretches, same_ink, steady_ink
from indexer.track.tolerances import BRIEF_SECONDS, FAINT, HOLD_SECONDS, JITTER, MOST, is_aligned, is_long
from indexer.video.frame import Frame

_MAX_ROWS = 3  # that are watched at once
_PATIENCE_SECONDS = 20  # without a caption, after which a row is left to the gate
_BAND_PIXELS = 24  # a row is compared at about this height
_SMALLEST_MARK = 0.02  # line heights squared


class Arrival(NamedTuple):
    line: Box
    since: Frame  # it stood there in this frame already


class _Row:
    def __init__(self, line: Box, style: Style, frame: Frame) -> None:
        self.line, self.style, self.last_used = line, style, frame.time
        self.band = frame.bounds.intersection(line._replace(left=0, right=frame.width))
        self._step = math.ceil(self.band.height / _BAND_PIXELS)
        self._tone = int(cv2.cvtColor(np.array([[style.ink]], np.uint8), cv2.COLOR_BGR2GRAY)[0, 0])
        self._frame, self._picture = frame, self._shrunk(frame)
        self._changed = np.zeros_like(self._picture)
        self.misses, self.rests_until = 0, 0.0

    def arrivals(self, frame: Frame) -> list[Arrival]:
        """The lines with ink that came between the last two looks, and has held since."""
        if frame.time - self._frame.time < HOLD_SECONDS:
            return []
        since, picture = self._frame, self._shrunk(frame)
        change, tolerance = cv2.absdiff(picture, self._picture), JITTER * self.style.contrast
        fresh = self._changed & cv2.threshold(change, tolerance, 255, cv2.THRESH_BINARY_INV)[1]
        self._frame, self._picture = frame, picture
        self._changed = cv2.threshold(change, 2 * tolerance, 255, cv2.THRESH_BINARY)[1]
        least = _SMALLEST_MARK * len(picture) ** 2
        if frame.time < self.rests_until or cv2.countNonZero(fresh) < least:
            return []
        # On a background of the ink's own colour only the outline changes, so look beside the change too.
        fresh = cv2.dilate(fresh, None) & cv2.inRange(picture, self._tone - tolerance, self._tone + tolerance)  # type: ignore[call-overload]
        if cv2.countNonZero(fresh) < least:
            return []
        left, _, width, _ = cv2.boundingRect(fresh)
        part = self.band._replace(left=left * self._step, right=(left + width) * self._step)
        part = part.grown(self.band.height, 0).intersection(self.band)
        ink = cv2.resize(fresh, (self.band.width, self.band.height)) > 0
        ink[:, part.left : part.right] &= steady_ink(frame, since, part, self.style)
        lines = (self.band._replace(left=left, right=right) for left, right in inked_stretches(ink, gap=1))
        return [
            Arrival(line, since)
            for line in lines
            if is_aligned(line, self.line) and np.count_nonzero(ink[:, line.left : line.right]) >= least * self._step**2
        ]

    def _shrunk(self, frame: Frame) -> Image:
        return shrunk(frame.gray_rows(self.band.top, self.band.bottom), self._step)


class Watch:
    def __init__(self) -> None:
        self._rows: list[_Row] = []

    def note(self, line: Box, style: Style, frame: Frame) -> None:
        """An overlay has come or gone here."""
        if style.contrast < FAINT or line.thickness != line.height or line.covered_by(frame.bounds) < MOST:
            return
        for row in self._rows:
            if row.band.shares_row(line) and same_ink(row.style, style):
                row.line, row.last_used, row.misses, row.rests_until = line, frame.time, 0, 0
                return
        if is_long(line):
            self._rows = [*sorted(self._rows, key=lambda row: row.last_used), _Row(line, style, frame)][-_MAX_ROWS:]

    def tried(self, line: Box, frame: Frame) -> None:
        """Note that an arrival was examined. Each false alarm in a row makes that row wait longer before the next."""
        for row in self._rows:
            if row.band.shares_row(line) and row.last_used < frame.time:
                row.rests_until, row.misses = frame.time + row.misses * BRIEF_SECONDS, row.misses + 1

    def arrivals(self, frame: Frame) -> list[Arrival]:
        self._rows = [row for row in self._rows if frame.time - row.last_used < _PATIENCE_SECONDS]
        return [arrival for row in self._rows for arrival in row.arrivals(frame)]
