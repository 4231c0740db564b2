"""One line followed from probe to probe, with its exact first and last frame."""

import math
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import cv2

from indexer.model import CRISP, Box, Motion, Traits
from indexer.pixels import Image
from indexer.track import backdrop
from indexer.track.course import Course, Pose, Velocity
from indexer.track.history import History, Probe
from indexer.track.pattern import Loss, Pattern
from indexer.track.records import Appearance
from indexer.track.views import Views
from indexer.track.window import Window
from indexer.video.frame import Frame

_MIN_KEPT_KEYS = 0.6
_MOVING_LOSS = 0.35  # share of keys; moving text is resampled and blurred, and does not change its letters
_VANISHED = 0.25  # share of keys
_SHOWING_THROUGH = 0.08  # share of keys that a background may take from one probe to the next
_UNTOUCHED = 10  # grey levels
_RUNNING_FLIPS = 4  # in quick succession, they are a counter's
_SAMPLED_SECONDS = 0.4  # between frames
_SEARCH_HEIGHTS = 0.4  # how far from its expected place a line is searched for
_FARTHEST = 10  # times that, when it has been moving
_MAX_ZOOM = 0.06  # from one probe to the next
_COASTING_PROBES = 3  # a line that rolls steadily is looked at only this often


class End(NamedTuple):
    time: float
    partly: bool = False  # some of the line stayed
    upstaged: bool = False  # its surroundings changed with it


class _Doubt(NamedTuple):
    end: End
    keys: int  # lost at the time
    is_flip: bool


