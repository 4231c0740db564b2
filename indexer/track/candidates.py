"""Groups of upright edges that look enough like writing to be worth a detector's time."""

from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box
from indexer.pixels import Image, runs
from indexer.track.history import Probe

CELL = 4  # pixels of the small picture
_WINDOW = (5, 2)  # cells over which density is taken: about three letters of a subtitle
_WORD_GAP = np.ones((1, 7), np.uint8)  # cells


class Level(NamedTuple):
    """Edges of at least some contrast, and what it takes for them to be a candidate."""

    contrast: int  # grey levels
    density: float  # share of a window that is new edges
    steadiness: float  # share of a group's edges that hold still
    crossings: float  # new edges that a row through the group crosses
    strokes: float  # share of those that have an opposite edge close by, as the sides of a stroke do
    clutter: float  # edges just above it or just below it, whichever has less, for each of its own


class Candidate(NamedTuple):
    box: Box  # in the frame
    letter_height: float  # of the rows that are dense with edges, in the frame's pixels
    weight: float  # new edge pixels
    compelling: bool  # it is more likely text than not


class Edges(NamedTuple):
    """Pictures of the small picture's size."""

    strength: Image
    steady: Image  # a mask
    new: Image  # the strength where it is steady and new, else 0


def density(mask: Image) -> Image:
    """For each cell, the share of the window around it that is set, from 0 to 255."""
    height, width = max(mask.shape[0] // CELL, 1), max(mask.shape[1] // CELL, 1)
    half = cv2.resize(mask[: height * CELL, : width * CELL], (width * 2, height * 2))
    return cv2.blur(cv2.resize(half, (width, height)), _WINDOW)


def find_candidates(probe: Probe, edges: Edges, level: Level) -> list[Candidate]:
    """Heaviest first."""
    fresh = cv2.threshold(edges.new, level.contrast, 255, cv2.THRESH_BINARY)[1]
    dense = cv2.threshold(density(fresh), level.density * 255, 1, cv2.THRESH_BINARY)[1]
    if not cv2.hasNonZero(dense):
        return []
    candidates = []
    for outline in cv2.findContours(cv2.dilate(dense, _WORD_GAP), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if (
            width >= _WORD_GAP.size + level.crossings / 2 - 1
            and cv2.countNonZero(dense[y : y + height, x : x + width]) > 2
        ):
            box = Box(x * CELL, max(y - 1, 0) * CELL, (x + width) * CELL, (y + height) * CELL)
            if candidate := _candidate(probe, edges, fresh, box, level):
                candidates.append(candidate)
    return sorted(candidates, key=lambda candidate: -candidate.weight)


def _candidate(probe: Probe, edges: Edges, fresh: Image, box: Box, level: Level) -> Candidate | None:
    profile = cv2.reduce(fresh[box.slices], 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[:, 0] // 255
    if (most := profile.max()) < level.crossings:
        return None
    rows = runs(profile > 0.35 * most)
    top, bottom = max(rows, key=lambda run: profile[run[0] : run[1]].sum())
    core = box._replace(top=box.top + top, bottom=box.top + bottom)
    picture, strength, marked = probe.small[core.slices], edges.strength[core.slices], fresh[core.slices] > 0
    crossings = _crossings(picture, marked)
    if crossings < level.crossings or _stroke_share(picture, strength, marked) < level.strokes:
        return None
    is_strip = core.height < 8 or core.width > 20 * core.height  # foliage seldom makes one
    if not is_strip and _clutter(edges.strength, core) > level.clutter:
        return None
    strong = strength > level.contrast
    if np.count_nonzero(edges.steady[core.slices][strong]) < level.steadiness * np.count_nonzero(strong):
        return None
    compelling = crossings > 2.5 * level.crossings and core.height > 3
    left, right = _whole_row(edges, core, float(strength[marked].mean())) if compelling else (box.left, box.right)
    box = Box(left, box.top + rows[0][0], right, box.top + rows[-1][1]).scaled(probe.factor)
    return Candidate(box, core.height * probe.factor, float(profile.sum()), compelling)


def _crossings(picture: Image, marked: Image) -> float:
    rises = picture[:, 2:] > picture[:, :-2]
    edge_ends = marked[:, 1:-2] & ((rises[:, 1:] != rises[:, :-1]) | ~marked[:, 2:-1])
    return int(np.count_nonzero(edge_ends)) / len(picture)


def _stroke_share(picture: Image, strength: Image, marked: Image) -> float:
    reach = np.ones((1, len(picture) // 2 * 2 + 3), np.uint8)
    ridges = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, reach) - cv2.morphologyEx(picture, cv2.MORPH_OPEN, reach)
    return float(np.mean(ridges[marked] > 0.7 * strength[marked]))


def _clutter(strength: Image, core: Box) -> float:
    gap, depth = core.height // 4, core.height // 2
    bands = (core.top - gap - depth, core.top - gap), (core.bottom + gap, core.bottom + gap + depth)
    sides = (strength[max(top, 0) : max(bottom, 0), core.left : core.right] for top, bottom in bands)
    return min(cv2.mean(side)[0] if side.size else 0 for side in sides) / cv2.mean(strength[core.slices])[0]


def _whole_row(edges: Edges, core: Box, contrast: float) -> tuple[int, int]:
    """Often only part of a line is new. This takes in the edges of like strength that go on from it."""
    inked = np.count_nonzero(edges.strength[core.top : core.bottom] > 0.7 * contrast, axis=0) > core.height // 3
    joined = cv2.dilate(inked.view(np.uint8)[None], np.ones((1, 2 * core.height + 1), np.uint8))[0]
    touching = [(start, end) for start, end in runs(joined > 0) if start < core.right and end > core.left]
    return min([core.left, *(start for start, _ in touching)]), max([core.right, *(end for _, end in touching)])
