"""Finds things that glide: straight across or straight down, at a steady speed, as tickers and credits do."""

from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box
from indexer.pixels import Image
from indexer.track.candidates import CELL, Candidate, Edges, Level, density, find_candidates
from indexer.track.course import Velocity
from indexer.track.history import History, Probe, shrunk
from indexer.track.pattern import subpixel_peak

_GLIDING = Level(contrast=50, density=0.14, steadiness=0.55, crossings=4, strokes=0.4, clutter=0.8)
_BLOCK = (3, 8)  # cells, down and across, that give one point to follow
_MAX_POINTS = 100
_MIN_POINTS = 3
_NEAR_SECONDS = 0.06  # over this, text moves by less than a letter, so the flow cannot lock on to the next one
_MIN_SPEED = 4  # pixels of the small picture a second
_MATCH = 0.55  # correlation
_FLOW_WINDOW = (17, 9)
_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)


class Glide(NamedTuple):
    velocity: Velocity
    is_pan: bool = False  # much of the picture moves so


def find_glides(history: History, edges: Edges) -> list[Glide]:
    probe, earlier = history.back(0), history.back(2)
    near = next((frame for frame in reversed(history.frames) if frame.time <= probe.frame.time - _NEAR_SECONDS), None)
    points = _busiest_points(edges)
    if near is None or earlier.frame.time >= near.time or len(points) < _MIN_POINTS:
        return []
    velocities = _flow(probe, shrunk(near.gray, probe.factor), probe.frame.time - near.time, points)
    along, across = np.abs(velocities).max(axis=1), np.abs(velocities).min(axis=1)
    straight = (along > _MIN_SPEED) & (across < 2.5 + 0.03 * along)
    if np.count_nonzero(straight) < _MIN_POINTS:
        return []
    points, guesses = points[straight], velocities[straight]
    seconds = probe.frame.time - earlier.frame.time
    velocities = _flow(probe, earlier.small, seconds, points, guesses)
    along, across = np.abs(velocities).max(axis=1), np.abs(velocities).min(axis=1)
    steady = (np.abs(velocities - guesses).max(axis=1) < 4 + 0.25 * along) & (across < 0.7) & (along > _MIN_SPEED)
    points, velocities = points[steady], velocities[steady]
    glides: list[Glide] = []
    while len(points) >= _MIN_POINTS and len(glides) < 3:
        agreeing = np.abs(velocities[:, None] - velocities).max(axis=2) * seconds < 0.25
        group = agreeing[agreeing.sum(axis=1).argmax()]
        if np.count_nonzero(group) < _MIN_POINTS:
            break
        vx, vy = (np.median(velocities[group], axis=0) * probe.factor).tolist()
        rows = np.unique(points[group, 1] // (len(probe.small) / 8))
        glides.append(Glide((vx, 0), len(rows) > 3) if abs(vx) > abs(vy) else Glide((0, vy)))
        points, velocities = points[~group], velocities[~group]
    return glides


def glide_of(history: History, line: Box) -> Glide | None:
    """How a line that was found in the probe before has moved, if it has moved as it did until then."""
    probe, found, before = (history.back(steps) for steps in range(3))
    box = found.small_box(line)
    spare = max(box.width - 8 * box.height, 0) // 2
    box = box._replace(left=box.left + spare, right=box.right - spare)
    around = box.grown(3 * box.height, 2 * box.height).intersection(found.small_box(found.bounds))
    if min(box.width, box.height) < 3 or not before.frame.time < found.frame.time < probe.frame.time:
        return None
    velocities = []
    for other in (probe, before):
        scores = cv2.matchTemplate(other.small[around.slices], found.small[box.slices], cv2.TM_CCOEFF_NORMED)
        if scores.max() < _MATCH:
            return None
        shift = np.array(subpixel_peak(scores)) + around[:2] - box[:2]
        velocities.append(shift / (other.frame.time - found.frame.time))
    vx, vy = np.mean(velocities, axis=0).tolist()
    across, along = sorted((abs(vx), abs(vy)))
    if along < _MIN_SPEED or max(across, np.ptp(velocities, axis=0).max() / 2) > 0.15 * along:
        return None
    velocity = (vx * probe.factor, 0) if abs(vx) > abs(vy) else (0, vy * probe.factor)
    return Glide(velocity, is_pan(history, velocity))


def gliding_candidates(history: History, edges: Edges, velocity: Velocity) -> list[Candidate]:
    """Dense edges that have moved at `velocity` since the last probe."""
    probe = history.back(0)
    misfit = _misfit(history, probe.small_box(probe.bounds), velocity)
    followed = cv2.compare(cv2.convertScaleAbs(misfit, alpha=3), edges.strength, cv2.CMP_LT)
    new = edges.strength & cv2.subtract(followed, edges.steady)
    return find_candidates(probe, Edges(edges.strength, followed, new), _GLIDING)


def glides_along(history: History, box: Box, velocity: Velocity) -> bool:
    """Whether `box` has more likely moved at `velocity` than stood still. Upright strokes look still in a roll."""
    part = history.back(0).small_box(box)
    return part.area > 0 and _misfit(history, part, velocity).mean() < _misfit(history, part, (0, 0)).mean()


def is_pan(history: History, velocity: Velocity) -> bool:
    """Whether the whole picture moves at `velocity`."""
    whole = history.back(0).small_box(history.back(0).bounds)
    return bool(_misfit(history, whole, velocity).mean() < 0.6 * _misfit(history, whole, (0, 0)).mean())


def _misfit(history: History, part: Box, velocity: Velocity) -> Image:
    probe, before = history.back(0), history.back(1)
    dx, dy = (speed * (probe.frame.time - before.frame.time) / probe.factor for speed in velocity)
    x, y = part.center
    expected = cv2.getRectSubPix(before.small, (part.width, part.height), (x - 0.5 - dx, y - 0.5 - dy))
    return cv2.absdiff(probe.small[part.slices], expected)


def _busiest_points(edges: Edges) -> Image:
    """In each block, the place with the strongest moving edges; the strongest of those."""
    busy = density(cv2.subtract(edges.strength, edges.steady))
    rows, columns = busy.shape[0] // _BLOCK[0], busy.shape[1] // _BLOCK[1]
    grid = busy[: rows * _BLOCK[0], : columns * _BLOCK[1]].reshape(rows, _BLOCK[0], columns, _BLOCK[1])
    blocks = grid.transpose(0, 2, 1, 3).reshape(rows * columns, _BLOCK[0] * _BLOCK[1])
    strength = blocks.max(axis=1)
    chosen = np.argsort(strength, kind="stable")[-_MAX_POINTS:]
    chosen = chosen[strength[chosen] > 12]
    down, across = np.divmod(blocks[chosen].argmax(axis=1), _BLOCK[1])
    x, y = chosen % max(columns, 1) * _BLOCK[1] + across + 0.5, chosen // max(columns, 1) * _BLOCK[0] + down
    return np.column_stack([x, y]).astype(np.float32) * CELL


def _flow(probe: Probe, earlier: Image, seconds: float, points: Image, guesses: Image | None = None) -> Image:
    """The velocity of each point over the last `seconds`; zero for those that were lost."""
    sources, found, _ = cv2.calcOpticalFlowPyrLK(
        probe.small,
        earlier,
        points,
        points.copy() if guesses is None else points - guesses * seconds,
        winSize=_FLOW_WINDOW,
        maxLevel=3 if guesses is None else 1,
        criteria=_CRITERIA,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return ((points - sources) / seconds * found.reshape(-1, 1)).astype(np.float32)