class Track:
    def __init__(self, box: Box, history: History, velocity: Velocity = (0, 0)) -> None:
        probe = history.back(0)
        self._history = history
        self._window = Window(box, probe.frame)
        self.course = Course(self._window.origin, box.thickness, velocity)
        self._age, self._viewed_age = 0, 0  # in probes
        self._overlaid = False
        self.running = False  # it holds a clock, whose digits may change
        self._shown = probe.frame  # the latest frame that is known to have the line
        self.vanished = False  # it ended with the loss of most of its strokes
        self._doubt: _Doubt | None = None
        self._flips = 0  # that followed another at once
        self.start = self.born = probe.time
        self._learn(probe, self._window.patch(probe.frame, self.course.poses[0]))

    @property
    def box(self) -> Box:
        """Where the line is now."""
        return self._window.line(self.course.moved(self.course.last, self._history.back(0).frame.time))

    @property
    def crisp(self) -> bool:
        """Whether it is more likely an overlay than scenery."""
        return self._overlaid or self._pattern.contrast >= CRISP

    def find_start(self, earliest: float, *, strict: bool) -> bool:
        """Walk back to the first frame. False if the probe before did not show the line: then it is not settled."""
        probes = list(self._history.probes)[::-1]
        first, was_free = self.course.poses[0], earliest <= probes[1].frame.time
        for later, earlier in pairwise(probes):
            pose, patch, loss = self._seek(
                earlier, first, search=self.course.moving or (later is probes[0] and was_free)
            )
            if later is probes[0]:
                if loss.share > (0.15 if strict else 0.4) or not self._settle(pose, patch):
                    return False
            elif self._gone(loss):
                self.start = self._boundary(later.frame, earlier.frame, first, loss)[0].time
                self.start -= self._crossing_seconds(pose, probes[0].bounds)
                break
            first, self.start = pose, earlier.frame.time
            self._pattern.fade_to(patch)
            if self.start <= earliest:
                break
        self.start = max(self.start, earliest)
        self._pattern.fade_to(None)
        self.course.poses.insert(0, first)
        return True

    def follow(self) -> Appearance | None:
        """Go on to the latest probe. Gives the finished appearance if the line is no longer there."""
        probe, last = self._history.back(0), self.course.last
        self._age += 1
        if (
            self.course.steady
            and self.course.rolling
            and self._age % _COASTING_PROBES
            and self._is_far_from_edges(probe)
        ):
            return None
        if self._is_untouched(probe):
            self.course.extend(last._replace(time=probe.frame.time))
            self._shown = probe.frame
            return None
        pose, patch, loss = self._seek(probe, last, search=True)
        if loss.share > (_MOVING_LOSS if self.course.moving else _VANISHED) or self._clock_gone(patch):
            self.vanished = True
            return self.finish(self._find_end(probe, pose, loss))
        if end := self._weigh_small_change(probe, pose, patch, loss):
            return self.finish(end)
        self._patch = patch
        if self._doubt:
            self._shown = probe.frame
            return None
        self.course.measure(last, pose)
        self.course.extend(pose)
        is_new_frame, self._shown = probe.frame is not self._shown, probe.frame
        if not self.course.moving and not self.running:
            self._pattern.accept(patch, loss)
            if self._pattern.kept_share < _MIN_KEPT_KEYS:
                return self.finish(End(probe.frame.time, partly=True))
        if is_new_frame and self._age - self._viewed_age >= self._views.interval and not self.running:
            self._viewed_age = self._age
            self._remember(probe, patch)
        return None

    def let_run(self, clock: Box) -> None:
        """The digits in `clock` will keep changing; that does not end this track."""
        if not self.running:
            self.running = True
            left = self._window.outer(self.course.last).left
            self._pattern.forget_columns(
                (clock.left - left) / self._window.step, (clock.right - left) / self._window.step
            )

    def finish(self, end: End) -> Appearance:
        motion = self.course.motion()
        poses = self.course.poses
        shown = self.course.longest_rest() if motion is Motion.STILL else poses[len(poses) // 2]
        first, last = (
            self._window.line(self.course.moved(pose, time) if motion is Motion.ROLL else pose)
            for pose, time in ((poses[0], self.start), (poses[-1], end.time))
        )
        traits = Traits(
            motion,
            self._pattern.contrast,
            overlaid=self._overlaid,
            on_plate=backdrop.is_plate(self._picture),
            on_page=self._on_page,
            obscured=end.partly or end.upstaged,
            remnant=end.partly,
            interrupted=end.upstaged and not self.vanished,
            running=self.running or self._flips > _RUNNING_FLIPS,
            sampled=self._shown.duration > _SAMPLED_SECONDS,
        )
        route = None if first == last else (first, last)
        box = self._window.line(shown)
        return Appearance(self.start, end.time, box, self._views.clearest(), self._picture, traits, route)

    def _is_untouched(self, probe: Probe) -> bool:
        """On a bar or a page, a line's pixels stay as they were. It is still looked at now and then, for its views."""
        if self.course.moving or self._doubt or self._age - self._viewed_age >= max(self._views.interval, 3):
            return False
        return cv2.norm(self._window.patch(probe.frame, self.course.last), self._patch, cv2.NORM_INF) < _UNTOUCHED

    def _is_far_from_edges(self, probe: Probe) -> bool:
        ahead = self._window.line(self.course.moved(self.course.last, probe.frame.time + 0.2))
        return ahead.covered_by(probe.bounds) == 1

    def _settle(self, pose: Pose, patch: Image) -> bool:
        """Keep the keys that the probe before had too, if that leaves enough."""
        self.course.measure(pose, self.course.poses[0])
        if not self.course.moving:
            self._pattern.forget_moved(patch)
        enough = self._pattern.kept_share >= 0.4 and self._pattern.strength(patch) > 0
        self._pattern.settle()
        return enough

    def _weigh_small_change(self, probe: Probe, pose: Pose, patch: Image, loss: Loss) -> End | None:
        """A small change ends the track one probe later, when what has taken its place has held still."""
        earlier, self._doubt = self._doubt, None
        if earlier and (earlier.is_flip or loss.changed) and not (loss.changed and loss.keys > 1.8 * earlier.keys):
            return earlier.end
        if not self.course.moving:
            flip = self._flip(probe, pose, patch)
            if end := flip or self._suspicion(probe, pose, loss) or (earlier and loss.changed and earlier.end):
                self._doubt = _Doubt(end, loss.keys, is_flip=bool(flip))
                self._flips += bool(flip and earlier)
        return None

    def _flip(self, probe: Probe, pose: Pose, patch: Image) -> End | None:
        """A changed letter comes all in one frame. A background that moves behind the letters does not."""
        flipped, share = self._pattern.flipped(self._patch, patch)
        if share < 0.1 or not pose.is_at(self.course.last):
            return None
        frames = self._history.between(self._shown, probe.frame)
        for frame, pair in zip(frames[1:], pairwise(self._window.patch(each, pose) for each in frames), strict=True):
            at_once, share = self._pattern.flipped(*pair)
            if at_once > 0.6 * flipped and share > 0.8:
                return End(frame.time, partly=True)
        return None

    def _suspicion(self, probe: Probe, pose: Pose, loss: Loss) -> End | None:
        """Any other small loss must outlast a probe: it may be noise, something passing, or the start of the end."""
        if not loss.changed:
            return None
        if loss.stirred and loss.share < _SHOWING_THROUGH:
            first_loss = self._boundary(self._shown, probe.frame, pose, loss)[2]
            if first_loss.keys < 0.8 * loss.keys:
                return None
        return self._find_end(probe, pose, loss)

    def _learn(self, probe: Probe, patch: Image) -> None:
        self._pattern = Pattern(patch, self._window.inner)
        self._patch = patch
        outer = self._window.outer(self.course.last).intersection(probe.bounds)
        self._picture = probe.frame.color(outer if outer.area else probe.bounds)
        self._on_page = backdrop.is_page(probe.small, patch)
        self._around = backdrop.ring(probe, self.box)
        self._views = Views(self._pattern.full_strength, self._window.view(probe.frame, self.course.last))

    def _remember(self, probe: Probe, patch: Image) -> None:
        strength = self._pattern.strength(patch)
        if strength > 1.3 * self._pattern.full_strength > 0:  # it was still fading in
            self._learn(probe, patch)
            return
        self._views.add(strength, self._window.view(probe.frame, self.course.last))
        if not self._overlaid and self.course.poses[0].is_at(self.course.last):
            self._overlaid = backdrop.differs(self._around, backdrop.ring(probe, self.box))

    def _seek(self, probe: Probe, known: Pose, *, search: bool) -> tuple[Pose, Image, Loss]:
        """The line's best place in a probe: where it should be, or else nearby."""
        pose = self.course.moved(known, probe.frame.time)
        patch = self._window.patch(probe.frame, pose)
        loss = self._pattern.compare(patch)
        if search and (loss.share > 0.1 or self._age % 3 == 0 if self.course.moving else loss.changed):
            reach = _SEARCH_HEIGHTS * self._window.size
            dx, dy = (min(abs(distance), _FARTHEST * reach) for distance in (pose.x - known.x, pose.y - known.y))
            found = self._search(probe.frame, pose, reach + dx, reach + dy)
            if found is not None:
                found_patch = self._window.patch(probe.frame, found)
                found_loss = self._pattern.compare(found_patch)
                if found_loss.keys <= loss.keys * (1 if self.course.moving else 0.6):
                    return found, found_patch, found_loss
        return pose, patch, loss

    def _search(self, frame: Frame, pose: Pose, reach_x: float, reach_y: float) -> Pose | None:
        unit = self._window.step * pose.scale
        moves = self._pattern.locate(
            self._window.patch(frame, pose, math.ceil(reach_x / unit), math.ceil(reach_y / unit))
        )
        (left, left_dx, left_dy), (right, right_dx, right_dy) = moves[0], moves[-1]
        zoom = (right_dx - left_dx) / max(right - left, 1)
        if abs(zoom) > _MAX_ZOOM or abs(left_dy - right_dy) * self._window.step > 0.15 * self._window.size:
            return None
        dx, dy = (left_dx + right_dx) / 2 * unit, (left_dy + right_dy) / 2 * unit
        return Pose(pose.time, pose.x + dx, pose.y + dy, pose.scale * (1 + zoom))

    def _gone(self, loss: Loss) -> bool:
        return loss.share > _MOVING_LOSS if self.course.moving else loss.changed

    def _clock_gone(self, patch: Image) -> bool:
        return self.running and bool(cv2.matchTemplate(patch, self._patch, cv2.TM_CCOEFF_NORMED)[0, 0] < 0.3)

    def _find_end(self, probe: Probe, pose: Pose, loss: Loss) -> End:
        last = self.course.last
        shown, gone, _ = self._boundary(self._shown, probe.frame, last, loss)
        before, after = (self._window.patch(frame, self.course.moved(last, frame.time)) for frame in (shown, gone))
        time = gone.time + self._crossing_seconds(pose, probe.bounds)
        return End(time, self._pattern.spread(after) < 0.6, backdrop.margin_differs(before, after))

    def _boundary(self, shown: Frame, gone: Frame, pose: Pose, loss: Loss) -> tuple[Frame, Frame, Loss]:
        """The neighbouring frames, between these two, with and without the line; and what the second has lost."""
        frames = (
            self._history.between(shown, gone) if shown.time < gone.time else self._history.between(gone, shown)[::-1]
        )
        losses = {len(frames) - 1: loss}

        def is_gone(index: int) -> bool:
            patch = self._window.patch(frames[index], self.course.moved(pose, frames[index].time))
            losses[index] = self._pattern.compare(patch)
            return losses[index].keys > loss.keys / 2 or (self._gone(losses[index]) and losses[index].share > _VANISHED)

        index = bisect_left(range(len(frames)), True, 1, len(frames) - 1, key=is_gone)
        if (
            losses[index].share > 0.2
            and not self.course.moving
            and not backdrop.is_cut(frames[index - 1], frames[index])
        ):
            self._overlaid |= losses.get(index - 1, loss._replace(keys=0)).keys < losses[index].keys / 4
        return frames[index - 1], frames[index], losses[index]

    def _crossing_seconds(self, pose: Pose, bounds: Box) -> float:
        """How long a line that is lost at the frame's edge takes to cross it."""
        box = self._window.line(pose)
        if not self.course.moving or (box.top >= bounds.top and box.bottom <= bounds.bottom):
            return 0
        return min(box.intersection(bounds).height / max(abs(self.course.velocity[1]), 1), 1.0) if box.area else 0
