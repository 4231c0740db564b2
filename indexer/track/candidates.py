"""Groups of upright edges, and which of them look enough like writing to be examined at once."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box
from indexer.pictures.pixels import Image, runs
from indexer.track.tolerances import JITTER, MOST

CELL = 4  # pixels of a plane
# Edges are grouped at each of these grey levels in turn, so that fainter ones nearby do not blur the shape of a line.
CONTRASTS = STRONG, MEDIUM, WEAK = 90, 45, 16
_WINDOW = (5, 2)  # cells over which density is taken: about three letters of a subtitle
_WORD_GAP = np.ones((1, 7), np.uint8)  # cells
_DENSE = 0.1  # the share of a window that is fresh edges, in writing
_DENSE_AREA = 0.07  # and in an area that is worth a sweep: huge letters have fewer edges
_CROSSINGS = 180  # edges in a row, times their contrast: faint edges must look more like writing than strong ones
_CORE = 0.35  # a row is part of the letters if it has this share of the edges of the group's busiest row
_STEADY = 0.35  # the share of a group's edges that must hold still
_CLUTTER = 0.6  # the most edges that a line may have on its quieter side, above or below, as a share of its own


class Edges(NamedTuple):
    """Pictures of one plane's size."""

    plane: Image
    factor: float  # pixels of the frame for each of the plane's
    strength: Image
    steady: Image  # a mask
    fresh: Image  # the strength where it is steady and new, else 0


class Candidate(NamedTuple):
    box: Box  # in the frame
    letter_height: float  # of the rows that are dense with edges, in the frame's pixels
    weight: float = 0  # fresh edge pixels


def density(mask: Image) -> Image:
    """For each cell, the share of the window around it that is set, from 0 to 255."""
    height, width = max(mask.shape[0] // CELL, 1), max(mask.shape[1] // CELL, 1)
    half = cv2.resize(mask[: height * CELL, : width * CELL], (width * 2, height * 2))
    return cv2.blur(cv2.resize(half, (width, height)), _WINDOW)


def find_candidates(edges: Edges, contrast: int) -> list[Candidate]:
    """Heaviest first."""
    fresh = cv2.threshold(edges.fresh, contrast, 255, cv2.THRESH_BINARY)[1]
    candidates = (_candidate(edges, fresh, group, contrast) for group in _groups(fresh, _DENSE))
    return sorted(filter(None, candidates), key=lambda candidate: -candidate.weight)


def find_areas(edges: Edges) -> list[Box]:
    """Every group of fresh edges, whatever its shape, in the frame."""
    fresh = cv2.threshold(edges.fresh, 2 * WEAK, 255, cv2.THRESH_BINARY)[1]
    return [group.scaled(edges.factor) for group in _groups(fresh, _DENSE_AREA)]


def _groups(fresh: Image, least: float) -> Iterator[Box]:
    dense = cv2.threshold(density(fresh), least * 255, 1, cv2.THRESH_BINARY)[1]
    if not cv2.hasNonZero(dense):
        return
    for outline in cv2.findContours(cv2.dilate(dense, _WORD_GAP), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if cv2.countNonZero(dense[y : y + height, x : x + width]) > _WINDOW[0]:
            yield Box(x, max(y - 1, 0), x + width, y + height).scaled(CELL)


def _candidate(edges: Edges, fresh: Image, group: Box, contrast: int) -> Candidate | None:
    profile = cv2.reduce(fresh[group.slices], 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[:, 0] // 255
    if profile.max() * contrast < 2 * _CROSSINGS:  # an edge is about two pixels wide
        return None
    rows = runs(profile > _CORE * profile.max())
    top, bottom = max(rows, key=lambda run: profile[run[0] : run[1]].sum())
    core = group._replace(top=group.top + top, bottom=group.top + bottom)
    strong = edges.strength[core.slices] > contrast
    # The lines of a paragraph, or the characters of a column, would count as clutter beside each other.
    is_block = contrast == STRONG and len(rows) > 1 and group.area < (1 - MOST) * fresh.size
    if (
        _crossings(edges.plane[core.slices], fresh[core.slices] > 0) * contrast < _CROSSINGS
        or np.count_nonzero(edges.steady[core.slices][strong]) < _STEADY * np.count_nonzero(strong)
        or (_clutter(edges.fresh, core) > _CLUTTER and not is_block)
    ):
        return None
    box = group._replace(top=group.top + rows[0][0], bottom=group.top + rows[-1][1])
    return Candidate(box.scaled(edges.factor), core.height * edges.factor, float(profile.sum()))


def _crossings(picture: Image, marked: Image) -> float:
    """How many of the marked edges a row crosses, on average."""
    rises = picture[:, 2:] > picture[:, :-2]
    edge_ends = marked[:, 1:-2] & ((rises[:, 1:] != rises[:, :-1]) | ~marked[:, 2:-1])
    return int(np.count_nonzero(edge_ends)) / len(picture)


def _clutter(strength: Image, core: Box) -> float:
    near = core.grown(0, JITTER * core.height)
    far = near.grown(0, core.height / 2)
    bands = (far.top, near.top), (near.bottom, far.bottom)
    sides = (strength[max(top, 0) : max(bottom, 0), core.left : core.right] for top, bottom in bands)
    return min(cv2.mean(side)[0] if side.size else 0 for side in sides) / cv2.mean(strength[core.slices])[0]
