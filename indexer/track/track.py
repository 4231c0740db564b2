"""One line followed from probe to probe, with its exact first and last frame."""

import math
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box, Motion, Traits
from indexer.pixels import Image, without_comb
from indexer.track import backdrop
from indexer.track.history import History, Probe
from indexer.track.pattern import Loss, Pattern
from indexer.track.records import Appearance
from indexer.video.frame import Frame

Velocity = tuple[float, float]  # pixels a second

_MARGIN_X, _MARGIN_Y = 0.3, 0.12  # line heights around a detected box, so that no letter is clipped
_PATTERN_HEIGHT = 44  # pixels; taller lines are compared at a smaller size
_VIEW_HEIGHT = 72
_MAX_VIEWS = 8
_MIN_KEPT_KEYS = 0.6
_MOVING_SPEED = 0.4  # line heights a second
_MOVING_LOSS = 0.35  # share of keys; moving text is resampled and blurred, and does not change its letters
_VANISHED = 0.25  # share of keys
_SHOWING_THROUGH = 0.08  # share of keys that a background may take from one probe to the next
_UNTOUCHED = 10  # grey levels
_SAMPLED_SECONDS = 0.4
_SEARCH_HEIGHTS = 0.4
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


class Pose(NamedTuple):
    time: float
    x: float  # of the centre
    y: float
    scale: float = 1


