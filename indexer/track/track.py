"""One line followed from frame to frame, with its exact first and last frame.

A track is in one of three states:

    showing   The latest look found its strokes.
    doubted   The latest look found a small change. That may be noise, so the next look decides.
    ended     `follow` has given its sighting.
"""

import math
from bisect import bisect_left
from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box, Change, Motion, Piece
from indexer.pictures.pixels import Image
from indexer.track import surroundings
from indexer.track.course import Course, Pose, Velocity
from indexer.track.history import History
from indexer.track.ink import style_of
from indexer.track.pattern import Loss, Pattern
from indexer.track.sightings import Sighting
from indexer.track.tolerances import (
    BRIEF_SECONDS,
    CRISP,
    GROWTH_SECONDS,
    JITTER,
    MOST,
    SAME_TONE,
    SLACK,
    STIRRED,
    is_long,
)
from indexer.track.views import Views
from indexer.track.window import Window
from indexer.video.frame import Frame

_GONE = 0.3  # share of keys; moving text is resampled and blurred, and loses less than this
_ASTRAY = 0.08  # share of keys: a moving line that loses more is searched for
_MAX_ZOOM = 0.06  # from one look to the next
_FARTHEST = 4  # line heights from its expected place within which a moving line is searched for


class End(NamedTuple):
    time: float
    change: Change


class _Look(NamedTuple):
    frame: Frame
    pose: Pose
    patch: Image
    loss: Loss


class _Doubt(NamedTuple):
    end: End
    loss: Loss
    flipped: Image | None = None  # a mask of the strokes that came or went in one frame


def _alike(one: Image, other: Image, mask: Image) -> float:
    """The share of the pixels in a mask that have about the same tone in two pictures."""
    return float(np.mean(cv2.absdiff(one, other)[mask] < STIRRED))


def _is_steady(first: Loss, second: Loss) -> bool:
    """Whether a change is still there, and has not spread as a wipe or a fade would."""
    return second.changed and second.keys <= 2 * first.keys


