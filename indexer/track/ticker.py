"""A ticker: a band of rows whose content slides sideways. What passes through it is stitched into one long picture."""

import math
from itertools import pairwise

import cv2
import numpy as np

from indexer.model import Box
from indexer.pictures.pixels import Image, subpixel_peak, without_comb
from indexer.track.history import Glance, History
from indexer.track.sightings import TickerPicture
from indexer.track.tolerances import GROWTH_SECONDS, HIDDEN_SECONDS, MARGIN_ACROSS, MOST, SAME_TONE
from indexer.video.frame import Frame

_MAX_SECONDS = 120  # after this long its picture is handed on to be read, and the ticker is found anew
_EXPLAINED = 0.45  # a column moves with the ticker if shifting the picture removes all but this share of its change
_FOLLOWING = 0.35  # the share of the changing columns that must follow it
_SPEED_RANGE = 0.45  # of its speed, by which it may go faster or slower from one glance to the next
_ACTIVE = SAME_TONE / 2  # mean change of a column that has text passing


class Ticker:
    def __init__(self, line: Box, speed: float, history: History) -> None:
        glances = list(history.glances)
        self._history, self._frame = history, glances[-1].frame.bounds
        self._band = line.grown(0, MARGIN_ACROSS * line.height)._replace(left=0, right=self._frame.right)
        self._band = self._band.intersection(self._frame)
        self._rows = glances[-1].small_box(line).slices[0]
        self._speed = speed
        self._followed = np.zeros(glances[-1].small.shape[1], np.int32)
        self._strayed = np.zeros_like(self._followed)
        self._factor = glances[-1].factor
        self.window = self._band._replace(left=line.left, right=line.right)
        first = len(glances) - 1
        while first > 0 and self._measure(glances[first - 1], glances[first]):
            first -= 1
        self.has_moved = first < len(glances) - 1
        self._times, self._offsets = [glances[first].frame.time], [0.0]
        self._views = [(0.0, self._view(glances[first].frame))]
        self._matched, self._moving_seconds = glances[first], 0.0
        self._matched_count = 1
        for before, after in pairwise(glances[first:]):
            self._step(before, after)

    @property
    def over(self) -> bool:
        now = self._history.back(0).time
        if self._moving_seconds < GROWTH_SECONDS:
            return not self.seen_within(2)
        return now - self._matched.time > HIDDEN_SECONDS or now - self._times[0] > _MAX_SECONDS

    def seen_within(self, glances: int) -> bool:
        """Whether the window showed this ticker so lately, and not something that has taken its place."""
        return self._matched.time >= self._history.back(glances).time

    def follow(self) -> None:
        self._step(self._history.back(1), self._history.back(0))

    def finish(self, end: float) -> TickerPicture | None:
        if self._moving_seconds < GROWTH_SECONDS:
            return None
        times, offsets = self._times[: self._matched_count], self._offsets[: self._matched_count]
        views = [view for view in self._views if abs(view[0]) < abs(offsets[-1])]
        views.append((offsets[-1], self._view(self._matched.frame)))
        if self.seen_within(0) and end > times[-1]:
            times, offsets = [*times, end], [*offsets, offsets[-1]]
        furthest = max(offsets)
        placed = sorted(((round(furthest - offset), view) for offset, view in views), key=lambda view: view[0])
        window = self.window
        picture = np.zeros((self._band.height, placed[-1][0] + window.width, 3), np.uint8)
        for index, (position, view) in enumerate(placed):  # each view gives the part that it has nearest its middle
            skipped = max((placed[index - 1][0] - position + window.width) // 2, 0) if index else 0
            picture[:, position + skipped : position + window.width] = view[:, window.left + skipped : window.right]
        return TickerPicture(picture, window, self._frame, tuple(times), tuple(furthest - offset for offset in offsets))

    def _step(self, before: Glance, after: Glance) -> None:
        seconds = after.frame.time - before.frame.time
        if seconds <= 0:
            return
        shift = self._measure(before, after)
        self._times.append(after.frame.time)
        self._offsets.append(self._offsets[-1] + (self._speed * seconds if shift is None else shift))
        # Text that stands still is a pause only if it was seen to move there.
        if shift is None or (shift == 0 and (self._moving_seconds < GROWTH_SECONDS or self._matched is not before)):
            return
        self._matched, self._matched_count = after, len(self._times)
        if shift:
            self._moving_seconds += seconds
            self._speed += (1 - MOST) * (shift / seconds - self._speed)
        if abs(self._offsets[-1] - self._views[-1][0]) > (1 - MOST) * self.window.width:
            self._views.append((self._offsets[-1], self._view(after.frame)))

    def _measure(self, before: Glance, after: Glance) -> float | None:
        """How far the content moved: 0 in a pause, None if the window is blank or shows something else."""
        old, new = before.small[self._rows], after.small[self._rows]
        left, right = self.window.left // self._factor, self.window.right // self._factor
        expected = self._speed * (after.frame.time - before.frame.time) / self._factor
        change = self._column_change(old, new)
        if change[left:right].max(initial=0) < _ACTIVE:
            inked = self._column_change(new, np.roll(new, 2, axis=1))[left + 2 : right]
            return 0 if inked.max(initial=0) > SAME_TONE else None
        reach = math.ceil(_SPEED_RANGE * abs(expected)) + 1
        low, high = round(expected) - reach, round(expected) + reach
        first, last = max(left, high, 0), min(right, new.shape[1] + min(low, 0))
        if last - first < len(new):
            return None
        scores = cv2.matchTemplate(
            _slopes(old[:, first - high : last - low]), _slopes(new[:, first:last]), cv2.TM_CCORR
        )
        shift = high - subpixel_peak(scores)[0]
        height, width = new.shape
        moved = cv2.getRectSubPix(old, (width, height), ((width - 1) / 2 - shift, (height - 1) / 2))
        left_over = self._column_change(moved, new)
        active = change > _ACTIVE
        follows = active & (left_over < _EXPLAINED * change)
        if np.count_nonzero(follows[left:right]) < max(_FOLLOWING * np.count_nonzero(active[left:right]), height):
            return None
        self._followed += follows
        self._strayed += active & ~follows
        self._widen(abs(shift))
        return shift * self._factor

    def _widen(self, shift: float) -> None:
        inside = np.flatnonzero((self._followed > 1) & (self._followed > self._strayed))
        if len(inside):
            # What has just come in could not be matched with the glance before.
            entry = math.ceil(shift) * self._factor
            left = inside[0] * self._factor - (entry if self._speed > 0 else 0)
            right = (inside[-1] + 1) * self._factor + (entry if self._speed < 0 else 0)
            self.window = self._band.intersection(self._band._replace(left=int(left), right=int(right)))

    def _column_change(self, old: Image, new: Image) -> Image:
        change = cv2.reduce(cv2.absdiff(old, new), 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)
        return cv2.blur(change, (len(old), 1))[0]

    def _view(self, frame: Frame) -> Image:
        view = frame.color(self._band)
        return without_comb(view) if frame.interlaced else view


def _slopes(band: Image) -> Image:
    return cv2.subtract(band[:, 2:], band[:, :-2], dtype=cv2.CV_32F)
