"""Takes frames and gives finished sightings. It says when lines are followed, and when new ones are looked for."""

from collections.abc import Iterator
from statistics import median

from indexer.detect import Detector
from indexer.model import Box, Change, TimeRange
from indexer.track.course import STILL, Velocity
from indexer.track.extent import stands_out
from indexer.track.followed import Followed
from indexer.track.history import Glance, History
from indexer.track.overlaps import with_parts_joined
from indexer.track.places import is_large
from indexer.track.scout import Scout
from indexer.track.sightings import Sighting, TickerPicture
from indexer.track.tolerances import BRIEF_SECONDS, FAINT, MOST, is_long, lies_within
from indexer.track.track import Track
from indexer.track.watch import Watch
from indexer.video.frame import Frame

_GLANCES_A_SECOND = 6  # two of them fall within any caption of 0.4 s


class Tracker:
    """For frames of one size. `crowded` has the times at which there were over `max_lines` lines to follow."""

    def __init__(self, detector: Detector, max_lines: int) -> None:
        self.crowded: list[TimeRange] = []
        self._detector, self._max_lines = detector, max_lines
        self._history = History()
        self._followed = Followed(self._history)
        self._watch = Watch()
        self._unsettled: list[tuple[Box, float]] = []  # lines that were still changing when they were found, and when
        self._left_out = False  # some lines of the picture are not followed, for want of room
        self._slot = -1

    def update(self, frame: Frame) -> list[Sighting | TickerPicture]:
        self._history.frames.append(frame)
        for line, since in self._watch.arrivals(frame):
            self._welcome(line, since, frame)
        slot = int(round(frame.time * _GLANCES_A_SECOND, 2))
        lasting = MOST * frame.duration > 1 / _GLANCES_A_SECOND
        if slot != self._slot or lasting:
            self._slot = slot
            self._glance(Glance(frame, frame.time))
        if lasting:  # a frame that shows for this long has held still, so it counts as two glances
            self._glance(Glance(frame, frame.time + 1 / _GLANCES_A_SECOND))
        return self._followed.take_finished()

    def flush(self) -> Iterator[Sighting | TickerPicture]:
        frame = self._history.frames[-1]
        if frame is not self._history.back(0).frame or len(self._history.glances) == 1:
            self._glance(Glance(frame, frame.time))
        return self._followed.finish_all(frame.time + frame.duration)

    def _glance(self, glance: Glance) -> None:
        self._history.add_glance(glance)
        if len(self._history.glances) == 1:
            self._scout = Scout(self._detector, self._history, self._followed.known)
            return
        frame, since = glance.frame, self._history.back(1).frame
        for window in self._followed.follow_tickers():
            self._scout.vacate(window)
        self._follow(frame, frame.bounds)
        unsettled, self._unsettled = self._unsettled, []
        for line, found in unsettled:  # these can be tried again without the detector
            if not self._start(line, frame, since, STILL) and frame.time - found < BRIEF_SECONDS:
                self._unsettled.append((line, found))
        moving = [track for track in self._followed.tracks if track.course.moving]
        rolls = [track.course.velocity[1] for track in moving if track.course.rolling]
        hidden = [track.box for track in moving] + self._followed.windows
        for lines, velocity in self._scout.new_lines(hidden, (0, median(rolls)) if rolls else None):
            for line in with_parts_joined(lines):
                if not self._start(line, frame, since, velocity) and velocity == STILL and not rolls:
                    self._unsettled.append((line, frame.time))
        self._left_out &= 2 * len(self._followed.tracks) > self._max_lines
        if self._left_out:
            self.crowded.append(TimeRange(since.time, frame.time + frame.duration))

    def _welcome(self, line: Box, since: Frame, frame: Frame) -> None:
        """Start following the line that has just appeared in a watched row."""
        self._follow(frame, line)
        known = self._followed.known()
        if any(lies_within(line, box) or (line.covered_by(box) > 1 - MOST and is_long(box)) for box in known):
            return
        found = with_parts_joined(self._scout.around(frame, line))
        # A box that is much thinner than the row holds only parts of letters.
        detected = [box for box in found if box.intersection(line).area and 2 * MOST * box.thickness > line.height]
        for each in detected or [line]:
            self._start(each, frame, since, STILL)
        self._watch.tried(line, frame)

    def _follow(self, frame: Frame, area: Box) -> None:
        for track, went in self._followed.follow_tracks(frame, area):
            self._scout.vacate(track.box)
            if went is Change.AT_ONCE:
                self._watch.note(track.box, track.style, frame)
            elif went is Change.IN_PART and _may_go_on(track, frame):
                self._unsettled.append((track.box.intersection(frame.bounds), frame.time))

    def _start(self, line: Box, frame: Frame, since: Frame, velocity: Velocity) -> bool:
        """False if the line is worth another try."""
        if len(self._followed.tracks) >= self._max_lines:
            self._left_out = True
            return True
        track, settled = self._followed.start(line, frame, since, velocity)
        if track and not is_large(
            track.box, frame.bounds
        ):  # a large box may be scenery, and must not hide a caption over it
            self._scout.occupy(track.box)
        if track and track.came is Change.AT_ONCE:
            self._watch.note(track.box, track.style, frame)
        return settled


def _may_go_on(track: Track, frame: Frame) -> bool:
    """Whether the box of a partly changed line is worth following again: not if it is scenery or under other text."""
    is_shape = is_large(track.box, frame.bounds) and not is_long(track.box)
    is_scenery = track.course.moving or 2 * track.style.contrast < FAINT or is_shape
    return not (is_scenery or stands_out(track.box, frame, track.style))
