"""Finds things that move straight across or straight down at a steady speed, as tickers and credits do."""

import cv2
import numpy as np

from indexer.model import Box
from indexer.pictures.pixels import Image
from indexer.track.candidates import CELL, MEDIUM, Candidate, Edges, density, find_candidates
from indexer.track.course import Velocity
from indexer.track.history import Glance, History, shrunk
from indexer.track.tolerances import HOLD_SECONDS, SAME_TONE

_BLOCK = (3, 8)  # cells, down and across, that give one point to follow
_MAX_POINTS = 100
_MIN_POINTS = 3  # that agree on a velocity
_MIN_SPEED = 4  # pixels of the small picture a second
_UNSTEADY = 0.25  # of its speed, by which a point's two measures of it may differ
_SAME_SPEED = 0.8  # pixels of the small picture a second
_FOLLOWED = 0.4  # of a change may be left over when the picture is shifted along with it
_FLOW_WINDOW = (17, 9)
_FLOW_LEVELS = 3
_FLOW_STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)


def find_velocities(history: History, edges: Edges) -> list[Velocity]:
    """The velocities that several of the picture's busiest points share, the commonest first."""
    glance, earlier = history.back(0), history.back(2)
    # Over so short a time text moves by less than a letter, so the flow cannot lock on to the next one.
    near = next((frame for frame in reversed(history.frames) if frame.time <= glance.frame.time - HOLD_SECONDS), None)
    points = _busiest_points(edges)
    if near is None or earlier.frame.time >= near.time or len(points) < _MIN_POINTS:
        return []
    guesses = _flow(glance, shrunk(near.gray, glance.factor), glance.frame.time - near.time, points)
    along, across = np.abs(guesses).max(axis=1), np.abs(guesses).min(axis=1)
    straight = (along > _MIN_SPEED) & (across < _MIN_SPEED + _UNSTEADY * along / 2)
    if np.count_nonzero(straight) < _MIN_POINTS:
        return []
    points, guesses = points[straight], guesses[straight]
    velocities = _flow(glance, earlier.small, glance.frame.time - earlier.frame.time, points, guesses)
    along, across = np.abs(velocities).max(axis=1), np.abs(velocities).min(axis=1)
    steady = np.abs(velocities - guesses).max(axis=1) < _MIN_SPEED + _UNSTEADY * along
    velocities = velocities[steady & (across < _SAME_SPEED) & (along > _MIN_SPEED)]
    found: list[Velocity] = []
    while len(velocities) >= _MIN_POINTS:
        agreeing = np.abs(velocities[:, None] - velocities).max(axis=2) < _SAME_SPEED
        group = agreeing[agreeing.sum(axis=1).argmax()]
        if np.count_nonzero(group) < _MIN_POINTS:
            break
        vx, vy = (np.median(velocities[group], axis=0) * glance.factor).tolist()
        found.append((vx, 0) if abs(vx) > abs(vy) else (0, vy))
        velocities = velocities[~group]
    return found


def same_velocity(one: Velocity, other: Velocity) -> bool:
    return all(abs(a - b) <= _UNSTEADY / 2 * max(abs(a), abs(b)) for a, b in zip(one, other, strict=True))


def moving_candidates(history: History, edges: Edges, velocity: Velocity) -> list[Candidate]:
    """Dense edges that have moved at `velocity` since the last glance."""
    misfit = _misfit(history, history.back(0).frame.bounds, velocity)
    followed = cv2.compare(cv2.convertScaleAbs(misfit, alpha=1 / _FOLLOWED), edges.strength, cv2.CMP_LT)
    moved = edges.strength & cv2.subtract(followed, edges.steady)
    return find_candidates(edges._replace(steady=followed, fresh=moved), MEDIUM)


def moves_at(history: History, boxes: list[Box], velocity: Velocity) -> bool:
    """Whether these parts of the picture have more likely moved at `velocity` than stood still."""
    parts = [box for box in boxes if history.back(0).small_box(box).area]
    moved, stood = (sum(int(_misfit(history, box, each).sum()) for box in parts) for each in (velocity, (0, 0)))
    return moved < (1 - _FOLLOWED) * stood


def is_pan(history: History, line: Box, velocity: Velocity) -> bool:
    """Whether the picture above and below a line moves with it."""
    frame, rows = history.back(0).frame.bounds, line.grown(0, line.height)
    return moves_at(history, [frame._replace(bottom=rows.top), frame._replace(top=rows.bottom)], velocity)


def _misfit(history: History, box: Box, velocity: Velocity) -> Image:
    glance, before = history.back(0), history.back(1)
    part = glance.small_box(box)
    dx, dy = (speed * (glance.frame.time - before.frame.time) / glance.factor for speed in velocity)
    x, y = part.center
    expected = cv2.getRectSubPix(before.small, (part.width, part.height), (x - 1 / 2 - dx, y - 1 / 2 - dy))
    return cv2.absdiff(glance.small[part.slices], expected)


def _busiest_points(edges: Edges) -> Image:
    """In each block, the place with the strongest moving edges; the strongest of those."""
    busy = density(cv2.subtract(edges.strength, edges.steady))
    rows, columns = busy.shape[0] // _BLOCK[0], busy.shape[1] // _BLOCK[1]
    grid = busy[: rows * _BLOCK[0], : columns * _BLOCK[1]].reshape(rows, _BLOCK[0], columns, _BLOCK[1])
    blocks = grid.swapaxes(1, 2).reshape(rows * columns, _BLOCK[0] * _BLOCK[1])
    strength = blocks.max(axis=1)
    chosen = np.argsort(strength, kind="stable")[-_MAX_POINTS:]
    chosen = chosen[strength[chosen] > SAME_TONE]
    down, across = np.divmod(blocks[chosen].argmax(axis=1), _BLOCK[1])
    x, y = chosen % max(columns, 1) * _BLOCK[1] + across + 1 / 2, chosen // max(columns, 1) * _BLOCK[0] + down
    return np.column_stack([x, y]).astype(np.float32) * CELL


def _flow(glance: Glance, earlier: Image, seconds: float, points: Image, guesses: Image | None = None) -> Image:
    """The velocity of each point over the last `seconds`; zero for those that were lost."""
    sources, found, _ = cv2.calcOpticalFlowPyrLK(
        glance.small,
        earlier,
        points,
        points.copy() if guesses is None else points - guesses * seconds,
        winSize=_FLOW_WINDOW,
        maxLevel=_FLOW_LEVELS if guesses is None else 1,
        criteria=_FLOW_STEPS,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return ((points - sources) / seconds * found.reshape(-1, 1)).astype(np.float32)
