"""Decides where and when the detector looks for new lines.

The detector first sees the gate's candidates. The gate can miss text, so a sweep follows: soon after, the detector also
sees whatever else has changed and then held still, at a scale that suits large letters too.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from indexer.detect import Detector
from indexer.model import Box
from indexer.track.candidates import CONTRASTS, Candidate, Edges, find_areas, find_candidates
from indexer.track.course import STILL, Velocity
from indexer.track.gate import Gate
from indexer.track.history import History
from indexer.track.motion import find_velocities, moves_at, moving_candidates, same_velocity
from indexer.track.strips import Strip, StripDetector, merged, padded, scale_for, strip_around
from indexer.track.tolerances import BRIEF_SECONDS, HOLD_SECONDS, JITTER, MOST
from indexer.video.frame import Frame

_SWEEP_PIXELS = 448 * 256  # the size of the whole picture in a sweep
_SWEEP_PIXELS_A_SECOND = 15_000  # the budget of the sweeps; an area that costs more waits until enough is saved up
_WHOLE_SWEEP_SECONDS = 15.0  # the whole picture is swept this often, for text that came slowly or never holds still
_MOVING_SECONDS = 1.0  # moving text is looked for this often, and twice as often in a roll
_BARREN_SECONDS = 3.0  # a movement in which no text was found is ignored for this long


class Detected(NamedTuple):
    lines: list[Box]
    velocity: Velocity


class Scout:
    """`known` gives the boxes of the lines that are followed already. It is asked again after each find."""

    def __init__(self, detector: Detector, history: History, known: Callable[[], list[Box]]) -> None:
        self._strips, self._history, self._known = StripDetector(detector), history, known
        self._brightness = Gate(history, lambda glance: glance.small)
        self._color = Gate(history, lambda glance: glance.tint)
        self._is_color_due = False
        self._paid_until = self._weighed = self._swept = self._sought_moving = -float("inf")
        self._barren: list[tuple[float, Velocity]] = []

    def vacate(self, box: Box) -> None:
        self._brightness.vacate(box)
        self._color.vacate(box)

    def occupy(self, box: Box) -> None:
        self._brightness.mark_explained(box.grown(JITTER * box.thickness, JITTER * box.thickness))

    def around(self, frame: Frame, line: Box) -> list[Box]:
        """The lines at a place where one of this height is expected."""
        return self._strips.find(frame, strip_around(Candidate(line, line.height / 2), frame.bounds), self._known())[1]

    def new_lines(self, moving: list[Box], roll: Velocity | None) -> Iterator[Detected]:
        """The new lines of the latest glance.

        `moving` has the boxes of moving text, which is left out. `roll` is the velocity of rolling credits, if any.
        """
        edges = self._brightness.advance(moving)
        self._is_color_due = (
            not self._is_color_due
        )  # text that shows only in colour is rare, so every second glance will do
        if self._is_color_due and self._color.advance(moving, self._brightness.edges.strength):
            yield from self._candidates(self._color, roll)
        if edges:
            yield from self._candidates(self._brightness, roll)
            yield from self._moving(edges, roll)
        yield from self._sweep(is_calm=edges is None)

    def _candidates(self, gate: Gate, roll: Velocity | None) -> Iterator[Detected]:
        frame = self._history.back(0).frame
        for contrast in CONTRASTS:
            # Upright strokes look still while they roll, so leave out candidates that move with the credits.
            candidates = [
                candidate
                for candidate in find_candidates(gate.edges, contrast)
                if not (roll and moves_at(self._history, [candidate.box], roll))
            ]
            for area, lines in self._examine(frame, candidates, tinted=gate is self._color):
                gate.mark_examined(area)
                yield Detected(lines, STILL)

    def _sweep(self, *, is_calm: bool) -> Iterator[Detected]:
        glance = self._history.back(0)
        if glance.time - self._weighed < BRIEF_SECONDS / 2:
            return
        self._weighed = glance.time
        frame, scale = glance.frame, scale_for(glance.frame.bounds, _SWEEP_PIXELS)
        whole = Strip(frame.bounds, scale)
        self._paid_until = max(self._paid_until, glance.time - whole.cost / _SWEEP_PIXELS_A_SECOND)
        if glance.time - self._swept > _WHOLE_SWEEP_SECONDS and not is_calm:
            strips, self._swept = [whole], glance.time
        else:
            strips = merged([padded(area, scale, frame.bounds) for area in find_areas(self._brightness.waiting())])
        for strip in sorted(strips, key=lambda strip: strip.cost):
            if self._paid_until + strip.cost / _SWEEP_PIXELS_A_SECOND <= glance.time + HOLD_SECONDS or strip is whole:
                self._brightness.mark_explained(strip.area)
                spent, lines = self._strips.spent, self._strips.survey(frame, strip, self._known())
                self._paid_until = min(
                    self._paid_until + (self._strips.spent - spent) / _SWEEP_PIXELS_A_SECOND, glance.time
                )
                yield Detected(lines, STILL)

    def _moving(self, edges: Edges, roll: Velocity | None) -> Iterator[Detected]:
        glance = self._history.back(0)
        if (
            glance.time - self._sought_moving < MOST * _MOVING_SECONDS / (2 if roll else 1)
            or len(self._history.glances) <= 2
        ):
            return
        self._sought_moving = glance.time
        self._barren = [(time, velocity) for time, velocity in self._barren if time > glance.time - _BARREN_SECONDS]
        velocities = [roll] if roll else []
        known = velocities + [velocity for _, velocity in self._barren]
        velocities += [
            each for each in find_velocities(self._history, edges) if not any(same_velocity(each, k) for k in known)
        ]
        for velocity in velocities:
            candidates = moving_candidates(self._history, edges, velocity)
            lines = [line for _, lines in self._examine(glance.frame, candidates) for line in lines]
            if candidates and not (lines or roll):
                self._barren.append((glance.time, velocity))
            yield Detected(lines, velocity)

    def _examine(
        self, frame: Frame, candidates: list[Candidate], *, tinted: bool = False
    ) -> Iterator[tuple[Box, list[Box]]]:
        examined: list[Strip] = []
        for strip in merged([strip_around(candidate, frame.bounds) for candidate in candidates]):
            if not any(strip.area.covered_by(area) > MOST and strip.scale < 2 * scale for area, scale, _ in examined):
                area, lines = self._strips.find(frame, strip._replace(tinted=tinted), self._known())
                examined.append(Strip(area, strip.scale))
                yield area, lines
