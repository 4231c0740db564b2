"""The gate: pixel arithmetic that says where the detector should look first.

An overlay arrives suddenly and then holds still, which drifting scenery never does. So the gate marks the upright
edges that have held since the last glance, were not there shortly before, and have not been examined yet.
"""

from collections.abc import Callable, Iterable

import cv2
import numpy as np

from indexer.model import Box
from indexer.pictures.pixels import Image
from indexer.track.candidates import MEDIUM, Edges
from indexer.track.history import Glance, History
from indexer.track.tolerances import SAME_TONE

_CUT_GLANCES, FADE_GLANCES = 2, 5  # how far back a sudden change is looked for
_STEADY = 0.25  # of an edge's strength: it has held still if its tone has changed by less
_SUDDEN = 5  # times its change since the last glance
_ACROSS = np.ones((1, 3), np.uint8)


class Gate:
    """For one plane of the picture, which `plane` takes from a glance."""

    def __init__(self, history: History, plane: Callable[[Glance], Image]) -> None:
        self._history, self._plane = history, plane
        first = plane(history.back(0))
        self._bounds = Box(0, 0, first.shape[1], len(first))
        self._factor = history.back(0).frame.width / first.shape[1]
        self._examined = first ^ 128  # each part as it was when last examined. At first, all of it counts as new
        self._due = np.full_like(first, 255)  # a mask of what counts as sudden, whatever it looked like before
        self._held, self._waiting = np.zeros_like(first), np.zeros_like(first)
        self.edges = Edges(first, self._factor, *(np.zeros_like(first) for _ in range(3)))
        self._calm: tuple[int, Image] = (
            0,
            first,
        )  # how many glances have shown no change, and the picture that they showed

    def advance(self, hidden: Iterable[Box], weaker_than: Image | None = None) -> Edges | None:
        """Find the new edges of the latest glance. Leave out `hidden`, and edges no stronger than in `weaker_than`.

        None if nothing can be new.
        """
        now = self._plane(self._history.back(0))
        glances, calm = self._calm
        self._calm = (glances + 1, calm) if cv2.norm(now, calm, cv2.NORM_INF) <= SAME_TONE else (0, now)
        if self._calm[0] > FADE_GLANCES and not cv2.hasNonZero(self._due):
            return None
        strength = cv2.morphologyEx(now, cv2.MORPH_GRADIENT, _ACROSS)
        if weaker_than is not None:
            other = cv2.resize(weaker_than, now.shape[::-1])
            strength *= cv2.subtract(strength, other) > np.maximum(other, MEDIUM)
            if not cv2.hasNonZero(strength):
                return None
        for box in hidden:
            strength[self._slices(box)] = 0
        change, cut, fade = (
            cv2.absdiff(now, self._plane(self._history.back(steps))) for steps in (1, _CUT_GLANCES, FADE_GLANCES)
        )
        tolerance = cv2.convertScaleAbs(strength, alpha=_STEADY, beta=_STEADY)
        steady = cv2.compare(change, tolerance, cv2.CMP_LT)
        sudden = cv2.compare(
            cv2.max(cut, fade), cv2.addWeighted(change, _SUDDEN, tolerance, 1, SAME_TONE / 2), cv2.CMP_GT
        )
        fresh = steady & (sudden | self._due) & cv2.compare(cv2.absdiff(now, self._examined), tolerance, cv2.CMP_GE)
        self._waiting = self._held & steady
        self._held = self._waiting | fresh
        self._due[:] = 0
        self.edges = Edges(now, self._factor, strength, steady, strength & fresh)
        return self.edges

    def waiting(self) -> Edges:
        """The edges that came suddenly, have held for three glances or more, and are still not explained."""
        return self.edges._replace(fresh=self.edges.strength & self._waiting)

    def vacate(self, box: Box) -> None:
        """A track has ended in `box`. What stands there now is new, even if it differs by only a letter."""
        part = self._slices(box)
        self._examined[part] = self._plane(self._history.back(0))[part] ^ 128
        self._due[part] = 255

    def mark_examined(self, area: Box) -> None:
        """What holds still in an area is no candidate again, but the sweep will still see it, at another scale.

        What has only just come is left unmarked: the detector may have been given a scale at which it does not show.
        """
        part = self._slices(area)
        cv2.copyTo(self._plane(self._history.back(0))[part], self.edges.steady[part], self._examined[part])
        self.edges.fresh[part] = 0

    def mark_explained(self, area: Box) -> None:
        """The area needs no further look, until it changes."""
        part = self._slices(area)
        self._examined[part] = self._plane(self._history.back(0))[part]
        self.edges.fresh[part] = self._held[part] = self._waiting[part] = 0

    def _slices(self, box: Box) -> tuple[slice, slice]:
        return box.scaled(1 / self._factor).intersection(self._bounds).slices
