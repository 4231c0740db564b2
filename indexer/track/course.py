"""Where a line has been, and where it is heading."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indexer.model import Motion

Velocity = tuple[float, float]  # pixels a second

_MOVING_SPEED = 0.4  # line heights a second


class Pose(NamedTuple):
    time: float
    x: float  # of the centre
    y: float
    scale: float = 1

    def is_at(self, other: "Pose") -> bool:
        return self[1:] == other[1:]


class Course:
    def __init__(self, first: Pose, size: int, velocity: Velocity) -> None:
        self.poses = [first]
        self.velocity = velocity
        self.steady = False
        self._size = size

    @property
    def last(self) -> Pose:
        return self.poses[-1]

    @property
    def moving(self) -> bool:
        return math.hypot(*self.velocity) > _MOVING_SPEED * self._size

    @property
    def rolling(self) -> bool:
        return self.moving and abs(self.velocity[0]) < 0.1 * abs(self.velocity[1])

    @property
    def crawling(self) -> bool:
        return abs(self.velocity[0]) > max(self._size, 10 * abs(self.velocity[1]))

    def moved(self, pose: Pose, time: float) -> Pose:
        vx, vy = self.velocity if self.moving else (0, 0)
        return Pose(time, pose.x + vx * (time - pose.time), pose.y + vy * (time - pose.time), pose.scale)

    def measure(self, earlier: Pose, later: Pose) -> None:
        if (seconds := later.time - earlier.time) > 0:
            vx, vy = (later.x - earlier.x) / seconds, (later.y - earlier.y) / seconds
            self.steady = self.moving and math.dist((vx, vy), self.velocity) < 0.2 * math.hypot(*self.velocity)
            kept = 0.7 if self.steady else 0
            self.velocity = vx + kept * (self.velocity[0] - vx), vy + kept * (self.velocity[1] - vy)

    def extend(self, pose: Pose) -> None:
        if self.poses[-2].is_at(self.last) and self.last.is_at(pose):
            self.poses.pop()  # a rest needs only its two ends
        self.poses.append(pose)

    def longest_rest(self) -> Pose:
        return max(pairwise(self.poses), key=lambda pair: (pair[1].time - pair[0].time) * pair[0].is_at(pair[1]))[0]

    def motion(self) -> Motion:
        steps = [(b.time - a.time, b.x - a.x, b.y - a.y) for a, b in pairwise(self.poses) if b.time > a.time]
        seconds, dx, dy = np.array(steps).reshape(-1, 3).T
        travelling = np.hypot(dx, dy) > 0.1 * self._size * seconds
        across, down = abs(dx.sum()) / self._size, abs(dy.sum()) / self._size
        if down > 1 and across < 0.05 * down + 0.1 and seconds[travelling].sum() > 0.7:
            return Motion.ROLL
        wandered = max(across, down) > 0.25 and seconds[travelling].sum() > 0.5 * seconds.sum()
        return Motion.WANDER if wandered else Motion.STILL
