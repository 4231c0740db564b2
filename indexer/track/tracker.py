"""Takes frames and gives finished sightings. It says when lines are followed, and when new ones are looked for."""

from collections.abc import Iterator
from statistics import median

from indexer.detect import Detector
from indexer.model import Box, Change, TimeRange
from indexer.track.course import STILL, Velocity
from indexer.track.extent import stands_out
from indexer.track.followed import Followed
from indexer.track.history import History, Probe
from indexer.track.overlaps import with_parts_joined
from indexer.track.places import is_large
from indexer.track.search import Search
from indexer.track.sightings import Ribbon, Sighting
from indexer.track.tolerances import BRIEF_SECONDS, FAINT, MOST, is_long, lies_within
from indexer.track.track import Track
from indexer.track.watch import Watch
from indexer.video.frame import Frame

_PROBES_A_SECOND = 6  # two of them fall within any caption of 0.4 s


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

    def update(self, frame: Frame) -> list[Sighting | Ribbon]:
        self._history.frames.append(frame)
        for line, since in self._watch.arrivals(frame):
            self._welcome(line, since, frame)
        slot = int(round(frame.time * _PROBES_A_SECOND, 2))
        lasting = MOST * frame.duration > 1 / _PROBES_A_SECOND
        if slot != self._slot or lasting:
            self._slot = slot
            self._probe(Probe(frame, frame.time))
        if lasting:  # it holds still by itself
            self._probe(Probe(frame, frame.time + 1 / _PROBES_A_SECOND))
        return self._followed.take_finished()

    def flush(self) -> Iterator[Sighting | Ribbon]:
        frame = self._history.frames[-1]
        if frame is not self._history.back(0).frame or len(self._history.probes) == 1:
            self._probe(Probe(frame, frame.time))
        return self._followed.finish_all(frame.time + frame.duration)

    def _probe(self, probe: Probe) -> None:
        self._history.add_probe(probe)
        if len(self._history.probes) == 1:
            self._search = Search(self._detector, self._history, self._followed.known)
            return
        frame, since = probe.frame, self._history.back(1).frame
        for window in self._followed.follow_crawls():
            self._search.vacate(window)
        self._follow(frame, frame.bounds)
        unsettled, self._unsettled = self._unsettled, []
        for line, found in unsettled:  # trying these again takes no detector
            if not self._start(line, frame, since, STILL) and frame.time - found < BRIEF_SECONDS:
                self._unsettled.append((line, found))
        moving = [track for track in self._followed.tracks if track.course.moving]
        rolls = [track.course.velocity[1] for track in moving if track.course.rolling]
        hidden = [track.box for track in moving] + self._followed.windows
        for lines, velocity in self._search.new_lines(hidden, (0, median(rolls)) if rolls else None):
            for line in with_parts_joined(lines):
                if not self._start(line, frame, since, velocity) and velocity == STILL and not rolls:
                    self._unsettled.append((line, frame.time))
        self._left_out &= 2 * len(self._followed.tracks) > self._max_lines
        if self._left_out:
            self.crowded.append(TimeRange(since.time, frame.time + frame.duration))

    def _welcome(self, line: Box, since: Frame, frame: Frame) -> None:
        """New ink has come to a watched row."""
        self._follow(frame, line)
        known = self._followed.known()
        if any(lies_within(line, box) or (line.covered_by(box) > 1 - MOST and is_long(box)) for box in known):
            return
        found = with_parts_joined(self._search.around(frame, line))
        # Much thinner boxes are only parts of its letters.
        detected = [box for box in found if box.intersection(line).area and 2 * MOST * box.thickness > line.height]
        for each in detected or [line]:
            self._start(each, frame, since, STILL)
        self._watch.tried(line, frame)

    def _follow(self, frame: Frame, area: Box) -> None:
        for track, went in self._followed.follow_tracks(frame, area):
            self._search.vacate(track.box)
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
        if track and not is_large(track.box, frame.bounds):  # or it may be scenery, with a caption over it
            self._search.occupy(track.box)
        if track and track.came is Change.AT_ONCE:
            self._watch.note(track.box, track.style, frame)
        return settled


def _may_go_on(track: Track, frame: Frame) -> bool:
    """Whether a line that has changed in part may still fill its box. It is not scenery, nor under other text."""
    is_shape = is_large(track.box, frame.bounds) and not is_long(track.box)
    is_scenery = track.course.moving or 2 * track.style.contrast < FAINT or is_shape
    return not (is_scenery or stands_out(track.box, frame, track.style))
