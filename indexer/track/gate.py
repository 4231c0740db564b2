"""The change gate: pixel arithmetic that says where a detector is worth running.

An overlay arrives suddenly and then holds still, which drifting scenery never does. So the gate looks for dense
upright edges that have held since the last probe, were not there shortly before, and have not been examined yet.
"""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from indexer.model import Box
from indexer.pixels import Image
from indexer.track.candidates import Candidate, Edges, Level, find_candidates
from indexer.track.history import History

# The fainter a group is, the more it must look like writing: scenery is full of faint edges.
_LEVELS = (
    Level(contrast=90, density=0.10, steadiness=0.3, crossings=1.8, strokes=0.5, clutter=0.8),
    Level(contrast=45, density=0.10, steadiness=0.3, crossings=4.2, strokes=0.58, clutter=0.5),
    Level(contrast=16, density=0.16, steadiness=0.4, crossings=8, strokes=0.6, clutter=0.5),
)
_SUDDEN_PROBES = (2, 5)  # how far back a change is looked for: a cut, and a fade
_UNCHANGED = 12  # grey levels; compression alone moves pixels by less
_ACROSS = np.ones((1, 3), np.uint8)


class Gate:
    def __init__(self, history: History) -> None:
        self._history = history
        self._examined: Image | None = None  # each part of the picture as it was when it was last examined
        self._vacated: list[tuple[int, Box]] = []
        self._replaced: list[Box] = []
        self._count = 0
        self._last_change: tuple[int, Image] | None = None

    def advance(self, tracked: Iterable[Box]) -> bool:
        """Take in the latest probe; False if the picture has long stood still. Nothing in `tracked` is a candidate."""
        probe = self._probe = self._history.back(0)
        small = probe.small
        self._count += 1
        if self._last_change is None or cv2.norm(small, self._last_change[1], cv2.NORM_INF) > _UNCHANGED:
            self._last_change = self._count, small
        elif self._count - self._last_change[0] > _SUDDEN_PROBES[0] and not self._vacated:
            return False
        strength = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, _ACROSS)
        for box in tracked:
            strength[probe.small_box(box).slices] = 0
        tolerance = cv2.convertScaleAbs(strength, alpha=0.25, beta=0.25)
        change = cv2.absdiff(small, self._history.back(1).small)
        still = cv2.compare(change, tolerance, cv2.CMP_LT)
        new: Image = cv2.bitwise_and(strength, still)
        if self._count > _SUDDEN_PROBES[0]:
            new &= self._sudden(small, change, tolerance)
        if self._examined is not None:
            new &= cv2.compare(cv2.absdiff(small, self._examined), tolerance, cv2.CMP_GE)
        self.edges = Edges(strength, still, new)
        self._arrived = cv2.threshold(new, _LEVELS[0].contrast, 255, cv2.THRESH_BINARY)[1]
        return True

    def mask(self, tracked: list[Box], unsettled: list[Box]) -> None:
        """Neither is a candidate for still text now. What is unsettled may yet be found to glide."""
        for box in tracked + unsettled:
            part = self._probe.small_box(box).slices
            self.edges.new[part] = self._arrived[part] = 0
            if box in tracked:
                self.edges.strength[part] = 0

    def vacate(self, box: Box, *, just_now: bool = False) -> None:
        """A track has ended in `box`. What stands there now is new, even if it differs by only a letter."""
        if just_now:
            self._replaced.append(box)
        self._vacated.append((self._count, self._history.back(0).small_box(box)))

    def mark_examined(self, area: Box, text: Iterable[Box]) -> None:
        """`area` holds no text but `text`, which will be new again if it leaves and returns."""
        probe = self._probe
        if self._examined is None:
            self._examined = probe.small ^ 128  # unlike the picture everywhere
        kept = [(box, self._examined[box.slices].copy()) for box in map(probe.small_box, text)]
        part = probe.small_box(area).slices
        self._examined[part] = probe.small[part]
        for box, pixels in kept:
            self._examined[box.slices] = pixels
        self.edges.new[part] = 0

    def candidates(self) -> Iterator[list[Candidate]]:
        """Level by level, the strongest first. What is examined in between does not come up again."""
        for level in _LEVELS:
            if level is not _LEVELS[0] or cv2.hasNonZero(self._arrived):
                yield find_candidates(self._probe, self.edges, level)

    @property
    def unexplained(self) -> float:
        """The length of the strong new edges outside tracks, for the picture's size. Huge letters are not dense."""
        return cv2.countNonZero(self._arrived) / 2 / self._arrived.size**0.5

    def _sudden(self, small: Image, change: Image, tolerance: Image) -> Image:
        cut, fade = (cv2.absdiff(small, self._history.back(steps).small) for steps in _SUDDEN_PROBES)
        sudden = cv2.compare(cv2.max(cut, fade), cv2.addWeighted(change, 5, tolerance, 0.8, 6), cv2.CMP_GT)
        self._vacated = [(count, box) for count, box in self._vacated if count > self._count - _SUDDEN_PROBES[1]]
        for _, box in self._vacated:
            sudden[box.slices] = 255
        while self._replaced:  # what stands there now has had no time to hold still
            box = self._replaced.pop()
            sudden[self._probe.small_box(box.grown(box.width, 0)).slices] = 0
        return sudden