class Track:
    def __init__(self, line: Box, frame: Frame, history: History, velocity: Velocity) -> None:
        self._history = history
        self._window = Window(line, frame)
        self.course = Course(self._window.origin, line.thickness, velocity)
        self.start, self.came = frame.time, Change.UNSEEN
        self._moment = frame.time
        self.before: Frame | None = None  # the last frame without the line, while the line is young
        self._doubt: _Doubt | None = None
        self._stir = 0
        self._has_strayed = False  # it has been found beside its expected place, as it is on tape and film
        self._shown = _Look(frame, self.course.last, self._window.patch(frame, self.course.last), Loss(0, 0, False))
        self._learn(self._shown)

    @property
    def box(self) -> Box:
        """Where the line is now."""
        last = self.course.last
        return self._window.line(self.course.moved(last, self._history.frames[-1].time) if self.course.moving else last)

    @property
    def learned_at(self) -> float:
        return self._clearest.time

    @property
    def is_still_overlay(self) -> bool:
        return self.came is Change.AT_ONCE and not self.course.moving and self.style.contrast >= CRISP

    def trace_back(self, since: Frame, earliest: float) -> bool:
        """Walk back to the first frame, but not past `earliest`. False if the line has not stood `since` that frame."""
        later = self._shown
        look = self._look(since, later.pose, search=earliest <= since.time)
        if look.loss.share > (_GONE if self.course.moving else 1 - MOST) or not self._settle(look):
            return False
        older = [glance.frame for glance in reversed(self._history.glances) if glance.frame.time < since.time]
        while True:
            earlier = self._look(older.pop(0), look.pose) if older and look.loss.share <= self._gone else None
            # As on the way forward, a small loss counts only if the next look finds about the same.
            is_confirmed = look.loss.changed and (earlier is None or _is_steady(look.loss, earlier.loss))
            if look.loss.share > self._gone or (is_confirmed and not self.course.moving):
                later, gone, self.came = self._boundary(later, look)
                self._reach_back_to(later)
                self.start, self.before = self.start - self._crossing_seconds(look), gone.frame
                break
            self._reach_back_to(look)
            if earlier is None or self.start < earliest:
                break
            later, look = look, earlier
        if self.start < earliest:
            self.start, self.came, self._moment = earliest, Change.IN_PART, max(self._moment, earliest)
        self._pattern.expect(1)
        return True

    def follow(self, frame: Frame) -> Sighting | None:
        """Go on to a later frame. Gives the finished sighting if the line is no longer there."""
        if frame.time - self.start > GROWTH_SECONDS:
            self.before = None
        if self._is_coasting(frame):
            return None
        if self._is_untouched(frame):
            self._shown = self._shown._replace(frame=frame, pose=self._shown.pose._replace(time=frame.time))
            self.course.extend(self._shown.pose)
            return None
        look = self._look(frame, self.course.last)
        if end := self._find_end(look) if look.loss.share > self._gone else self._weigh_small_change(look):
            return self.finish(end)
        self._shown = look
        if self._doubt:
            return None
        self.course.extend(look.pose)
        opacity = self._pattern.opacity(look.patch)
        if not self.course.moving:
            self._pattern.accept(look.patch, look.loss)
            self._pattern.expect(opacity)
            if self._pattern.kept_share < 1 - _GONE:
                return self.finish(End(frame.time, Change.GRADUAL))
        if opacity * MOST > 1 and not self.course.moving:  # it was still fading in
            self._learn(look)
        elif self._views.is_due(frame.time):
            self._views.add(frame.time, opacity, self._window.view(frame, look.pose))
            self._note_surroundings(look)
        return None

    def finish(self, end: End) -> Sighting:
        course, motion = self.course, self.course.motion()
        first, last, moment, box = course.first, course.last, self._moment, self._window.line(course.last)
        if motion is Motion.ROLL:
            first, last = course.moved(first, self.start), course.moved(last, end.time)
        if motion is not Motion.STILL:
            moment, box = self._clearest.time, self._window.line(self._clearest)
        elif first.distance(last) > JITTER * self._window.size:  # it slid into its place, or out of it
            moment, box = course.rest.time, self._window.line(course.rest)
        route = None if motion is Motion.STILL else (self._window.line(first), self._window.line(last))
        frame = self._shown.frame
        piece = Piece(
            self.start,
            end.time,
            moment if moment < end.time else self.start,
            box,
            frame.bounds,
            self.style,
            self.came,
            end.change,
            motion,
            route,
            self._stir,
            self._flat,
            frame.duration > BRIEF_SECONDS,
        )
        return Sighting(piece, self._views.clearest(), self._picture)

    def _learn(self, look: _Look) -> None:
        """Take this look as the line's clearest."""
        frame, pose, patch, _ = look
        self._pattern = Pattern(patch, self._window.inner)
        outer = self._window.outer(pose).intersection(frame.bounds)
        self._picture = frame.color(outer if outer.area else frame.bounds)
        self.style = style_of(cv2.resize(self._picture, patch.shape[::-1]), patch)
        self._clearest, self._moment = pose, frame.time
        self._flat = surroundings.flat_share(frame)
        self._around = pose, surroundings.neighbourhood(frame, self._window.line(pose))
        self._views = Views(frame.time, 1, self._window.view(frame, pose))

    def _note_surroundings(self, look: _Look) -> None:
        """Measure how much the surroundings have changed while the line stood in one place."""
        pose, earlier = self._around
        around = surroundings.neighbourhood(look.frame, self._window.line(look.pose))
        if 2 * look.pose.distance(pose) < JITTER * self._window.size:
            self._stir = max(self._stir, surroundings.stir(earlier, around))
        else:
            self._around = look.pose, around

    def _settle(self, look: _Look) -> bool:
        """Keep only the keys that an earlier look found too. False if too few are left."""
        self.course.extend_back(look.pose)
        if not self.course.moving:
            self._pattern.forget_moved(look.patch)
        enough = self._pattern.kept_share >= 1 / 2 and self._pattern.opacity(look.patch) > 0
        self._pattern.settle()
        return enough

    def _reach_back_to(self, look: _Look) -> None:
        self.course.extend_back(look.pose)
        self.start, opacity = look.frame.time, self._pattern.opacity(look.patch)
        self._pattern.expect(opacity)
        if opacity > MOST:
            self._moment = look.frame.time

    def _is_coasting(self, frame: Frame) -> bool:
        """Whether this frame can be skipped: a rolling line far from the edges need not be checked at every glance."""
        if not self.course.rolling or frame.time - self._shown.frame.time > MOST * BRIEF_SECONDS:
            return False
        ahead = self._window.line(self.course.moved(self.course.last, frame.time + BRIEF_SECONDS))
        return frame.time - self.start > GROWTH_SECONDS and ahead.covered_by(frame.bounds) == 1

    def _is_untouched(self, frame: Frame) -> bool:
        """Whether the line's pixels are just as they were, as on a bar or a page, and no new view of it is due."""
        if self.course.moving or self._doubt or self._views.is_due(frame.time):
            return False
        return cv2.norm(self._window.patch(frame, self._shown.pose), self._shown.patch, cv2.NORM_INF) < SAME_TONE

    def _weigh_small_change(self, look: _Look) -> End | None:
        """A small change ends the track only if the next look finds that it has stayed."""
        earlier, self._doubt, loss = self._doubt, None, look.loss
        if earlier and _is_steady(earlier.loss, loss):
            return earlier.end
        flipped = None if earlier is None or loss.changed else earlier.flipped
        if earlier and flipped is not None and _alike(self._shown.patch, look.patch, flipped) > MOST:
            return earlier.end
        if not self.course.moving:
            self._doubt = self._flip(look) or self._suspicion(look)
        return None

    def _suspicion(self, look: _Look) -> _Doubt | None:
        """Doubt the line if it lost its keys at once, as to a new letter. A moving background takes a few at a time."""
        if not look.loss.changed:
            return None
        if look.loss.share < _ASTRAY and self._boundary(self._shown, look)[1].loss.keys < MOST * look.loss.keys:
            return None
        return _Doubt(self._find_end(look), look.loss)

    def _flip(self, look: _Look) -> _Doubt | None:
        """Doubt the line if a letter changed within one frame. A background behind the letters changes more slowly."""
        flipped = self._pattern.flipped(self._shown.patch, look.patch)
        if flipped is None or self._pattern.in_one_letter(flipped) < np.count_nonzero(flipped) / 2:
            return None
        before = 0.0
        for frame in self._history.between(self._shown.frame, look.frame)[1:]:
            alike = _alike(self._window.patch(frame, look.pose), look.patch, flipped)
            if alike > MOST:
                end = End(frame.time, Change.IN_PART)
                return _Doubt(end, look.loss, flipped) if 2 * before < alike else None
            before = alike
        return None

    def _look(self, frame: Frame, known: Pose, *, search: bool = True) -> _Look:
        """The line's best place in a frame: where it should be, or else nearby."""
        look = self._look_at(frame, self.course.moved(known, frame.time))
        if search and (look.loss.share > _ASTRAY or look.loss.changed):
            size = self._window.size
            dx, dy = (min(abs(far), _FARTHEST * size) for far in (look.pose.x - known.x, look.pose.y - known.y))
            if pose := self._search(frame, look.pose, SLACK * size + dx, SLACK * size + dy):
                found = self._look_at(frame, pose)
                if found.loss.keys <= look.loss.keys / (1 if self.course.moving else 2):
                    self._has_strayed = True
                    return found
        return look

    def _look_at(self, frame: Frame, pose: Pose) -> _Look:
        patch = self._window.patch(frame, pose)
        return _Look(frame, pose, patch, self._pattern.compare(patch))

    def _search(self, frame: Frame, pose: Pose, reach_x: float, reach_y: float) -> Pose | None:
        unit = self._window.step * pose.scale
        moves = self._pattern.locate(
            self._window.patch(frame, pose, math.ceil(reach_x / unit), math.ceil(reach_y / unit))
        )
        (left, left_dx, left_dy), (right, right_dx, right_dy) = moves[0], moves[-1]
        zoom = (right_dx - left_dx) / max(right - left, 1)
        if abs(zoom) > _MAX_ZOOM or abs(left_dy - right_dy) * unit > JITTER * self._window.size:
            return None
        dx, dy = (left_dx + right_dx) / 2 * unit, (left_dy + right_dy) / 2 * unit
        return Pose(pose.time, pose.x + dx, pose.y + dy, pose.scale * (1 + zoom))

    @property
    def _gone(self) -> float:
        """The share of lost keys that ends the track. It is lower for a short moving line, which is easily confused."""
        return _GONE / 2 if self.course.moving and not is_long(self._window.inner) else _GONE

    def _find_end(self, look: _Look) -> End:
        _, gone, change = self._boundary(self._shown, look)
        return End(gone.frame.time + self._crossing_seconds(look), change)

    def _boundary(self, shown: _Look, gone: _Look) -> tuple[_Look, _Look, Change]:
        """Bisect for the two neighbouring frames with and without the line, and say how it came or went there."""
        frames = self._history.between(shown.frame, gone.frame)
        may_stray = self._has_strayed or self.course.moving or gone.frame.time < shown.frame.time
        looks = {0: shown, len(frames) - 1: gone}

        def is_gone(index: int) -> bool:
            looks[index] = self._look(frames[index], shown.pose, search=may_stray)
            return 2 * looks[index].loss.keys > gone.loss.keys or looks[index].loss.share > _GONE

        index = bisect_left(range(len(frames)), True, 1, len(frames) - 1, key=is_gone)
        return looks[index - 1], looks[index], self._change(looks[index - 1], looks[index])

    def _change(self, shown: _Look, gone: _Look) -> Change:
        if surroundings.is_cut(shown.frame, gone.frame):
            return Change.CUT
        if self._pattern.spread(gone.patch) < 1 / 2:
            return Change.IN_PART
        if self._pattern.opacity(shown.patch) < 1 / 2:
            return Change.FADE
        is_sudden = shown.loss.keys < (1 - MOST) * gone.loss.keys and gone.loss.share > _GONE
        return Change.AT_ONCE if is_sudden and not self.course.moving else Change.GRADUAL

    def _crossing_seconds(self, look: _Look) -> float:
        """How long a rolling line that is lost at the frame's edge takes to cross it."""
        box, bounds = self._window.line(look.pose), look.frame.bounds
        if not self.course.rolling or (box.top >= bounds.top and box.bottom <= bounds.bottom):
            return 0
        return min(max(box.intersection(bounds).height, 0) / abs(self.course.velocity[1]), 1)
