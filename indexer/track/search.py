"""Decides where and when the detector looks for new lines.

The gate's candidates come first. They never have the last word: whatever else has changed and then held still is
swept by the detector soon after, at a scale that suits large letters too.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from indexer.detect import Detector
from indexer.model import Box
from indexer.track.candidates import CONTRASTS, Candidate, Edges, find_areas, find_candidates
from indexer.track.course import STILL, Velocity
from indexer.track.finder import Finder, Strip, merged, padded, scale_for, strip_around
from indexer.track.gate import Gate
from indexer.track.history import History
from indexer.track.motion import find_glides, glides_along, gliding_candidates, same_glide
from indexer.track.tolerances import BRIEF_SECONDS, HOLD_SECONDS, JITTER, MOST
from indexer.video.frame import Frame

_SWEEP_PIXELS = 448 * 256  # the size of the whole picture in a sweep
_SWEEP_PIXELS_A_SECOND = 15_000  # what sweeps may cost; an area that is too dear waits
_WHOLE_SWEEP_SECONDS = 15.0  # for what crept in, or never holds still
_SCOUT_SECONDS = 1.0  # moving text is looked for this often, and twice as often in a roll
_BARREN_SECONDS = 3.0  # a glide that had no text is left alone this long


class Detected(NamedTuple):
    lines: list[Box]
    velocity: Velocity


class Search:
    """`known` gives the boxes of the lines that are followed already. It is asked again after each find."""

    def __init__(self, detector: Detector, history: History, known: Callable[[], list[Box]]) -> None:
        self._finder, self._history, self._known = Finder(detector), history, known
        self._brightness = Gate(history, lambda probe: probe.small)
        self._color = Gate(history, lambda probe: probe.tint)
        self._is_color_due = False
        self._paid_until = self._weighed = self._swept = self._scouted = -float("inf")
        self._barren: list[tuple[float, Velocity]] = []

    def vacate(self, box: Box) -> None:
        self._brightness.vacate(box)
        self._color.vacate(box)

    def occupy(self, box: Box) -> None:
        self._brightness.mark_explained(box.grown(JITTER * box.thickness, JITTER * box.thickness))

    def around(self, frame: Frame, line: Box) -> list[Box]:
        """The lines at a place where one of this height is expected."""
        return self._finder.find(frame, strip_around(Candidate(line, line.height / 2), frame.bounds), self._known())[1]

    def new_lines(self, moving: list[Box], roll: Velocity | None) -> Iterator[Detected]:
        """Those of the latest probe. `moving` hides text that is known to glide, and `roll` is its velocity, if any."""
        edges = self._brightness.advance(moving)
        self._is_color_due = not self._is_color_due  # such text is rare, so it gets every second probe
        if self._is_color_due and self._color.advance(moving, self._brightness.edges.strength):
            yield from self._candidates(self._color, roll)
        if edges:
            yield from self._candidates(self._brightness, roll)
            yield from self._gliding(edges, roll)
        yield from self._sweep(is_calm=edges is None)

    def _candidates(self, gate: Gate, roll: Velocity | None) -> Iterator[Detected]:
        frame = self._history.back(0).frame
        for contrast in CONTRASTS:
            # Upright strokes look still while they roll.
            candidates = [
                candidate
                for candidate in find_candidates(gate.edges, contrast)
                if not (roll and glides_along(self._history, [candidate.box], roll))
            ]
            for area, lines in self._examine(frame, candidates, tinted=gate is self._color):
                gate.mark_examined(area)
                yield Detected(lines, STILL)

    def _sweep(self, *, is_calm: bool) -> Iterator[Detected]:
        probe = self._history.back(0)
        if probe.time - self._weighed < BRIEF_SECONDS / 2:
            return
        self._weighed = probe.time
        frame, scale = probe.frame, scale_for(probe.frame.bounds, _SWEEP_PIXELS)
        whole = Strip(frame.bounds, scale)
        self._paid_until = max(self._paid_until, probe.time - whole.cost / _SWEEP_PIXELS_A_SECOND)
        if probe.time - self._swept > _WHOLE_SWEEP_SECONDS and not is_calm:
            strips, self._swept = [whole], probe.time
        else:
            strips = merged([padded(area, scale, frame.bounds) for area in find_areas(self._brightness.waiting())])
        for strip in sorted(strips, key=lambda strip: strip.cost):
            if self._paid_until + strip.cost / _SWEEP_PIXELS_A_SECOND <= probe.time + HOLD_SECONDS or strip is whole:
                self._brightness.mark_explained(strip.area)
                spent, lines = self._finder.spent, self._finder.survey(frame, strip, self._known())
                self._paid_until = min(
                    self._paid_until + (self._finder.spent - spent) / _SWEEP_PIXELS_A_SECOND, probe.time
                )
                yield Detected(lines, STILL)

    def _gliding(self, edges: Edges, roll: Velocity | None) -> Iterator[Detected]:
        probe = self._history.back(0)
        if probe.time - self._scouted < MOST * _SCOUT_SECONDS / (2 if roll else 1) or len(self._history.probes) <= 2:
            return
        self._scouted = probe.time
        self._barren = [(time, glide) for time, glide in self._barren if time > probe.time - _BARREN_SECONDS]
        glides = [roll] if roll else []
        known = glides + [glide for _, glide in self._barren]
        glides += [each for each in find_glides(self._history, edges) if not any(same_glide(each, k) for k in known)]
        for glide in glides:
            candidates = gliding_candidates(self._history, edges, glide)
            lines = [line for _, lines in self._examine(probe.frame, candidates) for line in lines]
            if candidates and not (lines or roll):
                self._barren.append((probe.time, glide))
            yield Detected(lines, glide)

    def _examine(
        self, frame: Frame, candidates: list[Candidate], *, tinted: bool = False
    ) -> Iterator[tuple[Box, list[Box]]]:
        examined: list[Strip] = []
        for strip in merged([strip_around(candidate, frame.bounds) for candidate in candidates]):
            if not any(strip.area.covered_by(area) > MOST and strip.scale < 2 * scale for area, scale, _ in examined):
                area, lines = self._finder.find(frame, strip._replace(tinted=tinted), self._known())
                examined.append(Strip(area, strip.scale))
                yield area, lines
