"""Takes frames and gives finished appearances: follows what is known, and looks for what is new."""

from collections import deque
from collections.abc import Iterator
from statistics import median

from indexer.detect import Detector
from indexer.errors import MediaError
from indexer.model import Box
from indexer.track.candidates import Candidate
from indexer.track.crawl import Crawl
from indexer.track.extent import with_loose_ends
from indexer.track.finder import Finder, plan_strips
from indexer.track.gate import Gate
from indexer.track.history import History, Probe
from indexer.track.motion import Glide, find_glides, glide_of, glides_along, gliding_candidates, is_pan
from indexer.track.overlaps import claim, is_long, with_pieces_joined
from indexer.track.records import Appearance, Ribbon
from indexer.track.track import End, Track
from indexer.video.frame import Frame

Finished = Appearance | Ribbon

_PROBES_A_SECOND = 6  # two of them fall within any caption of 0.4 s
_SCOUT_PROBES = 6  # moving text is looked for this often
_ROLL_PROBES = 3  # and new lines of rolling credits this often
_WHOLE_FRAME_PIXELS = 448 * 256
_WHOLE_FRAME_SECONDS = 15.0
_GLANCE_PIXELS = 256 * 128  # enough for letters that are too large for the gate
_GLANCE_EDGES = 0.4  # times the side of a square as large as the picture
_GLANCE_SECONDS = 0.6  # between two, at the least; the gate keeps edges new for longer
_STILL = Glide((0, 0))


