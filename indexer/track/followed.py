"""All that is being followed in the picture: lines and tickers. It decides what becomes of a newly detected line."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from indexer.model import Box, Change, Motion, Piece
from indexer.track.course import STILL, Velocity
from indexer.track.extent import stands_out, with_loose_ends, without_foreign_ends, without_moving_ends
from indexer.track.history import History
from indexer.track.motion import is_pan
from indexer.track.overlaps import Claim, claim, outside
from indexer.track.sightings import Sighting, TickerPicture
from indexer.track.ticker import Ticker
from indexer.track.tolerances import FAINT, HOLD_SECONDS, SLACK, is_long, is_same_row, lies_within, overlap
from indexer.track.track import End, Track
from indexer.video.frame import Frame

_SHARED = 0.3  # of a new box: if other tracks have more of it than this, it shows nothing new
_LARGEST = 0.3  # of the frame's area: a larger box that is not long is scenery


class Started(NamedTuple):
    track: Track | None = None  # None if the line is followed already, or is not to be followed
    settled: bool = True  # False if some of it was still changing, so that it is worth another try


class Followed:
    def __init__(self, history: History) -> None:
        self._history = history
        self.tracks: list[Track] = []
        self._tickers: list[Ticker] = []
        self._ended: deque[Piece] = deque()  # the still lines that went lately
        self._finished: list[Sighting | TickerPicture] = []

    @property
    def windows(self) -> list[Box]:
        """Those of the tickers that are running."""
        return [ticker.window for ticker in self._tickers if ticker.seen_within(2)]

    def known(self) -> list[Box]:
        """Where no new line need be looked for. Faint lines are left out, since a caption may appear over one."""
        return [track.box for track in self.tracks if track.style.contrast >= FAINT] + self.windows

    def take_finished(self) -> list[Sighting | TickerPicture]:
        finished, self._finished = self._finished, []
        return finished

    def finish_all(self, end: float) -> Iterator[Sighting | TickerPicture]:
        yield from self.take_finished()
        yield from (track.finish(End(end, Change.UNSEEN)) for track in self.tracks)
        yield from filter(None, (ticker.finish(end) for ticker in self._tickers))

    def follow_tracks(self, frame: Frame, area: Box) -> Iterator[tuple[Track, Change]]:
        """Follow the lines that touch an area. Gives those that have ended, and how they went."""
        while self._ended and self._ended[0].end < self._history.glances[0].time:
            self._ended.popleft()
        for track in list(self.tracks):
            if (area == frame.bounds or track.box.intersection(area).area) and (sighting := track.follow(frame)):
                self._retire(track, sighting)
                yield track, sighting.piece.went

    def follow_tickers(self) -> Iterator[Box]:
        """Go on to the latest glance. Gives the windows of the tickers that have ended."""
        for ticker in list(self._tickers):
            ticker.follow()
            if ticker.over:
                self._tickers.remove(ticker)
                if picture := ticker.finish(self._history.back(0).frame.time):
                    self._finished.append(picture)
                yield ticker.window

    def start(self, line: Box, frame: Frame, since: Frame, velocity: Velocity) -> Started:
        """Follow a line that was detected in `frame`, if it has stood, or moved at `velocity`, `since` another."""
        is_scenery = line.area > _LARGEST * frame.bounds.area and not is_long(line)
        if not line.area or is_scenery or any(overlap(line, window) for window in self.windows):
            return Started()
        if velocity[0] and self._start_ticker(line, velocity):
            return Started()
        tickers = [window for window in self.windows if is_same_row(line, window)]
        for window in tickers:
            line = outside(line, window.grown(SLACK * line.height, 0))
        if line.width <= 2:
            return Started()
        if velocity != STILL:
            if any(overlap(line, track.box) for track in self.tracks if track.is_still_overlay):
                return Started()  # a sign that passes behind a caption must not take the caption's place
            return self._start_track(line, frame, since, velocity)
        steady = without_moving_ends(line, frame, since, beside_ticker=bool(tickers))
        longer = with_loose_ends(steady, frame, since)
        runs_into = any(longer.intersection(box).area and not steady.intersection(box).area for box in self.known())
        track, settled = self._start_track(steady if tickers or runs_into else longer, frame, since, STILL)
        return Started(track, settled and steady == line)

    def _start_track(self, line: Box, frame: Frame, since: Frame, velocity: Velocity) -> Started:
        claimed = claim(line, self.tracks, frame)
        if claimed is None or min((line := claimed.line.intersection(frame.bounds)).width, line.height) <= 2:
            return Started()
        track = self._traced(line, frame, since, velocity)
        if track and track.before and not track.course.moving:
            own = without_foreign_ends(line, frame, since, track.before)
            if own != line and not self._keeps_words(line, own, frame, track.start):
                line, track, claimed = own, self._traced(own, frame, since, velocity), claim(own, self.tracks, frame)
        if track is None or claimed is None:
            return Started(settled=track is not None)
        is_entering = track.course.rolling and not 1 < line.top < line.bottom < frame.height - 1
        if is_entering or _is_second_box(track, claimed):
            return Started()
        if track.course.sideways and self._start_ticker(line, track.course.velocity):
            return Started()
        self._make_way(track, claimed)
        self.tracks.append(track)
        return Started(track)

    def _keeps_words(self, line: Box, own: Box, frame: Frame, start: float) -> bool:
        """Whether what `line` has beyond `own` is left from the line before it, as when words change colour in turn."""
        return any(
            piece.end > start - HOLD_SECONDS
            and lies_within(line, piece.box)
            and lies_within(piece.box, line)
            and 2 * line.intersection(piece.box).width > line.width + own.width
            and not stands_out(line, frame, piece.style)
            for piece in self._ended
        )

    def _traced(self, line: Box, frame: Frame, since: Frame, velocity: Velocity) -> Track | None:
        track = Track(line, frame, self._history, velocity)
        # Stop where the line before it ended. A line that differs by one letter would otherwise match further back.
        replaced = [piece.end for piece in self._ended if is_same_row(piece.box, line) and overlap(piece.box, line)]
        return track if track.trace_back(since, min(max(replaced, default=0), frame.time)) else None

    def _make_way(self, track: Track, claimed: Claim) -> None:
        """End the tracks that a new one takes in or covers. One that began with it is dropped, as only a part of it."""
        for older in claimed.outgrown + [each for each in claimed.beneath if each.style.contrast < FAINT]:
            if older.start < track.start <= older.learned_at and track.came is Change.AT_ONCE:
                self.tracks.remove(older)  # it took the new line for its own fade-in, and has only that line's views
            elif older.start < track.start and track.came is not Change.UNSEEN:
                self._retire(older, older.finish(End(track.start, Change.IN_PART)))
            else:
                self.tracks.remove(older)
                track.start = min(track.start, older.start)

    def _retire(self, track: Track, sighting: Sighting) -> None:
        self.tracks.remove(track)
        self._finished.append(sighting)
        if sighting.piece.motion is Motion.STILL:
            self._ended.append(sighting.piece)

    def _start_ticker(self, line: Box, velocity: Velocity) -> bool:
        """Whether the line is part of a ticker."""
        if not is_long(line) or is_pan(self._history, line, velocity):
            return False
        ticker = Ticker(line, velocity[0], self._history)
        if not (ticker.has_moved and ticker.seen_within(0)):
            return False
        if not any(ticker.window.shares_row(other.window) for other in self._tickers):
            self._tickers.append(ticker)
        return True


def _is_second_box(track: Track, claimed: Claim) -> bool:
    """Whether a new track only repeats text that is followed already, and is not a caption that came over that text."""
    is_cut_in = track.came in (Change.AT_ONCE, Change.CUT)
    rivals = [
        other
        for other in claimed.beneath
        if (other.style.contrast >= FAINT or track.style.contrast < FAINT)
        and not (is_cut_in and other.start < track.start)
    ]
    return sum(track.box.covered_by(other.box) for other in rivals) > _SHARED