class Track:
    def __init__(self, box: Box, history: History, velocity: Velocity = (0, 0)) -> None:
        probe = history.back(0)
        self._history = history
        self._size = box.thickness
        self._step = math.ceil(self._size / _PATTERN_HEIGHT)
        vertical = box.thickness != box.height
        margins = (_MARGIN_Y, _MARGIN_X) if vertical else (_MARGIN_X, _MARGIN_Y)
        outer = box.grown(*(self._size * margin for margin in margins)).intersection(probe.bounds)
        self._patch_size = max(outer.width // self._step, 1), max(outer.height // self._step, 1)
        self._extent = self._patch_size[0] * self._step, self._patch_size[1] * self._step
        self._inner = box.shifted(-outer.left, -outer.top).scaled(1 / self._step)
        self._poses = [Pose(probe.frame.time, outer.left + self._extent[0] / 2, outer.top + self._extent[1] / 2)]
        self._views: list[tuple[float, Image]] = []
        self._view_interval, self._age, self._viewed_age = 1, 0, 0
        self._overlaid = False
        self._running: Box | None = None
        self._shown = probe.frame  # the latest frame that is known to have the line
        self._steady = False
        self.velocity = velocity
        self.vanished = False  # it ended with the loss of most of its strokes
        self._doubt: _Doubt | None = None
        self.start = self.born = probe.time
        self._learn(probe, self._sample(probe.frame, self._poses[0]))

    @property
    def box(self) -> Box:
        """Where the line is now."""
        return self._box_at(self._moved(self._poses[-1], self._history.back(0).frame.time))

    @property
    def moving(self) -> bool:
        return math.hypot(*self.velocity) > _MOVING_SPEED * self._size

    @property
    def rolling(self) -> bool:
        return self.moving and abs(self.velocity[0]) < 0.1 * abs(self.velocity[1])

    @property
    def crawling(self) -> bool:
        return abs(self.velocity[0]) > max(self._size, 10 * abs(self.velocity[1])) and self.box.width > 3 * self._size

    @property
    def running(self) -> bool:
        return self._running is not None

    def find_start(self, earliest: float, *, strict: bool) -> bool:
        """Walk back to the first frame. False if the probe before did not show the line: then it is not settled."""
        probes = list(self._history.probes)[::-1]
        first, was_free = self._poses[0], earliest <= probes[1].frame.time
        for later, earlier in pairwise(probes):
            pose, patch, loss = self._seek(earlier, first, search=self.moving or (later is probes[0] and was_free))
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
        self._poses.insert(0, first)
        return True

    def follow(self) -> Appearance | None:
        """Go on to the latest probe. Gives the finished appearance if the line is no longer there."""
        probe, last = self._history.back(0), self._poses[-1]
        self._age += 1
        if self._steady and self.rolling and self._age % _COASTING_PROBES and self._is_far_from_edges(probe):
            return None
        if self._is_untouched(probe):
            self._extend(probe, last._replace(time=probe.frame.time))
            return None
        pose, patch, loss = self._seek(probe, last, search=True)
        if loss.share > (_MOVING_LOSS if self.moving else _VANISHED) or self._clock_gone(patch):
            self.vanished = True
            return self.finish(self._find_end(probe, pose, loss))
        # A small change ends the track one probe later, when what has taken its place has held still.
        earlier, self._doubt = self._doubt, None
        if earlier and (earlier.is_flip or loss.changed) and not (loss.changed and loss.keys > 1.8 * earlier.keys):
            return self.finish(earlier.end)
        if not self.moving:
            flip = self._flip(probe, pose, patch)
            if end := flip or self._suspicion(probe, pose, loss) or (earlier and loss.changed and earlier.end):
                self._doubt = _Doubt(end, loss.keys, is_flip=bool(flip))
        self._patch = patch
        if self._doubt:
            self._shown = probe.frame
            return None
        self._update_velocity(last, pose)
        is_new_frame = probe.frame is not self._shown
        self._extend(probe, pose)
        if not self.moving and not self.running:
            self._pattern.accept(patch, loss)
            if self._pattern.kept_share < _MIN_KEPT_KEYS:
                return self.finish(End(probe.frame.time, partly=True))
        if is_new_frame and self._age - self._viewed_age >= self._view_interval and self._running is None:
            self._viewed_age = self._age
            self._remember(probe, patch)
        return None

    def let_run(self, clock: Box) -> None:
        """The digits in `clock` will keep changing; that does not end this track."""
        if self._running is None:
            self._running = clock
            left = self._poses[-1].x - self._extent[0] / 2
            self._pattern.forget_columns((clock.left - left) / self._step, (clock.right - left) / self._step)

    def finish(self, end: End) -> Appearance:
        strongest = max(strength for strength, _ in self._views)
        views = tuple(view for strength, view in self._views if strength >= 0.8 * strongest or strength == strongest)
        motion = self._motion()
        rest = max(pairwise(self._poses), key=_seconds_at_rest, default=self._poses * 2)[0]
        shown = rest if motion is Motion.STILL else self._poses[len(self._poses) // 2]
        first, last = (
            self._box_at(self._moved(pose, time) if motion is Motion.ROLL else pose)
            for pose, time in ((self._poses[0], self.start), (self._poses[-1], end.time))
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
            sampled=self._shown.duration > _SAMPLED_SECONDS,
        )
        route = None if first == last else (first, last)
        return Appearance(self.start, end.time, self._box_at(shown), views, self._picture, traits, route)

    def _is_untouched(self, probe: Probe) -> bool:
        """On a bar or a page, a line's pixels stay as they were. It is still looked at now and then, for its views."""
        if self.moving or self._doubt or self._age - self._viewed_age >= max(self._view_interval, 3):
            return False
        return cv2.norm(self._sample(probe.frame, self._poses[-1]), self._patch, cv2.NORM_INF) < _UNTOUCHED

    def _extend(self, probe: Probe, pose: Pose) -> None:
        if self._poses[-2][1:] == self._poses[-1][1:] == pose[1:]:
            self._poses.pop()  # a rest needs only its two ends
        self._poses.append(pose)
        self._shown = probe.frame

    def _is_far_from_edges(self, probe: Probe) -> bool:
        ahead = self._box_at(self._moved(self._poses[-1], probe.frame.time + 0.2))
        return ahead.covered_by(probe.bounds) == 1

    def _settle(self, pose: Pose, patch: Image) -> bool:
        """Keep the keys that the probe before had too, if that leaves enough."""
        self._update_velocity(pose, self._poses[0])
        if not self.moving:
            self._pattern.forget_moved(patch)
        enough = self._pattern.kept_share >= 0.4 and self._pattern.strength(patch) > 0
        self._pattern.settle()
        return enough

    def _flip(self, probe: Probe, pose: Pose, patch: Image) -> End | None:
        """A changed letter comes all in one frame. A background that moves behind the letters does not."""
        flipped, share = self._pattern.flipped(self._patch, patch)
        if share < 0.1 or pose[1:] != self._poses[-1][1:]:
            return None
        frames = self._history.between(self._shown, probe.frame)
        for frame, pair in zip(frames[1:], pairwise(self._sample(each, pose) for each in frames), strict=True):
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
        self._pattern = Pattern(patch, self._inner)
        self._patch = patch
        outer = self._outer(self._poses[-1]).intersection(probe.bounds)
        self._picture = probe.frame.color(outer if outer.area else probe.bounds)
        self._on_page = backdrop.is_page(probe.small, patch)
        self._around = backdrop.ring(probe, self.box)
        self._views.append((self._pattern.full_strength, self._view(probe.frame)))

    def _remember(self, probe: Probe, patch: Image) -> None:
        strength = self._pattern.strength(patch)
        if strength > 1.3 * self._pattern.full_strength > 0:  # it was still fading in
            self._views.clear()
            self._learn(probe, patch)
            return
        self._views.append((strength, self._view(probe.frame)))
        if len(self._views) > _MAX_VIEWS:
            self._views, self._view_interval = self._views[::2], self._view_interval * 2
        if not self._overlaid and self._poses[0][1:] == self._poses[-1][1:]:
            self._overlaid = backdrop.differs(self._around, backdrop.ring(probe, self.box))

    def _moved(self, pose: Pose, time: float) -> Pose:
        vx, vy = self.velocity if self.moving else (0, 0)
        return Pose(time, pose.x + vx * (time - pose.time), pose.y + vy * (time - pose.time), pose.scale)

    def _seek(self, probe: Probe, known: Pose, *, search: bool) -> tuple[Pose, Image, Loss]:
        """The line's best place in a probe: where it should be, or else nearby."""
        pose = self._moved(known, probe.frame.time)
        patch = self._sample(probe.frame, pose)
        loss = self._pattern.compare(patch)
        if search and (loss.share > 0.1 or self._age % 3 == 0 if self.moving else loss.changed):
            reach = _SEARCH_HEIGHTS * self._size
            found = self._search(probe.frame, pose, reach + abs(pose.x - known.x), reach + abs(pose.y - known.y))
            if found is not None:
                found_patch = self._sample(probe.frame, found)
                found_loss = self._pattern.compare(found_patch)
                if found_loss.keys <= loss.keys * (1 if self.moving else 0.6):
                    return found, found_patch, found_loss
        return pose, patch, loss

    def _search(self, frame: Frame, pose: Pose, reach_x: float, reach_y: float) -> Pose | None:
        unit = self._step * pose.scale
        moves = self._pattern.locate(self._sample(frame, pose, math.ceil(reach_x / unit), math.ceil(reach_y / unit)))
        (left, left_dx, left_dy), (right, right_dx, right_dy) = moves[0], moves[-1]
        zoom = (right_dx - left_dx) / max(right - left, 1)
        if abs(zoom) > _MAX_ZOOM or abs(left_dy - right_dy) * self._step > 0.15 * self._size:
            return None
        dx, dy = (left_dx + right_dx) / 2 * unit, (left_dy + right_dy) / 2 * unit
        return Pose(pose.time, pose.x + dx, pose.y + dy, pose.scale * (1 + zoom))

    def _update_velocity(self, earlier: Pose, later: Pose) -> None:
        if (seconds := later.time - earlier.time) > 0:
            vx, vy = (later.x - earlier.x) / seconds, (later.y - earlier.y) / seconds
            self._steady = self.moving and math.dist((vx, vy), self.velocity) < 0.2 * math.hypot(*self.velocity)
            kept = 0.7 if self._steady else 0
            self.velocity = vx + kept * (self.velocity[0] - vx), vy + kept * (self.velocity[1] - vy)

    def _gone(self, loss: Loss) -> bool:
        return loss.share > _MOVING_LOSS if self.moving else loss.changed

    def _clock_gone(self, patch: Image) -> bool:
        return self.running and bool(cv2.matchTemplate(patch, self._patch, cv2.TM_CCOEFF_NORMED)[0, 0] < 0.3)

    def _find_end(self, probe: Probe, pose: Pose, loss: Loss) -> End:
        last = self._poses[-1]
        shown, gone, _ = self._boundary(self._shown, probe.frame, last, loss)
        before, after = (self._sample(frame, self._moved(last, frame.time)) for frame in (shown, gone))
        time = gone.time + self._crossing_seconds(pose, probe.bounds)
        return End(time, self._pattern.spread(after) < 0.6, backdrop.margin_differs(before, after))

    def _boundary(self, shown: Frame, gone: Frame, pose: Pose, loss: Loss) -> tuple[Frame, Frame, Loss]:
        """The neighbouring frames, between these two, with and without the line; and what the second has lost."""
        frames = (
            self._history.between(shown, gone) if shown.time < gone.time else self._history.between(gone, shown)[::-1]
        )
        losses = {len(frames) - 1: loss}

        def is_gone(index: int) -> bool:
            patch = self._sample(frames[index], self._moved(pose, frames[index].time))
            losses[index] = self._pattern.compare(patch)
            return losses[index].keys > loss.keys / 2 or (self._gone(losses[index]) and losses[index].share > _VANISHED)

        index = bisect_left(range(len(frames)), True, 1, len(frames) - 1, key=is_gone)
        if losses[index].share > 0.2 and not self.moving and not backdrop.is_cut(frames[index - 1], frames[index]):
            self._overlaid |= losses.get(index - 1, loss._replace(keys=0)).keys < losses[index].keys / 4
        return frames[index - 1], frames[index], losses[index]

    def _crossing_seconds(self, pose: Pose, bounds: Box) -> float:
        """How long a line that is lost at the frame's edge takes to cross it."""
        box = self._box_at(pose)
        if not self.moving or (box.top >= bounds.top and box.bottom <= bounds.bottom):
            return 0
        return min(box.intersection(bounds).height / max(abs(self.velocity[1]), 1), 1.0) if box.area else 0

    def _motion(self) -> Motion:
        speeds = np.array(
            [(b.time - a.time, b.x - a.x, b.y - a.y) for a, b in pairwise(self._poses) if b.time > a.time]
        ).reshape(-1, 3)
        seconds, dx, dy = speeds.T
        travelling = np.hypot(dx, dy) > 0.1 * self._size * seconds
        across, down = abs(dx.sum()) / self._size, abs(dy.sum()) / self._size
        if down > 1 and across < 0.05 * down + 0.1 and seconds[travelling].sum() > 0.7:
            return Motion.ROLL
        wandered = max(across, down) > 0.25 and seconds[travelling].sum() > 0.5 * seconds.sum()
        return Motion.WANDER if wandered else Motion.STILL

    def _outer(self, pose: Pose) -> Box:
        half_width, half_height = (side * pose.scale / 2 for side in self._extent)
        return Box(*map(round, (pose.x - half_width, pose.y - half_height, pose.x + half_width, pose.y + half_height)))

    def _box_at(self, pose: Pose) -> Box:
        outer = self._outer(pose)
        return self._inner.scaled(self._step * pose.scale).shifted(outer.left, outer.top)

    def _sample(self, frame: Frame, pose: Pose, border_x: int = 0, border_y: int = 0) -> Image:
        size = self._patch_size[0] + 2 * border_x, self._patch_size[1] + 2 * border_y
        return _cut(frame.gray, pose, size, self._step * pose.scale)

    def _view(self, frame: Frame) -> Image:
        pose, step = self._poses[-1], math.ceil(self._size / _VIEW_HEIGHT)
        view = _cut(
            frame.gray, pose, (max(self._extent[0] // step, 1), max(self._extent[1] // step, 1)), step * pose.scale
        )
        return without_comb(view) if frame.interlaced else view


def _seconds_at_rest(poses: tuple[Pose, Pose]) -> float:
    return (poses[1].time - poses[0].time) * (poses[0][1:] == poses[1][1:])


def _cut(gray: Image, pose: Pose, size: tuple[int, int], step: float) -> Image:
    """A picture of `size` around a pose, each of whose pixels spans `step` of the frame's."""
    width, height = round(size[0] * step), round(size[1] * step)
    left, top = pose.x - width / 2, pose.y - height / 2
    if left.is_integer() and top.is_integer() and 0 <= left <= gray.shape[1] - width and 0 <= top <= len(gray) - height:
        part = gray[int(top) : int(top) + height, int(left) : int(left) + width]
    else:
        part = cv2.getRectSubPix(gray, (width, height), (pose.x - 0.5, pose.y - 0.5))
    return part.copy() if (width, height) == size else cv2.resize(part, size)