class Tracker:
    """For frames of one size, which are expected to stop at `end`."""

    def __init__(self, detector: Detector, max_lines: int, end: float) -> None:
        self._end = end
        self._history = History()
        self._gate = Gate(self._history)
        self._finder = Finder(detector)
        self._max_lines = max_lines
        self._tracks: list[Track] = []
        self._crawls: list[Crawl] = []
        self._clocks: list[Box] = []
        self._finished: list[Finished] = []
        self._ended: deque[tuple[float, Box]] = deque()
        self._slot, self._count = -1, 0
        self._looked = self._glanced = -1e9
        self._unsettled: list[Box] = []
        self._barren: list[tuple[float, Glide]] = []

    def update(self, frame: Frame) -> Iterator[Finished]:
        self._history.frames.append(frame)
        slot = int(frame.time * _PROBES_A_SECOND + 0.01)
        lasting = frame.duration > 1.4 / _PROBES_A_SECOND
        # A caption may reach into a segment by only a frame or two.
        at_seam = self._count < 2 or 0 < self._end - frame.time < 2.5 * frame.duration
        if slot != self._slot or lasting or at_seam:
            self._slot = slot
            yield from self._probe(Probe(frame, frame.time))
        if lasting:  # it holds still by itself
            yield from self._probe(Probe(frame, frame.time + 1 / _PROBES_A_SECOND))

    def flush(self) -> Iterator[Finished]:
        frame = self._history.frames[-1]
        if frame is not self._history.back(0).frame:
            yield from self._probe(Probe(frame, frame.time))
        if self._count == 1:
            yield from self._probe(Probe(frame, frame.time))
        end = frame.time + frame.duration
        yield from (track.finish(End(end)) for track in self._tracks)
        yield from filter(None, (crawl.finish(end) for crawl in self._crawls))

    def let_run(self, clock: Box) -> None:
        """The digits in `clock` keep changing: stop reading each value."""
        self._clocks.append(clock)

    def _probe(self, probe: Probe) -> Iterator[Finished]:
        self._history.add_probe(probe)
        self._count += 1
        unsettled, self._unsettled = self._unsettled, []
        self._try_again(probe, unsettled + self._follow(probe))
        if self._count > 1 and self._gate.advance(self._occupied(probe)):
            rolling = [track.course.velocity[1] for track in self._tracks if track.course.rolling]
            roll = Glide((0, median(rolling))) if rolling else None
            self._look_for_still(probe, roll)
            self._look_for_gliding(probe, roll)
            if len(self._tracks) > self._max_lines:
                raise MediaError(f"a frame has more than {self._max_lines} lines of text (max_lines_per_frame)")
        finished, self._finished = self._finished, []
        yield from finished

    def _follow(self, probe: Probe) -> list[Box]:
        """Gives the places where a line has changed a little, so that another stands there."""
        altered = []
        while self._ended and self._ended[0][0] < self._history.probes[0].time:
            self._ended.popleft()
        for track in list(self._tracks):
            for clock in self._clocks:
                if clock.covered_by(track.box) > 0.6:
                    track.let_run(clock)
            if appearance := track.follow():
                self._tracks.remove(track)
                self._clocks = [clock for clock in self._clocks if not (track.running and clock.covered_by(track.box))]
                self._gate.vacate(track.box, just_now=track.vanished)
                if track.crisp and not (track.vanished or track.course.moving):
                    altered.append(track.box)
                self._ended.append((min(appearance.end, probe.frame.time), track.box))
                self._finished.append(appearance)
        for crawl in list(self._crawls):
            crawl.follow()
            if crawl.over:
                self._crawls.remove(crawl)
                self._gate.vacate(crawl.window)
                if ribbon := crawl.finish(probe.frame.time):
                    self._finished.append(ribbon)
        return altered

    def _try_again(self, probe: Probe, lines: list[Box]) -> None:
        """Lines of the probe before may have settled since, or turn out to glide. That takes no detector."""
        for line in lines:
            if not self._start_track(probe, line, _STILL, is_stale=True) and (glide := glide_of(self._history, line)):
                seconds = probe.frame.time - self._history.back(1).frame.time
                moved = line.shifted(*(round(speed * seconds) for speed in glide.velocity))
                self._start(probe, moved.intersection(probe.bounds), glide)

    def _occupied(self, probe: Probe) -> list[Box]:
        # A large, squat box may be scenery, and must not hide a caption that appears over it.
        boxes = [track.box for track in self._tracks]
        boxes = [box for box in boxes if is_long(box) or box.thickness < 0.1 * probe.bounds.height]
        boxes = [box.grown(0.15 * box.thickness, 0.1 * box.thickness) for box in boxes]
        return boxes + [crawl.window for crawl in self._crawls if crawl.seen_within(2)]

    def _look_for_still(self, probe: Probe, roll: Glide | None) -> None:
        for candidates in self._gate.candidates():
            still = [each for each in candidates if not (roll and glides_along(self._history, each.box, roll.velocity))]
            self._examine(probe, still, _STILL)
        if probe.time - self._looked > _WHOLE_FRAME_SECONDS:
            self._looked = probe.time
            pixels = _WHOLE_FRAME_PIXELS
        elif probe.time - self._glanced > _GLANCE_SECONDS and self._gate.unexplained > _GLANCE_EDGES:
            pixels = _GLANCE_PIXELS
        else:
            return
        self._glanced = probe.time
        lines = self._finder.in_frame(probe, pixels, self._occupied(probe) + self._unsettled)
        self._adopt(probe, probe.bounds, lines, _STILL)

    def _look_for_gliding(self, probe: Probe, roll: Glide | None) -> None:
        edges = self._gate.edges
        glides = [roll] if roll and self._count % _ROLL_PROBES == 0 else []
        if self._count % _SCOUT_PROBES == 3:
            self._barren = [(time, glide) for time, glide in self._barren if time > probe.time - 3]
            known = glides + [glide for _, glide in self._barren]
            glides += [g for g in find_glides(self._history, edges) if not any(_alike(g, k) for k in known)]
        for glide in glides:
            candidates = gliding_candidates(self._history, edges, glide.velocity)
            if glide.velocity[1]:
                candidates = [each for each in candidates if _is_whole(each.box.grown(0, each.letter_height), probe)]
            if candidates and not self._examine(probe, candidates, glide) and not roll:
                self._barren.append((probe.time, glide))

    def _examine(self, probe: Probe, candidates: list[Candidate], glide: Glide) -> bool:
        """Whether any of the candidates was text."""
        found = False
        examined: list[tuple[Box, float]] = []
        for strip in plan_strips(probe, candidates):
            if not any(strip.area.covered_by(area) > 0.8 and strip.scale < 2 * seen for area, seen in examined):
                area, lines = self._finder.in_strip(probe, strip, self._occupied(probe))
                examined.append((area, strip.scale))
                found |= bool(lines)
                self._adopt(probe, area, lines, glide)
        return found

    def _adopt(self, probe: Probe, area: Box, lines: list[Box], glide: Glide) -> None:
        for line in with_pieces_joined(lines):
            self._start(probe, line, glide)
        occupied = self._occupied(probe)
        self._gate.mask(occupied, self._unsettled)
        if glide is _STILL:
            text = occupied + self._unsettled + [track.box for track in self._tracks if track.crisp]
            self._gate.mark_examined(area, [box for box in text if box.intersection(area).area])

    def _start(self, probe: Probe, line: Box, glide: Glide) -> None:
        if not line.area or any(line.covered_by(crawl.window) > 0.5 for crawl in self._crawls if crawl.seen_within(2)):
            return
        if glide.velocity[0] and not glide.is_pan:
            self._start_crawl(line, glide.velocity[0])
        elif not self._start_track(probe, line, glide) and glide is _STILL:
            self._unsettled.append(line)

    def _start_crawl(self, line: Box, speed: float) -> bool:
        """Whether the line is part of a ticker."""
        crawl = Crawl(line, speed, self._history)
        if not crawl.seen_within(0):
            return False
        if not any(crawl.window.shares_row(other.window) for other in self._crawls):
            self._crawls.append(crawl)
        return True

    def _start_track(self, probe: Probe, line: Box, glide: Glide, *, is_stale: bool = False) -> bool:
        """False if the line has only just come, or is still changing. A stale one was found in the probe before."""
        claimed = claim(line, self._tracks, probe.time)
        if claimed is None:
            return True
        line, outgrown = claimed.line.intersection(probe.bounds), claimed.outgrown
        if min(line.width, line.height) < 2:
            return True
        if glide is _STILL:
            line = with_loose_ends(line, probe.frame.gray, self._history.back(1).frame.gray)
        track = Track(line, self._history, glide.velocity)
        replaced = (end for end, box in self._ended if box.shares_row(line) and _overlap(box, line) > 0.6)
        if not track.find_start(max(replaced, default=0) if glide is _STILL else 0, strict=is_stale):
            return False
        if track.course.rolling and not _is_whole(line, probe):
            return True
        may_be_ticker = track.course.crawling and line.width > 3 * line.height
        may_be_ticker = may_be_ticker and not (glide.is_pan or is_pan(self._history, track.course.velocity))
        if may_be_ticker and self._start_crawl(line, track.course.velocity[0]):
            return True
        self._tracks = [older for older in self._tracks if older not in outgrown] + [track]
        self._finished += [old.finish(End(probe.frame.time, partly=True)) for old in outgrown if old.born < probe.time]
        return True


def _is_whole(box: Box, probe: Probe) -> bool:
    return 1 < box.top < box.bottom < probe.bounds.bottom - 1


def _overlap(one: Box, other: Box) -> float:
    return max(one.covered_by(other), other.covered_by(one))


def _alike(one: Glide, other: Glide) -> bool:
    return all(abs(a - b) <= 0.15 * max(abs(a), abs(b)) for a, b in zip(one.velocity, other.velocity, strict=True))
