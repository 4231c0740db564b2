"""The change gate: pixel arithmetic that says where a detector is worth running.

An overlay arrives suddenly and then holds still, which drifting scenery never does. So the gate looks for dense
upright edges that have held since the last probe, were not there shortly before, and have not been examined yet.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box
from indexer.pixels import Image, runs
from indexer.track.history import History, Probe

CELL = 4  # pixels of the small picture
_WINDOW = (5, 2)  # cells over which density is taken: about three letters of a subtitle
_SUDDEN_PROBES = (2, 5)  # how far back a change is looked for: a cut, and a fade
_ACROSS = np.ones((1, 3), np.uint8)


class Level(NamedTuple):
    """Edges of at least some contrast, and what it takes for them to be a candidate."""

    contrast: int  # grey levels
    density: float  # share of a window that is new edges
    steadiness: float  # share of a window's edges that hold still
    crossings: float  # edges that a row through the group crosses
    strokes: float  # share of its edges that have an opposite edge close by, as the sides of a stroke do


# The fainter a group is, the more it must look like writing: scenery is full of faint edges.
_LEVELS = (Level(90, 0.10, 0.3, 1.8, 0.4), Level(45, 0.10, 0.3, 4.2, 0.55), Level(16, 0.16, 0.4, 8, 0.6))


class Candidate(NamedTuple):
    box: Box  # in the frame
    letter_height: float  # of the rows that are dense with edges, in the frame's pixels
    weight: float  # new edge pixels
    compelling: bool  # it is more likely text than not


class Gate:
    def __init__(self, history: History) -> None:
        self._history = history
        self._examined: Image | None = None  # each part of the picture as it was when it was last examined
        self._vacated: list[tuple[int, Box]] = []
        self._count = 0

    def advance(self, tracked: Iterable[Box]) -> None:
        """Take in the latest probe. Nothing inside `tracked` is a candidate."""
        probe = self._probe = self._history.back(0)
        small = probe.small
        self._count += 1
        self.edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, _ACROSS)
        self.mask(tracked)
        change = cv2.absdiff(small, self._history.back(1).small)
        fourfold = _times_four(change)
        self.still = cv2.compare(fourfold, self.edges, cv2.CMP_LT)
        self._new = self.still
        if self._count > _SUDDEN_PROBES[0]:
            cut, fade = (cv2.absdiff(small, self._history.back(steps).small) for steps in _SUDDEN_PROBES)
            least = cv2.addWeighted(fourfold, 1.25, self.edges, 0.2, 6)
            sudden = cv2.compare(cv2.max(cut, fade), least, cv2.CMP_GT)
            self._vacated = [(count, box) for count, box in self._vacated if count > self._count - _SUDDEN_PROBES[1]]
            for _, box in self._vacated:
                sudden[box.slices] = 255
            self._new = cv2.bitwise_and(self._new, sudden)
        if self._examined is not None:
            unseen = cv2.compare(_times_four(cv2.absdiff(small, self._examined)), self.edges, cv2.CMP_GT)
            self._new = cv2.bitwise_and(self._new, unseen)
        self._arrived, self._new = self._new, self._new.copy()

    def mask(self, boxes: Iterable[Box]) -> None:
        for box in boxes:
            self.edges[self._probe.small_box(box).slices] = 0

    def vacate(self, box: Box) -> None:
        """A track has ended in `box`. What stands there now may differ from it by only a letter."""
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
        self._new[part] = 0

    def candidates(self) -> Iterator[list[Candidate]]:
        """Level by level, the strongest first. What is examined in between does not come up again."""
        for level in _LEVELS:
            if cv2.hasNonZero(self._new):
                yield dense_groups(self._probe, self.edges, self.still, self._new, level)

    @property
    def unexplained(self) -> float:
        """The length of the strong new edges that are left, in heights of the picture. Huge letters are not dense."""
        strong = cv2.compare(self.edges, _LEVELS[0].contrast, cv2.CMP_GT)
        return cv2.countNonZero(cv2.bitwise_and(strong, self._arrived)) / 2 / len(strong)


def density(mask: Image) -> Image:
    """For each cell, the share of the window around it that is set, from 0 to 255."""
    height, width = max(mask.shape[0] // CELL, 1), max(mask.shape[1] // CELL, 1)
    half = cv2.resize(mask[: height * CELL, : width * CELL], (width * 2, height * 2))
    return cv2.blur(cv2.resize(half, (width, height)), _WINDOW)


def dense_groups(probe: Probe, edges: Image, steady: Image, new: Image, level: Level) -> list[Candidate]:
    """Groups of edges that are dense with `new` pixels and mostly `steady`, heaviest first."""
    strong = cv2.threshold(edges, level.contrast, 255, cv2.THRESH_BINARY)[1]
    fresh = cv2.bitwise_and(strong, new)
    fresh_density = density(fresh)
    dense = fresh_density > level.density * 255
    if not dense.any():
        return []
    dense &= density(cv2.bitwise_and(strong, steady)) > cv2.convertScaleAbs(density(strong), alpha=level.steadiness)
    joined = cv2.dilate(dense.view(np.uint8), np.ones((1, 7), np.uint8))  # across the spaces between words
    groups = []
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if width < 6 + level.crossings / 2 or np.count_nonzero(dense[y : y + height, x : x + width]) < 3:
            continue
        box = Box(x * CELL, max(y - 1, 0) * CELL, (x + width) * CELL, (y + height) * CELL)
        profile = np.count_nonzero(fresh[box.slices], axis=1)
        rows = runs(profile > 0.35 * profile.max())
        top, bottom = max(rows, key=lambda run: profile[run[0] : run[1]].sum())
        core = box._replace(top=box.top + top, bottom=box.top + bottom).slices
        crossings = _crossings(probe.small[core], fresh[core])
        if crossings >= level.crossings and _stroke_share(probe.small[core], edges[core], fresh[core]) > level.strokes:
            box = box._replace(top=box.top + rows[0][0], bottom=box.top + rows[-1][1]).scaled(probe.factor)
            compelling = crossings > 2.5 * level.crossings and bottom - top > 3
            groups.append(Candidate(box, (bottom - top) * probe.factor, float(profile.sum()), compelling))
    return sorted(groups, key=lambda group: -group.weight)


def _crossings(picture: Image, fresh: Image) -> float:
    marked, rises = fresh > 0, picture[:, 2:] > picture[:, :-2]
    edge_ends = marked[:, 1:-2] & ((rises[:, 1:] != rises[:, :-1]) | ~marked[:, 2:-1])
    return np.count_nonzero(edge_ends) / len(picture)


def _stroke_share(picture: Image, edges: Image, fresh: Image) -> float:
    reach = np.ones((1, len(picture) // 2 * 2 + 3), np.uint8)
    ridges = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, reach) - cv2.morphologyEx(picture, cv2.MORPH_OPEN, reach)
    return np.count_nonzero(fresh[ridges > 0.7 * edges]) / np.count_nonzero(fresh)


def _times_four(values: Image) -> Image:
    double = cv2.add(values, values)
    return cv2.add(double, double)
