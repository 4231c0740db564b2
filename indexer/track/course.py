"""Where a line has been, and where it is heading."""

import math
from collections import deque
from typing import NamedTuple

from indexer.model import Motion
from indexer.track.tolerances import JITTER

Velocity = tuple[float, float]  # pixels a second
STILL: Velocity = (0, 0)

_BASELINE_SECONDS = 0.5  # velocity is taken over this long, so that jitter cancels out
_STRAIGHT = 0.07  # sideways movement for each step ahead, at the most


class Pose(NamedTuple):
    time: float
    x: float  # of the centre
    y: float
    scale: float = 1

    def distance(self, other: "Pose") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)


def is_straight(ahead: float, sideways: float) -> bool:
    return abs(sideways) < _STRAIGHT * abs(ahead)


class Course:
    def __init__(self, first: Pose, size: int, velocity: Velocity) -> None:
        self.first = self.last = first
        self.velocity = velocity
        self._size = size
        self._recent = deque([first])
        self._moving_seconds = 0.0
        self.rest = self._stop = first  # where and when its longest stop began, and its latest stop
        self._rest_seconds = 0.0

    @property
    def moving(self) -> bool:
        return self.velocity != STILL

    @property
    def rolling(self) -> bool:
        return is_straight(self.velocity[1], self.velocity[0])

    @property
    def sideways(self) -> bool:
        return is_straight(*self.velocity) and abs(self.velocity[0]) > self._size

    def moved(self, pose: Pose, time: float) -> Pose:
        seconds = time - pose.time
        return Pose(time, pose.x + self.velocity[0] * seconds, pose.y + self.velocity[1] * seconds, pose.scale)

    def extend_back(self, pose: Pose) -> None:
        self._moving_seconds += self.moving * (self.first.time - pose.time)
        self.first = pose
        if self.last.time - self._recent[0].time < _BASELINE_SECONDS:
            self._recent.appendleft(pose)
            self._measure()

    def extend(self, pose: Pose) -> None:
        expected = self.moved(self.last, pose.time)
        if pose.distance(self.last) < expected.distance(self.last) - JITTER * self._size:  # it is stopping
            self._recent, self.velocity = deque([self.last]), STILL
        self._recent.append(pose)
        while self._recent[1].time <= pose.time - _BASELINE_SECONDS:
            self._recent.popleft()
        seconds, self.last = pose.time - self.last.time, pose
        self._measure()
        self._moving_seconds += self.moving * seconds
        if self.moving:
            self._stop = pose
        elif pose.time - self._stop.time > self._rest_seconds:
            self.rest, self._rest_seconds = self._stop, pose.time - self._stop.time

    def motion(self) -> Motion:
        across, down = self.last.x - self.first.x, self.last.y - self.first.y
        if abs(down) > self._size and is_straight(down, across) and self._moving_seconds > _BASELINE_SECONDS:
            return Motion.ROLL
        return Motion.WANDER if 2 * self._moving_seconds > self.last.time - self.first.time else Motion.STILL

    def _measure(self) -> None:
        earliest = self._recent[0]
        seconds = self.last.time - earliest.time
        if seconds and earliest.distance(self.last) > JITTER * self._size:
            self.velocity = (self.last.x - earliest.x) / seconds, (self.last.y - earliest.y) / seconds
        elif seconds >= _BASELINE_SECONDS:
            self.velocity = STILL
