"""Takes frames and gives finished sightings: follows the lines that are known, and starts on those that are found."""

from collections import deque
from collections.abc import Iterator
from statistics import median

from indexer.detect import Detector
from indexer.model import Box, Change, Motion, Piece, TimeRange
from indexer.track.course import Velocity
from indexer.track.crawl import Crawl
from indexer.track.extent import stands_out, with_loose_ends, without_foreign_ends, without_moving_ends
from indexer.track.history import History, Probe
from indexer.track.motion import is_pan
from indexer.track.overlaps import claim, with_parts_joined
from indexer.track.places import is_large
from indexer.track.search import STILL, Search
from indexer.track.sightings import Ribbon, Sighting
from indexer.track.tolerances import BRIEF_SECONDS, FAINT, MOST, is_long, is_same_row, lies_within, overlap
from indexer.track.track import End, Track
from indexer.track.watch import Watch
from indexer.video.frame import Frame

Finished = Sighting | Ribbon

_PROBES_A_SECOND = 6  # two of them fall within any caption of 0.4 s
_LARGEST = 0.3  # of the frame's area, for a box that is not long


class Tracker:
    """For frames of one size. `crowded` has the times at which there were over `max_lines` lines to follow."""

    def __init__(self, detector: Detector, max_lines: int) -> None:
        self.crowded: list[TimeRange] = []
        self._detector, self._max_lines = detector, max_lines
        self._history = History()
        self._watch = Watch()
        self._tracks: list[Track] = []
        self._crawls: list[Crawl] = []
        self._finished: list[Finished] = []
        self._ended: deque[Piece] = deque()
        self._unsettled: list[tuple[Box, float]] = []  # lines that were still changing when they were found, and when
        self._slot = -1

    def update(self, frame: Frame) -> Iterator[Finished]:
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
        finished, self._finished = self._finished, []
        yield from finished

    def flush(self) -> Iterator[Finished]:
        frame = self._history.frames[-1]
        if frame is not self._history.back(0).frame or len(self._history.probes) == 1:
            self._probe(Probe(frame, frame.time))
        end = frame.time + frame.duration
        yield from self._finished
        yield from (track.finish(End(end, Change.UNSEEN)) for track in self._tracks)
        yield from filter(None, (crawl.finish(end) for crawl in self._crawls))

    def _probe(self, probe: Probe) -> None:
        self._history.add_probe(probe)
        if len(self._history.probes) == 1:
            self._search = Search(self._detector, self._history, self._known)
            return
        while self._ended and self._ended[0].end < self._history.probes[0].time:
            self._ended.popleft()
        frame, since = probe.frame, self._history.back(1).frame
        unsettled, self._unsettled = self._unsettled, []
        self._follow_crawls()
        for line, found in unsettled + [(line, probe.time) for line in self._follow(self._tracks, frame)]:
            if not self._start(line, frame, since) and probe.time - found < BRIEF_SECONDS:
                self._unsettled.append((line, found))
        rolling = [track for track in self._tracks if track.course.rolling]
        roll = (0, median(track.course.velocity[1] for track in rolling)) if rolling else None
        moving = [track.box for track in self._tracks if track.course.moving] + self._windows()
        for lines, velocity in self._search.new_lines(moving, roll):
            for line in with_parts_joined(lines):
                if not self._start(line, frame, since, velocity) and velocity == STILL:
                    self._unsettled.append((line, probe.time))
        if len(self._tracks) >= self._max_lines:
            self.crowded.append(TimeRange(since.time, frame.time + frame.duration))

    def _welcome(self, line: Box, since: Frame, frame: Frame) -> None:
        """New ink has come to a watched row."""
        self._follow([track for track in self._tracks if track.box.intersection(line).area], frame)
        if not any(
            lies_within(line, box) or (line.covered_by(box) > 1 - MOST and is_long(box)) for box in self._known()
        ):
            found = with_parts_joined(self._search.around(frame, line))
            # Smaller boxes are only parts of its letters.
            detected = [box for box in found if box.intersection(line).area and 2 * MOST * box.thickness > line.height]
            for each in detected or [line]:
                self._start(each, frame, since)
            self._watch.tried(line, frame)

    def _follow(self, tracks: list[Track], frame: Frame) -> list[Box]:
        """Gives the places where a line has changed in part, so that another may stand there."""
        altered = []
        for track in list(tracks):
            if sighting := track.follow(frame):
                self._retire(track, sighting)
                self._search.vacate(track.box)
                if sighting.piece.went is Change.AT_ONCE:
                    self._watch.note(track.box, track.style, frame)
                elif sighting.piece.went is Change.IN_PART and _may_go_on(track, frame):
                    altered.append(track.box.intersection(frame.bounds))
        return altered

    def _retire(self, track: Track, sighting: Sighting) -> None:
        self._tracks.remove(track)
        self._finished.append(sighting)
        if sighting.piece.motion is Motion.STILL:
            self._ended.append(sighting.piece)

    def _follow_crawls(self) -> None:
        for crawl in list(self._crawls):
            crawl.follow()
            if crawl.over:
                self._crawls.remove(crawl)
                self._search.vacate(crawl.window)
                if ribbon := crawl.finish(self._history.back(0).frame.time):
                    self._finished.append(ribbon)

    def _windows(self) -> list[Box]:
        return [crawl.window for crawl in self._crawls if crawl.seen_within(2)]

    def _known(self) -> list[Box]:
        # A faint line must not hide a caption that appears over it.
        return [track.box for track in self._tracks if track.style.contrast >= FAINT] + self._windows()

    def _start(self, line: Box, frame: Frame, since: Frame, velocity: Velocity = STILL) -> bool:
        """False if the line, or a part of it, has not stood `since` that frame."""
        if any(overlap(line, window) for window in self._windows()) or len(self._tracks) >= self._max_lines:
            return True
        if velocity[0] and self._start_crawl(line, velocity):
            return True
        if not line.area or (line.area > _LARGEST * frame.bounds.area and not is_long(line)):
            return True  # so large a shape is scenery, and would hide the captions over it
        windows = [window for window in self._windows() if is_same_row(line, window)]
        for window in windows:
            if line.intersection(window).area:
                line = max(
                    line._replace(right=window.left), line._replace(left=window.right), key=lambda box: box.width
                )
        if velocity != STILL:
            return self._start_track(line, frame, since, velocity)
        steady = without_moving_ends(line, frame, since, beside_ticker=bool(windows))
        longer = with_loose_ends(steady, frame, since)
        if windows or any(longer.intersection(box).area and not steady.intersection(box).area for box in self._known()):
            longer = steady
        return self._start_track(longer, frame, since, STILL) and steady == line

    def _start_track(self, line: Box, frame: Frame, since: Frame, velocity: Velocity) -> bool:
        claimed = claim(line, self._tracks, frame)
        if claimed is None or min((line := claimed.line.intersection(frame.bounds)).width, line.height) <= 2:
            return True
        track = self._traced(line, frame, since, velocity)
        # A line in the very place of one that has ended may have kept some of its words, in any colour.
        is_successor = any(lies_within(line, piece.box) and lies_within(piece.box, line) for piece in self._ended)
        if track and track.before and not (track.course.moving or is_successor):
            own = without_foreign_ends(line, frame, since, track.before)
            if own != line:
                line, track, claimed = own, self._traced(own, frame, since, velocity), claim(own, self._tracks, frame)
        if track is None or claimed is None:
            return track is not None
        if any(
            track.came not in (Change.AT_ONCE, Change.CUT) or track.start <= other.start for other in claimed.beneath
        ):
            return True
        if track.course.rolling and not 1 < line.top < line.bottom < frame.height - 1:
            return True  # it is not whole yet
        if track.course.crawling and self._start_crawl(line, track.course.velocity):
            return True
        for covered in claimed.beneath:
            if covered.style.contrast < FAINT:
                self._retire(covered, covered.finish(End(track.start, Change.IN_PART)))
        for older in claimed.outgrown:
            if older.start < track.start and track.came is not Change.UNSEEN:
                self._retire(older, older.finish(End(track.start, Change.IN_PART)))
            else:
                self._tracks.remove(older)
                track.start = min(track.start, older.start)
        self._tracks.append(track)
        if not is_large(line, frame.bounds):  # it may be scenery, with a caption over it
            self._search.occupy(line)
        if track.came is Change.AT_ONCE:
            self._watch.note(line, track.style, frame)
        return True

    def _traced(self, line: Box, frame: Frame, since: Frame, velocity: Velocity) -> Track | None:
        track = Track(line, frame, self._history, velocity)
        # A line that differs by a letter from the one before it would seem to have been there all along.
        replaced = [piece.end for piece in self._ended if is_same_row(piece.box, line) and overlap(piece.box, line)]
        return track if track.trace_back(since, min(max(replaced, default=0), frame.time)) else None

    def _start_crawl(self, line: Box, velocity: Velocity) -> bool:
        """Whether the line is part of a ticker."""
        if not is_long(line) or is_pan(self._history, line, velocity):
            return False
        crawl = Crawl(line, velocity[0], self._history)
        if not (crawl.has_moved and crawl.seen_within(0)):
            return False
        if not any(crawl.window.shares_row(other.window) for other in self._crawls):
            self._crawls.append(crawl)
        return True


def _may_go_on(track: Track, frame: Frame) -> bool:
    """Whether a line that has changed in part may still fill its box. It is not scenery, nor under other text."""
    is_shape = is_large(track.box, frame.bounds) and not is_long(track.box)
    is_scenery = track.course.moving or 2 * track.style.contrast < FAINT or is_shape
    return not (is_scenery or stands_out(track.box, frame, track.style))
